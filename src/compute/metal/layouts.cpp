// Halves and vectors are classes here, and built-in types in Metal. These edits keep structs of them laid out as there.
#include <fmt/format.h>

#include <set>

#include "compute/metal/rewrite.hpp"

namespace ringmill::compute::msl {
namespace {

bool is_packed(const Tokens& tokens, size_t brace, size_t keyword) {
    for (size_t at : {keyword + 1, tokens.skip(brace)}) {
        for (; tokens[at].is_any({"__attribute__", "alignas"}); at = tokens.skip(at + 1)) {
            if (tokens[at + 2].is("(") && tokens.has(tokens.inside(at + 2), {"packed", "__packed__"})) return true;
        }
    }
    return false;
}

/// The targets' compilers ignore `packed` for members of class type. The pragma also reaches a struct within this one.
void pack(Tokens& tokens, size_t brace, size_t keyword) {
    for (size_t i = brace + 1; i < tokens[brace].partner; ++i) {
        const std::optional<size_t> inner = tokens[i].is("{") ? record_keyword(tokens, i) : std::nullopt;
        if (inner && !tokens[*inner].is("union") && !is_packed(tokens, i, *inner) && !tokens[i].is_discarded)
            tokens.refuse(*inner, "a struct that is defined within a packed one must be packed too. Define it outside");
    }
    size_t first = keyword;
    while (first > 0 && !tokens[first - 1].is_any({";", "{", "}"})) --first;
    const size_t end = tokens.find({brace, tokens.size()}, {";"});
    if (end == tokens.size()) return;
    tokens.insert_before(first, "\n#pragma pack(push, 1)\n");
    tokens.insert_after(end, "\n#pragma pack(pop)\n");
}

/// C++ puts a class's fields in the padding at the end of its base, unless that base is plain data. One with a half or
/// a vector is plain only in Metal.
void start_after_base(Tokens& tokens, const Declaration& record, const std::set<std::string>& derived) {
    const size_t colon = tokens.find(record.head, {":"});
    const auto field = std::ranges::find_if(record.members, [&](const Declaration& each) {
        return each.kind == Declaration::Kind::variable && !each.names.empty() && !each.is_template &&
               !tokens.has(each.head, {"static", "friend"});
    });
    if (colon + 1 >= record.head.end || field == record.members.end()) return;
    Range base = tokens.split_at_commas({colon + 1, record.head.end}).back();
    while (tokens[base.begin].is_any({"public", "private", "protected"})) ++base.begin;
    const size_t end = tokens.find({field->names[0], field->all.end}, {";", ",", "=", "{", ":"});
    if (derived.contains(tokens[tokens.find(base, {"<"}) - 1].text) || tokens[end].is(":") || tokens.has(base, {"..."}))
        return;
    tokens.insert_before(
        end, fmt::format("__attribute__((aligned(::ringmill_msl::_detail::after_base<{}>)))", tokens.output(base)));
}

}  // namespace

bool keep_layouts(Tokens& tokens, const std::vector<Declaration>& declarations) {
    std::vector<const Declaration*> records;
    std::set<std::string> derived;
    for_each_declaration(declarations, [&](const Declaration& each, bool /*is_member*/) {
        if (each.kind != Declaration::Kind::record || each.names.empty() || !tokens.has(each.head, {":"})) return;
        records.push_back(&each);
        derived.insert(tokens[each.names[0]].text);
    });
    for (const Declaration* each : records) start_after_base(tokens, *each, derived);

    bool has_packing = false;
    for (size_t i = 0; i < tokens.size(); ++i) {
        const std::optional<size_t> keyword = tokens[i].is("{") ? record_keyword(tokens, i) : std::nullopt;
        const bool is_marked = keyword && is_packed(tokens, i, *keyword);
        if (is_marked) pack(tokens, i, *keyword);
        has_packing |= (is_marked && !tokens[i].is_discarded) || tokens[i].text.starts_with("#pragma pack");
    }
    return has_packing;
}

}  // namespace ringmill::compute::msl
