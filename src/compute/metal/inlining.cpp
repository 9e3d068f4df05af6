// NVRTC inlines every call. An inversion in a 256-bit field has hundreds of products, each of a thousand instructions,
// and then takes minutes to compile. So the size of a kernel is estimated, in multiplications, and while it is too
// large the function whose copies add most to it stays a call.
//
// Only functions of *long integers* are kept as calls: of classes that hold nothing but integers, or other such
// classes. An error in an estimate costs time, and never changes a result.
#include <map>
#include <set>

#include "compute/metal/rewrite.hpp"
#include "compute/metal/statements.hpp"
#include "compute/metal/type_names.hpp"

namespace ringmill::compute::msl {
namespace {

constexpr double largest_kernel = 6000;
constexpr double size_of_call = 16;
constexpr double turns_of_loop = 6;  // Loops over limbs are unrolled.
constexpr double turns_with_pragma = 16;

class Inlining {
public:
    Inlining(const Tokens& tokens, const std::vector<Declaration>& declarations, const std::vector<bool>& needed)
        : tokens_(tokens) {
        for (size_t d = 0; d < declarations.size(); ++d) {
            if (needed[d]) add(declarations[d], "");
        }
    }

    /// The functions that are to stay calls.
    std::set<const Declaration*> choose(const Declaration& kernel) {
        for (double size = whole_size(kernel); size > largest_kernel;) {
            const Declaration* best = nullptr;
            for (const Declaration* each : candidates_) {
                if (!called_.insert(each).second) continue;
                if (const double smaller = whole_size(kernel); smaller < 0.9 * size)
                    std::tie(size, best) = std::pair(smaller, each);
                called_.erase(each);
            }
            if (best == nullptr) break;
            called_.insert(best);
        }
        return called_;
    }

private:
    [[nodiscard]] bool is_integer(const Token& word) const {
        const std::string type = built_in_type(word.text);
        return long_integers_.contains(word.text) || aliases_.contains(word.text) || word.is("unsigned") ||
               (!type.empty() && type.find("float") == type.npos && type.find("half") == type.npos);
    }

    [[nodiscard]] bool holds_integers(const Declaration& each) const {
        size_t first = each.head.begin;
        while (tokens_[first].is_any({"const", "typedef", "using", "metal", "::", "array", "<"})) ++first;
        return is_integer(tokens_[tokens_[each.head.begin].is("using") ? each.head.end + 1 : first]);
    }

    void add(const Declaration& each, const std::string& owner) {
        const auto is_field = [&](const Declaration& member) {
            return member.kind == Declaration::Kind::variable && !tokens_.has(member.head, {"static"});
        };
        const auto is_other_field = [&](const Declaration& member) {
            return is_field(member) && !holds_integers(member);
        };
        const std::string name = each.names.empty() ? "" : tokens_[each.names[0]].text;
        if (std::ranges::any_of(each.members, is_field) && std::ranges::none_of(each.members, is_other_field))
            long_integers_.insert(name);
        if (each.kind == Declaration::Kind::other && !name.empty() && holds_integers(each)) aliases_.insert(name);
        for (const Declaration& member : each.members) add(member, name);
        if (each.kind != Declaration::Kind::function || each.body == Token::none) return;

        bool is_of_long_integers = long_integers_.contains(owner);
        bool has_pointers = false;
        for (size_t i = each.head.begin; i < each.head.end; ++i) {
            is_of_long_integers |= long_integers_.contains(tokens_[i].text);
            has_pointers |= tokens_[i].is_any({"device", "threadgroup"});
        }
        // A template with a count for a parameter is copied for each count.
        const bool has_copies = each.is_template && !tokens_[each.all.begin + 2].is_any({"typename", "class"});
        if (is_of_long_integers && !has_pointers && !has_copies) candidates_.push_back(&each);
        if (!name.empty()) by_name_.emplace(name, &each);
        const size_t keyword = tokens_.find(each.head, {"operator"});
        if (is_of_long_integers && keyword < each.head.end && tokens_[keyword + 1].is("*")) products_.push_back(&each);
    }

    double whole_size(const Declaration& kernel) {
        sizes_.clear();
        double size = size_of(kernel);
        for (const Declaration* each : called_) size += size_of(*each);
        return size;
    }

    double size_of(const Declaration& function) {
        if (const auto [known, is_new] = sizes_.emplace(&function, 0); !is_new) return known->second;
        const double size = size_of(read_block(tokens_, function.body), function);
        return sizes_[&function] = size;
    }

    double size_of(const Statement& statement, const Declaration& function) {
        double size = 0;
        for (const Statement& part : statement.parts) size += size_of(part, function);
        if (statement.kind == Statement::Kind::loop)
            size *= tokens_[statement.all.begin].kind == Token::Kind::pragma ? turns_with_pragma : turns_of_loop;
        for (size_t i = statement.code.begin; i < statement.code.end; ++i) size += size_at(i, function);
        return size;
    }

    /// Types are not known, so a call counts as the largest function that it may reach. A type comes before its uses.
    double size_at(size_t i, const Declaration& function) {
        double size = 0;
        const auto consider = [&](const Declaration* callee) {
            size = std::max(size, called_.contains(callee) ? size_of_call : size_of(*callee));
        };
        if (tokens_[i].is_any({"*", "*="}) &&
            (tokens_[i - 1].kind != Token::Kind::symbol || tokens_[i - 1].is_any({")", "]"}))) {
            size = 1;
            for (const Declaration* product : products_) {
                if (product->all.begin < function.all.begin) consider(product);
            }
        }
        if (!tokens_[i + 1].is_any({"(", "<"})) return size;
        for (auto [each, end] = by_name_.equal_range(tokens_[i].text); each != end; ++each) consider(each->second);
        return size;
    }

    const Tokens& tokens_;
    std::set<std::string> long_integers_;
    std::set<std::string> aliases_;  // Of any integers.
    std::multimap<std::string, const Declaration*> by_name_;
    std::vector<const Declaration*> products_;
    std::vector<const Declaration*> candidates_;
    std::set<const Declaration*> called_;
    std::map<const Declaration*, double> sizes_;
};

}  // namespace

void limit_inlining(Tokens& tokens, const std::vector<Declaration>& declarations, const std::vector<bool>& needed,
                    const Declaration& kernel) {
    for (const Declaration* function : Inlining(tokens, declarations, needed).choose(kernel)) {
        for (size_t i = function->head.begin; i < function->head.end; ++i) {
            if (tokens[i].is_any({"always_inline", "__always_inline__"})) tokens.replace(i, "");
        }
        tokens.insert_before(function->head.begin, "__attribute__((noinline))");
    }
}

}  // namespace ringmill::compute::msl
