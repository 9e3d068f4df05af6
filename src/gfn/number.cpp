#include <algorithm>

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
    // Its form, with a # for each number.
    std::string form;
    std::vector<std::string_view> numbers;
    for (std::string_view rest = text; !rest.empty();) {
        const size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
        if (digits != 0) numbers.push_back(rest.substr(0, digits));
        if (std::string_view(" \t\r\n").find(rest[0]) == rest.npos)
            form += digits != 0 ? '#' : rest[0] == '#' ? '?' : rest[0];
        rest.remove_prefix(std::max<size_t>(digits, 1));
    }
    const bool gives_n = (form == "#^#^#+#" || form == "#^{#^#}+#" || form == "#^(#^#)+#") && numbers[1] == "2";
    if ((!gives_n && form != "#^#+#") || numbers.back() != "1") {
        fail("gfn: '{}' is not a number of the form 1534^4096+1", text.substr(0, 100));
    }
    const u64 b = parse_number("gfn: b", numbers[0], max_b);
    if (gives_n) return {parse_number("gfn: n", numbers[2], max_n), b};
    const u64 exponent = parse_number("gfn: the exponent", numbers[1], pow2(max_n));
    if (!std::has_single_bit(exponent)) fail("gfn: the exponent {} is not a power of two", exponent);
    return {floor_log2(exponent), b};
}

std::string Gfn::to_string() const { return fmt::format("{}^{{2^{}}} + 1", b_, n_); }

}  // namespace ringmill
