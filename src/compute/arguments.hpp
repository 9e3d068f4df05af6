// Checking a kernel's arguments against its parameters, and laying out those that hold resources.
#pragma once

#include "compute/kernels/members.hpp"
#include "ringmill/kernel.hpp"
#include "runtime/backend.hpp"

namespace ringmill::compute {

/// The tree of a parameter's type. One that holds no resources is a single pointer or value.
struct Layout {
    MemberInfo node;
    std::vector<Layout> members;
};

/// The same type as Apple's compiler lays it out, with a handle for each texture and sampler. Returns its alignment.
size_t lay_out_for_metal(Layout& layout);

/// An argument as a kernel takes it: a buffer, or else bytes that lead to some resources.
struct Encoded {
    /// The bytes as a translated kernel takes them, with its resources in their places.
    [[nodiscard]] std::string with_resources() const;

    std::optional<detail::Bytes> buffer;
    std::string bytes;
    std::vector<runtime::Resource> resources;
};

/// Throws unless the argument suits the parameter. An optional one may be an empty buffer.
Encoded encode(const std::string& kernel, const Device& device, const KernelParameter& parameter,
               const runtime::ParameterInfo& info, const Layout& layout, bool is_optional,
               const detail::Argument& argument);

}  // namespace ringmill::compute
