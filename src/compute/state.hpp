#pragma once

#include "msl/kernels/region.hpp"
#include "ringmill/kernel.hpp"
#include "runtime/kernel.hpp"

namespace ringmill {

struct Kernel::State {
    /// What a parameter needs, and its place among those of its kind in the kernel's declaration.
    struct Slot {
        msl::Facts facts;
        size_t position;
        bool is_optional;
    };

    /// The buffers, or the threadgroup arguments, in the order of their slots.
    struct Parameters {
        std::vector<KernelParameter> described;
        std::vector<Slot> slots;
    };

    Device device;
    std::string name;
    const runtime::Program* program;
    size_t max_group_size;
    Parameters buffers;
    Parameters threadgroup;
};

}  // namespace ringmill
