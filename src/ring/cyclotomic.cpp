#include "ring/cyclotomic.hpp"

#include "support/fail.hpp"

namespace ringmill::ring {

Cyclotomic::Cyclotomic(std::string_view what, size_t d, MiddleTerm term) : degree(d), middle(static_cast<int>(term)) {
    if (std::abs(middle) > 1) fail("{}: the middle term's coefficient is -1, 0 or 1, not {}", what, middle);
    if (middle == 0) {
        if (std::has_single_bit(degree) && degree <= Ring::max_degree) return;
        fail("{}: degree {} is not a power of two up to {}, as X^d + 1 needs. A trinomial needs its middle term", what,
             degree, Ring::max_degree);
    }
    size_t twos = degree;
    while (twos != 0 && twos % 3 == 0) twos /= 3;
    if (degree > Ring::max_trinomial_degree || twos < 2 || (middle < 0 ? !std::has_single_bit(twos) : twos != 2)) {
        fail("{}: X^d {} X^(d/2) + 1 needs an even degree {} up to {}, not {}", what, middle < 0 ? '-' : '+',
             middle < 0 ? "2^a 3^b" : "2 * 3^b", Ring::max_trinomial_degree, degree);
    }
}

}  // namespace ringmill::ring
