#include "compute/metal/resources.hpp"

#include <fmt/format.h>

#include <ranges>

#include "compute/metal/spaces.hpp"

namespace ringmill::compute::msl {
namespace {

class MemberLister {
public:
    explicit MemberLister(Tokens& tokens) : tokens_(tokens) {}

    /// Types come before their uses, so one pass also finds the structs that hold such structs.
    void visit(const Declaration& each) {
        for (const Declaration& member : each.members) visit(member);
        const auto holds = [&](const Declaration& member) {
            return (is_field(member) && mentions_resource({member.head.begin, member.names.back()})) ||
                   holders_.contains(member.body) || points_to_array(member);
        };
        const bool is_holder = each.kind == Declaration::Kind::record && std::ranges::any_of(each.members, holds);
        if (is_holder) list(each);
        if (is_holder || (each.kind == Declaration::Kind::other && mentions_resource(each.all))) {
            for (const size_t name : each.names) names_.insert(tokens_[name].text);
        }
    }

    /// Whether it has the name of a resource, or of a type that holds one.
    [[nodiscard]] bool names_holder(Range range) const {
        for (size_t i = range.begin; i < range.end; ++i) {
            if (names_resource(tokens_, i) || names_.contains(tokens_[i].text)) return true;
        }
        return false;
    }

    std::vector<std::vector<Member>> records;

private:
    [[nodiscard]] bool is_field(const Declaration& member) const {
        return member.kind == Declaration::Kind::variable && !member.names.empty() && !member.is_template &&
               !tokens_.has(member.head, {"static", "friend", "struct", "class"});
    }

    /// The outline takes such a field for a function.
    [[nodiscard]] bool points_to_array(const Declaration& member) const {
        return member.parameters != Token::none && tokens_[member.parameters + 1].is_any({"*", "&"}) &&
               !tokens_.has(member.head, {"typedef", "using", "static"});
    }

    [[nodiscard]] bool mentions_resource(Range range) const {
        for (size_t i = range.begin; i < range.end; ++i) {
            if (is_address_space(tokens_[i])) return true;
        }
        return names_holder(range);
    }

    /// Whether its members are not simply one after the other.
    [[nodiscard]] bool is_irregular(const Declaration& record) const {
        const auto is_odd = [&](const Declaration& member) {
            if (points_to_array(member)) return true;
            if (tokens_[member.head.begin].is("enum") || tokens_[member.head.begin + 1].is("enum"))
                return !tokens_[member.head.begin].is("typedef") && !tokens_[member.all.end - 2].is("}");
            if (member.kind == Declaration::Kind::record)
                return member.names.empty() || !tokens_[tokens_.skip(member.body)].is(";");
            return member.kind == Declaration::Kind::variable && !tokens_.has(member.head, {"static"}) &&
                   (!is_field(member) || tokens_.has(member.all, {":", "alignas", "__attribute__"}));
        };
        return tokens_.has(record.head, {":", "union"}) || tokens_[tokens_.skip(record.body)].is("__attribute__") ||
               tokens_.has(record.head, {"__attribute__"}) || std::ranges::any_of(record.members, is_odd);
    }

    void list(const Declaration& record) {
        std::vector<Member>& fields = records.emplace_back();
        std::string types = is_irregular(record) ? ", ::ringmill_msl::_detail::Irregular*" : "";
        const bool is_listed = types.empty();
        for (const Declaration& member : record.members) {
            if (!is_listed || !is_field(member)) continue;
            size_t first = member.head.begin;
            while (tokens_.starts_attributes(first)) first = tokens_.skip(first);
            for (const size_t name : member.names) {
                fields.push_back({tokens_[name].text, tokens_.spelling({first, member.names[0]})});
                types += fmt::format(", decltype({})", tokens_[name].output);
            }
        }
        if (record.names.empty() || !tokens_[tokens_.skip(record.body)].is(";")) holders_.insert(record.body);
        if (record.names.empty()) return;
        tokens_.insert_before(tokens_[record.body].partner,
                              fmt::format("public: using RingmillMembers = ::ringmill_msl::_detail::Members<{}{}>;",
                                          records.size() - 1, types));
    }

    Tokens& tokens_;
    std::set<std::string> names_;
    std::set<size_t> holders_;  // The braces of those that are members themselves.
};

}  // namespace

bool names_resource(const Tokens& tokens, size_t i) {
    if (is_texture_type(tokens[i])) return tokens[i + 1].is("<");
    const bool is_argument = tokens[i - 1].is("<") || (tokens[i - 1].is("::") && tokens[i - 2].is("metal"));
    return tokens[i].is("sampler") && (is_argument || tokens[i + 1].is_word() || tokens[i + 1].is("&") ||
                                       (tokens[i + 1].is("(") && tokens[i + 3].is("::")));
}

bool may_take_resources(Tokens tokens, const std::vector<Declaration>& declarations, const EntryPoint& entry) {
    MemberLister lister(tokens);
    for (const Declaration& each : declarations) lister.visit(each);
    const auto has_inner_pointer = [&](const Parameter& each) {
        const auto is_space = [&](size_t i) { return is_address_space(tokens[i]); };
        return std::ranges::count_if(std::views::iota(each.type.begin, each.type.end), is_space) > 1;
    };
    return lister.names_holder(entry.definition->head) || lister.names_holder(entry.declaration->head) ||
           std::ranges::any_of(parameters_of(tokens, entry), has_inner_pointer);
}

std::vector<std::vector<Member>> list_members(Tokens& tokens, const std::vector<Declaration>& declarations) {
    MemberLister lister(tokens);
    for (const Declaration& each : declarations) lister.visit(each);
    return std::move(lister.records);
}

}  // namespace ringmill::compute::msl
