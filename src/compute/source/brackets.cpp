// Pairs brackets. A < is one if it follows the name of a template, and a > comes before the expression ends.
#include <fmt/format.h>

#include <set>
#include <utility>

#include "compute/source/tokens.hpp"

namespace ringmill::compute {
namespace {

/// Whether this word is the name that a template's declaration declares.
bool is_declared_name(const Token& before, const Token& token, const Token& after) {
    if (!token.is_word() || token.is_any({"decltype", "__attribute__", "alignas", "__launch_bounds__", "operator"}))
        return false;
    return before.is_any({"struct", "class", "union", "using"}) || after.is_any({"(", "=", "{", ":"});
}

}  // namespace

bool is_library_template(const Token& token) {
    const std::string_view name = token.text;
    return token.is_any({"template",
                         "vec",
                         "packed_vec",
                         "matrix",
                         "array",
                         "array_ref",
                         "atomic",
                         "as_type",
                         "numeric_limits",
                         "simdgroup_matrix",
                         "make_filled_simdgroup_matrix",
                         "enable_if",
                         "enable_if_t",
                         "conditional",
                         "conditional_t",
                         "void_t",
                         "uniform",
                         "_disjunction",
                         "_conjunction",
                         "_numeric_limits_impl",
                         "__is_valid_simdgroup_type",
                         "declval",
                         "integral_constant",
                         "bool_constant",
                         "make_signed",
                         "make_signed_t",
                         "make_unsigned",
                         "make_unsigned_t"}) ||
           name.ends_with("_cast") || name.starts_with("remove_") ||
           (name.starts_with("is_") && name.ends_with("_v")) ||
           token.is_any({"is_same", "is_convertible", "is_integral", "is_floating_point", "is_signed", "is_unsigned",
                         "is_arithmetic"}) ||
           is_texture_type(token);
}

void Tokens::match_brackets() {
    std::vector<Token> read = std::exchange(tokens_, {});
    std::vector<size_t> open;
    std::set<std::string> templates;
    size_t naming_depth = Token::none;  // Where a template's parameters have ended, and its name is yet to come.

    const auto is_angle = [&](size_t from_top) {
        return open.size() > from_top && tokens_[open[open.size() - 1 - from_top]].is("<");
    };
    const auto close = [&](Token token) {
        token.partner = open.back();
        tokens_[open.back()].partner = tokens_.size();
        open.pop_back();
        if ((*this)[token.partner - 1].is("template") && token.is(">") && !is_angle(0)) naming_depth = open.size();
        tokens_.push_back(std::move(token));
    };

    for (size_t i = 0; i < read.size(); ++i) {
        Token token = std::move(read[i]);
        const Token& before = (*this)[size() - 1];
        if (token.is_any({")", "]", "}", ";"})) {
            while (is_angle(0)) open.pop_back();
        }
        if (open.size() == naming_depth && is_declared_name(before, token, i + 1 < read.size() ? read[i + 1] : end_)) {
            templates.insert(token.text);
            naming_depth = Token::none;
        }
        // A template's parameter that is a template itself.
        if (is_angle(0) && before.is_any({"class", "typename"}) && (*this)[size() - 2].is(">") && token.is_word())
            templates.insert(token.text);
        if (token.is_any({";", "{"})) naming_depth = Token::none;

        if (token.is(">>") && is_angle(0) && is_angle(1)) {
            token.output = token.text = ">";
            close(token);
            close(token);
        } else if (token.is(">") && is_angle(0)) {
            close(std::move(token));
        } else if (token.is_any({")", "]", "}"})) {
            const std::string_view opening = token.is(")") ? "(" : token.is("]") ? "[" : "{";
            if (open.empty() || !tokens_[open.back()].is(opening)) {
                tokens_.push_back(token);
                refuse(size() - 1, fmt::format("this {} has no {} to match it", token.text, opening));
            }
            close(std::move(token));
        } else {
            const bool follows_template =
                templates.contains(before.text) || is_library_template(before) || (*this)[size() - 2].is("template");
            if (token.is_any({"(", "[", "{"}) || (token.is("<") && follows_template)) open.push_back(size());
            tokens_.push_back(std::move(token));
            if (open.size() > max_nesting)
                refuse(size() - 1, fmt::format("brackets are nested over {} deep", max_nesting));
        }
    }
    while (is_angle(0)) open.pop_back();
    if (!open.empty()) refuse(open.back(), fmt::format("this {} is never closed", tokens_[open.back()].text));

    for (size_t i = 0; i < size(); ++i) {
        if (!open.empty() && tokens_[open.back()].partner == i) open.pop_back();
        tokens_[i].parent = open.empty() ? Token::none : open.back();
        if (opens(i)) open.push_back(i);
    }
}

}  // namespace ringmill::compute
