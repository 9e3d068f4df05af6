#include "compute/metal/spelt_types.hpp"

#include "compute/metal/type_names.hpp"

namespace ringmill::compute::msl {

SpeltType qualifiers_in(const Tokens& tokens, Range range) {
    SpeltType type;
    SpeltType level;  // Those since the last star.
    for (size_t i = range.begin; i < range.end; i = tokens.skip(i)) {
        if (is_address_space(tokens[i])) level.space = tokens[i].text;
        level.is_const |= tokens[i].is_any({"const", "constant"});
        type.is_reference |= tokens[i].is_any({"&", "&&"});
        if (tokens[i].is("*") || !type.is_pointer) {
            type.space = level.space;
            type.is_const = level.is_const;
        }
        if (tokens[i].is("*")) level = {};
        type.is_pointer |= tokens[i].is("*") || (tokens[i].is("[") && !tokens.starts_attributes(i));
    }
    return type;
}

SpeltTypes::SpeltTypes(const Tokens& tokens, const std::vector<Declaration>& declarations) : tokens_(tokens) {
    for_each_declaration(declarations, [&](const Declaration& each, bool /*is_member*/) {
        for (const Range opening : each.namespaces) {
            namespaces_.insert(opening.end - 1);
            owners_[opening.end - 1] = tokens[opening.end - 2].text;
        }
        if (each.kind != Declaration::Kind::record || each.names.empty()) return;
        classes_.insert(owners_[each.body] = tokens[each.names[0]].text);
        if (tokens.has(each.head, {":"})) derived_.insert(tokens[each.names[0]].text);
        add(each.names[0], SpeltType{.is_known = true});
    });
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is("using") && tokens[i + 2].is("="))
            add(i + 1, std::nullopt, {i + 3, tokens.find({i, tokens.size()}, {";"})});
        if (tokens[i].is("typedef")) add_typedef(i);
        if (tokens[i].is("template") && tokens[i + 1].is("<") && tokens.opens(i + 1)) add_parameters(i + 1);
        // The outline has no classes that are in functions.
        if (tokens[i].is_any({"struct", "class", "union"}) && tokens[i + 2].is_any({"{", ":"}) &&
            !owners_.contains(tokens.find({i, tokens.size()}, {"{", ";"})))
            add(i + 1, SpeltType{});
    }
}

void SpeltTypes::add(size_t name, std::optional<SpeltType> type, Range aliased) {
    const size_t scope = tokens_[name].parent;
    const bool is_member = !is_namespace(scope) && record_keyword(tokens_, scope);
    const Range reach = is_namespace(scope) ? Range{} : Range{is_member ? scope : name, tokens_[scope].partner};
    meanings_.emplace(tokens_[name].text, Meaning{reach, owners_.contains(scope) ? owners_.at(scope) : "",
                                                  !is_namespace(scope) && !is_member, aliased, std::move(type)});
}

void SpeltTypes::add_typedef(size_t keyword) {
    const Range all{keyword + 1, tokens_.find({keyword, tokens_.size()}, {";"})};
    const std::vector<Range> parts = tokens_.split_at_commas(all);
    for (const Range part : parts) {
        const size_t name = tokens_.find(part, {"[", "__attribute__"}) - 1;
        if (!tokens_[name].is_word()) continue;
        if (tokens_[name - 1].is("}")) {
            add(name, SpeltType{.is_known = !tokens_[keyword + 1].is("enum")});
        } else if (part.begin == all.begin) {
            add(name, std::nullopt, part);
        } else {
            const bool has_space = !qualifiers_in(tokens_, parts[0]).space.empty();
            add(name, SpeltType{.space = std::string(has_space ? SpeltType::unclear : "")});
        }
    }
}

void SpeltTypes::add_parameters(size_t list) {
    size_t end = tokens_.find({tokens_.skip(list), tokens_.size()}, {";", "{"});
    // Braces that initialise members come before the body.
    while (tokens_[end].is("{") && tokens_[tokens_.skip(end)].is_any({",", "{"}))
        end = tokens_.find({tokens_.skip(end), tokens_.size()}, {";", "{"});
    for (const Range parameter : tokens_.split_at_commas(tokens_.inside(list))) {
        const size_t name = tokens_.find(parameter, {"="}) - 1;
        if (tokens_[name - 1].is_any({"typename", "class", "..."}))
            meanings_.emplace(tokens_[name].text, Meaning{{list, tokens_.skip(end)}, "", true, {}, SpeltType{}});
    }
}

SpeltType SpeltTypes::type_of(const Meaning& meaning) const {
    if (meaning.type) return *meaning.type;
    meaning.type.emplace();  // For an alias that leads back to itself.
    SpeltType type = in(meaning.aliased);
    type.name.clear();
    type.is_known = false;
    meaning.type = type;
    return type;
}

/// Bases and using-directives are not followed. So unless a scope around the word declares it, all that it may mean
/// must agree.
SpeltType SpeltTypes::named_by(size_t word) const {
    const bool is_qualified = tokens_[word - 1].is("::");
    const size_t owner = tokens_[word - 2].is(">") ? tokens_[word - 2].partner - 1 : word - 2;
    const Meaning* nearest = nullptr;
    std::vector<const Meaning*> possible;
    std::vector<const Meaning*> owned;
    for (auto [each, end] = meanings_.equal_range(tokens_[word].text); each != end; ++each) {
        const Meaning& meaning = each->second;
        if (meaning.scope.begin <= word && word < meaning.scope.end &&
            (nearest == nullptr || meaning.scope.begin > nearest->scope.begin))
            nearest = &meaning;
        if (!meaning.is_local) possible.push_back(&meaning);
        if (is_qualified && !meaning.owner.empty() && tokens_[owner].is(meaning.owner)) owned.push_back(&meaning);
    }
    if (nearest != nullptr && !is_qualified) return type_of(*nearest);
    if (!owned.empty()) possible = owned;
    if (possible.empty()) return {};

    SpeltType first = type_of(*possible[0]);
    const bool may_be_another = is_qualified && owned.empty() && !first.is_known;
    if (!may_be_another && std::ranges::all_of(possible, [&](const Meaning* each) { return type_of(*each) == first; }))
        return first;
    const auto has_space = [&](const Meaning* each) { return !type_of(*each).space.empty(); };
    return {.space = std::string(std::ranges::any_of(possible, has_space) ? SpeltType::unclear : "")};
}

SpeltType SpeltTypes::in(Range range) const {
    SpeltType type = qualifiers_in(tokens_, range);
    size_t word = range.begin;
    while (word < range.end &&
           (!tokens_[word].is_word() || is_address_space(tokens_[word]) ||
            tokens_[tokens_.after_arguments(word)].is("::") ||
            tokens_[word].is_any({"const", "volatile", "struct", "typename", "static", "constexpr", "inline"}))) {
        word = tokens_.skip(word);
    }
    const bool is_vec = tokens_[word].is("vec") && tokens_[word + 5].is(">");
    type.name = built_in_type(is_vec ? tokens_[word + 2].text + tokens_[word + 4].text : tokens_[word].text);
    type.is_known = !type.name.empty();
    if (type.is_known) return type;

    const SpeltType named = named_by(word);
    type.name = tokens_[word].text;
    type.is_known = named.is_known;
    const bool is_indirect = type.is_pointer || type.is_reference;
    if (named.is_pointer && is_indirect) return type;  // The alias's space is then one level further.
    if (type.space.empty() || named.is_pointer) type.space = named.space;
    type.is_const = named.is_const || (type.is_const && !named.is_pointer);
    type.is_pointer |= named.is_pointer;
    type.is_reference |= named.is_reference;
    return type;
}

}  // namespace ringmill::compute::msl
