// What Apple's compiler takes, as Clang does, and GCC or NVRTC does not.
#include <fmt/format.h>

#include <map>
#include <set>

#include "compute/metal/rewrite.hpp"
#include "compute/metal/type_names.hpp"

namespace ringmill::compute::msl {
namespace {

/// `T a[N] = {[2] = x, [4 ... N - 1] = y};` becomes `T a[N] = {};` and an assignment for each designator.
void rewrite_designators(Tokens& tokens, size_t brace) {
    size_t name = brace - 2;
    while (tokens[name].is("]")) name = tokens[name].partner - 1;
    size_t first = name;
    while (first > 0 && !tokens[first - 1].is_any({";", "{", "}"})) --first;
    const size_t scope = tokens[brace].parent;
    const size_t end = tokens.skip(brace);
    const bool is_local = tokens[brace - 1].is("=") && tokens[brace - 2].is("]") && !tokens[brace - 3].is("[") &&
                          tokens[scope].is("{") && !record_keyword(tokens, scope) && tokens[end].is(";") &&
                          !tokens.has({first, name}, {"constant", "constexpr", "static", "threadgroup", "*"});
    const std::vector<Range> parts = tokens.split_at_commas(tokens.inside(brace));
    const auto is_designated = [&](Range part) {
        return tokens[part.begin].is("[") && tokens[tokens.skip(part.begin)].is("=");
    };
    if (!is_local || !std::ranges::all_of(parts, is_designated)) {
        tokens.refuse(brace,
                      "designators of elements are supported only if they are all the initialisers of a "
                      "thread's own array, and its size is given");
    }
    if (const size_t constness = tokens.find({first, name}, {"const"}); constness < name) tokens.replace(constness, "");
    tokens.insert_after(brace, "};");
    for (const Range part : parts) {
        const size_t close = tokens[part.begin].partner;
        tokens.replace(part.begin, fmt::format("::ringmill_msl::_detail::designate({},", tokens[name].text));
        if (const size_t dots = tokens.find({part.begin + 1, close}, {"..."}); dots < close) tokens.replace(dots, ",");
        tokens.replace(close, ",");
        tokens.replace(close + 1, "");
        tokens.replace(part.end, ");");
    }
    if (tokens[end - 2].is(",")) tokens.replace(end - 1, "");
}

/// Xcode's templates define NS_ENUM as `typedef enum E : T E; enum E : T`.
void rewrite_opaque_enum(Tokens& tokens, size_t keyword) {
    const size_t end = tokens.find({keyword, tokens.size()}, {";", "{"});
    if (!tokens[keyword + 3].is(":") || !tokens[end].is(";") || !tokens[end - 1].is(tokens[keyword + 2].text)) return;
    tokens.replace(keyword, "");
    tokens.replace(end - 1, "");
}

/// The letters after the name give the operand's type.
void rewrite_bit_count(Tokens& tokens, size_t i) {
    static const std::map<std::string, std::string_view> types{
        {"", "unsigned"}, {"s", "unsigned short"}, {"l", "unsigned long"}, {"ll", "unsigned long"}};
    for (const std::string_view count : {"__builtin_clz", "__builtin_ctz", "__builtin_popcount"}) {
        if (!tokens[i].text.starts_with(count)) continue;
        if (const auto type = types.find(tokens[i].text.substr(count.size())); type != types.end())
            tokens.replace(i, fmt::format("::ringmill_msl::_detail::count_{}<{}>", count.substr(10), type->second));
    }
}

bool starts_designators(const Tokens& tokens, size_t i) {
    return tokens[i].is("{") && tokens[i + 1].is("[") && tokens[tokens.skip(i + 1)].is("=");
}

/// A constexpr function may call one that is not, so long as no constant needs the call. The targets' compilers object
/// unless they see a way round it.
void relax_constexpr(Tokens& tokens, const Declaration& function) {
    if (function.body == Token::none || !tokens.has(function.head, {"constexpr"})) return;
    tokens.insert_before(function.body, "{ if (bool ringmill_runs = true)");
    tokens.insert_after(tokens[function.body].partner, "}");
}

/// GCC has no explicit specialisations within a class. Unless a call names the template's arguments, it reaches a
/// plain overload exactly when it would reach the specialisation.
void make_overload(Tokens& tokens, const Declaration& member, const std::multiset<std::string>& with_arguments) {
    const bool has_arguments = tokens[member.parameters - 1].is(">");
    const size_t arguments = has_arguments ? tokens[member.parameters - 1].partner : member.parameters;
    if (arguments == Token::none) return;
    if (!member.names.empty() && with_arguments.contains(tokens[member.names[0]].text)) return;
    tokens.erase({member.all.begin, member.head.begin});
    tokens.erase({arguments, member.parameters});
}

bool is_explicit_specialisation(const Tokens& tokens, const Declaration& each) {
    return each.kind == Declaration::Kind::function && each.parameters != Token::none && !each.is_template &&
           !each.is_instantiation && tokens[each.all.begin].is("template");
}

/// Metal's C++ is older than NVRTC's. There a constructor may repeat its template's arguments, and a struct whose
/// constructors are all defaulted is still an aggregate.
void modernise_constructors(Tokens& tokens, const Declaration& record) {
    std::vector<const Declaration*> constructors;
    for (const Declaration& member : record.members) {
        if (member.parameters == Token::none || member.names.empty() || tokens[member.names[0] - 1].is("~") ||
            !tokens[member.names[0]].is(tokens[record.names[0]].text))
            continue;
        tokens.erase({member.names[0] + 1, member.parameters});
        constructors.push_back(&member);
    }
    const auto is_defaulted = [&](const Declaration* each) { return tokens[each->head.end + 1].is("default"); };
    if (!std::ranges::all_of(constructors, is_defaulted) ||
        std::ranges::none_of(constructors,
                             [&](const Declaration* each) { return tokens[each->parameters + 1].is(")"); }))
        return;
    for (const Declaration* each : constructors) tokens.discard(each->all);
}

/// The library here has traits that Apple's gained later or lacks, such as void_t, and sources define their own.
void rename_own_traits(Tokens& tokens, const std::vector<Declaration>& declarations) {
    std::set<std::string> in_metal;
    std::set<std::string> global;
    for (const Declaration& each : declarations) {
        if (!each.is_template || each.kind == Declaration::Kind::function || each.names.empty()) continue;
        const size_t name = each.names[0];
        if (tokens[name + 1].is("<") || !is_library_template(tokens[name])) continue;
        if (each.namespaces.empty()) global.insert(tokens[name].text);
        if (each.namespaces.size() == 1 && tokens[each.namespaces[0].begin + 1].is("metal"))
            in_metal.insert(tokens[name].text);
    }
    // Clang lets a using-directive lead to the template that is specialised.
    for (const Declaration& each : declarations) {
        if (each.kind != Declaration::Kind::record || each.names.empty() || !each.namespaces.empty()) continue;
        const size_t name = each.names[0];
        if (is_library_template(tokens[name]) && tokens[name + 1].is("<") && !tokens[name - 1].is("::") &&
            !global.contains(tokens[name].text) && !in_metal.contains(tokens[name].text))
            tokens.insert_before(name, "metal::");
    }
    for (size_t i = 0; i < tokens.size(); ++i) {
        const bool is_global =
            global.contains(tokens[i].text) && !(tokens[i - 1].is("::") && tokens[i - 2].is("metal"));
        if ((is_global || in_metal.contains(tokens[i].text)) && tokens[i].output == tokens[i].text)
            tokens.replace(i, "ringmill_" + tokens[i].text);
    }
}

/// Apple's compiler knows the names of <simd/simd.h> without that header.
void know_simd_names(Tokens& tokens, const std::vector<Declaration>& declarations) {
    std::set<std::string> declared;
    for (const Declaration& each : declarations) {
        for (const size_t name : each.names) declared.insert(tokens[name].text);
    }
    for (size_t i = 0; i < tokens.size(); ++i) {
        const std::string& name = tokens[i].text;
        const bool has_prefix = name.starts_with("simd_") || name.starts_with("vector_") || name.starts_with("matrix_");
        if (!has_prefix || name.find_first_of("234") == name.npos || declared.contains(name) ||
            tokens[i].output != name)
            continue;
        if (!tokens[i + 1].is_word() && !tokens[i + 1].is_any({"(", "*", "&"})) continue;  // It is a variable's.
        if (const std::string type = built_in_type(name.substr(name.find('_') + 1)); !type.empty())
            tokens.replace(i, type);
    }
}

}  // namespace

void rewrite_extensions(Tokens& tokens, const std::vector<Declaration>& declarations, const std::vector<bool>& needed,
                        Target target) {
    std::multiset<std::string> with_arguments;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is("__extension__")) tokens.replace(i, "");
        if (tokens[i].is("typedef") && tokens[i + 1].is("enum")) rewrite_opaque_enum(tokens, i);
        if (!tokens[i].output.empty()) rewrite_bit_count(tokens, i);
        const bool is_declared = tokens[i - 1].is_word() && !tokens[i - 1].is_any({"template", "return", "else"});
        if (tokens[i + 1].is("<") && !is_declared) with_arguments.insert(tokens[i].text);
    }
    for_each_declaration(declarations, [&](const Declaration& each, bool is_member) {
        // A specialisation has its template's default arguments, and an overload does not.
        if (is_member && each.is_template && each.parameters != Token::none && !each.names.empty() &&
            tokens.has(tokens.inside(each.parameters), {"="}))
            with_arguments.insert(tokens[each.names[0]].text);
    });
    for (size_t d = 0; d < declarations.size(); ++d) {
        for (size_t i = declarations[d].all.begin; needed[d] && i < declarations[d].all.end; ++i) {
            if (starts_designators(tokens, i)) rewrite_designators(tokens, i);
        }
    }
    for_each_declaration(declarations, [&](const Declaration& each, bool is_member) {
        if (each.kind == Declaration::Kind::function) relax_constexpr(tokens, each);
        if (each.kind == Declaration::Kind::record && !each.names.empty()) modernise_constructors(tokens, each);
        if (is_member && target == Target::cpu && is_explicit_specialisation(tokens, each))
            make_overload(tokens, each, with_arguments);
    });
    rename_own_traits(tokens, declarations);
    know_simd_names(tokens, declarations);
}

}  // namespace ringmill::compute::msl
