// `v.xy` becomes `v.ringmill_get_xy()`, or `v.ringmill_set_xy()` where it is assigned to. The translator does not know
// v's type, so a struct that has a field of such a name gets those two functions too.
//
// The same serves for the fields of an anonymous struct, where GCC and NVRTC 12 allow no type with a constructor, as
// halves and vectors are here. The struct gets a name, and the functions reach into it.
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "compute/metal/rewrite.hpp"
#include "compute/metal/type_names.hpp"

namespace ringmill::compute::msl {
namespace {

/// The lanes that a name picks, or none if it is not a swizzle of two or more.
std::vector<size_t> lanes_of(std::string_view name) {
    std::vector<size_t> lanes;
    for (const std::string_view letters : {"xyzw", "rgba"}) {
        if (name.size() < 2 || name.size() > 4 || name.find_first_not_of(letters) != name.npos) continue;
        for (const char letter : name) lanes.push_back(letters.find(letter));
    }
    return lanes;
}

/// Not a call of a member function, and not a designator as in `{.xy = 1}`.
bool is_member_access(const Tokens& tokens, size_t i) {
    return tokens[i - 1].is_any({".", "->"}) && !tokens[i + 1].is("(") && !tokens[i - 2].is_any({"{", ","});
}

bool is_assigned(const Tokens& tokens, size_t i) {
    return tokens[i + 1].is_any({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="});
}

/// If the word declares a field: the brace of the record that it is a member of.
std::optional<size_t> owner_of_field(const Tokens& tokens, size_t i) {
    const bool is_declarator = (tokens[i - 1].is_word() || tokens[i - 1].is_any({"*", "&", ">", ",", "}"})) &&
                               tokens[i + 1].is_any({";", ",", "[", "=", "{", ":", "__attribute__"});
    if (!is_declarator) return std::nullopt;
    for (size_t brace = tokens[i].parent; tokens[brace].is("{"); brace = tokens[brace].parent) {
        const std::optional<size_t> keyword = record_keyword(tokens, brace);
        if (!keyword) break;
        const bool is_anonymous = *keyword + 1 == brace && tokens[tokens.skip(brace)].is(";");
        if (!is_anonymous) return brace;
    }
    return std::nullopt;
}

bool is_anonymous(const Tokens& tokens, const Declaration& each) {
    return each.kind == Declaration::Kind::record && each.names.empty() && tokens[tokens.skip(each.body)].is(";");
}

bool may_have_constructors(const Tokens& tokens, const Declaration& record) {
    return std::ranges::any_of(record.members, [&](const Declaration& member) {
        if (member.kind == Declaration::Kind::record) return may_have_constructors(tokens, member);
        if (member.names.empty() || tokens.has(member.head, {"*", "[", ":", "unsigned", "signed"})) return false;
        const std::string type = built_in_type(tokens[member.names[0] - 1].text);
        return type.empty() || type.find_first_of("234") != type.npos || type == "half" || type == "bfloat";
    });
}

/// The way to each field from the class that it counts as a member of, if that leads through a struct named here.
using Paths = std::map<size_t, std::string>;

void name_structs(Tokens& tokens, const Declaration& record, const std::string& path, Paths& paths) {
    for (const Declaration& member : record.members) {
        std::string inner = is_anonymous(tokens, member) ? path : "";
        if (is_anonymous(tokens, member) && tokens[member.body - 1].is("struct") &&
            may_have_constructors(tokens, member)) {
            const std::string name = fmt::format("ringmill_part_{}", member.body);
            tokens.insert_after(tokens[member.body].partner, name);
            inner += name + '.';
        }
        name_structs(tokens, member, inner, paths);
        for (const size_t name : member.names) {
            if (!path.empty()) paths[name] = path;
        }
    }
}

/// In the functions of its class, unless one declares that name itself.
void lead_bare_uses(Tokens& tokens, const Declaration& function, size_t field, const std::string& path) {
    std::vector<size_t> uses;
    for (size_t i = function.parameters; i < function.all.end; ++i) {
        const Token& before = tokens[i - 1];
        if (!tokens[i].is(tokens[field].text) || before.is_any({".", "->", "::"})) continue;
        if (i < function.body || (before.is_word() && !before.is_any({"return", "else"}))) return;
        uses.push_back(i);
    }
    for (const size_t use : uses) tokens.insert_before(use, path);
}

}  // namespace

std::string rewrite_swizzles(Tokens& tokens, const std::vector<Declaration>& declarations) {
    Paths paths;
    for (const Declaration& each : declarations) name_structs(tokens, each, "", paths);
    std::set<std::string> moved;
    for (const auto& [field, path] : paths) {
        moved.insert(tokens[field].text);
        for_each_declaration(declarations, [&, at = field, way = path](const Declaration& each, bool /*is_member*/) {
            if (each.kind == Declaration::Kind::function && tokens[each.all.begin].parent == owner_of_field(tokens, at))
                lead_bare_uses(tokens, each, at, way);
        });
    }

    std::set<std::string> used;
    for (size_t i = 0; i < tokens.size(); ++i) {
        const bool is_called_for = !lanes_of(tokens[i].text).empty() || moved.contains(tokens[i].text);
        if (!tokens[i].is_word() || !is_called_for || !is_member_access(tokens, i)) continue;
        used.insert(tokens[i].text);
        tokens.replace(i, fmt::format("ringmill_{}_{}()", is_assigned(tokens, i) ? "set" : "get", tokens[i].text));
        // The function gives a reference, where decltype of a field does not.
        if (tokens[i + 1].is(")") && tokens[tokens[i].parent - 1].is("decltype")) {
            tokens.insert_before(tokens[i].parent - 1, "::ringmill_msl::_detail::Bare<");
            tokens.insert_after(i + 1, ">");
        }
    }

    std::set<std::pair<size_t, std::string>> fields;
    for (size_t i = 0; i < tokens.size(); ++i) {
        const std::optional<size_t> brace = used.contains(tokens[i].text) ? owner_of_field(tokens, i) : std::nullopt;
        if (!brace || !fields.emplace(*brace, tokens[i].text).second) continue;
        tokens.insert_before(tokens[*brace].partner,
                             fmt::format("RINGMILL_MEMBER({0}, {1}{0})", tokens[i].text, paths[i]));
    }

    std::string definition = "#define RINGMILL_SWIZZLES";
    for (const std::string& name : used) {
        const std::vector<size_t> lanes = lanes_of(name);
        if (name.size() == 1 && std::string_view("xyzwrgba").find(name) != std::string::npos)
            definition += fmt::format(" RINGMILL_LANE({})", name);
        if (lanes.empty()) continue;
        definition +=
            fmt::format(" RINGMILL_SWIZZLE({}, {}, {})", name, std::ranges::max(lanes), fmt::join(lanes, ", "));
    }
    return definition + '\n';
}

}  // namespace ringmill::compute::msl
