#include "compute/metal/calls.hpp"

#include <map>

#include "compute/metal/type_names.hpp"
#include "compute/source/entry_points.hpp"

namespace ringmill::compute::msl {
namespace {

bool is_called(const Tokens& tokens, size_t i) {
    size_t next = i + 1;
    if (tokens[next].is("<") && !tokens.opens(next)) {
        // The name is not known as a template's, as the library's functions are not. One type may still follow it.
        next = tokens[i + 3].is("<") ? tokens.skip(i + 3) : i + 3;
        return tokens[i].is_word() && tokens[next].is(">") && tokens[next + 1].is("(");
    }
    return tokens[i].is_word() && tokens[tokens[next].is("<") ? tokens.skip(next) : next].is("(");
}

bool follows_word_of_type(const Tokens& tokens, size_t i) {
    return tokens[i - 1].is_word() && !tokens[i - 1].is_any({"return", "else", "do", "and", "or", "not"});
}

template <typename Test>
bool any_token(Range range, Test test) {
    for (size_t i = range.begin; i < range.end; ++i) {
        if (test(i)) return true;
    }
    return false;
}

/// With its default arguments and its member initialisers.
Range code_of(const Declaration& function) { return {function.parameters, function.all.end}; }

using CallGraph = std::map<std::string, std::set<std::string>>;

bool leads_to(const CallGraph& callees, const std::string& from, const std::string& to) {
    std::set<std::string> seen;
    for (std::vector<std::string> pending{from}; !pending.empty();) {
        const auto found = callees.find(pending.back());
        pending.pop_back();
        if (found == callees.end()) continue;
        if (found->second.contains(to)) return true;
        for (const std::string& callee : found->second) {
            if (seen.insert(callee).second) pending.push_back(callee);
        }
    }
    return false;
}

}  // namespace

bool calls_lane_function(const Tokens& tokens, size_t i) {
    std::string_view name = tokens[i].text;
    if (name.starts_with("__metal_")) name.remove_prefix(8);
    const bool is_vector_type = name.find_first_of("234") != name.npos;  // Such as simd_float4.
    return (name.starts_with("simd_") || name.starts_with("quad_") || name == "simdgroup_barrier") && !is_vector_type &&
           is_called(tokens, i);
}

bool names_simd_matrix(const Tokens& tokens, size_t i) {
    const std::string& name = tokens[i].text;
    return name.ends_with("simdgroup_matrix") ||
           (name.starts_with("simdgroup_") && (name.ends_with("8x8") || is_called(tokens, i)));
}

bool calls_barrier(const Tokens& tokens, size_t i) { return tokens[i].is("threadgroup_barrier"); }

std::vector<const Declaration*> functions_among(const std::vector<Declaration>& declarations,
                                                const std::vector<bool>& needed) {
    std::vector<const Declaration*> functions;
    const auto add = [&](const Declaration& each, bool /*is_member*/) {
        if (each.kind == Declaration::Kind::function && each.body != Token::none) functions.push_back(&each);
    };
    for (size_t d = 0; d < declarations.size(); ++d) {
        if (!needed[d]) continue;
        add(declarations[d], false);
        for_each_declaration(declarations[d].members, add);
    }
    return functions;
}

bool opens_nested_body(const Tokens& tokens, size_t brace) {
    return tokens[brace].is("{") && !record_keyword(tokens, brace) &&
           tokens.has(tokens.inside(brace), {";", "if", "for", "while", "switch"});
}

Waits::Waits(const Tokens& tokens, const std::vector<Declaration>& declarations, const std::vector<bool>& needed)
    : tokens_(tokens) {
    for (size_t d = 0; d < declarations.size(); ++d) {
        if (needed[d]) note_objects(declarations[d].all);
    }
    for (std::pair<size_t, Reach> before{1, Reach::names}; before != std::pair(functions_.size(), reach_);) {
        before = {functions_.size(), reach_};
        for (size_t d = 0; d < declarations.size(); ++d) {
            if (needed[d] && !declarations[d].is_instantiation) note(declarations[d], nullptr);
        }
    }
}

void Waits::note_objects(Range range) {
    for (size_t i = range.begin; i < range.end; ++i) {
        const Token& before = tokens_[i - 1];
        const bool follows_type = follows_word_of_type(tokens_, i) || before.is(">");
        if (before.is_any({"struct", "class", "union", "enum", "typename"}) || !built_in_type(tokens_[i].text).empty())
            continue;
        const size_t scope = tokens_[i].parent;
        const bool is_constructed = follows_type && tokens_[i + 1].is("(") && tokens_[scope].is("{") &&
                                    !record_keyword(tokens_, scope) && tokens_[tokens_.skip(i + 1)].is_any({";", ","});
        const bool is_declared = (follows_type || before.is_any({"&", "&&", "*", ",", "}"})) &&
                                 tokens_[i + 1].is_any({";", ",", ")", "=", "{", ">", ":"});
        if (tokens_[i].is_word() && (is_constructed || is_declared)) objects_.insert(tokens_[i].text);
    }
}

void Waits::note(const Declaration& declaration, const Declaration* record) {
    for (const Declaration& member : declaration.members) note(member, &declaration);
    if (declaration.kind == Declaration::Kind::record) return;
    const bool is_function = declaration.kind == Declaration::Kind::function;
    if (is_function && declaration.body == Token::none) return;
    const Range code = is_function ? code_of(declaration) : declaration.all;
    for (size_t i = code.begin; i < code.end; ++i) {
        if (functions_.contains(tokens_[i].text) && !is_called(tokens_, i)) widen(Reach::objects);
        const Token& before = tokens_[i - 1];
        const bool starts_lambda = tokens_[i].is("[") && !tokens_.starts_attributes(i) &&
                                   !before.is_any({")", "]", "["}) && (!before.is_word() || before.is("return"));
        if (starts_lambda && within({i, tokens_.find({i, code.end}, {";", ",", ")"})})) widen(Reach::objects);
        if (opens_record(tokens_, i) && by_name_within(tokens_.inside(i))) widen(Reach::everything);
    }
    if (!is_function) {
        if (record != nullptr && declaration.kind == Declaration::Kind::variable && by_name_within(code))
            widen(Reach::everything);
        return;
    }
    if (is_kernel(tokens_, declaration)) return;
    const size_t name = declaration.names.empty() ? Token::none : declaration.names[0];
    if (tokens_[name - 1].is("~") && by_name_within(code)) {
        tokens_.refuse(name, "a destructor that leads to a SIMD-group function or a barrier is not supported");
    }
    if (!within(code)) return;
    if (name == Token::none) {
        const size_t keyword = tokens_.find(declaration.head, {"operator"});
        return widen(tokens_[keyword + 1].is("(") ? Reach::objects : Reach::everything);
    }
    const size_t owner = record != nullptr && !record->names.empty() ? record->names[0]
                         : tokens_[name - 1].is("::")                ? name - 2
                                                                     : Token::none;
    if (tokens_[owner].is(tokens_[name].text)) widen(Reach::everything);
    functions_.insert(tokens_[name].text);
}

bool Waits::by_name(size_t i) const {
    return calls_lane_function(tokens_, i) || calls_barrier(tokens_, i) ||
           (functions_.contains(tokens_[i].text) && is_called(tokens_, i));
}

bool Waits::calls_object(size_t i) const {
    if (tokens_[i].is("operator")) return true;
    if (!tokens_[i].is("(")) return false;
    const Token& callee = tokens_[i - 1];
    const bool follows_header = callee.is(")") && tokens_[callee.partner - 1].is_any({"if", "for", "while"});
    if (callee.is_word()) {
        const size_t scope = tokens_[i].parent;
        const bool initialises_member = (scope == Token::none || (opens_record(tokens_, scope))) &&
                                        tokens_[i - 2].is_any({":", ","}) &&
                                        tokens_[tokens_.skip(i)].is_any({",", "{"});
        return objects_.contains(callee.text) && !follows_word_of_type(tokens_, i - 1) && !initialises_member;
    }
    // What is in the parentheses of a cast names no object.
    const auto may_be_object = [this](size_t k) { return objects_.contains(tokens_[k].text) || tokens_.opens(k); };
    const bool follows_cast =
        callee.is(")") && !follows_word_of_type(tokens_, callee.partner) &&
        !tokens_[callee.partner - 1].is_any({">", ")", "]", "}"}) &&
        !any_token(tokens_.inside(callee.partner), [&](size_t k) {
            return may_be_object(k) || functions_.contains(tokens_[k].text) || tokens_[k].is("this");
        });
    return callee.is_any({")", "]", "}"}) && !follows_header && !follows_cast;
}

bool Waits::by_name_within(Range range) const {
    return any_token(range, [this](size_t i) { return by_name(i); });
}

bool Waits::within(Range range) const {
    if (reach_ == Reach::everything) return range.end > range.begin + 1;
    return any_token(range, [this](size_t i) { return by_name(i) || (reach_ == Reach::objects && calls_object(i)); });
}

// An overload or a template that calls its own name nearly always calls another function, and a check in it would keep
// loops from being vectorised. So only names with one definition count, and only calls without template arguments.
bool guard_recursion(Tokens& tokens, const std::vector<const Declaration*>& functions) {
    std::map<std::string, size_t> definitions;
    for (const Declaration* function : functions) {
        if (!function->names.empty()) ++definitions[tokens[function->names[0]].text];
    }
    CallGraph callees;
    for (const Declaration* function : functions) {
        if (function->names.empty() || definitions[tokens[function->names[0]].text] != 1) continue;
        for (size_t i = function->body; i < function->all.end; ++i) {
            if (definitions.contains(tokens[i].text) && tokens[i + 1].is("(") && !tokens[i - 1].is_any({"::", "."})) {
                callees[tokens[function->names[0]].text].insert(tokens[i].text);
            }
        }
    }
    bool any = false;
    for (const Declaration* function : functions) {
        if (function->names.empty() || tokens.has(function->head, {"constexpr"})) continue;
        const std::string& name = tokens[function->names[0]].text;
        if (!leads_to(callees, name, name)) continue;
        tokens.insert_after(function->body, "::ringmill_msl::_target::check_stack();");
        any = true;
    }
    return any;
}

}  // namespace ringmill::compute::msl
