#include <regex>

#include "ringmill/gfn.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace ringmill {

Gfn::Gfn(u64 n, u64 b) : n_(n), b_(b) {
    if (n < 1 || n > max_n) {
        const bool is_exponent = n > max_n && n <= pow2(max_n) && std::has_single_bit(n);
        fail("gfn: n = {} is out of range: it goes from 1 to {}{}", n, max_n,
             is_exponent ? fmt::format(". For the exponent {}, n is {}", n, floor_log2(n)) : "");
    }
    if (b < 2 || b > max_b) fail("gfn: b = {} is out of range: it goes from 2 to {}", b, max_b);
    if (b % 2 != 0) fail("gfn: b = {} is odd, which makes b^N + 1 even", b);
}

Gfn Gfn::parse(std::string_view text) {
    constexpr size_t max_length = 100;
    static const std::regex form(
        R"(\s*(\d+)\s*\^\s*(?:(\d+)|2\s*\^\s*(\d+)|\{\s*2\s*\^\s*(\d+)\s*\}|\(\s*2\s*\^\s*(\d+)\s*\))\s*\+\s*1\s*)");
    std::match_results<std::string_view::const_iterator> parts;
    if (text.size() > max_length || !std::regex_match(text.begin(), text.end(), parts, form)) {
        fail("gfn: '{}' is not a number of the form 1534^4096+1", text.substr(0, max_length));
    }
    const u64 b = parse_number("gfn: b", parts.str(1), max_b);
    if (!parts[2].matched) return {parse_number("gfn: n", parts.str(3) + parts.str(4) + parts.str(5), max_n), b};
    const u64 exponent = parse_number("gfn: the exponent", parts.str(2), pow2(max_n));
    if (!std::has_single_bit(exponent)) fail("gfn: the exponent {} is not a power of two", exponent);
    return {floor_log2(exponent), b};
}

std::string Gfn::to_string() const { return fmt::format("{}^{{2^{}}} + 1", b_, n_); }

}  // namespace ringmill
