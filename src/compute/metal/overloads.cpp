#include "compute/metal/overloads.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <span>

#include "compute/metal/type_names.hpp"
#include "compute/source/entry_points.hpp"

namespace ringmill::compute::msl {
namespace {

constexpr size_t longest_pack = 32;

struct Overload {
    const Declaration* declaration;
    std::vector<SpeltType> parameters;  ///< The first is `this`.
    size_t required = 1;
    std::string body;  ///< Without address spaces, and with numbers for the parameters' names.
    std::string owner;
};

bool is_value(const SpeltType& type) { return type.is_known && !type.is_pointer && !type.is_reference; }
bool is_vector(const SpeltType& type) { return type.name.find_first_of("234") != std::string::npos; }

/// No argument suits both, whatever its address space.
bool are_apart(const SpeltType& a, const SpeltType& b) {
    const bool are_spelt_out = (a.is_known || !a.space.empty()) && (b.is_known || !b.space.empty());
    if (are_spelt_out && a.is_pointer != b.is_pointer) return true;
    const auto converts = [](const SpeltType& type) { return is_value(type) && !is_vector(type); };
    return a.is_known && b.is_known && a.name != b.name && !converts(a) && !converts(b);
}

bool differ_in_space(const SpeltType& a, const SpeltType& b) {
    // A template's parameter may stand for a pointer into any space, or for an object in any.
    const auto is_generic = [](const SpeltType& type) { return type.space.empty() && !type.is_known; };
    if (is_generic(a) || is_generic(b)) return a.space != b.space;
    return !a.space.empty() && !b.space.empty() && a.space != b.space;
}

/// `constant` becomes const, which still tells it from a space that is not const. A template's parameter may be.
bool differ_only_as_const(SpeltType a, SpeltType b) {
    if (a.space != "constant") std::swap(a, b);
    if (a.space != "constant" || b.is_const || !b.is_known) return false;
    b.space = a.space;
    b.is_const = a.is_const;
    return a == b;
}

bool can_be_mistaken(const Overload& a, const Overload& b) {
    const size_t shared = std::min(a.parameters.size(), b.parameters.size());
    if (std::max(a.required, b.required) > shared) return false;
    bool by_space = false;
    bool only_as_const = true;
    for (size_t i = 0; i < shared; ++i) {
        if (are_apart(a.parameters[i], b.parameters[i])) return false;
        by_space |= differ_in_space(a.parameters[i], b.parameters[i]);
        only_as_const &= a.parameters[i] == b.parameters[i] || differ_only_as_const(a.parameters[i], b.parameters[i]);
    }
    return by_space && !only_as_const;
}

/// Whether a call that suits both can only be one that passes a scalar for the vector, and then has a better match in
/// the scalar's twin: an overload with the same body in the vector's address spaces.
bool has_twin_for(const Overload& scalar, const Overload& vector, const std::vector<Overload>& all) {
    bool widens = false;
    for (size_t i = 0; i < std::min(scalar.parameters.size(), vector.parameters.size()); ++i) {
        const SpeltType& from = scalar.parameters[i];
        widens |= from.space.empty() && !(from.is_known && is_vector(from)) && is_value(vector.parameters[i]) &&
                  is_vector(vector.parameters[i]);
    }
    return widens && std::ranges::any_of(all, [&](const Overload& twin) {
               return twin.body == scalar.body && !can_be_mistaken(twin, vector);
           });
}

/// Whether an overload with this one's body takes what the other does, so that erasure gives their callers nothing new.
bool reaches_spaces_of(const Overload& one, const Overload& other, const std::vector<Overload>& all) {
    return std::ranges::any_of(all, [&](const Overload& twin) {
        if (twin.body != one.body || twin.owner != one.owner || twin.parameters.size() != one.parameters.size())
            return false;
        for (size_t i = 0; i < std::min(twin.parameters.size(), other.parameters.size()); ++i) {
            if (twin.parameters[i].name != one.parameters[i].name ||
                differ_in_space(twin.parameters[i], other.parameters[i]))
                return false;
        }
        return true;
    });
}

/// Nothing if the source does not show.
std::optional<bool> suits(const SpeltType& parameter, const Whereabouts& argument) {
    if (parameter.space == SpeltType::unclear) return std::nullopt;
    if (parameter.space.empty() || (!parameter.is_pointer && !parameter.is_reference)) return true;
    const std::string& space = parameter.is_pointer ? argument.pointee : argument.object;
    if (space == parameter.space || space == Whereabouts::anywhere) return true;
    // A value of another type is converted into a temporary of the thread's.
    const bool may_convert = !parameter.is_pointer && parameter.space == "thread" && parameter.is_const &&
                             parameter.is_known && argument.type != parameter.name;
    return space.empty() || may_convert ? std::nullopt : std::optional(false);
}

class OverloadChooser {
public:
    OverloadChooser(Tokens& tokens, const Spaces& spaces, const std::vector<Declaration>& declarations,
                    const std::vector<bool>& needed)
        : tokens_(tokens), spaces_(spaces) {
        for (size_t d = 0; d < declarations.size(); ++d) {
            for (size_t i = declarations[d].all.begin; needed[d] && i < declarations[d].all.end; ++i) {
                const bool declares =
                    tokens[i - 1].is_word() && !tokens[i - 1].is_any({"return", "else", "do", "template"});
                if (!tokens[i].is_word() || (declares && !spaces.is_class(tokens[i].text))) continue;
                is_used_bare_[tokens[i].text] |= !tokens[i - 1].is("::");
                uses_.emplace(tokens[i].text, i);
            }
        }
        for (size_t d = 0; d < declarations.size(); ++d) {
            if (needed[d] && !declarations[d].is_instantiation) add(declarations[d], "");
        }
    }

    void choose(std::set<std::string> chosen) {
        for (const auto& [name, all] : overloads_) {
            for (const Overload& each : all) guard_repeated_types(name, each, all);
        }
        for (size_t before = Token::none; before != chosen.size();) {
            before = chosen.size();
            for (const auto& [name, all] : overloads_) {
                if (chosen.contains(name) || !is_told_apart_by_space(name, all, chosen)) continue;
                tag(name, all);
                chosen.insert(name);
            }
        }
    }

private:
    /// `record` is the name of the class that it is in, if any.
    void add(const Declaration& each, const std::string& record) {
        for (const Declaration& member : each.members)
            add(member, each.names.empty() ? fmt::to_string(each.body) : tokens_[each.names[0]].text);
        if (each.kind != Declaration::Kind::function || each.parameters == Token::none || is_kernel(tokens_, each))
            return;
        if (!each.names.empty() && !is_used_bare_.contains(tokens_[each.names[0]].text)) return;
        Overload overload{&each, {spaces_.this_of(each)}, 1, body_of(each), owner_of(each, record)};
        for (const Range parameter : tokens_.split_at_commas(tokens_.inside(each.parameters))) {
            const size_t end = tokens_.find(parameter, {"="});
            SpeltType type = spaces_.type_in({parameter.begin, end});
            // What suits a class may also suit its base.
            if (!type.space.empty() && spaces_.is_derived(type.name)) type.is_known = false;
            const bool is_pack = tokens_.has({parameter.begin, end}, {"..."});
            overload.parameters.insert(overload.parameters.end(), is_pack ? longest_pack : 1, type);
            if (end == parameter.end && !is_pack) overload.required = overload.parameters.size();
        }
        overloads_[name_of(each)].push_back(std::move(overload));
    }

    /// Pointers into two spaces have one type here, and would reach f(T, T) where Metal's reach f(T, U).
    void guard_repeated_types(const std::string& name, const Overload& one, const std::vector<Overload>& all) {
        const auto hides_spaces = [](const SpeltType& type) { return !type.is_known && !type.is_pointer; };
        if (!one.declaration->is_template || one.declaration->body == Token::none) return;
        for (size_t i = 1; i < one.parameters.size(); ++i) {
            for (size_t k = 1; k < i; ++k) {
                const auto takes_two = [&](const Overload& rival) {
                    return i < rival.parameters.size() && rival.required <= one.parameters.size() &&
                           rival.body != one.body && hides_spaces(rival.parameters[i]) &&
                           hides_spaces(rival.parameters[k]) && rival.parameters[i].name != rival.parameters[k].name;
                };
                const std::string& type = one.parameters[i].name;
                const Range list = tokens_.inside(one.declaration->all.begin + 1);
                const size_t declared = tokens_.find(list, {type});
                if (!hides_spaces(one.parameters[i]) || type != one.parameters[k].name || declared == list.end ||
                    !tokens_[declared - 1].is_any({"typename", "class"}) || tokens_[declared - 2].is(">") ||
                    std::ranges::none_of(all, takes_two))
                    continue;
                return tokens_.insert_after(one.declaration->body, no_pointer(name, type));
            }
        }
    }

    /// Throws if they are constructors or operators, whose calls have no name to find them by.
    [[nodiscard]] bool is_told_apart_by_space(const std::string& name, std::vector<Overload> all,
                                              const std::set<std::string>& chosen) const {
        std::erase_if(all, [](const Overload& each) { return each.declaration->body == Token::none; });
        for (Overload& each : all) {
            const auto is_used = [&](const std::string& other) {
                return each.body.find(' ' + other + ' ') != std::string::npos;
            };
            if (std::ranges::any_of(chosen, is_used)) each.body += fmt::to_string(each.declaration->body);
        }
        for (size_t i = 0; i < all.size(); ++i) {
            for (const Overload& rival : std::span(all).first(i)) {
                if (all[i].owner != rival.owner || !can_be_mistaken(all[i], rival) || all[i].body == rival.body ||
                    has_twin_for(all[i], rival, all) || has_twin_for(rival, all[i], all) ||
                    (reaches_spaces_of(all[i], rival, all) && reaches_spaces_of(rival, all[i], all)))
                    continue;
                if (!rival.declaration->names.empty() && !spaces_.is_class(name)) return true;
                tokens_.refuse(all[i].declaration->parameters,
                               fmt::format("{}: constructors and operators that are told apart by address space are "
                                           "not supported, unless their bodies are the same. The other is on line {}",
                                           name, tokens_[rival.declaration->parameters].line));
            }
        }
        return false;
    }

    /// Each *signature*, which is a list of spaces, gets a number. A function takes its number, and a call passes the
    /// set of those that suit it. So C++ chooses among exactly the functions that Metal would.
    void tag(const std::string& name, const std::vector<Overload>& all) {
        std::vector<std::vector<SpeltType>> signatures;
        std::set<size_t> declared;
        for (const Overload& each : all) {
            std::vector<SpeltType> signature = each.parameters;
            for (SpeltType& type : signature) {
                if (type.is_pointer || type.space.empty()) type = {.space = type.space, .is_pointer = type.is_pointer};
            }
            const size_t number = std::ranges::find(signatures, signature) - signatures.begin();
            if (number == signatures.size()) signatures.push_back(signature);
            if (number == 64) tokens_.refuse(each.declaration->parameters, name + ": it has over 64 overloads");
            pass_first(each.declaration->parameters, fmt::format("::ringmill_msl::_detail::Signature<{}>", number));
            declared.insert(each.declaration->parameters);
        }
        for (auto [use, end] = uses_.equal_range(name); use != end; ++use) {
            const size_t open = tokens_.after_arguments(use->second);
            if (!tokens_[open].is("(") || declared.contains(open)) continue;
            pass_first(open,
                       fmt::format("::ringmill_msl::_detail::Suited<{}ul>()", suited(use->second, open, signatures)));
        }
    }

    [[nodiscard]] u64 suited(size_t name, size_t open, const std::vector<std::vector<SpeltType>>& signatures) const {
        std::vector<Whereabouts> arguments{{.pointee = spaces_.object_of_call(name)}};
        for (const Range argument : tokens_.split_at_commas(tokens_.inside(open)))
            arguments.push_back(spaces_.of_argument(argument));
        u64 numbers = low_bits(signatures.size());
        for (size_t i = 0; i < arguments.size(); ++i) {
            std::set<std::string> taken;
            for (const auto& signature : signatures) {
                if (i < signature.size()) taken.insert(signature[i].space);
            }
            for (size_t k = 0; taken.size() > 1 && k < signatures.size(); ++k) {
                const std::optional<bool> is_suited =
                    i < signatures[k].size() ? suits(signatures[k][i], arguments[i]) : false;
                if (!is_suited) {
                    tokens_.refuse(
                        name, fmt::format("{}: its overloads are told apart by address space, and the source "
                                          "does not show that of {}. A cast would",
                                          tokens_[name].text, i == 0 ? "the object" : fmt::format("argument {}", i)));
                }
                if (!*is_suited) numbers &= ~pow2(k);
            }
        }
        return numbers;
    }

    static u64 low_bits(size_t count) { return ~u64{0} >> (64 - count); }

    void pass_first(size_t open, const std::string& text) {
        if (tokens_.spelling(tokens_.inside(open)) == "void") tokens_.replace(open + 1, "");
        tokens_.insert_after(open, text + (tokens_[open + 1].is(")") || tokens_[open + 1].output.empty() ? "" : ","));
    }

    [[nodiscard]] std::string name_of(const Declaration& function) const {
        if (!function.names.empty()) return tokens_[function.names[0]].text;
        return tokens_.spelling({tokens_.find(function.head, {"operator"}), function.parameters});
    }

    /// Its class, or its namespace if every call names one. Functions with different owners never compete.
    [[nodiscard]] std::string owner_of(const Declaration& function, const std::string& record) const {
        if (!record.empty() || function.names.empty()) return record;
        const size_t name = function.names[0];
        if (tokens_[name - 1].is("::")) {
            const size_t owner = tokens_[name - 2].is(">") ? tokens_[name - 2].partner - 1 : name - 2;
            if (spaces_.is_class(tokens_[owner].text)) return tokens_[owner].text;
        }
        const bool is_qualified = !is_used_bare_.at(tokens_[name].text) && !function.namespaces.empty();
        return is_qualified ? tokens_.spelling(function.namespaces.back()) : "";
    }

    /// With the member initialisers before it.
    [[nodiscard]] std::string body_of(const Declaration& function) const {
        if (function.body == Token::none) return {};
        std::map<std::string, size_t> numbers;
        for (const Range parameter : tokens_.split_at_commas(tokens_.inside(function.parameters)))
            numbers.emplace(tokens_[tokens_.find(parameter, {"=", "["}) - 1].text, numbers.size());
        std::string text;
        for (size_t i = tokens_.find({function.parameters, function.body}, {":"}); i < function.all.end; ++i) {
            const auto number = numbers.find(tokens_[i].text);
            const bool is_parameter = number != numbers.end() && tokens_[i].is_word() &&
                                      built_in_type(tokens_[i].text).empty() &&
                                      !tokens_[i - 1].is_any({".", "->", "::"});
            if (!is_address_space(tokens_[i]))
                text += is_parameter ? fmt::format("#{} ", number->second) : tokens_[i].text + ' ';
        }
        return text;
    }

    Tokens& tokens_;
    const Spaces& spaces_;
    std::multimap<std::string, size_t> uses_;
    std::map<std::string, bool> is_used_bare_;  // Whether a name is ever used without a qualifier.
    std::map<std::string, std::vector<Overload>> overloads_;
};

}  // namespace

void choose_overloads(Tokens& tokens, const Spaces& spaces, const std::vector<Declaration>& declarations,
                      const std::vector<bool>& needed, std::set<std::string> chosen) {
    OverloadChooser(tokens, spaces, declarations, needed).choose(std::move(chosen));
}

}  // namespace ringmill::compute::msl
