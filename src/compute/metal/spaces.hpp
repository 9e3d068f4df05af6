// The address spaces of types and expressions, read from the declarations that they lead back to. Metal makes every
// pointer and reference spell its space, so only a template's parameter can hide one.
#pragma once

#include <map>
#include <set>

#include "compute/source/outline.hpp"

namespace ringmill::compute::msl {

inline bool is_address_space(const Token& token) {
    return token.is_any({"device", "constant", "thread", "threadgroup"});
}

/// As much of a type as its spelling shows.
struct SpeltType {
    bool operator==(const SpeltType&) const = default;

    std::string space;
    std::string name;       ///< Of the type, or of what it points to.
    bool is_known = false;  ///< The name is a built-in type's or a class's, and so is no other known name's type.
    bool is_pointer = false;
    bool is_reference = false;
    bool is_const = false;
};

/// Where the value of an expression is, and where it points. A space that the source does not show is empty.
struct Whereabouts {
    static constexpr std::string_view nowhere = "nowhere";    ///< What is not a pointer points here.
    static constexpr std::string_view anywhere = "anywhere";  ///< A null pointer points here.

    std::string object;
    std::string pointee;
    std::string type;   ///< The name of its type or of its elements' type, if that is known.
    size_t levels = 0;  ///< The subscripts that lead to an element.
};

class Spaces {
public:
    Spaces(const Tokens& tokens, const std::vector<Declaration>& declarations);

    [[nodiscard]] bool is_class(const std::string& name) const { return classes_.contains(name); }
    [[nodiscard]] SpeltType type_in(Range range) const;

    /// The type of a member function's `this`.
    [[nodiscard]] SpeltType this_of(const Declaration& function) const;

    [[nodiscard]] Whereabouts of(Range expression) const;

    /// The space of the object on which the function with this name is called.
    [[nodiscard]] std::string object_of_call(size_t name) const;

private:
    void read_qualifiers(Range range, SpeltType& type) const;
    [[nodiscard]] std::string this_at(size_t i) const;
    [[nodiscard]] std::optional<Range> specifiers_of(size_t name) const;
    [[nodiscard]] size_t declaration_in(Range scope, const std::string& name) const;
    [[nodiscard]] Whereabouts of_type(Range range, const std::string& home) const;
    [[nodiscard]] Whereabouts of_declared(size_t name, const std::string& home) const;
    [[nodiscard]] Whereabouts of_name(size_t use) const;
    [[nodiscard]] Whereabouts of_member(size_t name, const std::string& home) const;
    [[nodiscard]] Whereabouts of_operand(Range operand) const;
    [[nodiscard]] Whereabouts of_postfix(Range operand) const;

    const Tokens& tokens_;
    std::set<std::string> classes_;
    std::map<std::string, Range> aliases_;
    std::multimap<std::string, size_t> fields_;
    std::vector<const Declaration*> functions_;
    mutable size_t depth_ = 0;
};

}  // namespace ringmill::compute::msl
