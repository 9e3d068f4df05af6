#include "gfn/gerbicz_li.hpp"

#include <algorithm>
#include <cmath>

#include "gfn/digits.hpp"

namespace ringmill::gfn {
namespace {

/// The steps for the exponent's bits from high - 1 down to low.
void take_steps(const GfnRing& ring, GfnResidue& x, unsigned base, const mpz_class& exponent, u64 high, u64 low) {
    std::vector<u8> multipliers;
    for (u64 bit = high; bit-- > low;) multipliers.push_back(mpz_tstbit(exponent.get_mpz_t(), bit) != 0 ? base : 1);
    ring.square(x, multipliers);
}

}  // namespace

void raise(const GfnRing& ring, GfnResidue& x, u64 steps, unsigned base, const mpz_class& exponent) {
    if (const u64 length = bit_length(exponent); length > steps) {
        GfnResidue top = ring.from_integer(1);
        take_steps(ring, top, base, exponent, length, steps);
        ring.multiply(x, top);
    }
    take_steps(ring, x, base, exponent, steps, 0);
}

u64 best_block(double steps) {
    // A block's product and its break in the replay cost about 4 steps, so the check costs 4 steps / G + G. That is
    // least at 2 sqrt(steps), and this is the nearest power of two.
    return std::bit_floor(static_cast<u64>(std::sqrt(8 * std::max(steps, 1.0))));
}

GerbiczLi::GerbiczLi(const GfnRing& ring, unsigned base, const mpz_class& exponent, const Sealed& start, u64 position,
                     u64 block)
    : ring_(ring),
      base_(base),
      exponent_(exponent),
      start_(start),
      position_(position),
      block_(block),
      x_(ring.from_digits(start.open())),
      product_(ring.from_integer(1)) {}

void GerbiczLi::advance_to(u64 position) {
    if (position_ % block_ == 0) {
        ring_.multiply(product_, x_);
        mpz_class chunk;
        for (u64 bit = block_; bit-- > 0;) {
            if (mpz_tstbit(exponent_.get_mpz_t(), position_ - block_ + bit) != 0) mpz_setbit(chunk.get_mpz_t(), bit);
        }
        sum_ += chunk;
    }
    take_steps(ring_, x_, base_, exponent_, position_, position);
    position_ = position;
}

Sealed GerbiczLi::snapshot() {
    Sealed digits = ring_.digits(x_);
    x_ = ring_.from_digits(digits.open());
    return digits;
}

std::optional<Sealed> GerbiczLi::verify() {
    // Both ends are taken from the host, which is where they are trusted.
    Sealed end = ring_.digits(x_);
    GfnResidue left = ring_.from_digits(end.open());
    ring_.multiply(left, product_);
    GfnResidue right = ring_.copy(product_);
    raise(ring_, right, block_, base_, sum_);
    ring_.multiply(right, ring_.from_digits(start_.open()));

    const GfnDigits both = ring_.digits(left);
    if (is_zero(both) || both != ring_.digits(right)) return std::nullopt;
    return end;
}

}  // namespace ringmill::gfn
