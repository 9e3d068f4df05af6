// Checking a kernel's arguments against its parameters, and laying out those that hold resources.
#pragma once

#include "compute/kernels/members.hpp"
#include "ringmill/kernel.hpp"

namespace ringmill::compute {

/// The tree of a parameter's type. One that holds no resources is a single pointer or value.
struct Layout {
    MemberInfo node;
    std::vector<Layout> members;
};

/// An argument as a kernel takes it: a buffer, or else bytes in which the addresses of some buffers are yet to be put.
struct Encoded {
    struct Address {
        size_t offset;
        detail::Bytes buffer;
    };

    std::optional<detail::Bytes> buffer;
    std::string bytes;
    std::vector<Address> addresses;
};

/// Throws unless the argument suits the parameter. An optional one may be an empty buffer.
Encoded encode(const std::string& kernel, const Device& device, const KernelParameter& parameter,
               const runtime::ParameterInfo& info, const Layout& layout, bool is_optional,
               const detail::Argument& argument);

}  // namespace ringmill::compute
