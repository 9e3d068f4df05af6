#include "compute/metal/wrapper.hpp"

#include <fmt/ranges.h>

#include "compute/kernels/members.hpp"
#include "compute/kernels/region.hpp"
#include "compute/metal/translate.hpp"
#include "runtime/kernels/parameter_info.hpp"

namespace ringmill::compute::msl {
namespace {

// It is put on one line.
constexpr std::string_view call_and_table = R"(
    namespace ringmill_detail = ::ringmill_msl::_detail;
    struct RingmillCall {{
        {pointer}
        static constexpr int ringmill_buffers = {buffers};
        static void ringmill_run(const ::ringmill_msl::_target::ThreadPosition& place, void* const* addresses) {{
            ringmill_function({arguments});
        }}
    }};
    struct RingmillTable {{
        ::ringmill::runtime::GroupInfo group;
        ::ringmill::runtime::ParameterInfo info[{count} + 1];
        ringmill_detail::Trees trees;
    }};
    RINGMILL_TABLE RingmillTable ringmill_kernel_table = {{{{{limit}}}, {{{info}}}, ringmill_detail::trees_of<{types}>()}};
)";

/// The declaration of a pointer to the kernel. Its type picks the kernel from among functions of the same name, and
/// gives a template any arguments that its instantiation leaves to be deduced.
std::string kernel_pointer(const Tokens& tokens, const Declaration& kernel) {
    const size_t name = kernel.names[0];
    // A kernel may have the name of a type in the library.
    const std::string function = (kernel.namespaces.empty() ? "::ringmill_msl::" : "") +
                                 tokens.output({name, std::min(kernel.parameters, kernel.head.end)});
    if (kernel.parameters != Token::none) {
        return fmt::format("static constexpr void (*ringmill_function)({}) = &{};",
                           tokens.output(tokens.inside(kernel.parameters)), function);
    }
    const std::string type = tokens[name + 1].is("<") ? "auto" : tokens.output({kernel.head.begin, name});
    return fmt::format("static constexpr {}* ringmill_function = &{};", type, function);
}

/// The expression for each of the kernel's arguments, and for the ParameterInfo of those that the host passes.
struct Arguments {
    void add(const Tokens& tokens, const Parameter& parameter) {
        const std::string type =
            fmt::format("ringmill_detail::Parameter<{}, decltype(RingmillCall::ringmill_function)>", values.size());
        if (parameter.source == Parameter::Source::built_in) {
            const std::string get = fmt::format("ringmill_detail::attribute::{}(place, i)", parameter.built_in);
            values.push_back(fmt::format("ringmill_detail::dimensions<{}>([&](int i) {{ return {}; }})", type, get));
            return;
        }
        const std::string address =
            parameter.source != Parameter::Source::threadgroup
                ? fmt::format("addresses[{}]", buffers++)
                : fmt::format("ringmill_detail::threadgroup_argument(place, {})", in_threadgroup++);
        const std::string slot =
            parameter.slot.empty() ? std::to_string(runtime::ParameterInfo::no_slot) : tokens.spelling(parameter.slot);
        values.push_back(fmt::format("ringmill_detail::at_address<{}>({})", type, address));
        types.push_back(type);
        if (parameter.source == Parameter::Source::buffer) ++slots;
        info.push_back(fmt::format("ringmill_detail::facts_of<{}>(unsigned({}))", type, slot));
    }

    std::vector<std::string> values;
    std::vector<std::string> info;
    std::vector<std::string> types;
    size_t slots = 0;
    size_t buffers = 0;  // With the textures and the samplers, which are passed in the same way.
    size_t in_threadgroup = 0;
};

/// The most threads in a group, which decides how many registers CUDA gives each.
struct GroupLimit {
    /// A template's limit may name its parameters, so it becomes a template with the same ones. If the instantiation
    /// leaves any of them to be deduced, the limit is only not enforced.
    GroupLimit(const Tokens& tokens, const EntryPoint& entry) {
        constexpr std::string_view name = "max_total_threads_per_threadgroup";
        if (const auto own = find_attribute(tokens, entry.declaration->head, name)) {
            value = fmt::format("unsigned({})", tokens.spelling(own->arguments));
            return;
        }
        const auto limit = find_attribute(tokens, entry.definition->head, name);
        const size_t given = entry.declaration->names[0] + 1;
        if (!limit || !tokens[given].is("<")) return;
        const Range parameters = tokens.inside(entry.definition->all.begin + 1);
        const std::vector<Range> each = tokens.split_at_commas(parameters);
        const size_t count = tokens.split_at_commas(tokens.inside(given)).size();
        if (count < each.size() && !tokens.has(each[count], {"="})) return;
        declaration = fmt::format("template <{}> constexpr unsigned ringmill_limit = {};", tokens.output(parameters),
                                  tokens.spelling(limit->arguments));
        value = "(ringmill_limit" + tokens.output({given, tokens.skip(given)}) + ")";
    }

    std::string declaration;
    std::string value = std::to_string(max_group_size);
};

std::string cuda_entry(const std::string& limit, size_t buffers) {
    std::string parameters = "const ::ringmill::compute::Region region";
    std::string passed = "region";
    for (size_t i = 0; i < buffers; ++i) {
        parameters += fmt::format(", void* ringmill_{}", i);
        passed += fmt::format(", ringmill_{}", i);
    }
    return fmt::format(
        "RINGMILL_KERNEL({}) void ringmill_kernel({}) {{ ::ringmill_msl::_target::run<RingmillCall>({}); }}", limit,
        parameters, passed);
}

std::string cpu_entry(bool threads_wait) {
    const char* functions = threads_wait ? "nullptr, ::ringmill_msl::_target::run_thread<RingmillCall>"
                                         : "::ringmill_msl::_target::run_group<RingmillCall>, nullptr";
    return fmt::format("RINGMILL_TABLE ::ringmill::runtime::abi::Entry ringmill_kernel = {{{}}};", functions);
}

}  // namespace

Wrapper make_wrapper(const Tokens& tokens, const EntryPoint& entry, const std::vector<Parameter>& parameters,
                     Target target, bool threads_wait) {
    const Declaration& kernel = *entry.declaration;
    Arguments arguments;
    for (const Parameter& parameter : parameters) arguments.add(tokens, parameter);
    if (std::max(arguments.slots, arguments.in_threadgroup) > max_slots) {
        tokens.refuse(entry.definition->parameters, fmt::format("a kernel can have at most {} buffers", max_slots));
    }

    const GroupLimit group(tokens, entry);
    const std::string& limit = group.value;
    std::string text;
    for (const Range opening : kernel.namespaces) text += tokens.spelling(opening);
    text += group.declaration;
    text += fmt::format(
        call_and_table, fmt::arg("pointer", kernel_pointer(tokens, kernel)), fmt::arg("buffers", arguments.buffers),
        fmt::arg("arguments", fmt::join(arguments.values, ", ")), fmt::arg("count", arguments.info.size()),
        fmt::arg("limit", limit), fmt::arg("types", fmt::join(arguments.types, ", ")),
        fmt::arg("info", fmt::join(arguments.info, ", ")));
    text += target == Target::cuda ? cuda_entry(limit, arguments.buffers) : cpu_entry(threads_wait);
    text.append(kernel.namespaces.size(), '}');
    std::replace(text.begin(), text.end(), '\n', ' ');
    return {tokens.line_directive(kernel.names[0]) + text,
            runtime::table_bytes(arguments.info.size() + 1) + max_members * sizeof(MemberInfo)};
}

}  // namespace ringmill::compute::msl
