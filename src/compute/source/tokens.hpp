// Preprocessed source as tokens, which the translator edits in place. Each keeps its file and line.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "support/integers.hpp"

namespace ringmill::compute {

constexpr size_t max_nesting = 256;  ///< Of brackets.

struct Token {
    enum class Kind : u8 { word, number, literal, symbol, pragma, end };
    static constexpr size_t none = -1;

    [[nodiscard]] bool is(std::string_view other) const { return text == other; }
    [[nodiscard]] bool is_any(std::initializer_list<std::string_view> others) const {
        return std::find(others.begin(), others.end(), text) != others.end();
    }
    [[nodiscard]] bool is_word() const { return kind == Kind::word; }

    Kind kind = Kind::end;
    std::string text;       ///< As it was read. This is what every analysis looks at.
    std::string output;     ///< What is written in its place.
    size_t partner = none;  ///< The other bracket of a pair, the angle brackets of templates included.
    size_t parent = none;   ///< The innermost opening bracket around it.
    u32 file = 0;
    u32 line = 0;
    bool is_discarded = false;
};

inline bool is_texture_type(const Token& token) {
    const auto starts = [&](std::string_view start) { return token.text.starts_with(start); };
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{"texture1d", "texture2d", "texture3d", "texturecube", "texture_buffer",
                                                "depth2d", "depthcube"},
        starts);
}

/// Whether it is the name of a template in Metal's library, or a keyword that angle brackets follow.
bool is_library_template(const Token& token);

/// Tokens from `begin` up to `end`.
struct Range {
    [[nodiscard]] bool empty() const { return begin >= end; }

    size_t begin = 0;
    size_t end = 0;
};

class Tokens {
public:
    /// From a preprocessor's output, with its line markers. Throws if brackets do not match.
    explicit Tokens(std::string_view text);

    [[nodiscard]] size_t size() const { return tokens_.size(); }

    /// Past either end there is an empty token, so that a neighbour can always be looked at.
    [[nodiscard]] const Token& operator[](size_t i) const { return i < size() ? tokens_[i] : end_; }

    [[nodiscard]] bool opens(size_t i) const { return (*this)[i].partner != Token::none && (*this)[i].partner > i; }

    /// The next token, or the one after the brackets that this one opens.
    [[nodiscard]] size_t skip(size_t i) const { return (opens(i) ? tokens_[i].partner : i) + 1; }

    /// The token after a name and any template arguments that it has.
    [[nodiscard]] size_t after_arguments(size_t name) const {
        return (*this)[name + 1].is("<") ? skip(name + 1) : name + 1;
    }

    [[nodiscard]] Range inside(size_t opening) const { return {opening + 1, (*this)[opening].partner}; }

    /// The first of these that is not within brackets, or the range's end.
    [[nodiscard]] size_t find(Range range, std::initializer_list<std::string_view> texts) const;
    [[nodiscard]] bool has(Range range, std::initializer_list<std::string_view> texts) const {
        return find(range, texts) < range.end;
    }

    [[nodiscard]] std::vector<Range> split_at_commas(Range range) const;

    /// Whether an attribute list, [[...]], starts here.
    [[nodiscard]] bool starts_attributes(size_t i) const { return (*this)[i].is("[") && (*this)[i + 1].is("["); }

    void replace(size_t i, std::string output) { tokens_.at(i).output = std::move(output); }
    void insert_before(size_t i, std::string_view text) { tokens_.at(i).output.insert(0, std::string(text) + ' '); }
    void insert_after(size_t i, std::string_view text) { (tokens_.at(i).output += ' ') += text; }
    void erase(Range range);

    /// Puts the pragmas in the output, which has none at first.
    void keep_pragmas();

    /// Leaves them out of the whole output, whatever edits follow.
    void discard(Range range);

    /// The output of some tokens on one line, and of all with their lines as they were.
    [[nodiscard]] std::string output(Range range) const;
    [[nodiscard]] std::string output() const;

    /// Some tokens as the user wrote them, but for spaces.
    [[nodiscard]] std::string spelling(Range range) const;

    /// A directive, on a line of its own, that gives what follows the place of a token.
    [[nodiscard]] std::string line_directive(size_t i) const;

    /// Throws an InputError that starts with the token's file and line.
    [[noreturn]] void refuse(size_t i, std::string_view why) const;

private:
    void read_line_marker(std::string_view line, u32& file, u32& number);
    void match_brackets();

    std::vector<Token> tokens_;
    std::vector<std::string> files_{"source"};  // As string literals' contents.
    Token end_;
};

}  // namespace ringmill::compute
