#include "msl/convergence.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

namespace ringmill::msl {
namespace {

constexpr std::string_view prefix = "::ringmill_msl::_target";

/// The parenthesis of the call that this word starts, if it does.
std::optional<size_t> call_at(const Tokens& tokens, size_t i) {
    const size_t next = tokens[i + 1].is("<") ? tokens.skip(i + 1) : i + 1;
    return tokens[i].is_word() && tokens[next].is("(") ? std::optional(next) : std::nullopt;
}

/// The names of the functions that lead to a SIMD-group function. Overloads are not told apart.
std::set<std::string> waiting_functions(const Tokens& tokens, const std::vector<const Declaration*>& functions) {
    std::multimap<std::string, std::string> callers;
    std::vector<std::string> pending;
    for (const Declaration* function : functions) {
        if (function->names.empty()) continue;
        for (size_t i = function->body; i < function->all.end; ++i) {
            if (calls_simd_function(tokens, i)) pending.push_back(tokens[i].text);
            if (call_at(tokens, i)) callers.emplace(tokens[i].text, tokens[function->names[0]].text);
        }
    }
    std::set<std::string> names;
    while (!pending.empty()) {
        const auto [name, is_new] = names.insert(pending.back());
        pending.pop_back();
        if (!is_new) continue;
        for (auto [each, end] = callers.equal_range(*name); each != end; ++each) pending.push_back(each->second);
    }
    return names;
}

/// The place is noted once the first argument has been computed, which may itself have waited.
void track_call(Tokens& tokens, size_t name, size_t open) {
    const size_t place = tokens[open].partner;
    const Range first{open + 1, tokens.find(tokens.inside(open), {","})};
    if (!first.empty() && !tokens[first.begin].is("{") && !tokens.has(first, {"<", "..."})) {
        tokens.insert_after(open, fmt::format("{}::reach({},", prefix, place));
        tokens.insert_before(first.end, ")");
        return;
    }
    size_t start = name;
    while (tokens[start - 1].is_any({"::", ".", "->"}) && tokens[start - 2].is_word()) start -= 2;
    const bool declares = tokens[start - 1].is_word() && !tokens[start - 1].is_any({"return", "else"});
    if (declares || tokens[start - 1].is_any({"::", ".", "->"})) return;
    tokens.insert_before(start, fmt::format("({}::reach({}),", prefix, place));
    tokens.insert_after(place, ")");
}

/// An `if` that declares an object wraps any statement without the need to find its end.
void track_loop(Tokens& tokens, size_t keyword) {
    const size_t before_body = tokens[keyword].is("do") ? keyword : tokens[keyword + 1].partner;
    tokens.insert_before(keyword, fmt::format("if ({}::Scope ringmill_loop({}u); false) {{}} else", prefix, keyword));
    tokens.insert_after(before_body, fmt::format("if ({}::Iteration ringmill_iteration; false) {{}} else", prefix));
}

bool starts_loop(const Tokens& tokens, size_t i) {
    if (tokens[i].is("do")) return true;
    if (!tokens[i].is_any({"for", "while"}) || !tokens[i + 1].is("(")) return false;
    // A `while` with no body ends a `do`, or is a loop whose lanes can only leave together or wait after it.
    return !tokens[i].is("while") || !tokens[tokens.skip(i + 1)].is(";");
}

}  // namespace

bool calls_simd_function(const Tokens& tokens, size_t i) {
    const std::string& name = tokens[i].text;
    return (name.starts_with("simd_") || name.starts_with("quad_") || name.starts_with("simdgroup_") ||
            name == "make_filled_simdgroup_matrix") &&
           call_at(tokens, i) && name.find_first_of("234") == name.npos;
}

bool calls_barrier(const Tokens& tokens, size_t i) { return tokens[i].is("threadgroup_barrier"); }

void track_paths(Tokens& tokens, const std::vector<Declaration>& declarations) {
    std::vector<const Declaration*> functions;
    for_each_declaration(declarations, [&](const Declaration& each, bool /*is_member*/) {
        if (each.kind == Declaration::Kind::function && each.body != Token::none) functions.push_back(&each);
    });
    const std::set<std::string> waiting = waiting_functions(tokens, functions);
    const auto waiting_call = [&](size_t i) {
        return waiting.contains(tokens[i].text) ? call_at(tokens, i) : std::nullopt;
    };

    for (const Declaration* function : functions) {
        const Range body = tokens.inside(function->body);
        bool waits = false;
        for (size_t i = body.begin; i < body.end; ++i) waits |= waiting_call(i).has_value();
        if (!waits || tokens.has(function->head, {"constexpr"})) continue;
        tokens.insert_after(function->body, fmt::format("{}::Scope ringmill_call;", prefix));
        for (size_t i = body.begin; i < body.end; ++i) {
            if (const std::optional<size_t> open = waiting_call(i)) track_call(tokens, i, *open);
            if (starts_loop(tokens, i)) track_loop(tokens, i);
        }
    }
}

}  // namespace ringmill::msl
