#pragma once

#include "compute/arguments.hpp"
#include "compute/grid.hpp"
#include "compute/source/entry_points.hpp"
#include "ringmill/kernel.hpp"
#include "runtime/kernel.hpp"
#include "runtime/kernels/parameter_info.hpp"

namespace ringmill {

struct detail::KernelState {
    /// What a parameter needs, and its place in a launch. Where that starts with a Region, a threadgroup
    /// argument's place is among the Region's offsets instead.
    struct Slot {
        runtime::ParameterInfo info;
        size_t position;
        bool is_optional;
        compute::Parameter::Source source;
        compute::Layout layout;
        runtime::Argument::Table table = runtime::Argument::Table::buffers;  ///< Another only on Metal.
    };

    /// The buffers, the textures and the samplers, or else the threadgroup arguments. Each kind is in the order of its
    /// slots.
    struct Parameters {
        std::vector<KernelParameter> described;
        std::vector<Slot> slots;
    };

    Device device;
    std::string name;
    std::shared_ptr<const runtime::Program> program;
    Language language;
    bool takes_region;
    compute::GridRules rules;
    Parameters buffers;
    Parameters threadgroup;
    size_t bytes_per_thread;  ///< See msl::Translation.
};

}  // namespace ringmill
