// The declarations of a source, as far as they can be told apart without knowing what its names mean.
#pragma once

#include <optional>

#include "compute/source/tokens.hpp"

namespace ringmill::compute {

/// One entry of a list in [[...]].
struct Attribute {
    std::string name;
    size_t at;
    Range arguments;
};

/// Those that are not within other brackets.
std::vector<Attribute> attributes_in(const Tokens& tokens, Range range);
std::optional<Attribute> find_attribute(const Tokens& tokens, Range range, std::string_view name);

/// If the brace opens a struct, class or union: where that word is.
std::optional<size_t> record_keyword(const Tokens& tokens, size_t brace);

inline bool opens_record(const Tokens& tokens, size_t i) { return tokens[i].is("{") && record_keyword(tokens, i); }

struct Declaration {
    enum class Kind { function, record, variable, other };

    Kind kind = Kind::other;
    Range all;
    Range head;                       ///< After any `template <...>`, and before the body or the first initialiser.
    bool is_template = false;         ///< It has template parameters.
    bool is_instantiation = false;    ///< `template` with no brackets after it.
    std::vector<size_t> names;        ///< None for an operator, or where it is not known.
    size_t parameters = Token::none;  ///< A function's opening parenthesis.
    size_t body = Token::none;        ///< A function's or a record's opening brace.
    std::vector<Range> namespaces;    ///< The text that opens each one around it.
    std::vector<Declaration> members;
};

/// All that are at the scope of a namespace.
std::vector<Declaration> outline(const Tokens& tokens);

/// Calls visit(declaration, is_member) for each of them and for their members.
template <typename Visit>
void for_each_declaration(const std::vector<Declaration>& declarations, const Visit& visit, bool are_members = false) {
    for (const Declaration& declaration : declarations) {
        visit(declaration, are_members);
        for_each_declaration(declaration.members, visit, true);
    }
}

}  // namespace ringmill::compute
