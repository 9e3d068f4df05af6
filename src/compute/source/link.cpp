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

    /// A function that only an earlier file has must not compete with this one's own of that name. So those get another
    /// name, and then so do the shared functions that call them.
    void rename_rivals(const Functions& earlier, std::set<std::string> kept, size_t number) {
        for (size_t before = Token::none; std::exchange(before, kept.size()) != kept.size();) {
            const Functions own = functions();
            for (const auto& rival : earlier) {
                const auto same_name = own.lower_bound({rival.first, ""});
                if (same_name != own.end() && same_name->first == rival.first && !own.contains(rival) &&
                    kept.insert(rival.first).second)
                    rename(rival.first, fmt::format("{}_in_file_{}", rival.first, number));
            }
        }
    }

    void rename(const std::string& name, const std::string& other) {
        for (size_t i = 0; i < tokens.size(); ++i) {
            const bool is_foreign =
                tokens[i - 1].is_any({".", "->"}) || (tokens[i - 1].is("::") && tokens[i - 2].is("metal"));
            if (tokens[i].is(name) && tokens[i + 1].is_any({"(", "<"}) && !is_foreign) tokens.replace(i, other);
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
    for (const Unit& unit : units) {
        for_each_declaration(unit.declarations, [&](const Declaration& each, bool /*is_member*/) {
            if (each.kind == Declaration::Kind::function && each.body == Token::none)
                promised.insert(unit.name_of(each));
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
        unit->rename_rivals(earlier, promised, unit - units.begin());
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
