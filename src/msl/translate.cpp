#include "msl/translate.hpp"

#include <fmt/format.h>

#include <set>

#include "msl/convergence.hpp"
#include "msl/global_built_ins.hpp"
#include "msl/kernels/region.hpp"
#include "msl/reach.hpp"
#include "runtime/kernel.hpp"
#include "support/fail.hpp"

namespace ringmill::msl {
namespace {

std::vector<std::string> names_of(const std::vector<EntryPoint>& entries) {
    std::vector<std::string> names(entries.size());
    std::transform(entries.begin(), entries.end(), names.begin(), [](const EntryPoint& entry) { return entry.name; });
    return names;
}

EntryPoint find_entry(const Tokens& tokens, const std::vector<Declaration>& declarations, const std::string& name) {
    const std::vector<EntryPoint> entries = entry_points(tokens, declarations);
    for (const EntryPoint& entry : entries) {
        if (entry.name == name) return entry;
    }
    for (const Declaration& each : declarations) {
        if (!graphics_stage(tokens, each) || each.names.empty() || !tokens[each.names[0]].is(name)) continue;
        const Unsupported stage = find_unsupported(tokens, each).value();
        tokens.refuse(stage.at, stage.why);
    }
    if (entries.empty()) fail("kernel: the source has no kernel {}, nor any other", name);
    fail("kernel: the source has no kernel {}. It has {}", name, fmt::join(names_of(entries), ", "));
}

/// Leaves out the other kernels, which would only take time to compile. If any of the source cannot be translated, it
/// leaves out all that the kernel does not need.
void prune(Tokens& tokens, const std::vector<Declaration>& declarations, const std::vector<bool>& needed) {
    bool any_unsupported = false;
    for (size_t d = 0; d < declarations.size(); ++d) {
        const std::optional<Unsupported> unsupported = find_unsupported(tokens, declarations[d]);
        if (unsupported && needed[d]) tokens.refuse(unsupported->at, unsupported->why);
        any_unsupported |= unsupported.has_value();
    }
    for (size_t d = 0; d < declarations.size(); ++d) {
        const Declaration& each = declarations[d];
        const bool is_other_kernel = is_kernel(tokens, each) && !each.is_template;
        if (each.is_instantiation || (!needed[d] && (any_unsupported || is_other_kernel))) tokens.erase(each.all);
    }
}

/// The declaration of a pointer to the kernel. Its type picks the kernel from among functions of the same name, and
/// gives a template any arguments that its instantiation leaves to be deduced.
std::string kernel_pointer(const Tokens& tokens, const Declaration& kernel) {
    const size_t name = kernel.names[0];
    const std::string function = tokens.output({name, std::min(kernel.parameters, kernel.head.end)});
    if (kernel.parameters != Token::none) {
        return fmt::format("static constexpr void (*ringmill_function)({}) = &{};",
                           tokens.output(tokens.inside(kernel.parameters)), function);
    }
    const std::string type = tokens[name + 1].is("<") ? "auto" : tokens.output({kernel.head.begin, name});
    return fmt::format("static constexpr {}* ringmill_function = &{};", type, function);
}

/// A struct that calls the kernel, the table, and the entry point. Their errors point at the kernel's line.
class Wrapper {
public:
    Wrapper(const Tokens& tokens, const EntryPoint& entry, const std::vector<Parameter>& parameters)
        : tokens_(tokens), entry_(entry) {
        for (size_t i = 0; i < parameters.size(); ++i)
            add(parameters[i],
                fmt::format("ringmill_detail::Parameter<{}, decltype(RingmillCall::ringmill_function)>", i));
        if (std::max(buffers_, threadgroup_arguments_) > max_slots) {
            tokens.refuse(entry.definition->parameters, fmt::format("a kernel can have at most {} buffers", max_slots));
        }
    }

    [[nodiscard]] size_t table_bytes() const { return sizeof(u32) + facts_.size() * sizeof(Facts); }

    [[nodiscard]] std::string text(Target target, bool threads_wait) const {
        std::string text = tokens_.line_directive(entry_.declaration->names[0]);
        for (const Range opening : entry_.declaration->namespaces) text += tokens_.spelling(opening);
        text += fmt::format(
            " namespace ringmill_detail = ::ringmill_msl::_detail; struct RingmillCall {{ {} static constexpr int "
            "ringmill_buffers = {}; "
            "static void ringmill_run(const ::ringmill_msl::_target::Place& place, void* const* addresses) {{ "
            "ringmill_function({}); }} }}; "
            "struct RingmillTable {{ unsigned max_group_size; ::ringmill::msl::Facts facts[{}]; }}; "
            "RINGMILL_TABLE RingmillTable ringmill_kernel_table = {{{}, {{{}}}}}; ",
            kernel_pointer(tokens_, *entry_.declaration), buffers_, fmt::join(arguments_, ", "), facts_.size() + 1,
            group_limit(), fmt::join(facts_, ", "));
        text += target == Target::cuda ? cuda_entry() : cpu_entry(threads_wait);
        return text + std::string(entry_.declaration->namespaces.size(), '}');
    }

private:
    void add(const Parameter& parameter, const std::string& type) {
        if (parameter.source == Parameter::Source::built_in) {
            arguments_.push_back(fmt::format(
                "ringmill_detail::dimensions<{}>([&](int i) {{ return ringmill_detail::attribute::{}(place, i); }})",
                type, parameter.built_in));
            return;
        }
        const std::string address = parameter.source == Parameter::Source::buffer
                                        ? fmt::format("addresses[{}]", buffers_++)
                                        : fmt::format("place.threadgroup_memory + place.region.threadgroup_offsets[{}]",
                                                      threadgroup_arguments_++);
        arguments_.push_back(fmt::format("ringmill_detail::at_address<{}>({})", type, address));
        facts_.push_back(
            fmt::format("ringmill_detail::facts_of<{}>(unsigned({}))", type,
                        parameter.slot.empty() ? "::ringmill::msl::Facts::no_slot" : tokens_.spelling(parameter.slot)));
    }

    /// A template's limit may be one of its parameters, which are out of scope here. It is then only not enforced.
    [[nodiscard]] std::string group_limit() const {
        const auto limit = find_attribute(tokens_, entry_.declaration->head, "max_total_threads_per_threadgroup");
        return limit ? fmt::format("unsigned({})", tokens_.spelling(limit->arguments)) : std::to_string(max_group_size);
    }

    [[nodiscard]] std::string cuda_entry() const {
        std::string parameters;
        std::string passed;
        for (size_t i = 0; i < buffers_; ++i) {
            parameters += fmt::format(", void* ringmill_{}", i);
            passed += fmt::format(", ringmill_{}", i);
        }
        return fmt::format(
            "RINGMILL_KERNEL({}) void ringmill_kernel(const ::ringmill::msl::Region region{}) {{ "
            "::ringmill_msl::_target::run<RingmillCall>(region{}); }}",
            group_limit(), parameters, passed);
    }

    static std::string cpu_entry(bool threads_wait) {
        return fmt::format(
            "RINGMILL_TABLE ::ringmill::runtime::abi::Entry ringmill_kernel = "
            "{{{}::ringmill_msl::_target::run_{}<RingmillCall>}};",
            threads_wait ? "nullptr, " : "", threads_wait ? "thread" : "group");
    }

    const Tokens& tokens_;
    const EntryPoint& entry_;
    std::vector<std::string> arguments_;
    std::vector<std::string> facts_;
    size_t buffers_ = 0;
    size_t threadgroup_arguments_ = 0;
};

/// The target preprocesses the text again, and has macros of its own.
std::string undefine_words(const Tokens& tokens) {
    std::set<std::string_view> words;
    for (size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        const bool is_reserved = token.text.starts_with("__") || token.text.starts_with("RINGMILL_") ||
                                 token.is_any({"defined", "and", "or", "not", "xor", "bitand", "bitor", "compl",
                                               "and_eq", "or_eq", "xor_eq", "not_eq"});
        if (token.is_word() && !is_reserved) words.insert(token.text);
    }
    std::string text;
    for (const std::string_view word : words) text += fmt::format("#undef {}\n", word);
    return text;
}

/// What the kernel's declarations use of the library's heavier parts.
struct Uses {
    Uses(const Tokens& tokens, const std::vector<Declaration>& declarations, const std::vector<bool>& needed) {
        for (size_t d = 0; d < declarations.size(); ++d) {
            for (size_t i = declarations[d].all.begin; needed[d] && i < declarations[d].all.end; ++i) {
                simd_groups |= calls_simd_function(tokens, i) ||
                               (tokens[i].text.starts_with("simdgroup_") && tokens[i].text.ends_with("8x8")) ||
                               tokens[i].is("simdgroup_matrix");
                barriers |= calls_barrier(tokens, i);
            }
        }
    }

    bool simd_groups = false;
    bool barriers = false;
};

}  // namespace

std::vector<std::string> kernel_names(std::string_view text) {
    const Tokens tokens(text);
    return names_of(entry_points(tokens, outline(tokens)));
}

Translation translate(std::string_view text, const std::string& name, Target target,
                      const std::map<std::string, ConstantValue>& constants, Missing missing) {
    Tokens tokens(text);
    const std::vector<Declaration> declarations = outline(tokens);
    const EntryPoint entry = find_entry(tokens, declarations, name);
    const std::vector<bool> needed = reachable(tokens, declarations, entry);
    const Uses uses(tokens, declarations, needed);

    rewrite_qualifiers(tokens, declarations);
    const std::string swizzles = rewrite_swizzles(tokens);
    rewrite_expressions(tokens, target);
    define_function_constants(tokens, declarations, needed, constants, missing);
    const bool has_globals = localise_built_ins(tokens, declarations);
    if (target == Target::cpu && uses.simd_groups) track_paths(tokens, declarations);

    // A texture is refused by its type's name, before it can be by its attribute.
    if (const auto unsupported = find_unsupported(tokens, *entry.definition))
        tokens.refuse(unsupported->at, unsupported->why);
    const std::vector<Parameter> parameters = parameters_of(tokens, entry);
    const Wrapper wrapper(tokens, entry, parameters);
    const std::string wrapper_text = wrapper.text(target, uses.simd_groups || uses.barriers);
    prune(tokens, declarations, needed);
    refuse_argument_buffers(tokens, declarations, parameters);

    const std::string library =
        runtime::expand_includes(fmt::format("#define RINGMILL_KEEPS_PLACE {}\n#include "
                                             "\"msl/kernels/target_{}.hpp\"\n#include \"msl/kernels/library.hpp\"\n",
                                             has_globals, target == Target::cpu ? "cpu" : "cuda"));
    Translation translation{{.text = fmt::format("{}{}{}namespace ringmill_msl {{{}{}}}\n", swizzles, library,
                                                 undefine_words(tokens), tokens.output(), wrapper_text),
                             .entry = "ringmill_kernel",
                             .local_bytes = max_threadgroup_bytes,
                             .users_name = name,
                             .table_bytes = wrapper.table_bytes()}};
    for (const Parameter& each : parameters) {
        if (each.source == Parameter::Source::built_in) continue;
        translation.arguments.push_back(
            {each.name, tokens.spelling(each.type), each.source == Parameter::Source::threadgroup, each.is_optional});
    }
    return translation;
}

}  // namespace ringmill::msl
