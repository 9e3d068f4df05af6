#include "compute/metal/spaces.hpp"

#include "compute/metal/type_names.hpp"

namespace ringmill::compute::msl {
namespace {

const std::string own_space = "thread";

Whereabouts temporary(std::string_view pointee) { return {own_space, std::string(pointee)}; }

Whereabouts element_of(const Whereabouts& whole) {
    if (whole.levels > 1) return {whole.pointee, whole.pointee, whole.type, whole.levels - 1};
    if (whole.levels == 1)
        return {whole.pointee, std::string(whole.type.empty() ? "" : Whereabouts::nowhere), whole.type};
    // A class's own operator may lead anywhere.
    return built_in_type(whole.type).empty() ? Whereabouts{} : Whereabouts{whole.object, whole.pointee};
}

bool ends_operand(const Token& token) { return token.kind != Token::Kind::symbol || token.is_any({")", "]", "}"}); }

bool starts_statement(const Token& token) {
    return token.is_any({"return", "else", "do", "case", "goto", "if", "while", "for", "switch", "sizeof"});
}

}  // namespace

Spaces::Spaces(const Tokens& tokens, const std::vector<Declaration>& declarations) : tokens_(tokens) {
    for_each_declaration(declarations, [&](const Declaration& each, bool is_member) {
        if (each.kind == Declaration::Kind::function && each.body != Token::none) functions_.push_back(&each);
        if (each.names.empty()) return;
        if (each.kind == Declaration::Kind::record) classes_.insert(tokens[each.names[0]].text);
        if (each.kind == Declaration::Kind::other) aliases_.emplace(tokens[each.names[0]].text, each.all);
        if (each.kind != Declaration::Kind::variable || !is_member) return;
        for (const size_t name : each.names) fields_.emplace(tokens[name].text, name);
    });
}

void Spaces::read_qualifiers(Range range, SpeltType& type) const {
    for (size_t i = range.begin; i < range.end; i = tokens_.skip(i)) {
        if (is_address_space(tokens_[i]) && type.space.empty()) type.space = tokens_[i].text;
        type.is_const |= tokens_[i].is_any({"const", "constant"}) && !type.is_pointer;
        type.is_pointer |= tokens_[i].is("*") || (tokens_[i].is("[") && !tokens_.starts_attributes(i));
        type.is_reference |= tokens_[i].is_any({"&", "&&"});
    }
}

SpeltType Spaces::type_in(Range range) const {
    SpeltType type;
    read_qualifiers(range, type);
    size_t word = range.begin;
    while (word < range.end &&
           (!tokens_[word].is_word() || is_address_space(tokens_[word]) || tokens_[word + 1].is("::") ||
            tokens_[word].is_any({"const", "volatile", "struct", "typename", "static", "constexpr", "inline"}))) {
        word = tokens_.skip(word);
    }
    const bool is_vec = tokens_[word].is("vec") && tokens_[word + 5].is(">");
    const std::string built_in =
        built_in_type(is_vec ? tokens_[word + 2].text + tokens_[word + 4].text : tokens_[word].text);
    type.name = built_in.empty() ? tokens_[word].text : built_in;
    type.is_known = !built_in.empty() || classes_.contains(type.name);
    if (const auto alias = aliases_.find(type.name); alias != aliases_.end()) read_qualifiers(alias->second, type);
    return type;
}

SpeltType Spaces::this_of(const Declaration& function) const {
    const size_t after = tokens_.skip(function.parameters);
    SpeltType type{.is_known = true};
    read_qualifiers({after, tokens_.find({after, std::max(after, function.head.end)}, {":", "->"})}, type);
    type.is_pointer = true;
    if (type.space.empty()) type.space = own_space;
    return type;
}

std::string Spaces::this_at(size_t i) const {
    for (const Declaration* function : functions_) {
        if (function->all.begin <= i && i < function->all.end) return this_of(*function).space;
    }
    return {};
}

/// If the word is the name in a declaration: the words that its type starts with, which declarators share.
std::optional<Range> Spaces::specifiers_of(size_t name) const {
    if (!tokens_[name + 1].is_any({"=", ";", ",", ")", "[", "(", "{", ":"})) return std::nullopt;
    const size_t scope = tokens_[name].parent;
    const bool is_parameter = tokens_[scope].is("(") && !tokens_[scope - 1].is_any({"for", "if", "while"});
    size_t first = name;
    for (size_t i = name - 1; i < name && i != scope; i = first - 1) {
        const bool ends_block = tokens_[i].is("}") && !tokens_[i + 1].is(",");
        if (ends_block || tokens_[i].is(";") || (is_parameter && tokens_[i].is(","))) break;
        first = std::min(i, tokens_[i].partner);
    }
    size_t end = first;
    while (end < name && (tokens_[end].is("::") || (tokens_[end].is("<") && tokens_.opens(end)) ||
                          tokens_.starts_attributes(end) || tokens_[end].kind == Token::Kind::pragma ||
                          (tokens_[end].is_word() && !tokens_[end + 1].is_any({"=", ",", "[", "(", "{"})))) {
        end = tokens_.skip(end);
    }
    size_t own = name;
    while (own > end && tokens_[own - 1].is_any({"*", "&", "&&", "const", "__restrict", "__restrict__"})) --own;
    const bool is_declarator = own == end || tokens_[own - 1].is(",");
    const bool is_test = !is_parameter && tokens_[scope].is("(") && !tokens_[name + 1].is_any({"=", ":"});
    if (end == first || !is_declarator || is_test || starts_statement(tokens_[first]) || tokens_[end - 1].is("::"))
        return std::nullopt;
    return Range{first, end};
}

/// The last one in the scope, leaving out the scopes within it.
size_t Spaces::declaration_in(Range scope, const std::string& name) const {
    size_t found = Token::none;
    for (size_t i = scope.begin; i < scope.end; i = tokens_.skip(i)) {
        if (tokens_[i].is(name) && specifiers_of(i)) found = i;
    }
    return found;
}

/// `home` is the space of the variable itself, unless its type gives one.
Whereabouts Spaces::of_type(Range range, const std::string& home) const {
    const SpeltType type = type_in(range);
    const std::string name = type.is_known ? type.name : "";
    if (type.is_pointer) {
        const bool is_single = !tokens_.has({tokens_.find(range, {"*"}) + 1, range.end}, {"*", "&"});
        return is_single ? Whereabouts{home, type.space, name, 1} : Whereabouts{};
    }
    const std::string object = type.is_reference || !type.space.empty() ? type.space : home;
    return {object, std::string(type.is_known ? Whereabouts::nowhere : ""), name};
}

Whereabouts Spaces::of_declared(size_t name, const std::string& home) const {
    const std::optional<Range> specifiers = specifiers_of(name);
    if (!specifiers) return {};
    const bool is_first = !tokens_.has({specifiers->end, name}, {","});
    if (!is_first && (tokens_[name - 1].is_any({"*", "&"}) != tokens_[specifiers->end].is_any({"*", "&"}))) return {};
    const Range type{specifiers->begin, is_first ? name : specifiers->end + (tokens_[name - 1].is(",") ? 0 : 1)};
    if (tokens_.has(type, {"auto"}) && type_in(type).space.empty() && tokens_[name + 1].is("=")) {
        const size_t limit = std::min(tokens_[tokens_[name].parent].partner, tokens_.size());
        Whereabouts value = of({name + 2, tokens_.find({name + 2, limit}, {",", ";"})});
        if (!type_in(type).is_reference) value.object = home;
        return value;
    }
    Whereabouts declared = of_type(type, home);
    for (size_t i = name + 1; tokens_[i].is("[") && !tokens_.starts_attributes(i); i = tokens_.skip(i)) {
        if (type_in(type).is_pointer) return {};
        declared = {declared.object, declared.object, declared.type, declared.levels + 1};
    }
    return declared;
}

Whereabouts Spaces::of_name(size_t use) const {
    const std::string& name = tokens_[use].text;
    if (name == "this") return {own_space, this_at(use), "", 1};
    if (name == "nullptr") return temporary(Whereabouts::anywhere);
    for (size_t at = use; at != Token::none; at = tokens_[at].parent) {
        const size_t scope = tokens_[at].parent;
        if (scope != Token::none && !tokens_[scope].is("{") && !tokens_[scope - 1].is("for")) continue;
        // The header of the function, the loop or the branch that this is the body of.
        for (size_t i = at - 1; i < at && i != scope && !tokens_[i].is_any({";", "}"});) {
            const size_t open = std::min(i, tokens_[i].partner);
            const bool is_header = tokens_[at].is("{") || tokens_[open - 1].is_any({"for", "if", "while"});
            const size_t found =
                tokens_[i].is(")") && is_header ? declaration_in(tokens_.inside(open), name) : Token::none;
            if (found != Token::none) return of_declared(found, own_space);
            i = open - 1;
        }
        const bool is_record = scope != Token::none && record_keyword(tokens_, scope);
        const size_t found = declaration_in(is_record ? tokens_.inside(scope) : Range{scope + 1, at}, name);
        if (found != Token::none) return of_declared(found, is_record ? this_at(use) : own_space);
    }
    return {};
}

/// The class is not known, so every field of that name must agree.
Whereabouts Spaces::of_member(size_t name, const std::string& home) const {
    auto [field, end] = fields_.equal_range(tokens_[name].text);
    if (field == end) return {home, std::string(Whereabouts::nowhere)};
    Whereabouts all = of_declared(field->second, home);
    while (++field != end) {
        const Whereabouts other = of_declared(field->second, home);
        if (other.object != all.object) all.object.clear();
        if (other.pointee != all.pointee || other.levels != all.levels) all.pointee.clear();
        if (other.type != all.type) all.type.clear();
    }
    return all;
}

Whereabouts Spaces::of_postfix(Range operand) const {
    size_t i = operand.begin;
    Whereabouts value;
    if (tokens_[i].is("(")) {
        value = of(tokens_.inside(i));
    } else if (tokens_[i].text.ends_with("_cast") && tokens_.opens(i + 1)) {
        value = of_type(tokens_.inside(i + 1), own_space);
        i = tokens_.skip(i + 1);
    } else if (!tokens_[i].is_word()) {
        value = temporary(tokens_[i].is("0") ? Whereabouts::anywhere : Whereabouts::nowhere);
    } else if (type_in({i, i + 1}).is_known && tokens_[i + 1].is_any({"(", "{"})) {
        value = of_type({i, i + 1}, own_space);
        ++i;
    } else {
        value = of_name(i);
    }
    for (i = tokens_.skip(i); i < operand.end; i = tokens_.skip(i)) {
        if (tokens_[i].is_any({".", "->"})) {
            value = of_member(i + 1, tokens_[i].is(".") ? value.object : element_of(value).object);
            ++i;
        } else if (tokens_[i].is("[")) {
            value = element_of(value);
        } else if (tokens_[i].is_any({"++", "--"})) {
            value.object = own_space;
        } else {
            return {};
        }
    }
    return value;
}

Whereabouts Spaces::of_operand(Range operand) const {
    const Token& first = tokens_[operand.begin];
    const Range rest{tokens_.skip(operand.begin), operand.end};
    if (first.is("*")) return element_of(of(rest));
    if (first.is_any({"++", "--"})) return of(rest);
    if (first.is_any({"-", "!", "~"})) return temporary(Whereabouts::nowhere);
    if (first.is("&")) {
        const Whereabouts target = of(rest);
        return {own_space, target.object, target.type, target.levels + 1};
    }
    const bool is_cast = first.is("(") && !rest.empty() && !tokens_[rest.begin].is_any({".", "->", "[", "++", "--"});
    return is_cast ? of_type(tokens_.inside(operand.begin), own_space) : of_postfix(operand);
}

Whereabouts Spaces::of(Range expression) const {
    if (expression.empty() || depth_ == max_nesting) return {};
    ++depth_;
    const auto is_binary = [&](size_t i) {
        const Token& before = tokens_[i - 1];
        const bool follows_cast = before.is(")") && tokens_[i - 2].is_any({"*", "&"});
        return i > expression.begin && tokens_[i].kind == Token::Kind::symbol && !tokens_.opens(i) &&
               !tokens_[i].is_any({".", "->", "::", "++", "--"}) && ends_operand(before) && !follows_cast;
    };
    size_t split = expression.begin;
    while (split < expression.end && !is_binary(split)) split = tokens_.skip(split);

    Whereabouts value;
    if (const size_t question = tokens_.find(expression, {"?"}); question < expression.end) {
        const size_t colon = tokens_.find({question, expression.end}, {":"});
        const Whereabouts other = of({colon + 1, expression.end});
        value = of({question + 1, colon});
        if (value.object != other.object) value.object = other.object.empty() || value.object.empty() ? "" : own_space;
        if (value.pointee == Whereabouts::anywhere) value = other;
    } else if (split == expression.end) {
        value = of_operand(expression);
    } else if (tokens_[split].is_any({"+", "-"})) {
        value = of({expression.begin, split});
        if (value.levels == 0) value = tokens_[split].is("+") ? of({split + 1, expression.end}) : Whereabouts{};
        value.object = own_space;
    } else if (!tokens_.has(expression, {"=", "+=", "-=", "<"})) {
        value = temporary(tokens_.has(expression, {"+"}) ? "" : Whereabouts::nowhere);
    }
    --depth_;
    return value;
}

std::string Spaces::object_of_call(size_t name) const {
    const size_t access = name - (tokens_[name - 1].is("template") ? 2 : 1);
    if (!tokens_[access].is_any({".", "->"})) return this_at(name);
    size_t first = access;
    while (first > 0 && !starts_statement(tokens_[first - 1]) &&
           (tokens_[first - 1].is_any({".", "->", "]", ")"}) || tokens_[first - 1].is_word())) {
        first = std::min(first - 1, tokens_[first - 1].partner);
        if (tokens_[first].is_word() && !tokens_[first - 1].is_any({".", "->", "::"})) break;
    }
    const Whereabouts object = of({first, access});
    return tokens_[access].is(".") ? object.object : element_of(object).object;
}

}  // namespace ringmill::compute::msl
