// How a translated kernel describes the parameters that hold resources. The host includes this file too.
#ifndef RINGMILL_MSL_MEMBERS
#define RINGMILL_MSL_MEMBERS

#include "runtime/kernels/parameter_info.hpp"
#include "runtime/kernels/texture_info.hpp"

namespace ringmill::compute {

/// One node in the tree of a type that holds pointers, textures or samplers. Its members follow it, each with its own.
/// An array has one, which is its element.
struct MemberInfo {
    enum Form : unsigned { value, pointer, texture, sampler, structure, array };

    Form form;
    unsigned offset;  ///< In its structure.
    unsigned bytes;

    unsigned number;              ///< A structure's number in the source, or an array's length.
    runtime::ParameterInfo info;  ///< Of a value, or of what a pointer points to.
    runtime::TextureKind kind;
};

/// The trees of all the parameters that have one, in the order of their declaration, end a kernel's table.
constexpr unsigned max_members = 256;

}  // namespace ringmill::compute

#endif
