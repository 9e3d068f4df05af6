// Making a user's kernel. call.cpp runs it.
#include <cstring>
#include <set>
#include <utility>

#include "compute/languages.hpp"
#include "compute/state.hpp"
#include "runtime/platforms.hpp"
#include "support/fail.hpp"

namespace ringmill {
namespace {

using Parameters = detail::KernelState::Parameters;

using Source = compute::Parameter::Source;
using runtime::ParameterInfo;
using runtime::Toolchain;

compute::Macros macros_of_check(const runtime::Platform& platform) {
    return platform.macros_of_check != nullptr ? platform.macros_of_check() : compute::Macros{};
}

compute::Edges edges_on(Toolchain toolchain, Language language) {
    if (toolchain == Toolchain::opencl) return compute::Edges::none;
    if (toolchain == Toolchain::metal) return compute::Edges::trimmed;
    return language == Language::cuda ? compute::Edges::guarded : compute::Edges::apart;
}

compute::GridRules rules_of(const Device& device, Language language, const runtime::Program& program) {
    runtime::GroupInfo group{};
    std::memcpy(&group, program.table.data(), sizeof group);
    const Toolchain toolchain = backend_of(device).toolchain();
    // A Metal device gives the size that every pipeline can have, and a pipeline its own.
    const bool device_knows = toolchain == Toolchain::cuda || toolchain == Toolchain::opencl;
    const size_t limit =
        std::min(program.max_group_size, device_knows ? device.info().max_group_size : compute::msl::max_group_size);
    compute::GridRules rules{edges_on(toolchain, language), std::clamp<size_t>(group.max_size, 1, limit)};
    rules.assured_group_size = std::min(rules.max_group_size, program.assured_group_size);
    if (group.required[0] != 0) rules.required_group = {group.required[0], group.required[1], group.required[2]};
    return rules;
}

/// Reads the trees that end a table. See kernels/members.hpp.
class TreeReader {
public:
    TreeReader(const compute::msl::Translation& translation, const std::string& table)
        : records_(translation.records), table_(table), at_(runtime::table_bytes(translation.arguments.size() + 1)) {}

    /// Says in `described` what it takes.
    compute::Layout read(KernelParameter& described) {
        using compute::MemberInfo;
        using enum KernelParameter::Takes;
        compute::Layout layout{};
        std::memcpy(&layout.node, &table_.at(at_), sizeof layout.node);
        at_ += sizeof layout.node;
        const MemberInfo::Form form = layout.node.form;
        described.takes = std::array{data, data, texture, sampler, members, elements}.at(form);
        described.dimensions = form == MemberInfo::texture ? layout.node.kind.dimensions() : 0;
        described.is_written_texture = layout.node.kind.is_written;
        if (form == MemberInfo::array) described.members.push_back({described.name, described.type});
        if (form == MemberInfo::structure) {
            for (const auto& member : records_.at(layout.node.number))
                described.members.push_back({member.name, member.type});
        }
        for (KernelParameter& member : described.members) layout.members.push_back(read(member));
        return layout;
    }

private:
    const std::vector<std::vector<compute::msl::Member>>& records_;
    const std::string& table_;
    size_t at_;
};

struct Declared {
    KernelParameter parameter;
    detail::KernelState::Slot slot;
};

std::vector<Declared> in_declared_order(const compute::msl::Translation& translation, const std::string& table,
                                        bool takes_region) {
    std::vector<Declared> all;
    TreeReader trees(translation, table);
    size_t passed = 1;
    size_t in_threadgroup = 0;
    for (const compute::msl::Translation::Argument& argument : translation.arguments) {
        ParameterInfo info{};
        std::memcpy(&info, &table[runtime::table_bytes(all.size())], sizeof info);
        const size_t position = !takes_region                            ? all.size()
                                : argument.source == Source::threadgroup ? in_threadgroup++
                                                                         : passed++;
        Declared& each = all.emplace_back(Declared{{argument.name, argument.type, info.slot},
                                                   {info, position, argument.is_optional, argument.source}});
        if (info.kind != ParameterInfo::resources) continue;
        each.slot.layout = trees.read(each.parameter);
        if (info.passing != ParameterInfo::pointer) continue;
        each.parameter = {argument.name, argument.type, info.slot, KernelParameter::Takes::elements, {each.parameter}};
    }
    return all;
}

/// Metal's reflection does not give the names and types of members as the source spells them. So the trees come from
/// the front end, for the kernel without its body.
void add_trees_for_metal(std::vector<Declared>& all, const compute::msl::Translation& declared_only) {
    const auto program = backend_of(Device::open("cpu")).program(declared_only.source);
    const std::vector<Declared> with_trees = in_declared_order(declared_only, program->table, false);
    for (size_t i = 0; i < all.size(); ++i) {
        if (with_trees[i].slot.info.kind != ParameterInfo::resources) continue;
        const Declared reflected = std::exchange(all[i], with_trees[i]);
        detail::KernelState::Slot& slot = all[i].slot;
        all[i].parameter.slot = reflected.parameter.slot;
        compute::lay_out_for_metal(slot.layout);
        slot.info.size = slot.layout.node.bytes;
        const bool is_buffer = reflected.slot.source == Source::buffer;
        slot.table = is_buffer ? runtime::Argument::Table::argument_buffers : runtime::Argument::Table::resources;
        if (is_buffer && reflected.parameter.slot != ParameterInfo::no_slot &&
            reflected.slot.info.size != slot.info.size) {
            fail<DeviceError>("kernel {}: Metal gives {} a size of {} bytes, and its members take {}",
                              declared_only.source.users_name, reflected.parameter.name, reflected.slot.info.size,
                              slot.info.size);
        }
    }
}

/// Adds those of one kind. Those with no slot of their own take the lowest free ones, in order.
void add_in_slot_order(Parameters& parameters, const std::string& kernel, std::vector<Declared> all, Source source) {
    std::erase_if(all, [&](const Declared& each) { return each.slot.source != source; });
    // An array of textures or of samplers has a slot for each.
    const auto length = [&](const Declared& each) {
        const compute::MemberInfo& node = each.slot.layout.node;
        return source != Source::buffer && node.form == compute::MemberInfo::array ? node.number : 1;
    };
    std::set<unsigned> taken;
    for (const Declared& each : all) {
        for (unsigned i = 0; each.parameter.slot != ParameterInfo::no_slot && i < length(each); ++i) {
            if (!taken.insert(each.parameter.slot + i).second && !each.slot.is_optional)
                fail("kernel {}: {} has slot {}, which is taken", kernel, each.parameter.name, each.parameter.slot + i);
        }
    }
    unsigned next = 0;
    for (Declared& each : all) {
        if (each.parameter.slot != ParameterInfo::no_slot) continue;
        while (taken.contains(next)) ++next;
        each.parameter.slot = std::exchange(next, next + length(each));
    }
    std::ranges::stable_sort(all, {}, [](const Declared& each) { return each.parameter.slot; });
    for (Declared& each : all) {
        parameters.described.push_back(std::move(each.parameter));
        parameters.slots.push_back(std::move(each.slot));
    }
}

Parameters in_slot_order(const std::string& kernel, const std::vector<Declared>& all,
                         std::initializer_list<Source> sources) {
    Parameters parameters;
    for (const Source source : sources) add_in_slot_order(parameters, kernel, all, source);
    return parameters;
}

}  // namespace

Kernel::Kernel(std::string_view source, const std::string& name, const KernelOptions& options)
    : Kernel(default_device(options.language), source, name, options) {}

Kernel::Kernel(const Device& device, std::string_view source, const std::string& name, const KernelOptions& options) {
    runtime::Backend& backend = backend_of(device);
    const Toolchain toolchain = backend.toolchain();
    compute::require_pairing(options.language, toolchain, device.info().id);
    const compute::msl::Translation translation = compute::translate(
        source, name, options, {toolchain, backend.compiler_macros()}, compute::msl::Missing::refuse);
    const std::shared_ptr<const runtime::Program> program = backend.program(translation.source);
    const bool takes_region = toolchain == Toolchain::cpu || toolchain == Toolchain::cuda;
    std::vector<Declared> declared = in_declared_order(translation, program->table, takes_region);
    if (translation.declared_only) add_trees_for_metal(declared, *translation.declared_only);
    state_ = std::make_shared<detail::KernelState>(detail::KernelState{
        device, name, program, options.language, takes_region, rules_of(device, options.language, *program),
        in_slot_order(name, declared, {Source::buffer, Source::texture, Source::sampler}),
        in_slot_order(name, declared, {Source::threadgroup}), translation.bytes_per_thread});
}

Device Kernel::default_device(Language language) {
    if (requested_device() != "auto") return Device::open();
    std::vector<const runtime::Platform*> suited = runtime::platforms();
    std::erase_if(suited, [&](const runtime::Platform* each) { return !compute::is_pair(language, each->toolchain); });
    for (const runtime::Platform* platform : suited) {
        if (!survey(*platform).devices.empty()) return Device::open(platform->name);
    }
    return Device::open(suited.front()->name);  // This says why it is absent.
}

std::vector<std::string> Kernel::names_in(std::string_view source, const KernelOptions& options) {
    const compute::Macros macros = options.language == Language::metal ? compute::Macros{}
                                   : options.language == Language::cuda
                                       ? macros_of_check(*runtime::find_platform("cuda"))
                                       : backend_of(default_device(options.language)).compiler_macros();
    return compute::kernel_names(source, options, macros);
}

void Kernel::check(std::string_view target, std::string_view source, const std::string& name,
                   const KernelOptions& options) {
    const runtime::Platform* platform = runtime::find_platform(target);
    if (platform == nullptr || platform->check == nullptr) {
        const Kernel compiled(Device::open(target), source, name, options);
        return;
    }
    const compute::Target chosen{platform->toolchain, macros_of_check(*platform)};
    compute::require_pairing(options.language, chosen.toolchain, target);
    platform->check(compute::translate(source, name, options, chosen, compute::msl::Missing::take_as_one).source);
}

const std::string& Kernel::name() const { return state_->name; }
const Device& Kernel::device() const { return state_->device; }
size_t Kernel::max_group_size() const { return state_->rules.assured_group_size; }
const std::vector<KernelParameter>& Kernel::parameters() const { return state_->buffers.described; }
const std::vector<KernelParameter>& Kernel::threadgroup_parameters() const { return state_->threadgroup.described; }

}  // namespace ringmill
