// Lists of candidates, as hunters keep them.
#include <set>

#include "ringmill/gfn_sieve.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace ringmill {
namespace {

constexpr std::string_view blanks = " \t";

std::vector<std::string_view> words_of(std::string_view line) {
    std::vector<std::string_view> words;
    for (size_t first = line.find_first_not_of(blanks); first != line.npos; first = line.find_first_not_of(blanks)) {
        line.remove_prefix(first);
        line.remove_prefix(words.emplace_back(line.substr(0, line.find_first_of(blanks))).size());
    }
    return words;
}

class ListReader {
public:
    explicit ListReader(std::optional<unsigned> n) : n_(n) {}

    std::optional<Gfn> read(std::string_view line) {
        line = line.substr(0, std::min(line.find('#'), line.find("//")));
        const std::vector<std::string_view> words = words_of(line);
        if (words.empty() || words[0].starts_with(';')) return std::nullopt;
        if (to_lower(words[0]) == "abc") {
            pattern_ = to_lower(line.substr(line.find_first_not_of(blanks) + 3));
            if (pattern_.find("$a") == std::string::npos) fail("an ABC header has a pattern such as $a^131072+1");
            return std::nullopt;
        }
        const Gfn number = line.find('^') != line.npos ? Gfn::parse(line)
                           : pattern_.empty()          ? from_columns(words)
                                                       : from_pattern(words);
        if (n_ && number.n() != *n_) fail("{} does not have the n = {} that was given", number.to_string(), *n_);
        return number;
    }

private:
    [[nodiscard]] Gfn from_columns(std::span<const std::string_view> words) const {
        if (words.size() > 2) fail("it is none of b, N b and b^N+1");
        const u64 b = parse_number("b", words.back(), pow2(63));
        if (words.size() == 1) {
            if (!n_) fail("it has only a base, so n must be given");
            return {*n_, b};
        }
        const u64 exponent = parse_number("N", words[0], pow2(63));
        if (!std::has_single_bit(exponent)) fail("a pair is N b with N = 2^n, but {} is not a power of two", exponent);
        return {floor_log2(exponent), b};
    }

    [[nodiscard]] Gfn from_pattern(std::span<const std::string_view> words) const {
        std::string text = pattern_;
        for (size_t i = 0; i < words.size(); ++i) {
            const size_t at = i < 2 ? text.find(i == 0 ? "$a" : "$b") : text.npos;
            if (at == text.npos) fail("it has more numbers than the ABC header has places");
            text.replace(at, 2, words[i]);
        }
        return Gfn::parse(text);
    }

    std::optional<unsigned> n_;
    std::string pattern_;
};

}  // namespace

std::vector<Gfn> parse_gfn_list(std::string_view text, std::string_view name, std::optional<unsigned> n) {
    if (text.find('\0') != text.npos) fail("{} has zero bytes: it must be text in UTF-8, not UTF-16 or binary", name);
    text = without_byte_order_mark(text);
    ListReader reader(n);
    std::vector<Gfn> numbers;
    std::set<std::pair<unsigned, u32>> seen;
    for (size_t line = 1; !text.empty(); ++line) {
        const size_t end = std::min(text.find_first_of("\r\n"), text.size());
        try {
            const std::optional<Gfn> number = reader.read(text.substr(0, end));
            if (number && seen.emplace(number->n(), number->b()).second) numbers.push_back(*number);
        } catch (const InputError& error) {
            fail("{}:{}: {}", name, line, error.what());
        }
        text.remove_prefix(end);
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    }
    return numbers;
}

}  // namespace ringmill
