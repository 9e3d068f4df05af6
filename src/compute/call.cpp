// Binding a kernel to a grid and arguments, and running it.
#include <fmt/ranges.h>

#include "compute/grid.hpp"
#include "compute/metal/translate.hpp"
#include "compute/state.hpp"
#include "runtime/checks.hpp"
#include "runtime/memory/put_bytes.hpp"
#include "support/fail.hpp"

namespace ringmill {

struct detail::CallState {
    std::shared_ptr<const detail::KernelState> kernel;
    std::vector<compute::Part> parts;
    std::vector<compute::Encoded> arguments;
    std::vector<size_t> threadgroup_bytes;
};

namespace {

using detail::Bytes;
using runtime::ParameterInfo;
using Table = runtime::Argument::Table;
using Slot = detail::KernelState::Slot;

/// Of values and of threadgroup arguments. It suits a vector of four longs.
constexpr size_t alignment = 32;

void require_count(const std::string& kernel, std::string_view what, const std::vector<KernelParameter>& parameters,
                   size_t given) {
    if (given == parameters.size()) return;
    std::vector<std::string_view> names(parameters.size());
    for (size_t i = 0; i < names.size(); ++i) names[i] = parameters[i].name;
    fail("kernel {}: it takes {} {} ({}), but was given {}", kernel, names.size(), what, fmt::join(names, ", "), given);
}

size_t max_local_bytes(const detail::KernelState& kernel) {
    const DeviceInfo& device = kernel.device.info();
    return std::min(kernel.program->max_local_bytes, device.runs_kernels ? device.local_memory_bytes : SIZE_MAX);
}

void place_threadgroup_memory(const detail::KernelState& kernel, std::span<const size_t> sizes,
                              std::vector<compute::Part>& parts) {
    if (kernel.language != Language::cuda || sizes.size() > 1) {
        require_count(kernel.name, "sizes of threadgroup memory", kernel.threadgroup.described, sizes.size());
    }
    if (parts.empty()) return;
    const auto& group = parts[0].region.group;
    const size_t start = round_up(kernel.bytes_per_thread * group[0] * group[1] * group[2], 2 * alignment);
    const size_t room = max_local_bytes(kernel) - std::min(max_local_bytes(kernel), start);
    const size_t limit =
        kernel.language == Language::metal ? std::min(room, compute::msl::max_threadgroup_bytes) : room;
    size_t end = 0;
    for (size_t i = 0; i < sizes.size(); ++i) {
        const size_t offset = round_up(end, alignment);
        if (sizes[i] > limit - std::min(offset, limit)) {
            fail("kernel {}: its threadgroup arguments are too large: the limit is {} bytes in all", kernel.name,
                 limit);
        }
        const Slot slot = kernel.language == Language::cuda ? Slot{} : kernel.threadgroup.slots[i];
        if (slot.info.passing == ParameterInfo::reference && sizes[i] < slot.info.size) {
            fail("kernel {}: {} needs {} bytes, not {}", kernel.name, kernel.threadgroup.described[i].name,
                 slot.info.size, sizes[i]);
        }
        for (compute::Part& part : parts) {
            if (kernel.takes_region) part.region.threadgroup_offsets[slot.position] = start + offset;
        }
        end = offset + sizes[i];
    }
    const bool is_translated = kernel.language == Language::metal && kernel.takes_region;
    const size_t margin = is_translated ? std::min(compute::msl::threadgroup_margin, room - end) : 0;
    for (compute::Part& part : parts) part.dispatch.local_bytes = start + end + margin;
}

/// A call whose values are on their way to the device, if the kernel takes them by address.
class Prepared {
public:
    Prepared(const Stream& stream, const detail::CallState& call) : call_(call), buffers_(call.arguments.size()) {
        std::string values;
        std::map<size_t, size_t> offsets;
        for (size_t i = 0; i < buffers_.size(); ++i) {
            const compute::Encoded& argument = call.arguments[i];
            if (argument.buffer) {
                buffers_[i] = *argument.buffer;
            } else if (call.kernel->buffers.slots[i].info.passing != ParameterInfo::value &&
                       call.kernel->buffers.slots[i].table == Table::buffers) {
                offsets[i] = values.size();
                values += argument.with_resources();
                values.resize(round_up(values.size(), alignment));
            }
        }
        const Buffer<std::byte> block = stream.scratch<std::byte>(values.size());
        runtime::put_bytes(stream, block, std::as_bytes(std::span(values)));
        for (const auto& [i, offset] : offsets) buffers_[i] = detail::bytes_of(block.slice(offset));
    }

    void launch(const Stream& stream) const {
        std::vector<runtime::Argument> arguments = in_declared_order();
        for (const compute::Part& part : call_.parts) {
            if (call_.kernel->takes_region) arguments[0].value = std::as_bytes(std::span(&part.region, 1));
            queue_of(stream).launch(*call_.kernel->program, part.dispatch, arguments);
        }
    }

private:
    [[nodiscard]] std::vector<runtime::Argument> in_declared_order() const {
        const detail::KernelState& kernel = *call_.kernel;
        const size_t locals = kernel.takes_region ? 0 : kernel.threadgroup.slots.size();
        std::vector<runtime::Argument> arguments((kernel.takes_region ? 1 : 0) + buffers_.size() + locals);
        for (size_t i = 0; i < buffers_.size(); ++i) {
            const Slot& slot = kernel.buffers.slots[i];
            runtime::Argument& argument = arguments[slot.position];
            argument.slot = kernel.buffers.described[i].slot;
            argument.table = slot.table;
            argument.resources = call_.arguments[i].resources;
            if (slot.info.passing == ParameterInfo::value || slot.table != Table::buffers) {
                argument.value = std::as_bytes(std::span(call_.arguments[i].bytes));
            } else {
                argument.buffer = &buffers_[i];
            }
        }
        for (size_t i = 0; i < locals; ++i) {
            arguments[kernel.threadgroup.slots[i].position] = {
                .local_bytes = std::max<size_t>(call_.threadgroup_bytes[i], 1),
                .slot = kernel.threadgroup.described[i].slot};
        }
        return arguments;
    }

    const detail::CallState& call_;
    std::vector<Bytes> buffers_;
};

const detail::CallState& usable_on(const Stream& stream, const KernelCall& call) {
    const detail::CallState* state = detail::Access::inside(call);
    if (state == nullptr) fail("kernel: a call must come from Kernel::bind");
    runtime::require_on_device("kernel " + state->kernel->name, state->kernel->device, stream);
    return *state;
}

}  // namespace

KernelArgument KernelArgument::from_bytes(std::span<const std::byte> value, Kind kind) {
    if (value.empty() || value.size() > max_value_bytes) {
        fail("kernel: a value has from 1 to {} bytes, not {}", max_value_bytes, value.size());
    }
    KernelArgument argument = Buffer<std::byte>();
    argument.argument_.contents = std::string(reinterpret_cast<const char*>(value.data()), value.size());
    argument.argument_.is_integer = kind == Kind::integer;
    argument.argument_.is_real = kind == Kind::real;
    return argument;
}

KernelArgument KernelArgument::list(std::vector<KernelArgument> parts) {
    std::vector<detail::Argument> all;
    all.reserve(parts.size());
    for (KernelArgument& part : parts) all.push_back(std::move(part.argument_));
    KernelArgument argument = Buffer<std::byte>();
    argument.argument_.contents = std::move(all);
    return argument;
}

KernelCall Kernel::bind(const Grid& grid, std::vector<KernelArgument> arguments) const {
    require_count(name(), "arguments", parameters(), arguments.size());
    std::vector<compute::Part> parts = compute::cut_grid(name(), grid, state_->rules);
    place_threadgroup_memory(*state_, grid.threadgroup_bytes, parts);
    std::vector<compute::Encoded> checked;
    for (size_t i = 0; i < arguments.size(); ++i) {
        const Slot& slot = state_->buffers.slots[i];
        checked.push_back(compute::encode(name(), device(), parameters()[i], slot.info, slot.layout, slot.is_optional,
                                          arguments[i].argument_));
    }
    KernelCall call;
    call.state_ = std::make_shared<detail::CallState>(
        detail::CallState{state_, std::move(parts), std::move(checked), grid.threadgroup_bytes});
    return call;
}

void Kernel::launch(const Stream& stream, const Grid& grid, std::vector<KernelArgument> arguments) const {
    const KernelCall call = bind(grid, std::move(arguments));
    Prepared(stream, usable_on(stream, call)).launch(stream);
}

double Kernel::run(const Stream& stream, const Grid& grid, std::vector<KernelArgument> arguments) const {
    const KernelCall call = bind(grid, std::move(arguments));
    const Prepared prepared(stream, usable_on(stream, call));
    const Event start = stream.record();
    prepared.launch(stream);
    return stream.record().seconds_since(start);
}

Event submit(const Stream& stream, const std::vector<KernelCall>& calls) {
    for (const KernelCall& call : calls) usable_on(stream, call);
    for (const KernelCall& call : calls) Prepared(stream, *detail::Access::inside(call)).launch(stream);
    return stream.record();
}

}  // namespace ringmill
