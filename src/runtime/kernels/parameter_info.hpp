// The table through which the host learns what only a kernel's compiler knows. Kernels include this file too.
#ifndef RINGMILL_RUNTIME_PARAMETER_INFO
#define RINGMILL_RUNTIME_PARAMETER_INFO

namespace ringmill::runtime {

/// The table starts with this, and goes on with the ParameterInfo of each parameter that the host passes.
struct GroupInfo {
    unsigned max_size;
    unsigned required[3];  ///< Zero if a launch may choose.
};

struct ParameterInfo {
    enum Passing : unsigned { pointer, reference, value };
    enum Kind : unsigned { other, integer, real, resources };  ///< The last holds pointers, textures or samplers.
    static constexpr unsigned no_slot = ~0U;

    unsigned slot;  ///< As declared, or `no_slot`.
    Passing passing;
    unsigned size;  ///< This and the rest are of the value, or of what it points to.
    unsigned alignment;
    Kind kind;
};

constexpr auto table_bytes(decltype(sizeof 0) parameters) {
    return sizeof(GroupInfo) + parameters * sizeof(ParameterInfo);
}

}  // namespace ringmill::runtime

#endif
