#include "compute/metal/wrapper.hpp"

#include <fmt/ranges.h>

#include "compute/kernels/region.hpp"
#include "compute/kernels/resources.hpp"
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
    const std::string function = (kernel.namespaces.empty() ? "::ringmill_msl::" : "") + tokens.output({name, std::min(kernel.parameters, kernel.head.end)});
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
                : fmt::format("place.threadgroup_memory + place.region.threadgroup_offsets[{}]", in_threadgroup++);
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

/// A template's limit may be one of its parameters, which are out of scope here. It is then only not enforced.
std::string group_limit(const Tokens& tokens, const Declaration& kernel) {
    const auto limit = find_attribute(tokens, kernel.head, "max_total_threads_per_threadgroup");
    return limit ? fmt::format("unsigned({})", tokens.spelling(limit->arguments)) : std::to_string(max_group_size);
}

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

    const std::string limit = group_limit(tokens, kernel);
    std::string text;
    for (const Range opening : kernel.namespaces) text += tokens.spelling(opening);
    text += fmt::format(
        call_and_table, fmt::arg("pointer", kernel_pointer(tokens, kernel)), fmt::arg("buffers", arguments.buffers),
        fmt::arg("arguments", fmt::join(arguments.values, ", ")), fmt::arg("count", arguments.info.size()),
        fmt::arg("limit", limit), fmt::arg("types", fmt::join(arguments.types, ", ")), fmt::arg("info", fmt::join(arguments.info, ", ")));
    text += target == Target::cuda ? cuda_entry(limit, arguments.buffers) : cpu_entry(threads_wait);
    text.append(kernel.namespaces.size(), '}');
    std::replace(text.begin(), text.end(), '\n', ' ');
    return {tokens.line_directive(kernel.names[0]) + text, runtime::table_bytes(arguments.info.size() + 1) + max_members * sizeof(MemberInfo)};
}

}  // namespace ringmill::compute::msl
