#include "compute/source/tokens.hpp"

#include <charconv>
#include <tuple>

#include "support/fail.hpp"

namespace ringmill::compute {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// A preprocessor writes other letters as \u1234, or leaves them as UTF-8.
bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '\\' || (c & 0x80) != 0;
}

size_t number_length(std::string_view text) {
    size_t length = 1;
    for (; length < text.size(); ++length) {
        const char c = text[length];
        const bool is_sign = (c == '+' || c == '-') && std::string_view("eEpP").find(text[length - 1]) != text.npos;
        if (!is_letter(c) && !is_digit(c) && c != '.' && c != '\'' && !is_sign) break;
    }
    return length;
}

/// One that is not closed ends with its line, and is left to the compiler.
size_t quoted_length(std::string_view text) {
    size_t length = 1;
    while (length < text.size() && text[length] != text[0] && text[length] != '\n')
        length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
}

size_t raw_string_length(std::string_view text) {
    const std::string closing = fmt::format("){}\"", text.substr(2, text.find('(') - 2));
    const size_t end = text.find(closing);
    return end == text.npos ? text.size() : end + closing.size();
}

std::pair<Token::Kind, size_t> first_token(std::string_view text) {
    using enum Token::Kind;
    if (is_digit(text[0]) || (text.size() > 1 && text[0] == '.' && is_digit(text[1])))
        return {number, number_length(text)};
    if (text[0] == '"' || text[0] == '\'') return {literal, quoted_length(text)};
    if (text.starts_with("R\"")) return {literal, raw_string_length(text)};
    if (is_letter(text[0])) {
        return {word, std::find_if(text.begin(), text.end(), [](char c) { return !is_letter(c) && !is_digit(c); }) -
                          text.begin()};
    }
    for (const std::string_view longer :
         {"<<=", ">>=", "...", "->*", "::", "->", "++", "--", "<<", ">>", "<=", ">=", "==",
          "!=",  "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", ".*"}) {
        if (text.starts_with(longer)) return {symbol, longer.size()};
    }
    return {symbol, 1};
}

}  // namespace

Tokens::Tokens(std::string_view text) {
    u32 file = 0;
    u32 line = 1;
    for (bool line_starts = true; !text.empty();) {
        size_t length = 1;
        if (line_starts && text[0] == '#') {
            const std::string directive(text.substr(0, text.find('\n')));
            length = directive.size();
            if (directive.starts_with("#pragma")) {
                tokens_.push_back({.kind = Token::Kind::pragma, .text = directive, .file = file, .line = line});
            } else {
                read_line_marker(directive, file, line);
            }
        } else if (static_cast<u8>(text[0]) > ' ') {
            Token& token = tokens_.emplace_back(Token{.file = file, .line = line});
            std::tie(token.kind, length) = first_token(text);
            token.output = token.text = text.substr(0, length);
        }
        line += std::count(text.begin(), text.begin() + length, '\n');
        line_starts = text[0] == '\n' || (line_starts && text[0] == ' ');
        text.remove_prefix(length);
    }
    match_brackets();
}

// # 12 "name" and then flags, or #line 12 "name".
void Tokens::read_line_marker(std::string_view line, u32& file, u32& number) {
    const size_t quote = line.find('"');
    u32 next = 0;
    const size_t digits = line.find(' ') + 1;
    if (quote == line.npos || quote <= digits || std::from_chars(&line[digits], &line[quote], next).ec != std::errc())
        return;
    number = next - 1;
    const std::string_view name = line.substr(quote + 1, line.rfind('"') - quote - 1);
    if (files_[file] == name) return;
    file = files_.size();
    files_.emplace_back(name);
}

size_t Tokens::find(Range range, std::initializer_list<std::string_view> texts) const {
    for (size_t i = range.begin; i < range.end; i = skip(i)) {
        if ((*this)[i].is_any(texts)) return i;
    }
    return range.end;
}

std::vector<Range> Tokens::split_at_commas(Range range) const {
    std::vector<Range> parts;
    for (; !range.empty(); range.begin = parts.back().end + 1) parts.push_back({range.begin, find(range, {","})});
    return parts;
}

void Tokens::erase(Range range) {
    for (size_t i = range.begin; i < range.end; ++i) tokens_.at(i).output.clear();
}

void Tokens::keep_pragmas() {
    for (Token& token : tokens_) {
        if (token.kind == Token::Kind::pragma) token.output = fmt::format("\n{}\n", token.text);
    }
}

void Tokens::discard(Range range) {
    for (size_t i = range.begin; i < range.end; ++i) tokens_.at(i).is_discarded = true;
}

std::string Tokens::output(Range range) const {
    std::string text;
    for (size_t i = range.begin; i < range.end; ++i) (text += (*this)[i].output) += ' ';
    return text;
}

std::string Tokens::output() const {
    std::string text;
    const Token* last = nullptr;
    for (size_t i = 0; i < size(); ++i) {
        const Token& token = tokens_[i];
        if (token.output.empty() || token.is_discarded) continue;
        const bool follows = last != nullptr && last->file == token.file && last->output.find('\n') == text.npos;
        text += follows && token.line == last->line       ? " "
                : follows && token.line == last->line + 1 ? "\n"
                                                          : line_directive(i);
        text += token.output;
        last = &token;
    }
    return text + '\n';
}

std::string Tokens::spelling(Range range) const {
    std::string text;
    for (size_t i = range.begin; i < range.end; ++i) {
        const Token& before = (*this)[i - 1];
        if (i > range.begin && (*this)[i].is_word() && !before.is_any({"::", "<", "("})) text += ' ';
        text += (*this)[i].text;
    }
    return text;
}

std::string Tokens::line_directive(size_t i) const {
    return fmt::format("\n#line {} \"{}\"\n", std::max((*this)[i].line, 1U), files_[(*this)[i].file]);
}

void Tokens::refuse(size_t i, std::string_view why) const {
    const Token& token = (*this)[std::min(i, size() - 1)];
    fail("{}:{}: {}", files_[token.file], token.line, why);
}

}  // namespace ringmill::compute
