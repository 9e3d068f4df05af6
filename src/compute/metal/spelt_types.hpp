// What the spelling of a type shows of it, with aliases followed to their declarations.
#pragma once

#include <map>
#include <set>

#include "compute/source/outline.hpp"

namespace ringmill::compute::msl {

inline bool is_address_space(const Token& token) {
    return token.is_any({"device", "constant", "thread", "threadgroup"});
}

struct SpeltType {
    /// The space of a name that may mean any of several aliases, which disagree.
    static constexpr std::string_view unclear = "unclear";

    bool operator==(const SpeltType&) const = default;

    std::string space;
    std::string name;       ///< Of the type, or of what it points to.
    bool is_known = false;  ///< The name is a built-in type's or a class's, and so is no other known name's type.
    bool is_pointer = false;
    bool is_reference = false;
    bool is_const = false;
};

/// Only what the qualifiers and the declarator say.
SpeltType qualifiers_in(const Tokens& tokens, Range range);

class SpeltTypes {
public:
    SpeltTypes(const Tokens& tokens, const std::vector<Declaration>& declarations);

    [[nodiscard]] bool is_class(const std::string& name) const { return classes_.contains(name); }
    [[nodiscard]] bool is_derived(const std::string& name) const { return derived_.contains(name); }
    [[nodiscard]] bool is_namespace(size_t scope) const { return scope == Token::none || namespaces_.contains(scope); }
    [[nodiscard]] SpeltType in(Range range) const;

private:
    /// One declaration of a type's name.
    struct Meaning {
        Range scope;        ///< Where it hides the others. It is empty in a namespace, which may be opened again.
        std::string owner;  ///< The class or the namespace that it is in.
        bool is_local;      ///< In a function, or a template's parameter.
        Range aliased;
        mutable std::optional<SpeltType> type;  ///< An alias's is found when it is first needed.
    };

    void add(size_t name, std::optional<SpeltType> type, Range aliased = {});
    void add_typedef(size_t keyword);
    void add_parameters(size_t list);
    [[nodiscard]] SpeltType type_of(const Meaning& meaning) const;
    [[nodiscard]] SpeltType named_by(size_t word) const;

    const Tokens& tokens_;
    std::set<std::string> classes_;
    std::set<std::string> derived_;
    std::set<size_t> namespaces_;           // Their braces.
    std::map<size_t, std::string> owners_;  // By the brace of a class or a namespace.
    std::multimap<std::string, Meaning> meanings_;
};

}  // namespace ringmill::compute::msl
