// Checking a kernel's arguments, and running it.
#include <fmt/format.h>

#include "compute/grid.hpp"
#include "compute/state.hpp"
#include "msl/translate.hpp"
#include "runtime/checks.hpp"
#include "runtime/put_bytes.hpp"
#include "support/fail.hpp"

namespace ringmill {

struct KernelCall::State {
    std::shared_ptr<const Kernel::State> kernel;
    std::vector<compute::Part> parts;
    std::vector<KernelArgument> arguments;  ///< In the order of the kernel's declaration.
};

namespace {

using detail::Bytes;
using Slot = Kernel::State::Slot;

/// Of values and of threadgroup arguments. It suits a vector of four longs.
constexpr size_t alignment = 32;

void require_count(const std::string& kernel, std::string_view what, const std::vector<KernelParameter>& parameters,
                   size_t given) {
    if (given == parameters.size()) return;
    std::vector<std::string_view> names(parameters.size());
    for (size_t i = 0; i < names.size(); ++i) names[i] = parameters[i].name;
    fail("kernel {}: it takes {} {} ({}), but was given {}", kernel, names.size(), what, fmt::join(names, ", "), given);
}

void check_buffer(const std::string& what, const Device& device, const Slot& slot, const Bytes& buffer) {
    runtime::require_on_device(what, device, buffer);
    if (slot.facts.is_reference != 0 && buffer.size < slot.facts.size && !(slot.is_optional && buffer.size == 0)) {
        fail("{}: it needs {} bytes, but the buffer has {}", what, slot.facts.size, buffer.size);
    }
    if (buffer.size != 0 && runtime::start_of(buffer) % slot.facts.alignment != 0) {
        fail("{}: the buffer must start at a multiple of {} bytes", what, slot.facts.alignment);
    }
}

/// Metal would take any bytes. A number of the wrong kind or size is the usual way to pass nonsense.
void check_value(const std::string& what, const msl::Facts& facts, const KernelArgument& value) {
    const size_t size = std::get<std::string>(value.contents).size();
    if ((value.is_integer && facts.kind == msl::Facts::real && facts.size != 2) ||
        (value.is_real && facts.kind == msl::Facts::integer)) {
        fail("{}: it was given {}", what, value.is_real ? "a floating-point number" : "an integer");
    }
    if (size < facts.size || ((value.is_integer || value.is_real) && size != facts.size)) {
        fail("{}: it has {} bytes, but the value has {}", what, facts.size, size);
    }
}

void place_threadgroup_memory(const Kernel::State& kernel, const Grid& grid, std::vector<compute::Part>& parts) {
    require_count(kernel.name, "sizes of threadgroup memory", kernel.threadgroup.described,
                  grid.threadgroup_bytes.size());
    size_t offset = 0;
    for (size_t i = 0; i < grid.threadgroup_bytes.size(); ++i) {
        const Slot& slot = kernel.threadgroup.slots[i];
        const size_t bytes = grid.threadgroup_bytes[i];
        if (bytes > msl::max_threadgroup_bytes - offset) {
            fail("kernel {}: its threadgroup arguments are too large: the limit is {} bytes in all", kernel.name,
                 msl::max_threadgroup_bytes);
        }
        if (slot.facts.is_reference != 0 && bytes < slot.facts.size) {
            fail("kernel {}: {} needs {} bytes, not {}", kernel.name, kernel.threadgroup.described[i].name,
                 slot.facts.size, bytes);
        }
        for (compute::Part& part : parts) {
            part.region.threadgroup_offsets[slot.position] = offset;
            part.dispatch.local_bytes = offset + bytes;
        }
        offset = round_up(offset + bytes, alignment);
    }
}

/// A call whose values are on their way to the device.
class Prepared {
public:
    Prepared(const Stream& stream, const KernelCall::State& call) : call_(call) {
        std::string values;
        std::vector<size_t> offsets;
        for (const KernelArgument& argument : call.arguments) {
            offsets.push_back(values.size());
            if (const auto* value = std::get_if<std::string>(&argument.contents)) values += *value;
            values.resize(round_up(values.size(), alignment));
        }
        const Buffer<std::byte> block = stream.scratch<std::byte>(values.size());
        runtime::put_bytes(stream, block, std::as_bytes(std::span(values)));

        for (size_t i = 0; i < offsets.size(); ++i) {
            const auto* buffer = std::get_if<Bytes>(&call.arguments[i].contents);
            buffers_.push_back(buffer != nullptr ? *buffer : block.slice(offsets[i]).bytes());
        }
    }

    void launch(const Stream& stream) const {
        std::vector<runtime::Argument> arguments(1);
        for (const Bytes& buffer : buffers_) arguments.push_back({.buffer = &buffer});
        for (const compute::Part& part : call_.parts) {
            arguments[0].value = std::as_bytes(std::span(&part.region, 1));
            stream.queue().launch(*call_.kernel->program, part.dispatch, arguments);
        }
    }

private:
    const KernelCall::State& call_;
    std::vector<Bytes> buffers_;
};

const KernelCall::State& usable_on(const Stream& stream, const KernelCall& call) {
    if (!call.state) fail("kernel: a call must come from Kernel::bind");
    runtime::require_on_device("kernel " + call.state->kernel->name, call.state->kernel->device, stream);
    return *call.state;
}

}  // namespace

KernelCall Kernel::bind(const Grid& grid, std::vector<KernelArgument> arguments) const {
    require_count(name(), "arguments", parameters(), arguments.size());
    KernelCall::State call{state_, compute::cut_grid(name(), grid, max_group_size()), arguments};
    place_threadgroup_memory(*state_, grid, call.parts);
    for (size_t i = 0; i < arguments.size(); ++i) {
        const Slot& slot = state_->buffers.slots[i];
        const std::string what = fmt::format("kernel {}: {} {}", name(), parameters()[i].type, parameters()[i].name);
        if (const auto* buffer = std::get_if<Bytes>(&arguments[i].contents)) {
            check_buffer(what, device(), slot, *buffer);
        } else {
            check_value(what, slot.facts, arguments[i]);
        }
        call.arguments[slot.position] = std::move(arguments[i]);
    }
    return {std::make_shared<KernelCall::State>(std::move(call))};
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
    for (const KernelCall& call : calls) Prepared(stream, *call.state).launch(stream);
    return stream.record();
}

}  // namespace ringmill
