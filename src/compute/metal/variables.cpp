#include "compute/metal/variables.hpp"

namespace ringmill::compute::msl {

bool ends_operand(const Token& token) { return token.kind != Token::Kind::symbol || token.is_any({")", "]", "}"}); }

bool starts_statement(const Token& token) {
    return token.is_any({"return", "else", "do", "case", "goto", "if", "while", "for", "switch", "sizeof"});
}

Variables::Variables(const Tokens& tokens, const std::vector<Declaration>& declarations) : tokens_(tokens) {
    for_each_declaration(declarations, [&](const Declaration& each, bool /*is_member*/) {
        if (each.kind == Declaration::Kind::function && each.body != Token::none) functions_.push_back(&each);
    });
}

const Declaration* Variables::function_at(size_t i) const {
    const auto found = std::ranges::find_if(
        functions_, [&](const Declaration* each) { return each->all.begin <= i && i < each->all.end; });
    return found != functions_.end() ? *found : nullptr;
}

/// If the word is the name in a declaration: the words that its type starts with, which declarators share.
std::optional<Range> Variables::specifiers_of(size_t name) const {
    if (!tokens_[name + 1].is_any({"=", ";", ",", ")", "[", "(", "{", ":"})) return std::nullopt;
    const size_t scope = tokens_[name].parent;
    const bool is_parameter = tokens_[scope].is("(") && !tokens_[scope - 1].is_any({"for", "if", "while"});
    size_t first = name;
    for (size_t i = name - 1; i < name && i != scope; i = first - 1) {
        const bool ends_block = tokens_[i].is("}") && !tokens_[i + 1].is(",");
        if (ends_block || tokens_[i].is(";") || (is_parameter && tokens_[i].is(","))) break;
        first = std::min(i, tokens_[i].partner);
    }
    size_t end = first;
    while (end < name && (tokens_[end].is("::") || (tokens_[end].is("<") && tokens_.opens(end)) ||
                          tokens_.starts_attributes(end) || tokens_[end].kind == Token::Kind::pragma ||
                          (tokens_[end].is_word() && !tokens_[end + 1].is_any({"=", ",", "[", "(", "{"})))) {
        end = tokens_.skip(end);
    }
    size_t own = name;
    while (own > end && tokens_[own - 1].is_any({"*", "&", "&&", "const", "__restrict", "__restrict__"})) --own;
    const bool is_declarator = own == end || tokens_[own - 1].is(",");
    const bool is_test = !is_parameter && tokens_[scope].is("(") && !tokens_[name + 1].is_any({"=", ":"});
    if (end == first || !is_declarator || is_test || starts_statement(tokens_[first]) || tokens_[end - 1].is("::"))
        return std::nullopt;
    return Range{first, end};
}

/// The last one in the scope, leaving out the scopes within it.
size_t Variables::declaration_in(Range scope, const std::string& name) const {
    size_t found = Token::none;
    for (size_t i = scope.begin; i < scope.end; i = tokens_.skip(i)) {
        if (tokens_[i].is(name) && specifiers_of(i)) found = i;
    }
    return found;
}

/// Whether the words up to this one follow a label.
bool Variables::is_labelled(size_t word) const {
    while (tokens_[word].is_word() || tokens_[word].is("::")) --word;
    const size_t block = tokens_[word].parent;
    if (!tokens_[word].is(":")) return false;
    while (word > block && !tokens_[word].is_any({";", "?"})) --word;
    return !tokens_[word].is("?");
}

/// Whether a lambda that may copy variables starts here, and has the use in its body.
bool Variables::is_copied_by(size_t captures, size_t use) const {
    const bool starts_operand = !ends_operand(tokens_[captures - 1]) || tokens_[captures - 1].is("return");
    if (!tokens_[captures].is("[") || !starts_operand || tokens_.starts_attributes(captures) ||
        tokens_[captures - 1].is("["))
        return false;
    const std::string list = tokens_.spelling(tokens_.inside(captures));
    const size_t body = tokens_.find({captures, use}, {"{", ";"});
    return !list.empty() && list != "&" && body < use && tokens_[body].is("{") && use < tokens_[body].partner;
}

/// Whether the use may mean a later declaration, of a kind that `nearest` does not find, or a lambda's copy.
bool Variables::may_be_hidden(size_t declared, size_t use) const {
    const Declaration* function = function_at(use);
    if (function == nullptr) return false;
    for (size_t i = std::max(declared + 1, function->all.begin); i < use; ++i) {
        if (is_copied_by(i, use)) return true;
        if (!tokens_[i].is(tokens_[use].text)) continue;
        const size_t open = tokens_[i].parent;
        size_t block = open;
        while (block != Token::none && !tokens_[block].is("{")) block = tokens_[block].parent;
        if (tokens_[block].partner < use) continue;
        const bool is_bound = tokens_[open].is("[") && (tokens_[open - 1].is_any({"auto", "&", "&&"}) ||
                                                        (tokens_[i + 1].is("=") && !ends_operand(tokens_[open - 1])));
        const bool is_bracketed = open + 2 == i && tokens_[i - 1].is_any({"*", "&"}) && tokens_[i + 1].is(")") &&
                                  tokens_[i + 2].is("[") && !starts_statement(tokens_[open - 1]) &&
                                  ends_operand(tokens_[open - 1]);
        size_t type_end = i - 1;
        while (tokens_[type_end].is_any({"*", "&", "const"})) --type_end;
        const bool follows_decltype =
            tokens_[type_end].is(")") && tokens_[tokens_[type_end].partner - 1].is("decltype");
        const bool is_in_header = tokens_[open - 1].is_any({"for", "if", "while", "constexpr"}) && specifiers_of(i);
        const bool follows_label = open == block && tokens_[type_end].is_word() &&
                                   !starts_statement(tokens_[type_end]) &&
                                   tokens_[i + 1].is_any({"=", ";", "[", "{", "("}) && is_labelled(type_end);
        if (follows_label || is_bound || is_bracketed || follows_decltype ||
            (tokens_[open - 1].is("template") && specifiers_of(i)) ||
            (is_in_header && tokens_.has({open, use}, {"else", "do"})))
            return true;
    }
    return false;
}

size_t Variables::nearest(size_t use) const {
    const std::string& name = tokens_[use].text;
    const Declaration* function = function_at(use);
    for (size_t at = use; at != Token::none; at = tokens_[at].parent) {
        const size_t scope = tokens_[at].parent;
        if (scope != Token::none && !tokens_[scope].is("{") && !tokens_[scope - 1].is("for")) continue;
        if (function != nullptr && (scope == Token::none || scope < function->all.begin) && at > function->parameters) {
            const size_t parameter = declaration_in(tokens_.inside(function->parameters), name);
            if (parameter != Token::none) return parameter;
        }
        // The header of the function, the loop or the branch that this is the body of.
        for (size_t i = at - 1; i < at && i != scope && !tokens_[i].is_any({";", "}"});) {
            const size_t open = std::min(i, tokens_[i].partner);
            const bool is_header = tokens_[at].is("{") || tokens_[open - 1].is_any({"for", "if", "while"});
            const size_t found =
                tokens_[i].is(")") && is_header ? declaration_in(tokens_.inside(open), name) : Token::none;
            if (found != Token::none) return found;
            i = open - 1;
        }
        const bool is_record = scope != Token::none && record_keyword(tokens_, scope);
        const size_t found = declaration_in(is_record ? tokens_.inside(scope) : Range{scope + 1, at}, name);
        if (found != Token::none) return found;
    }
    return Token::none;
}

size_t Variables::declaration_of(size_t use) const {
    const size_t found = nearest(use);
    return found == Token::none || may_be_hidden(found, use) ? Token::none : found;
}

}  // namespace ringmill::compute::msl
