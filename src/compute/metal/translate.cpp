#include "compute/metal/translate.hpp"

#include <fmt/ranges.h>

#include <set>

#include "compute/metal/calls.hpp"
#include "compute/metal/convergence.hpp"
#include "compute/metal/global_built_ins.hpp"
#include "compute/metal/overloads.hpp"
#include "compute/metal/wrapper.hpp"
#include "compute/source/reach.hpp"
#include "runtime/kernel.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace ringmill::compute::msl {
namespace {

std::vector<std::string> names_of(const std::vector<EntryPoint>& entries) {
    std::vector<std::string> names(entries.size());
    std::transform(entries.begin(), entries.end(), names.begin(), [](const EntryPoint& entry) { return entry.name; });
    return names;
}

/// Leaves out all that the kernel does not need, which would take time to compile and may not be translatable.
void prune(Tokens& tokens, const std::vector<Declaration>& declarations, const std::vector<bool>& needed) {
    for (size_t d = 0; d < declarations.size(); ++d) {
        const Declaration& each = declarations[d];
        if (const auto unsupported = needed[d] ? find_unsupported(tokens, each) : std::nullopt)
            tokens.refuse(unsupported->at, unsupported->why);
        if (!needed[d]) tokens.discard(each.all);
    }
}

/// The target preprocesses the text again, and has macros of its own.
std::string undefine_words(const Tokens& tokens) {
    std::set<std::string_view> words;
    for (size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        const bool is_reserved = token.text.starts_with("__") || token.text.starts_with("RINGMILL_") ||
                                 token.is_any({"defined", "and", "or", "not", "xor", "bitand", "bitor", "compl",
                                               "and_eq", "or_eq", "xor_eq", "not_eq"});
        if (token.is_word() && !is_reserved && !token.is_discarded) words.insert(token.text);
    }
    std::string text;
    for (const std::string_view word : words) text += fmt::format("#undef {}\n", word);
    return text;
}

/// How the kernel's threads wait for each other.
struct Uses {
    Uses(const Tokens& tokens, const std::vector<Declaration>& declarations, const std::vector<bool>& needed) {
        for (size_t d = 0; d < declarations.size(); ++d) {
            for (size_t i = declarations[d].all.begin; needed[d] && i < declarations[d].all.end; ++i) {
                lanes |= calls_lane_function(tokens, i);
                elements |= tokens[i].is_any({"thread_elements", "storage_type"});
                waits |= lanes || names_simd_matrix(tokens, i) || calls_barrier(tokens, i);
            }
        }
    }

    bool lanes = false;  ///< It matters which lanes of a SIMD-group are active.
    bool waits = false;
    bool elements = false;  ///< It matters which lane holds which elements of a simdgroup_matrix.
};

bool has_textures(const Tokens& tokens) {
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (!tokens[i].is_discarded &&
            (names_resource(tokens, i) || (tokens[i].is("access") && tokens[i + 1].is("::"))))
            return true;
    }
    return false;
}

/// A pragma only ever permits contraction or limits it. So it is right to obey any limit by not contracting at all.
bool may_contract(const Tokens& tokens) {
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].kind != Token::Kind::pragma) continue;
        const std::string pragma = to_lower(tokens[i].text);
        const auto says = [&](std::string_view word) { return pragma.find(word) != pragma.npos; };
        if ((says("contract") && (says("off") || !says("fast"))) || (says("math_mode") && says("safe"))) return false;
    }
    return true;
}

}  // namespace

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

std::vector<Translation::Argument> arguments_among(const Tokens& tokens, const std::vector<Parameter>& parameters) {
    std::vector<Translation::Argument> arguments;
    for (const Parameter& each : parameters) {
        if (each.source == Parameter::Source::built_in) continue;
        arguments.push_back({each.name, tokens.spelling(each.type), each.source, each.is_optional});
    }
    return arguments;
}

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

    prune(tokens, declarations, needed);
    const Spaces spaces(tokens, declarations);
    choose_overloads(tokens, spaces, declarations, needed,
                     choose_specialisations(tokens, spaces, declarations, needed));
    rewrite_qualifiers(tokens, declarations);
    const std::string swizzles = rewrite_swizzles(tokens, declarations);
    if (target == Target::cuda) hide_null_pointers(tokens, declarations);
    rewrite_expressions(tokens, target);
    rewrite_extensions(tokens, declarations, needed, target);
    const bool has_packing = keep_layouts(tokens, declarations);
    std::vector<std::vector<Member>> records = list_members(tokens, declarations);
    if (target == Target::cuda) limit_inlining(tokens, declarations, needed, *entry.definition);
    define_function_constants(tokens, declarations, needed, constants, missing);
    const bool has_globals = localise_built_ins(tokens, declarations);
    const auto [has_scopes, has_scopes_in_constants] =
        uses.lanes ? track_lanes(tokens, declarations, needed, entry) : Tracking{};
    const bool recurses = target == Target::cpu && guard_recursion(tokens, functions_among(declarations, needed));
    const bool runs_in_fibers = uses.waits || recurses;

    const std::vector<Parameter> parameters = parameters_of(tokens, entry);
    const Wrapper wrapper = make_wrapper(tokens, entry, parameters, target, runs_in_fibers);
    tokens.erase(entry.declaration->is_instantiation ? entry.declaration->all : Range{});

    const std::string library = runtime::expand_includes(
        fmt::format("#define RINGMILL_KEEPS_PLACE {}\n#define RINGMILL_TRACKS_LANES {}\n#define RINGMILL_SEES_ELEMENTS "
                    "{}\n#define RINGMILL_HAS_TEXTURES {}\n#define RINGMILL_HAS_PACKING {}\n#include "
                    "\"compute/metal/stdlib/target_{}.hpp\"\n#include \"compute/metal/stdlib/library.hpp\"\n",
                    has_globals, has_scopes, uses.elements, has_textures(tokens), has_packing,
                    target == Target::cpu ? "cpu" : "cuda"));
    return {{.text = fmt::format("{}{}{}namespace ringmill_msl {{{}{}}}\n", swizzles, library, undefine_words(tokens),
                                 tokens.output(), wrapper.text),
             .entry = "ringmill_kernel",
             .local_bytes = max_group_size * sizeof(u32) + max_threadgroup_bytes + threadgroup_margin,
             .users_name = name,
             .table_bytes = wrapper.table_bytes,
             .may_contract = may_contract(tokens),
             .is_metal = true,
             .runs_in_fibers = runs_in_fibers,
             .needs_cpp20 = has_scopes_in_constants},
            arguments_among(tokens, parameters),
            std::move(records),
            has_scopes && target == Target::cuda ? sizeof(u32) : 0};
}

}  // namespace ringmill::compute::msl
