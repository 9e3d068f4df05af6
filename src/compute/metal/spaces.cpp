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

bool may_be_of_class(const Whereabouts& value) {
    return value.levels == 0 && value.type != Whereabouts::number && built_in_type(value.type).empty();
}

}  // namespace

Spaces::Spaces(const Tokens& tokens, const std::vector<Declaration>& declarations)
    : tokens_(tokens), types_(tokens, declarations), variables_(tokens, declarations) {
    for_each_declaration(declarations, [&](const Declaration& each, bool is_member) {
        if (each.kind == Declaration::Kind::function && each.parameters != Token::none) add_operator(each);
        if (each.kind == Declaration::Kind::function && each.body != Token::none) add_local_fields(each);
        if (each.kind != Declaration::Kind::variable || !is_member) return;
        for (const size_t name : each.names) fields_.emplace(tokens[name].text, name);
    });
    for (size_t i = 0; i < tokens.size(); ++i) {
        const size_t list = tokens[i].parent;
        has_reference_argument_ |= tokens[i].is("&") && tokens[i + 1].is_any({",", ">"}) && tokens[list].is("<") &&
                                   !tokens[list - 2].is_any({"struct", "class"});
    }
}

void Spaces::add_operator(const Declaration& function) {
    const size_t keyword = tokens_.find(function.head, {"operator"});
    if (keyword == function.head.end) return;
    const bool converts = tokens_[keyword + 1].is_word();
    const Range result = converts ? Range{keyword + 1, function.parameters} : Range{function.head.begin, keyword};
    const SpeltType type = type_in(result);
    if (!type.is_pointer && (type.space.empty() || type.space == own_space) &&
        !tokens_.has(result, {"auto", "decltype"}))
        return;
    has_far_conversion_ |= converts;
    far_operators_.insert(tokens_[keyword + 1].text);
}

/// The outline has no classes that are in functions.
void Spaces::add_local_fields(const Declaration& function) {
    for (size_t brace = function.body + 1; brace < function.all.end; ++brace) {
        if (!opens_record(tokens_, brace)) continue;
        for (size_t i = brace + 1; i < tokens_[brace].partner; i = tokens_.skip(i)) {
            if (tokens_[i].is_word() && tokens_[i + 1].is_any({"=", ";", ",", "[", "{", ":"}))
                fields_.emplace(tokens_[i].text, i);
        }
    }
}

SpeltType Spaces::this_of(const Declaration& function) const {
    const size_t after = tokens_.skip(function.parameters);
    SpeltType type =
        qualifiers_in(tokens_, {after, tokens_.find({after, std::max(after, function.head.end)}, {":", "->"})});
    type.is_known = type.is_pointer = true;
    if (type.space.empty()) type.space = own_space;
    return type;
}

std::string Spaces::this_at(size_t i) const {
    const Declaration* function = variables_.function_at(i);
    if (function == nullptr) return {};
    for (size_t scope = tokens_[i].parent; scope != Token::none && scope > function->body;
         scope = tokens_[scope].parent) {
        if (opens_record(tokens_, scope)) return {};
    }
    return this_of(*function).space;
}

/// `home` is the space of the variable itself, unless its type gives one.
Whereabouts Spaces::of_type(Range range, const std::string& home) const {
    const SpeltType type = type_in(range);
    if (type.space == SpeltType::unclear) return {};
    const std::string name = type.is_known ? type.name : "";
    if (type.is_pointer) {
        const bool is_single = !tokens_.has({tokens_.find(range, {"*"}) + 1, range.end}, {"*", "&"});
        return is_single ? Whereabouts{home, type.space, name, 1} : Whereabouts{};
    }
    if (!type.is_known && type.space.empty() && has_reference_argument_) return {};
    const std::string object = type.is_reference || !type.space.empty() ? type.space : home;
    return {object, std::string(type.is_known ? Whereabouts::nowhere : ""), name};
}

Whereabouts Spaces::of_declared(size_t name, const std::string& home) const {
    const std::optional<Range> specifiers = variables_.specifiers_of(name);
    if (!specifiers) return {};
    const bool is_first = !tokens_.has({specifiers->end, name}, {","});
    if (!is_first && (tokens_[name - 1].is_any({"*", "&"}) != tokens_[specifiers->end].is_any({"*", "&"}))) return {};
    const Range type{specifiers->begin, is_first ? name : specifiers->end + (tokens_[name - 1].is(",") ? 0 : 1)};
    if (tokens_.has(type, {"auto"}) && type_in(type).space.empty() && tokens_[name + 1].is("=")) {
        const size_t limit = std::min(tokens_[tokens_[name].parent].partner, tokens_.size());
        const auto [known, is_new] = initialisers_.try_emplace(name);
        if (is_new) known->second = of({name + 2, tokens_.find({name + 2, limit}, {",", ";"})});
        Whereabouts value = known->second;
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
    const size_t declared = variables_.declaration_of(use);
    if (declared == Token::none) return {};
    const size_t scope = tokens_[declared].parent;
    const bool is_field = opens_record(tokens_, scope);
    // The lookup does not follow bases, nor go from a function that is defined outside its class into that.
    const Declaration* function = variables_.function_at(use);
    const bool is_in_method =
        function != nullptr && (!types_.is_namespace(tokens_[function->all.begin].parent) ||
                                tokens_.has({function->head.begin, function->parameters}, {"::"}));
    if (is_in_method && types_.is_namespace(scope) && fields_.contains(name)) return {};
    return of_declared(declared, is_field ? this_at(use) : own_space);
}

/// The class is not known, so every field of that name must agree.
Whereabouts Spaces::of_member(size_t name, const std::string& home) const {
    auto [field, end] = fields_.equal_range(tokens_[name].text);
    const bool may_be_swizzle = tokens_[name].text.find_first_not_of("xyzwrgba") == std::string::npos;
    if (field == end) return {home, std::string(may_be_swizzle ? Whereabouts::nowhere : "")};
    Whereabouts all = of_declared(field->second, home);
    if (may_be_swizzle && all.object != home) all.object.clear();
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
        if (tokens_[i].kind == Token::Kind::symbol || i + 1 < operand.end) return {};
        value.type = Whereabouts::number;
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
            if (may_be_of_class(value) && far_operators_.contains(tokens_[i].text)) return {};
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
    if (first.is_any({"++", "--", "-", "!", "~", "&"})) {
        const Whereabouts target = of(rest);
        if (far_operators_.contains(first.text) && may_be_of_class(target)) return {};
        if (first.is("&")) return {own_space, target.object, target.type, target.levels + 1};
        return first.is_any({"++", "--"}) ? target : temporary(Whereabouts::nowhere);
    }
    const bool is_cast = first.is("(") && !rest.empty() && !tokens_[rest.begin].is_any({".", "->", "[", "++", "--"});
    return is_cast ? of_type(tokens_.inside(operand.begin), own_space) : of_postfix(operand);
}

Whereabouts Spaces::of_choice(Range expression, size_t question) const {
    size_t colon = question;
    for (size_t open = 1; open != 0 && colon < expression.end; open += tokens_[colon].is("?") ? 1 : -1)
        colon = tokens_.find({colon + 1, expression.end}, {"?", ":"});
    Whereabouts value = of({question + 1, colon});
    Whereabouts other = of({colon + 1, expression.end});
    if (value.pointee == Whereabouts::anywhere) std::swap(value, other);
    // It is an object in the arms' space only if they have the same type.
    const bool are_known = !value.object.empty() && !other.object.empty();
    if (value.object != other.object) {
        value.object = are_known ? own_space : "";
    } else if (value.object != own_space && (value.type.empty() || value.type != other.type)) {
        value.object.clear();
    }
    if (value.type != other.type) value.type.clear();
    if (value.levels == 0 && value.pointee != other.pointee && other.pointee != Whereabouts::anywhere)
        value.pointee.clear();
    return value;
}

/// None of the operators assigns, or is a comma.
Whereabouts Spaces::of_operation(Range expression, const std::vector<size_t>& operators) const {
    std::vector<Whereabouts> operands{of({expression.begin, operators[0]})};
    for (size_t i = 0; i < operators.size(); ++i)
        operands.push_back(of({operators[i] + 1, i + 1 < operators.size() ? operators[i + 1] : expression.end}));
    bool may_be_cast = false;  // As in (T)&x, where T is not known to be a value.
    for (size_t i = 0; i < operators.size(); ++i) {
        const size_t first = i == 0 ? expression.begin : operators[i - 1] + 1;
        const bool is_bracketed = tokens_[first].is("(") && built_in_type(tokens_[first + 1].text).empty();
        may_be_cast |=
            is_bracketed && tokens_[operators[i]].is_any({"&", "*"}) && operands[i].pointee != Whereabouts::nowhere;
    }
    const auto has = [&](auto test) {
        return std::ranges::any_of(operators, [&](size_t i) { return test(tokens_[i]); });
    };
    const auto pointer = std::ranges::find_if(operands, [](const Whereabouts& each) { return each.levels != 0; });
    if (pointer == operands.end() && std::ranges::any_of(operands, may_be_of_class) &&
        has([&](const Token& each) { return far_operators_.contains(each.text); }))
        return {};

    // Only a sum or a difference can be a pointer.
    const bool is_sum = has([](const Token& each) {
                            return each.is_any({"+", "-"});
                        }) &&
                        !has([](const Token& each) {
                            return !each.is_any({"+", "-", "*", "/", "%"});
                        });
    if (is_sum && pointer != operands.end()) return {own_space, pointer->pointee, pointer->type, pointer->levels};
    if (may_be_cast) return {};
    const bool may_point =
        is_sum && std::ranges::any_of(operands, [](const Whereabouts& each) { return each.pointee.empty(); });
    Whereabouts value = temporary(may_point ? "" : Whereabouts::nowhere);
    if (std::ranges::none_of(operands, may_be_of_class)) value.type = Whereabouts::number;
    return value;
}

Whereabouts Spaces::of(Range expression) const {
    if (expression.empty() || depth_ == max_nesting) return {};
    const auto is_binary = [&](size_t i) {
        const Token& before = tokens_[i - 1];
        const bool follows_cast = before.is(")") && tokens_[i - 2].is_any({"*", "&"});
        const bool follows_operand = ends_operand(before) || (before.is_any({"++", "--"}) && i - 1 > expression.begin);
        return i > expression.begin && tokens_[i].kind == Token::Kind::symbol && !tokens_.opens(i) &&
               !tokens_[i].is_any({".", "->", "::", "++", "--"}) && follows_operand && !follows_cast;
    };
    std::vector<size_t> operators;
    for (size_t i = expression.begin; i < expression.end; i = tokens_.skip(i)) {
        const bool assigns = tokens_[i].text.ends_with('=') && !tokens_[i].is_any({"==", "!=", "<=", ">="});
        // A < may open the arguments of a template that is not known as one.
        if (assigns || tokens_[i].is(",") || (tokens_[i].is(">") && tokens_.has({expression.begin, i}, {"<"})))
            return {};
        if (is_binary(i)) operators.push_back(i);
    }
    ++depth_;
    const size_t question = tokens_.find(expression, {"?"});
    Whereabouts value = question < expression.end ? of_choice(expression, question)
                        : operators.empty()       ? of_operand(expression)
                                                  : of_operation(expression, operators);
    --depth_;
    return value;
}

Whereabouts Spaces::of_argument(Range argument) const {
    Whereabouts value = of(argument);
    return has_far_conversion_ && may_be_of_class(value) ? Whereabouts{} : value;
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
