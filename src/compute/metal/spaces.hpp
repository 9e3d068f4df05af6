// The address spaces of types and expressions, read from the declarations that they lead back to. Metal makes every
// pointer and reference spell its space, so only a template's parameter can hide one.
#pragma once

#include "compute/metal/spelt_types.hpp"
#include "compute/metal/variables.hpp"

namespace ringmill::compute::msl {

/// Where the value of an expression is, and where it points. A space that the source does not show is empty.
struct Whereabouts {
    static constexpr std::string_view nowhere = "nowhere";    ///< What is not a pointer points here.
    static constexpr std::string_view anywhere = "anywhere";  ///< A null pointer points here.
    static constexpr std::string_view number = "number";      ///< The type of a literal.

    std::string object;
    std::string pointee;
    std::string type;   ///< The name of its type or of its elements' type, if that is known.
    size_t levels = 0;  ///< The subscripts that lead to an element.
};

class Spaces {
public:
    Spaces(const Tokens& tokens, const std::vector<Declaration>& declarations);

    [[nodiscard]] bool is_class(const std::string& name) const { return types_.is_class(name); }
    [[nodiscard]] bool is_derived(const std::string& name) const { return types_.is_derived(name); }
    [[nodiscard]] SpeltType type_in(Range range) const { return types_.in(range); }

    /// The type of a member function's `this`.
    [[nodiscard]] SpeltType this_of(const Declaration& function) const;

    [[nodiscard]] Whereabouts of_argument(Range argument) const;

    /// The space of the object on which the function with this name is called.
    [[nodiscard]] std::string object_of_call(size_t name) const;

private:
    void add_operator(const Declaration& function);
    void add_local_fields(const Declaration& function);
    [[nodiscard]] std::string this_at(size_t i) const;
    [[nodiscard]] Whereabouts of_type(Range range, const std::string& home) const;
    [[nodiscard]] Whereabouts of_declared(size_t name, const std::string& home) const;
    [[nodiscard]] Whereabouts of_name(size_t use) const;
    [[nodiscard]] Whereabouts of_member(size_t name, const std::string& home) const;
    [[nodiscard]] Whereabouts of_operand(Range operand) const;
    [[nodiscard]] Whereabouts of_postfix(Range operand) const;
    [[nodiscard]] Whereabouts of_choice(Range expression, size_t question) const;
    [[nodiscard]] Whereabouts of_operation(Range expression, const std::vector<size_t>& operators) const;
    [[nodiscard]] Whereabouts of(Range expression) const;

    const Tokens& tokens_;
    SpeltTypes types_;
    Variables variables_;
    std::set<std::string> far_operators_;  // Those that some class defines to give a pointer or an object elsewhere.
    bool has_far_conversion_ = false;      // The same for a conversion.
    bool has_reference_argument_ = false;  // So a template's parameter may stand for a reference.
    std::multimap<std::string, size_t> fields_;
    mutable std::map<size_t, Whereabouts> initialisers_;  // Of the variables that are `auto`, by their names.
    mutable size_t depth_ = 0;
};

}  // namespace ringmill::compute::msl
