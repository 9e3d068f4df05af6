#include "compute/source/entry_points.hpp"

#include <fmt/format.h>

#include <map>

#include "runtime/kernel.hpp"

namespace ringmill::compute {
namespace {

/// A function that has no host_name goes by its own, with its namespaces.
std::string host_name(const Tokens& tokens, const Declaration& declaration) {
    std::string name;
    if (const auto given = find_attribute(tokens, declaration.head, "host_name")) {
        for (size_t i = given->arguments.begin; i < given->arguments.end; ++i) {
            if (!tokens[i].text.starts_with('"')) tokens.refuse(i, "a host_name must be made of string literals");
            name += tokens[i].text.substr(1, tokens[i].text.size() - 2);
        }
        return name;
    }
    for (const Range opening : declaration.namespaces) {
        const Range words{tokens.find(opening, {"namespace"}) + 1, opening.end - 1};
        if (!words.empty()) name += tokens.spelling(words) + "::";
    }
    const size_t end = declaration.parameters != Token::none ? declaration.parameters : declaration.head.end;
    return name + tokens.spelling({declaration.names[0], end});
}

Parameter read_parameter(const Tokens& tokens, Range range) {
    // The name is the last word before any attributes or bounds, unless that word is all of the type.
    size_t begin = range.begin;
    while (tokens.starts_attributes(begin)) begin = tokens.skip(begin);
    const size_t end = tokens.find({begin, range.end}, {"[", "="});
    const bool is_named = end > begin + 1 && tokens[end - 1].is_word() && !tokens[end - 2].is_any({"const", "::"});
    const bool after_pointer = end > begin + 2 && tokens[end - 2].is("const") && tokens[end - 1].is_word();
    const size_t type_end = is_named || after_pointer ? end - 1 : end;
    Parameter parameter{
        .source = tokens.has(range, {"threadgroup"}) ? Parameter::Source::threadgroup : Parameter::Source::buffer,
        .name = type_end < end ? tokens[type_end].text : "",
        .type = {begin, type_end}};

    for (size_t i = begin; i < type_end && !tokens.has(parameter.type, {"device", "constant"}); ++i) {
        if (is_texture_type(tokens[i]) && tokens[i + 1].is("<")) parameter.source = Parameter::Source::texture;
        if (tokens[i].is("sampler")) parameter.source = Parameter::Source::sampler;
    }
    for (const Attribute& attribute : attributes_in(tokens, range)) {
        if (attribute.name == "buffer" || attribute.name == "threadgroup") {
            parameter.slot = attribute.arguments;
            if (attribute.name == "threadgroup") parameter.source = Parameter::Source::threadgroup;
        } else if (attribute.name == "texture" || attribute.name == "sampler") {
            parameter.slot = attribute.arguments;
            parameter.source = attribute.name == "texture" ? Parameter::Source::texture : Parameter::Source::sampler;
        } else if (attribute.name == "function_constant") {
            parameter.is_optional = true;
        } else if (is_built_in(attribute.name)) {
            parameter.source = Parameter::Source::built_in;
            parameter.built_in = attribute.name;
        } else if (attribute.name == "stage_in" || attribute.name.starts_with("imageblock") ||
                   attribute.name.find("thread") != std::string::npos) {
            // Any other that is not known is ignored, as C++ asks.
            tokens.refuse(attribute.at, fmt::format("the attribute [[{}]] is not supported", attribute.name));
        }
    }
    return parameter;
}

}  // namespace

// The library's list of attributes is the only one.
bool is_built_in(const std::string& attribute) {
    const std::string_view library = runtime::kernel_files().at("compute/metal/stdlib/entry.hpp");
    return library.find(fmt::format("\nRINGMILL_ATTRIBUTE({},", attribute)) != library.npos;
}

bool is_kernel(const Tokens& tokens, const Declaration& declaration) {
    const size_t keyword = tokens.find(declaration.head, {"kernel", "__kernel", "__global__"});
    return (keyword < declaration.head.end && !tokens[keyword + 1].is_any({"(", "<"})) ||
           find_attribute(tokens, declaration.head, "kernel");
}

std::optional<size_t> graphics_stage(const Tokens& tokens, const Declaration& declaration) {
    if (declaration.kind != Declaration::Kind::function) return std::nullopt;
    const size_t keyword = tokens.find(declaration.head, {"vertex", "fragment"});
    if (keyword < declaration.head.end) return keyword;
    for (const Attribute& attribute : attributes_in(tokens, declaration.head)) {
        if (tokens[attribute.at].is_any({"vertex", "fragment", "mesh", "object", "intersection"})) return attribute.at;
    }
    return std::nullopt;
}

std::vector<EntryPoint> entry_points(const Tokens& tokens, const std::vector<Declaration>& declarations) {
    std::vector<EntryPoint> entries;
    std::map<std::string, const Declaration*> templates;
    for (const Declaration& each : declarations) {
        if (each.kind != Declaration::Kind::function || each.names.empty()) continue;
        const std::string& name = tokens[each.names[0]].text;
        if (each.is_template) {
            if (each.body != Token::none) templates[name] = &each;
        } else if (!each.is_instantiation) {
            if (each.body != Token::none && is_kernel(tokens, each))
                entries.push_back({host_name(tokens, each), &each, &each});
        } else if (const auto found = templates.find(name); found != templates.end()) {
            if (is_kernel(tokens, each) || is_kernel(tokens, *found->second))
                entries.push_back({host_name(tokens, each), &each, found->second});
        }
    }
    return entries;
}

std::vector<Parameter> parameters_of(const Tokens& tokens, const EntryPoint& entry) {
    std::vector<Parameter> parameters;
    for (const Range range : tokens.split_at_commas(tokens.inside(entry.definition->parameters))) {
        if (tokens.spelling(range) != "void") parameters.push_back(read_parameter(tokens, range));
    }
    return parameters;
}

}  // namespace ringmill::compute
