#pragma once

#include <gmpxx.h>

#include "support/integers.hpp"

namespace ringmill::gfn {

/// GMP takes no `unsigned long long`, which is what u64 is on macOS.
inline mpz_class integer_of(u64 x) {
    static_assert(sizeof(unsigned long) == sizeof x);
    return static_cast<unsigned long>(x);
}

}  // namespace ringmill::gfn
