#include <fmt/format.h>

#include <set>

#include "compute/metal/rewrite.hpp"
#include "compute/source/entry_points.hpp"

namespace ringmill::compute::msl {
namespace {

/// Whether the type that this `constant` is part of is const already, which C++ allows only once.
bool is_const_already(const Tokens& tokens, size_t constant) {
    const auto in_type = [&](size_t i) {
        return tokens[i].is_word() || tokens[i].is("::") ||
               (tokens[i].is_any({"<", ">"}) && tokens[i].partner != Token::none);
    };
    for (size_t i = constant + 1; in_type(i) && !tokens[i].is(">"); i = tokens.skip(i)) {
        if (tokens[i].is("const")) return true;
    }
    for (size_t i = constant - 1; in_type(i) && !tokens[i].is("<"); i = std::min(i, tokens[i].partner) - 1) {
        if (tokens[i].is_any({"const", "constant"})) return true;
    }
    return false;
}

/// Whether the declarator that starts in the range is of an object, and not of a pointer or a reference.
bool is_object(const Tokens& tokens, Range rest) {
    size_t i = tokens.find(rest, {"*", "&", "(", ";", "[", ",", "="});
    while (i < rest.end && (tokens.starts_attributes(i) ||
                            (tokens[i].is("(") && (tokens[i - 1].is("decltype") || !tokens[i + 1].is_any({"*", "&"})))))
        i = tokens.find({tokens.skip(i), rest.end}, {"*", "&", "(", ";", "[", ",", "="});
    return i < rest.end && tokens[i].is_any({";", "[", ",", "="});
}

/// Whether this `threadgroup` says where variables are, and not where a pointer or a reference leads.
bool declares_variables(const Tokens& tokens, size_t qualifier) {
    const size_t block = tokens[qualifier].parent;
    if (!tokens[block].is("{") || record_keyword(tokens, block)) return false;
    const Range rest{qualifier, tokens[block].partner};
    const bool first = is_object(tokens, rest);
    if (!first && tokens[tokens.find(rest, {";", "{"})].is("{")) return false;
    for (const Range declarator : tokens.split_at_commas({qualifier, tokens.find(rest, {";"})})) {
        if (is_object(tokens, {declarator.begin, rest.end}) != first) {
            tokens.refuse(qualifier, "threadgroup variables and pointers in one declaration are not supported");
        }
    }
    return first;
}

/// If the token is in a typedef or an alias of an object's type: the name that it declares.
std::optional<size_t> alias_around(const Tokens& tokens, size_t i) {
    size_t first = i;
    while (first > 0 && (tokens[first - 1].is_word() || tokens[first - 1].is_any({"=", "::"}))) --first;
    const size_t keyword = tokens.find({first, i}, {"typedef", "using"});
    if (keyword == i || !is_object(tokens, {i, tokens.size()})) return std::nullopt;
    return tokens[keyword].is("using") ? keyword + 1
                                       : tokens.find({i, tokens.size()}, {"[", ";", ",", "__attribute__"}) - 1;
}

/// The targets have no type that makes a variable the group's.
void refuse_hidden_threadgroups(const Tokens& tokens) {
    std::set<std::string> aliases;
    for (size_t i = 0; i < tokens.size(); ++i) {
        const bool is_alias = aliases.contains(tokens[i].text);
        if (tokens[i].is_discarded || (!is_alias && !tokens[i].is("threadgroup"))) continue;
        if (const std::optional<size_t> name = alias_around(tokens, i)) {
            aliases.insert(tokens[*name].text);
        } else if (is_alias && tokens[tokens.after_arguments(i)].is_word() && declares_variables(tokens, i)) {
            tokens.refuse(
                i, tokens[i].text + ": a threadgroup variable must spell its space, and not take it from an alias");
        }
    }
}

/// Whether this is the name in the declaration of an array that is a thread's own, or a constant.
bool declares_array(const Tokens& tokens, size_t name) {
    const Token& type = tokens[name - 1];
    const bool follows_type =
        (type.is_word() && !type.is_any({"return", "else", "do", "case", "sizeof", "and", "or", "not", "xor"})) ||
        (type.is(">") && type.partner != Token::none);
    if (!tokens[name].is_word() || tokens[name].is("operator") || !follows_type || !tokens[name + 1].is("[") ||
        tokens.starts_attributes(name + 1))
        return false;
    const size_t scope = tokens[name].parent;
    if (scope != Token::none && (!tokens[scope].is("{") || record_keyword(tokens, scope))) return false;
    for (size_t i = name - 1; i < name && !tokens[i].is_any({";", "{"}); i = std::min(i, tokens[i].partner) - 1) {
        if (tokens[i].is_any({"typedef", "using", "threadgroup", "alignas", "__attribute__", "=", "return"}))
            return false;
    }
    return true;
}

bool marks_kernel(const Tokens& tokens, size_t i) {
    return tokens[i].is("kernel") && !tokens[tokens[i].parent].is("(") &&
           (tokens[i + 1].is_word() || tokens.starts_attributes(i + 1));
}

/// The targets cannot initialise a threadgroup variable. Each thread that reaches the declaration stores the value.
void store_initialiser(Tokens& tokens, size_t qualifier) {
    const size_t end = tokens.find({qualifier, tokens.size()}, {";"});
    const size_t start = tokens.find({qualifier, end}, {"=", "{"});
    if (start == end || end == tokens.size()) return;
    if (tokens.has({qualifier, end}, {","}))
        tokens.refuse(qualifier, "a threadgroup variable with an initialiser must be declared alone");
    const std::string& name = tokens[tokens.find({qualifier, start}, {"["}) - 1].text;
    tokens.insert_before(start, fmt::format("; {{ const decltype({}) ringmill_first", name));
    tokens.insert_after(
        end, fmt::format("RINGMILL_LIBM(memcpy)((void*)&{0}, (const void*)&ringmill_first, sizeof {0}); }}", name));
}

/// A constructor may name the space of its object, and C++ has no const one.
void unqualify_constructors(Tokens& tokens, const Declaration& record) {
    for (const Declaration& member : record.members) {
        unqualify_constructors(tokens, member);
        if (member.parameters == Token::none || member.names.empty() || record.names.empty() ||
            !tokens[member.names[0]].is(tokens[record.names[0]].text))
            continue;
        if (const size_t after = tokens.skip(member.parameters); tokens[after].is("constant"))
            tokens.replace(after, "");
    }
}

/// Functions and specialisations that differ only in address spaces are now the same. If their bodies differ too, the
/// compiler objects.
void drop_twins(Tokens& tokens, const std::vector<Declaration>& declarations) {
    std::set<std::string> seen;
    for (const Declaration& each : declarations) {
        drop_twins(tokens, each.members);
        if ((each.kind != Declaration::Kind::function && !each.is_template) || is_kernel(tokens, each)) continue;
        std::string text;
        for (const Range opening : each.namespaces) text += tokens.spelling(opening);
        for (size_t i = each.all.begin; i < each.all.end; ++i) {
            if (!tokens[i].output.empty()) (text += tokens[i].output) += ' ';
        }
        if (!seen.insert(std::move(text)).second) tokens.discard(each.all);
    }
}

}  // namespace

void rewrite_qualifiers(Tokens& tokens, const std::vector<Declaration>& declarations) {
    refuse_hidden_threadgroups(tokens);
    std::vector<size_t> initialisers;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is_discarded) continue;
        if (tokens.starts_attributes(i)) {
            tokens.erase({i, tokens.skip(i)});
            i = tokens[i].partner;
        } else if (tokens[i].is("coherent") && tokens[i + 1].is("(") && tokens[i + 2].is_any({"device", "system"})) {
            // A fence makes every buffer coherent on the targets.
            tokens.erase({i, tokens.skip(i + 1)});
        } else if (tokens[i].is_any({"device", "thread"}) || marks_kernel(tokens, i)) {
            tokens.replace(i, "");
        } else if (tokens[i].is("constant")) {
            tokens.replace(i, is_const_already(tokens, i) ? "" : "const");
        } else if (tokens[i].is("threadgroup")) {
            const bool declares = !alias_around(tokens, i) && declares_variables(tokens, i);
            tokens.replace(i, declares ? "RINGMILL_THREADGROUP" : "");
            if (declares) initialisers.push_back(i);
        } else if (declares_array(tokens, i)) {
            // Kernels read and write arrays of scalars as vectors.
            tokens.insert_before(i, "RINGMILL_ALIGNED");
        }
    }

    for (const size_t qualifier : initialisers) store_initialiser(tokens, qualifier);
    for (const Declaration& record : declarations) unqualify_constructors(tokens, record);
    drop_twins(tokens, declarations);

    for_each_declaration(declarations, [&](const Declaration& each, bool is_member) {
        // GCC takes none between a function's parameters and its body, and they are only hints.
        if (each.kind == Declaration::Kind::function && each.body != Token::none) {
            const size_t hint = tokens.find({each.parameters, each.body}, {"__attribute__"});
            if (hint < each.body) tokens.erase({hint, tokens.skip(hint + 1)});
        }
        // Metal initialises these while it compiles.
        if (each.kind != Declaration::Kind::variable || (is_member && !tokens.has(each.head, {"static"}))) return;
        if (tokens.has(each.head, {"constant"}) && !tokens.has(each.head, {"constexpr", "extern"})) {
            tokens.insert_before(each.head.begin, "constexpr");
        }
    });
}

}  // namespace ringmill::compute::msl
