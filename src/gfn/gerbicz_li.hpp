// Left-to-right powering, and Gerbicz and Li's check of it.
//
// A *block* of G steps takes x to x^(2^G) a^e, where e is the next G bits of the exponent. Let D be the product of the
// states x(0) to x(m - 1) at the starts of m blocks, and S the sum of their e. Then D x(m) = x(0) D^(2^G) a^S. That
// costs a product for each block and G steps to check. A fault in any step breaks it, unless it leaves a zero.
#pragma once

#include <gmpxx.h>

#include <optional>

#include "gfn/sealed.hpp"

namespace ringmill::gfn {

/// x becomes x^(2^steps) base^exponent. The exponent may have more bits than there are steps.
void raise(const GfnRing& ring, GfnResidue& x, u64 steps, unsigned base, const mpz_class& exponent);

/// The power of two G that makes the check of so many steps cheapest.
u64 best_block(double steps);

/// A run of blocks from a state that is known to be right. The exponent and `start` must outlive it.
class GerbiczLi {
public:
    /// The steps take the exponent's bits from `position` down, and `block` divides that position.
    GerbiczLi(const GfnRing& ring, unsigned base, const mpz_class& exponent, const Sealed& start, u64 position,
              u64 block);

    [[nodiscard]] u64 position() const { return position_; }

    /// Goes on to a position in the present block, or to its end.
    void advance_to(u64 position);

    /// The state. The run goes on from what is returned, so that the check covers the download too.
    Sealed snapshot();

    /// At the end of a block: the state, if every step so far was right.
    std::optional<Sealed> verify();

private:
    GfnRing ring_;
    unsigned base_;
    const mpz_class& exponent_;
    const Sealed& start_;
    u64 position_;
    u64 block_;
    GfnResidue x_;
    GfnResidue product_;
    mpz_class sum_;
};

}  // namespace ringmill::gfn
