#include "compute/source/link.hpp"

#include <fmt/format.h>

#include <deque>
#include <set>
#include <utility>

#include "compute/source/reach.hpp"

namespace ringmill::compute {
namespace {

using Functions = std::set<std::pair<std::string, std::string>>;  // The name and the text of each.

struct Unit {
    explicit Unit(const std::string& text) : tokens(text), declarations(outline(tokens)) {}

    [[nodiscard]] std::string name_of(const Declaration& function) const {
        return function.names.empty() ? "operator" : tokens[function.names[0]].text;
    }

    [[nodiscard]] std::string whole_text_of(const Declaration& each) const {
        std::string text;
        for (const Range opening : each.namespaces) text += tokens.spelling(opening);
        return text + tokens.output(each.all);
    }

    /// Those that are not members.
    [[nodiscard]] Functions functions() const {
        Functions all;
        for (const Declaration& each : declarations) {
            if (each.kind == Declaration::Kind::function && !each.names.empty() && !tokens[each.names[0] - 1].is("::"))
                all.emplace(name_of(each), whole_text_of(each));
        }
        return all;
    }

    /// The names that it shares with other files: of functions that some file promises, unless its own are static.
    [[nodiscard]] std::set<std::string> shared_names(const std::set<std::string>& promised) const {
        std::set<std::string> names;
        for (const Declaration& each : declarations) {
            if (is_external(each) && promised.contains(name_of(each))) names.insert(name_of(each));
        }
        for (const Declaration& each : declarations) {
            if (each.kind == Declaration::Kind::function && !is_external(each)) names.erase(name_of(each));
        }
        return names;
    }

    [[nodiscard]] bool is_external(const Declaration& each) const {
        return each.kind == Declaration::Kind::function && !tokens.has(each.head, {"static"});
    }

    /// A function that only an earlier file has must not compete with this one's own of that name. So those get another
    /// name, and then so do the shared functions that call them.
    void rename_rivals(const Functions& earlier, std::set<std::string> kept, size_t number) {
        for (size_t before = Token::none; std::exchange(before, kept.size()) != kept.size();) {
            const Functions own = functions();
            for (const auto& rival : earlier) {
                if (own.contains(rival) || !kept.insert(rival.first).second) continue;
                const auto same_name = own.lower_bound({rival.first, ""});
                if (same_name != own.end() && same_name->first == rival.first) {
                    rename(rival.first, fmt::format("{}_in_file_{}", rival.first, number));
                } else {
                    lead_to_library(rival.first);
                }
            }
        }
    }

    void rename(const std::string& name, const std::string& other) {
        for (size_t i = 0; i < tokens.size(); ++i) {
            if (!tokens[i].is(name) || tokens[i - 1].is_any({".", "->"}) ||
                (tokens[i - 1].is("::") && tokens[i - 2].is("metal")))
                continue;
            const size_t scope = tokens[i].parent;
            if (!opens_record(tokens, scope)) tokens.replace(i, other);
        }
    }

    /// A name that this file only calls, and never declares, is one of Metal's.
    void lead_to_library(const std::string& name) {
        std::vector<size_t> calls;
        bool is_open = false;
        for (size_t i = 0; i < tokens.size(); ++i) {
            is_open |= tokens[i].is("namespace") && tokens[i + 1].is("metal");
            if (!tokens[i].is(name) || tokens[i - 1].is_any({".", "->", "::"})) continue;
            const bool is_declared = !tokens[i + 1].is("(") ||
                                     (tokens[i - 1].is_word() && !tokens[i - 1].is_any({"return", "else"})) ||
                                     (opens_record(tokens, tokens[i].parent));
            if (is_declared) return;
            calls.push_back(i);
        }
        for (const size_t call : calls) {
            if (is_open) tokens.insert_before(call, "metal::");
        }
    }

    Tokens tokens;
    std::vector<Declaration> declarations;
};

}  // namespace

std::string link(const std::string& source, const std::vector<std::string>& others) {
    if (others.empty()) return source;
    std::deque<Unit> units;
    units.emplace_back(source);
    for (const std::string& text : others) units.emplace_back(text);

    std::set<std::string> promised;
    std::set<std::string> promised_outside_classes;
    for (const Unit& unit : units) {
        for_each_declaration(unit.declarations, [&](const Declaration& each, bool is_member) {
            if (each.kind != Declaration::Kind::function || each.body != Token::none) return;
            if (is_member || unit.is_external(each)) promised.insert(unit.name_of(each));
            if (!is_member && unit.is_external(each)) promised_outside_classes.insert(unit.name_of(each));
        });
    }

    std::set<std::string> seen;
    for (const Declaration& each : units[0].declarations) seen.insert(units[0].whole_text_of(each));
    std::string text = source;
    Functions earlier = units[0].functions();
    for (auto unit = units.begin() + 1; unit != units.end(); ++unit) {
        Tokens& tokens = unit->tokens;
        std::vector<const Declaration*> exported;
        for (const Declaration& each : unit->declarations) {
            if (each.kind == Declaration::Kind::function && each.body != Token::none && !is_kernel(tokens, each) &&
                !tokens.has(each.head, {"static"}) && promised.contains(unit->name_of(each)))
                exported.push_back(&each);
        }
        if (exported.empty()) continue;
        const std::vector<bool> needed = reachable(tokens, unit->declarations, exported);
        unit->rename_rivals(earlier, unit->shared_names(promised_outside_classes), unit - units.begin());
        earlier.merge(unit->functions());
        std::vector<Range> unwanted;
        for (size_t d = 0; d < needed.size(); ++d) {
            const Declaration& each = unit->declarations[d];
            if (!needed[d] || !seen.insert(unit->whole_text_of(each)).second) unwanted.push_back(each.all);
        }
        tokens.keep_pragmas();
        for (const Range each : unwanted) tokens.discard(each);
        text += tokens.output();
    }
    return text;
}

}  // namespace ringmill::compute
