// Templates of classes and variables whose specialisations name address spaces.
#include <fmt/format.h>

#include <array>

#include "compute/metal/overloads.hpp"

namespace ringmill::compute::msl {
namespace {

struct Family {
    std::vector<const Declaration*> primaries;
    std::vector<const Declaration*> specialisations;
};

/// The name of a class that is only declared is not among its `names`, if template arguments follow it.
size_t name_of(const Tokens& tokens, const Declaration& each) {
    if (each.kind == Declaration::Kind::function || !tokens[each.all.begin].is("template")) return Token::none;
    const size_t end = tokens.find(each.head, {":", "final"});
    return tokens[end - 1].is(">") && tokens[end - 1].partner < end ? tokens[end - 1].partner - 1 : end - 1;
}

class SpecialisationChooser {
public:
    SpecialisationChooser(Tokens& tokens, const Spaces& spaces) : tokens_(tokens), spaces_(spaces) {}

    [[nodiscard]] bool names_a_space(size_t name) const {
        if (!tokens_[name + 1].is("<") || !tokens_.opens(name + 1)) return false;
        for (size_t i = name + 2; i < tokens_[name + 1].partner; ++i) {
            if (tokens_[i].is_word() && !spaces_.type_in({i, i + 1}).space.empty()) return true;
        }
        return false;
    }

    /// Such as a trait that gives any pointer's element. `constant` becomes const, so the body must not see that.
    [[nodiscard]] bool are_alike(const Family& family) const {
        std::map<std::string, std::set<std::string>> spaces_by_text;
        for (const Declaration* each : family.specialisations) {
            const size_t name = name_of(tokens_, *each);
            if (!names_a_space(name)) continue;
            const SpeltType type = spaces_.type_in(tokens_.inside(name + 1));
            std::string text;
            for (size_t i = name; i < each->all.end; ++i) {
                const bool sees_const = type.space == "constant" && i > each->head.end && tokens_[i].is(type.name) &&
                                        !type.is_known && !tokens_[i - 2].text.starts_with("remove_c");
                if (sees_const) return false;
                if (!is_address_space(tokens_[i])) text += tokens_[i].text + ' ';
            }
            spaces_by_text[text].insert(type.space);
        }
        return std::ranges::all_of(spaces_by_text, [](const auto& each) { return each.second.size() == 4; });
    }

    /// The template gets a first parameter, which is the code of its arguments' spaces.
    void tag(const Family& family, const std::vector<size_t>& uses) {
        for (const Declaration* primary : family.primaries) {
            if (names_a_space(primary->all.begin))
                tokens_.refuse(primary->all.begin,
                               "a template that is specialised by address space cannot have a default with one");
            tokens_.insert_after(primary->all.begin + 1, "long,");
        }
        for (const size_t name : uses) tokens_.insert_after(name + 1, fmt::format("{},", code_of(name)));
    }

    /// It has a digit for each argument, from the lowest, so a default that is left out changes nothing. Throws unless
    /// each one shows its space, or that it has none.
    [[nodiscard]] u64 code_of(size_t name) const {
        constexpr std::array all{"", "device", "constant", "thread", "threadgroup"};
        u64 code = 0;
        u64 unit = 1;
        for (const Range argument : tokens_.split_at_commas(tokens_.inside(name + 1))) {
            const SpeltType type = spaces_.type_in(argument);
            const bool is_plain = type.is_known || tokens_[argument.begin].kind == Token::Kind::number ||
                                  tokens_[argument.begin].is_any({"true", "false", "void"});
            const bool is_nested = tokens_.has(argument, {"<"}) && type.space.empty();
            if ((type.space.empty() && !is_plain) || type.space == SpeltType::unclear || is_nested) {
                tokens_.refuse(name, fmt::format("{}: it tells types apart by address space, and {} does not show one",
                                                 tokens_[name].text, tokens_.spelling(argument)));
            }
            code += unit * (std::ranges::find(all, type.space) - all.begin());
            unit *= all.size();
        }
        return code;
    }

    /// Its template's arguments may be deduced, so no call shows their spaces.
    void refuse_specialised_function(const Declaration& each) const {
        for (const Declaration& member : each.members) refuse_specialised_function(member);
        if (each.kind == Declaration::Kind::function && !each.is_instantiation && !each.names.empty() &&
            names_a_space(each.names[0]))
            tokens_.refuse(each.names[0],
                           tokens_[each.names[0]].text +
                               ": a function that is specialised by address space is not supported. Overload it");
    }

    /// As in `struct Same<T, T>`, and the same for a variable.
    void guard_repeated_type(const Declaration& each, size_t name) {
        const std::string& type = tokens_[name + 2].text;
        const Range list = tokens_.inside(each.all.begin + 1);
        const size_t declared = tokens_.find(list, {type});
        if (!tokens_[name + 3].is(",") || !tokens_[name + 4].is(type) || !tokens_[name + 5].is_any({",", ">"}) ||
            declared == list.end || !tokens_[declared - 1].is_any({"typename", "class"}))
            return;
        if (each.body != Token::none) {
            tokens_.insert_after(each.body, no_pointer(tokens_[name].text, type));
        } else if (tokens_[each.head.end].is("=")) {
            tokens_.insert_after(each.head.end,
                                 fmt::format("((void)sizeof(::ringmill_msl::_detail::Compared<{0}, {0}>),", type));
            tokens_.insert_before(each.all.end - 1, ")");
        }
    }

    /// Makes is_same see the spaces, or refuse pointers and references whose spaces templates hide.
    void compare(size_t name) {
        const std::vector<Range> both = tokens_.split_at_commas(tokens_.inside(name + 1));
        const bool is_definition = tokens_[name - 1].is_any({"struct", "class", "bool"});
        if (both.size() != 2 || is_definition) return;
        if (names_a_space(name)) {
            const u64 code = code_of(name);  // It has two digits in base 5.
            if (code / 5 == code % 5) return;
            tokens_.insert_after(name + 1, "::ringmill_msl::_detail::Apart<");
            tokens_.insert_before(both[0].end, ">");
        } else if (!spaces_.type_in(both[0]).is_known && !spaces_.type_in(both[1]).is_known) {
            tokens_.insert_after(name + 1, "::ringmill_msl::_detail::VoidIfSame<");
            tokens_.insert_before(both[1].end, ">, void");
        }
    }

private:
    Tokens& tokens_;
    const Spaces& spaces_;
};

}  // namespace

std::set<std::string> choose_specialisations(Tokens& tokens, const Spaces& spaces,
                                             const std::vector<Declaration>& declarations,
                                             const std::vector<bool>& needed) {
    SpecialisationChooser chooser(tokens, spaces);
    std::map<std::string, Family> families;
    std::map<std::string, std::vector<size_t>> uses;
    for (size_t d = 0; d < declarations.size(); ++d) {
        if (!needed[d]) continue;
        chooser.refuse_specialised_function(declarations[d]);
        for (size_t i = declarations[d].all.begin; i < declarations[d].all.end; ++i) {
            if (tokens[i + 1].is("<") && tokens.opens(i + 1)) uses[tokens[i].text].push_back(i);
        }
    }
    for_each_declaration(declarations, [&](const Declaration& each, bool /*is_member*/) {
        const size_t name = each.is_instantiation ? Token::none : name_of(tokens, each);
        if (name == Token::none) return;
        if (tokens[name + 1].is("<")) chooser.guard_repeated_type(each, name);
        Family& family = families[tokens[name].text];
        (tokens[name + 1].is("<") ? family.specialisations : family.primaries).push_back(&each);
    });

    std::set<std::string> chosen;
    for (const auto& [name, family] : families) {
        const auto names_a_space = [&](const Declaration* each) {
            return chooser.names_a_space(name_of(tokens, *each));
        };
        if (!std::ranges::any_of(family.specialisations, names_a_space) || !uses.contains(name) ||
            chooser.are_alike(family))
            continue;
        for (const Declaration* each : family.specialisations) {
            const size_t own = name_of(tokens, *each);
            if (std::ranges::count(uses[name], own) == 0) uses[name].push_back(own);
        }
        chooser.tag(family, uses[name]);
        chosen.insert(name);
    }
    for (const char* comparison : {"is_same", "is_same_v"}) {
        for (const size_t name : uses[comparison]) chooser.compare(name);
    }
    return chosen;
}

}  // namespace ringmill::compute::msl
