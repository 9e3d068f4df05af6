// Gives a ?: between a short float and another number its type in Metal. See stdlib/edits.hpp.
#include <fmt/format.h>

#include <array>
#include <map>

#include "compute/metal/rewrite.hpp"

namespace ringmill::compute::msl {
namespace {

constexpr size_t longest_arm = 500;  // In tokens, and in tens of characters: arms are copied, and may be nested.

class Conditionals {
public:
    explicit Conditionals(Tokens& tokens) : tokens_(tokens) {}

    /// Those in its arms have been rewritten.
    void rewrite(size_t question) {
        const size_t scope_end =
            std::min({tokens_[tokens_[question].parent].partner, tokens_.size(), question + 4 * longest_arm});
        const Range first = arm_from(question + 1, scope_end);
        if (!tokens_[first.end].is(":")) return;
        const std::array arms{first, arm_from(first.end + 1, scope_end)};
        if (arms[1].end == question + 4 * longest_arm) return;
        if (tokens_.has(arms[1], {"<"}) && tokens_[arms[1].end].is(","))
            return;  // It may be among a template's arguments.
        const std::array types{type_of(arms[0]), type_of(arms[1])};
        if (types[0].empty() || types[1].empty()) return;
        types_[question] = fmt::format("::ringmill_msl::_detail::Either<{}, {}>", types[0], types[1]);
        for (size_t i = 0; i < arms.size(); ++i) {
            if (arms[i].end == arms[i].begin + 1 && tokens_[arms[i].begin].is("0")) {
                tokens_.replace(arms[i].begin, fmt::format("::ringmill_msl::_detail::Zero<{}>()", types[1 - i]));
            } else {
                tokens_.insert_after(arms[i].begin - 1,
                                     fmt::format("(::ringmill_msl::_detail::Beside<{}>(), (", types[1 - i]));
                tokens_.insert_after(arms[i].end - 1, "))");
            }
        }
    }

    /// Clang promotes a bit-field that is beside anything but another one. GCC keeps its declared type.
    void promote(size_t question, const std::set<std::string>& bit_fields) {
        const size_t scope_end = std::min(tokens_[tokens_[question].parent].partner, tokens_.size());
        const Range first = arm_from(question + 1, scope_end);
        const auto is_bit_field = [&](Range arm) {
            while (tokens_[arm.begin].is("(") && tokens_.skip(arm.begin) == arm.end) arm = tokens_.inside(arm.begin);
            size_t i = arm.begin;
            while (i < arm.end && (tokens_[i].is_word() || tokens_[i].is_any({".", "->", "(", "["})))
                i = tokens_.skip(i);
            return i == arm.end && bit_fields.contains(tokens_[i - 1].text);
        };
        if (tokens_[first.end].is(":") && is_bit_field(first) != is_bit_field(arm_from(first.end + 1, scope_end)))
            tokens_.insert_before(is_bit_field(first) ? first.begin : first.end + 1, "+");
    }

private:
    [[nodiscard]] Range arm_from(size_t begin, size_t scope_end) const {
        size_t end = begin;
        for (size_t open = 0; end < scope_end && !tokens_[end].is(";"); end = tokens_.skip(end)) {
            if (open == 0 && tokens_[end].is_any({",", ":"})) break;
            open += tokens_[end].is("?") ? 1 : tokens_[end].is(":") ? -1 : 0;
        }
        return {begin, end};
    }

    /// Empty if it cannot be written.
    [[nodiscard]] std::string type_of(Range arm) const {
        while (tokens_[arm.begin].is("(") && tokens_.skip(arm.begin) == arm.end) arm = tokens_.inside(arm.begin);
        if (const size_t inner = tokens_.find(arm, {"?"}); inner < arm.end) {
            const auto found = types_.find(inner);
            return found == types_.end() || found->second.size() > 10 * longest_arm ? "" : found->second;
        }
        for (size_t i = arm.begin; i < arm.end; ++i) {
            const bool has_body = tokens_[i].is("{") && tokens_.has(tokens_.inside(i), {";"});
            if (has_body) return {};
        }
        const std::string copy = tokens_.output(arm);
        return arm.empty() || copy.size() > 10 * longest_arm ? "" : fmt::format("decltype(({}))", copy);
    }

    Tokens& tokens_;
    std::map<size_t, std::string> types_;
};

bool has_short_floats(const Tokens& tokens) {
    for (size_t i = 0; i < tokens.size(); ++i) {
        const std::string& output = tokens[i].output;
        if (output.find("half") != std::string::npos || output.find("bfloat") != std::string::npos) return true;
    }
    return false;
}

}  // namespace

void rewrite_conditionals(Tokens& tokens, const std::set<std::string>& bit_fields) {
    Conditionals conditionals(tokens);
    for (size_t i = 0; i < tokens.size() && !bit_fields.empty(); ++i) {
        if (tokens[i].is("?") && !tokens[i].output.empty()) conditionals.promote(i, bit_fields);
    }
    for (size_t i = has_short_floats(tokens) ? tokens.size() : 0; i-- > 0;) {
        if (tokens[i].is("?") && !tokens[i].is_discarded && !tokens[i].output.empty()) conditionals.rewrite(i);
    }
}

}  // namespace ringmill::compute::msl
