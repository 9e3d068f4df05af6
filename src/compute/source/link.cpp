#include "compute/source/link.hpp"

#include <deque>
#include <set>

#include "compute/source/reach.hpp"

namespace ringmill::compute {
namespace {

struct Unit {
    explicit Unit(const std::string& text) : tokens(text), declarations(outline(tokens)) {}

    [[nodiscard]] std::string name_of(const Declaration& function) const {
        return function.names.empty() ? "operator" : tokens[function.names[0]].text;
    }

    [[nodiscard]] std::string whole_text_of(const Declaration& each) const {
        std::string text;
        for (const Range opening : each.namespaces) text += tokens.spelling(opening);
        return text + tokens.spelling(each.all);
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
        tokens.keep_pragmas();
        for (size_t d = 0; d < needed.size(); ++d) {
            const Declaration& each = unit->declarations[d];
            if (!needed[d] || !seen.insert(unit->whole_text_of(each)).second) tokens.discard(each.all);
        }
        text += tokens.output();
    }
    return text;
}

}  // namespace ringmill::compute
