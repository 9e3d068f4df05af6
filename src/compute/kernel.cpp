// Making a user's kernel. call.cpp runs it.
#include <cstdlib>
#include <cstring>
#include <set>

#include "compute/state.hpp"
#include "msl/preprocess.hpp"
#include "msl/translate.hpp"
#include "runtime/cpu/compiler.hpp"
#include "support/fail.hpp"

namespace ringmill {
namespace {

using Parameters = Kernel::State::Parameters;

msl::Target target_named(std::string_view name) {
    if (name == "cpu") return msl::Target::cpu;
    if (name == "cuda") return msl::Target::cuda;
    fail("kernel: Metal source cannot run on {}; it can on cuda and cpu", name);
}

/// Those with no slot of their own take the lowest free ones, in order.
Parameters in_slot_order(const msl::Translation& translation, const std::string& table, bool in_threadgroup) {
    std::vector<std::pair<KernelParameter, Kernel::State::Slot>> all;
    std::set<unsigned> taken;
    for (size_t i = 0; i < translation.arguments.size(); ++i) {
        const msl::Translation::Argument& argument = translation.arguments[i];
        if (argument.in_threadgroup != in_threadgroup) continue;
        msl::Facts facts{};
        std::memcpy(&facts, &table[sizeof(u32) + i * sizeof facts], sizeof facts);
        if (facts.slot != msl::Facts::no_slot && !taken.insert(facts.slot).second && !argument.is_optional) {
            fail("kernel {}: {} has slot {}, which is taken", translation.source.users_name, argument.name, facts.slot);
        }
        all.push_back({{argument.name, argument.type, facts.slot}, {facts, all.size(), argument.is_optional}});
    }
    unsigned next = 0;
    for (auto& [parameter, slot] : all) {
        if (parameter.slot != msl::Facts::no_slot) continue;
        while (taken.contains(next)) ++next;
        parameter.slot = next++;
    }
    std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.first.slot < b.first.slot; });

    Parameters parameters;
    for (auto& [parameter, slot] : all) {
        parameters.described.push_back(std::move(parameter));
        parameters.slots.push_back(slot);
    }
    return parameters;
}

}  // namespace

Kernel::Kernel(std::string_view source, const std::string& name, const KernelOptions& options)
    : Kernel(default_device(), source, name, options) {}

Kernel::Kernel(const Device& device, std::string_view source, const std::string& name, const KernelOptions& options) {
    const std::string& id = device.info().id;
    const msl::Target target = target_named(id.substr(0, id.find(':')));
    const msl::Translation translation =
        msl::translate(msl::preprocess(source, options), name, target, options.constants, msl::Missing::refuse);
    const runtime::Program& program = device.backend().program(translation.source);
    u32 group_limit = 0;
    std::memcpy(&group_limit, program.table.data(), sizeof group_limit);
    const size_t device_limit = device.info().runs_kernels ? device.info().max_group_size : msl::max_group_size;
    state_ = std::make_shared<State>(State{device, name, &program, std::clamp<size_t>(group_limit, 1, device_limit),
                                           in_slot_order(translation, program.table, false),
                                           in_slot_order(translation, program.table, true)});
}

Device Kernel::default_device() {
    const char* chosen = std::getenv("RINGMILL_DEVICE");
    if (chosen != nullptr && *chosen != '\0' && std::string_view(chosen) != "auto") return Device::open();
    return Device::open(automatic_device().starts_with("cuda") ? "cuda" : "cpu");
}

std::vector<std::string> Kernel::names_in(std::string_view source, const KernelOptions& options) {
    return msl::kernel_names(msl::preprocess(source, options));
}

void Kernel::check(std::string_view target, std::string_view source, const std::string& name,
                   const KernelOptions& options) {
    const msl::Target chosen = target_named(target);
    const msl::Translation translation =
        msl::translate(msl::preprocess(source, options), name, chosen, options.constants, msl::Missing::take_as_one);
    if (chosen == msl::Target::cuda) return runtime::check_for_cuda(translation.source);
    runtime::cpu::compile(translation.source);
}

const std::string& Kernel::name() const { return state_->name; }
const Device& Kernel::device() const { return state_->device; }
size_t Kernel::max_group_size() const { return state_->max_group_size; }
const std::vector<KernelParameter>& Kernel::parameters() const { return state_->buffers.described; }
const std::vector<KernelParameter>& Kernel::threadgroup_parameters() const { return state_->threadgroup.described; }

}  // namespace ringmill
