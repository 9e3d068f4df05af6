#pragma once

#include <string_view>

#include "ringmill/ring.hpp"
#include "support/integers.hpp"

namespace ringmill::ring {

/// A ring's polynomial, X^d + middle X^(d/2) + 1.
struct Cyclotomic {
    /// Throws unless that is a cyclotomic polynomial of a degree that is supported. `what` starts the message.
    Cyclotomic(std::string_view what, size_t d, MiddleTerm term);

    [[nodiscard]] bool is_trinomial() const { return middle != 0; }

    /// The order of X.
    [[nodiscard]] size_t conductor() const {
        return middle == 0 ? 2 * degree : middle < 0 ? 3 * degree : 3 * degree / 2;
    }

    /// Products are taken modulo X^n + 1 for this n. A trinomial's is so large that they do not wrap around.
    [[nodiscard]] size_t padded() const { return is_trinomial() ? std::bit_ceil(2 * degree) : degree; }

    size_t degree;
    int middle;
};

}  // namespace ringmill::ring
