#include "compute/source/reach.hpp"

#include <fmt/format.h>

#include <map>

namespace ringmill::compute {
namespace {

using Kind = Declaration::Kind;

std::optional<std::string_view> unsupported_feature(const Tokens& tokens, size_t i) {
    const Token& token = tokens[i];
    const Token& next = tokens[i + 1];
    if (!token.is_word()) return std::nullopt;
    const bool is_covered = token.is_any({"texture1d", "texture1d_array", "texture2d", "texture2d_array", "texture3d",
                                          "texturecube", "texture_buffer", "depth2d"});
    if (is_texture_type(token) && next.is("<") && !is_covered) return "textures of this kind";
    if ((token.is("tensor") && next.is("<") && tokens[i + 2].is_any({"device", "constant", "threadgroup", "const"})) ||
        (token.is("mpp") && next.is("::")))
        return "tensors";
    if (token.is_any({"imageblock", "threadgroup_imageblock"})) return "imageblocks";
    if (token.is_any({"raytracing", "ray_data", "primitive_acceleration_structure", "instance_acceleration_structure",
                      "acceleration_structure"}))
        return "ray queries";
    if (token.is_any({"visible_function_table", "intersection_function_table"})) return "function tables";
    if (token.is_any({"command_buffer", "render_command", "compute_command"}) && next.is_word())
        return "indirect commands";
    if (token.is_any({"ext_vector_type", "__ext_vector_type__"})) return "Clang's vector extensions";
    if (token.is_any({"packed", "aligned"}) && tokens[i - 1].is("::") && tokens[i - 2].is("gnu"))
        return "layouts in [[...]], unlike those in __attribute__((...)),";
    if (token.is("double")) return "doubles, which Metal lacks too,";
    return std::nullopt;
}

}  // namespace

std::vector<bool> reachable(const Tokens& tokens, const std::vector<Declaration>& declarations,
                            std::vector<const Declaration*> pending) {
    std::multimap<std::string, const Declaration*> by_name;
    for (const Declaration& each : declarations) {
        if (graphics_stage(tokens, each) || each.is_instantiation) continue;
        for (const size_t name : each.names) by_name.emplace(tokens[name].text, &each);
        // The library may lead to a specialisation of its own templates.
        const bool is_unnamed =
            each.names.empty() || (each.kind == Kind::record && is_library_template(tokens[each.names[0]]));
        if (is_unnamed && !find_unsupported(tokens, each)) pending.push_back(&each);
    }

    std::vector<bool> needed(declarations.size());
    while (!pending.empty()) {
        const Declaration& next = *pending.back();
        pending.pop_back();
        if (needed[&next - declarations.data()]) continue;
        needed[&next - declarations.data()] = true;
        for (size_t i = next.all.begin; i < next.all.end; ++i) {
            if (!tokens[i].is_word() || tokens[i - 1].is_any({".", "->"})) continue;
            // A variable may have the name of a kernel. Only a call leads to that.
            const bool is_called = tokens[i + 1].is_any({"(", "<"});
            for (auto [each, end] = by_name.equal_range(tokens[i].text); each != end;) {
                if (is_kernel(tokens, *each->second) && !is_called) {
                    ++each;
                } else {
                    pending.push_back(each->second);
                    each = by_name.erase(each);
                }
            }
        }
    }
    return needed;
}

std::optional<Unsupported> find_unsupported(const Tokens& tokens, const Declaration& declaration) {
    const auto of = [&](size_t i, std::string_view feature) {
        return Unsupported{i, fmt::format("{}: {} are not supported", tokens[i].text, feature)};
    };
    if (const std::optional<size_t> stage = graphics_stage(tokens, declaration)) return of(*stage, "graphics stages");
    for (size_t i = declaration.all.begin; i < declaration.all.end; ++i) {
        if (const auto feature = unsupported_feature(tokens, i)) return of(i, *feature);
    }
    return std::nullopt;
}

}  // namespace ringmill::compute
