#include <fmt/format.h>

#include <array>
#include <set>

#include "compute/metal/rewrite.hpp"
#include "support/text.hpp"

namespace ringmill::compute::msl {
namespace {

/// A floating literal's digits and its suffix.
struct FloatLiteral {
    static std::optional<FloatLiteral> of(const Token& token) {
        if (token.kind != Token::Kind::number) return std::nullopt;
        const std::string text = to_lower(token.text);
        const bool is_hex = text.starts_with("0x");
        const size_t end = text.find_last_of("0123456789.") + 1;
        FloatLiteral literal{text.substr(0, end), text.substr(end)};
        if (text.find_first_of(is_hex ? "p" : ".e") != text.npos) return literal;
        if (is_hex || literal.suffix != "h") return std::nullopt;
        return FloatLiteral{literal.digits + '.', literal.suffix};
    }

    [[nodiscard]] bool is_float() const { return suffix.empty() || suffix == "f"; }

    std::string digits;
    std::string suffix;
};

/// Metal has no double, so a literal with no suffix is a float.
void rewrite_literal(Tokens& tokens, size_t i) {
    const std::optional<FloatLiteral> literal = FloatLiteral::of(tokens[i]);
    if (!literal) return;
    if (literal->is_float()) return tokens.replace(i, literal->digits + 'f');
    if (literal->suffix != "h" && literal->suffix != "bf")
        tokens.refuse(i, fmt::format("{} is not a number in Metal", tokens[i].text));
    tokens.replace(i,
                   fmt::format("::ringmill_msl::{}({}f)", literal->suffix == "h" ? "half" : "bfloat", literal->digits));
}

/// Whether C++ might not give Metal's result for this operator. Most have a literal on the right, which shows that it
/// will.
bool needs_guard(const Tokens& tokens, size_t i, Target target) {
    if (tokens[i - 1].is("operator")) return false;
    const Token& right = tokens[i + 1];
    if (tokens[i].is_any({"/", "%", "/=", "%="})) {
        const bool is_safe = right.kind == Token::Kind::number && (right.text[0] != '0' || FloatLiteral::of(right));
        return target == Target::cpu && !(is_safe && (tokens[i].text.size() == 1 || tokens[i + 2].is_any({";", ")"})));
    }
    if (!tokens[i].is_any({"<<", ">>", "<<=", ">>="})) return false;
    const size_t digits = std::min(right.text.find_first_not_of("0123456789"), right.text.size());
    const bool is_small = (digits == 1 || digits == 2) && std::stoi(right.text) < 32 &&
                          right.text.find_first_of("xXbB'") == right.text.npos;
    const bool stands_alone = tokens[i].text.size() == 2 ? !tokens[i + 2].is_any({"+", "-", "*", "/", "%"})
                                                         : tokens[i + 2].is_any({";", ")"});
    return !(is_small && stands_alone);
}

/// Those whose promotion their declared type does not show.
std::set<std::string> bit_fields_in(const Tokens& tokens) {
    std::set<std::string> names;
    std::set<std::string> narrow{"bool", "char", "uchar", "short", "ushort"};
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is("enum")) narrow.insert(tokens[tokens[i + 1].is_any({"class", "struct"}) ? i + 2 : i + 1].text);
        const bool is_declarator =
            tokens[i].is_word() && tokens[i + 1].is(":") && (tokens[i - 1].is_word() || tokens[i - 1].is(","));
        if (is_declarator && !narrow.contains(tokens[i - 1].text) && opens_record(tokens, tokens[i].parent))
            names.insert(tokens[i].text);
    }
    return names;
}

/// A narrow bit-field is promoted to int, but a guard's function sees its declared type. So C++ promotes it first.
void promote_bit_fields(Tokens& tokens, size_t operation, const std::set<std::string>& names) {
    const auto ends_with_one = [&](size_t last) {
        while (tokens[last].is(")") && !tokens[tokens[last].partner - 1].is_word()) --last;
        return names.contains(tokens[last].text);
    };
    if (!tokens[operation].text.ends_with('=') && ends_with_one(operation - 1)) tokens.insert_before(operation, "* 1");
    size_t end = operation + 1;
    while (tokens[end].is_word() || tokens[end].is_any({".", "->", "(", "["})) end = tokens.skip(end);
    if (ends_with_one(end - 1)) tokens.insert_after(operation, "+");
}

/// Whether a :: has nothing before it, and so names the global namespace.
bool is_global_scope(const Tokens& tokens, size_t i) {
    const Token& before = tokens[i - 1];
    if (before.is(">")) return before.partner == Token::none || tokens[before.partner - 1].is("template");
    if (before.is(")")) return !tokens[before.partner - 1].is("decltype");
    return !before.is_word() || before.is_any({"return", "else", "do", "case", "using", "namespace", "typedef",
                                               "typename", "const", "constant", "constexpr", "device", "thread",
                                               "threadgroup", "static", "inline", "sizeof", "volatile"});
}

/// C's `(T){...}`, which NVRTC lacks for classes.
bool is_compound_literal(const Tokens& tokens, size_t i) {
    const Token& before = tokens[i - 1];
    const bool starts_operand =
        before.is("return") || (!before.is_word() && !before.is_any({")", "]", ">"}) && !tokens[i - 2].is("operator"));
    return tokens[i].is("(") && tokens[i + 1].is_word() && tokens[i + 2].is(")") && tokens[i + 3].is("{") &&
           starts_operand;
}

bool is_vector_type(std::string_view name) {
    if (name.starts_with("packed_")) name.remove_prefix(7);
    if (name.starts_with('u')) name.remove_prefix(1);
    if (name.empty() || name.back() < '2' || name.back() > '4') return false;
    name.remove_suffix(1);
    return std::ranges::count(std::array{"bool", "char", "short", "int", "long", "half", "bfloat", "float"}, name) != 0;
}

/// A vector's parts are computed from left to right, which C++ promises only within braces. Without a call or an
/// increment among them the order cannot matter, and these may be a function's parameters.
bool has_ordered_parts(const Tokens& tokens, size_t open) {
    const bool is_variable = tokens[open - 1].is_word() && is_vector_type(tokens[open - 2].text) &&
                             tokens[tokens.skip(open)].is(";") && tokens[tokens[open].parent].is("{");
    if (!tokens[open].is("(") || (!is_vector_type(tokens[open - 1].text) && !is_variable)) return false;
    const Range parts = tokens.inside(open);
    if (!tokens.has(parts, {","}) || tokens.has(parts, {"="})) return false;
    // The comma may be among the arguments of a template that is not known as one.
    if (tokens.has({tokens.find(parts, {"<"}) + 1, parts.end}, {">"})) return false;
    for (size_t i = parts.begin; i < parts.end; ++i) {
        if (tokens[i].is_any({"(", "++", "--"})) return true;
    }
    return false;
}

/// NVRTC takes no other letters in the name of a global or a function.
std::string in_ascii(std::string_view name) {
    std::string spelt;
    for (const char c : name)
        spelt += c == '\\' || (c & 0x80) != 0 ? fmt::format("_ringmill_{:x}", static_cast<u8>(c)) : std::string(1, c);
    return spelt;
}

/// Metal is C++14, where these are free names.
bool is_later_keyword(const Token& token) {
    return token.is_any(
        {"concept", "requires", "consteval", "constinit", "char8_t", "co_await", "co_return", "co_yield"});
}

/// `pack` changes what a program means, and `unroll` matters much on a GPU. The others are hints to Apple's compiler.
std::string rewritten_pragma(const std::string& pragma, Target target) {
    if (pragma.starts_with("#pragma pack")) return fmt::format("\n{}\n", pragma);
    const bool unrolls = pragma == "#pragma unroll" || pragma.find("unroll(full)") != pragma.npos;
    return target == Target::cuda && unrolls ? "\n#pragma unroll\n" : "";
}

}  // namespace

void rewrite_expressions(Tokens& tokens, Target target) {
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is_discarded) continue;
        if (tokens[i].kind == Token::Kind::pragma) tokens.replace(i, rewritten_pragma(tokens[i].text, target));
        if (is_compound_literal(tokens, i)) {
            tokens.replace(i, "");
            tokens.replace(i + 2, "");
        }
        if (!tokens[i].output.empty() && has_ordered_parts(tokens, i)) {
            tokens.replace(i, "{");
            tokens.replace(tokens[i].partner, "}");
        }
        if (is_later_keyword(tokens[i]) && !tokens[i].output.empty()) tokens.replace(i, "ringmill_" + tokens[i].text);
        if (tokens[i].is_word()) tokens.replace(i, in_ascii(tokens[i].output));
        if (tokens[i].kind == Token::Kind::number && !tokens[i].output.empty()) rewrite_literal(tokens, i);
    }
    const std::set<std::string> bit_fields = bit_fields_in(tokens);
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].kind != Token::Kind::symbol || tokens[i].output.empty()) continue;
        if (tokens[i].is("::") && is_global_scope(tokens, i)) tokens.insert_before(i, "::ringmill_msl");
        if (!needs_guard(tokens, i, target)) continue;
        tokens.insert_after(i, "::ringmill_msl::_detail::Guard() " + tokens[i].text);
        promote_bit_fields(tokens, i, bit_fields);
    }
    rewrite_conditionals(tokens, bit_fields);
}

}  // namespace ringmill::compute::msl
