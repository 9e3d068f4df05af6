// How a product modulo b^N + 1 is computed, and why it is exact.
//
// Packing. b^N is (b^2)^(N/2), so the base is squared while it stays within the limit on b. That leaves L digits in a
// base B, and B > 44721 unless L is 2. Up to 32 digits are multiplied as at school; the rest of this is for more.
//
// Convolution. Digits are balanced: |d| <= D = B/2 + 6. Since B^L = -1, a product is a negacyclic convolution, whose
// coefficients are sums of L products of digits: |v| <= L D^2. They are found modulo primes p0 < p1 (< p2), and
// Garner's form of the CRT gives v = low + M top, where M is the product of all primes but the last, p, and
// |top| <= (p - 1)/2. That reaches every |v| <= M (p - 1)/2, so two primes serve if and only if L D^2 <= p0 (p1 - 1)/2.
// Three of 31 bits always do, since L D^2 < 2^84. One never does, since L D^2 > 2^34.
//
// Likely coefficients. The digits of a test's residues look random. A coefficient of their square is then a sum of L/2
// independent terms, with the standard deviation sqrt(2 L) B^2 / 12. Ten deviations are exceeded once in 2^75 times,
// and the longest test has under 2^53 coefficients. Primes that reach only so far give an *inexact* engine, which runs
// only under the error check.
//
// Carries. The coefficients are multiplied by the step's m <= 255 and carried within *segments* of 4 or more digits.
// Radix::divide leaves |d| <= h = B/2 + 5, so by induction every carry has |c| <= (m L D^2 + h)/(B - 1) < 1.001 2^30 B.
// The carry out of a segment is *pending* until the next segment absorbs it: through its first three digits it falls
// below 1.002 2^30, then below 24100, and then to at most 1, which the fourth digit takes, so that |d| <= h + 1 = D.
// No carry goes further, which is what lets the next forward pass absorb it. The bound needs B > 44721, and holds
// for every number that is not multiplied as at school.
#pragma once

#include <vector>

#include "ntt/core/domain.hpp"
#include "ringmill/gfn.hpp"

namespace ringmill::gfn {

/// A number as L = 2^log_size digits in the base B.
struct PackedBase {
    explicit PackedBase(const Gfn& number);

    [[nodiscard]] size_t size() const { return pow2(log_size); }
    [[nodiscard]] bool is_schoolbook() const { return log_size <= 5; }
    [[nodiscard]] u64 max_digit() const { return base / 2 + 6; }

    unsigned log_size;
    u32 base;
};

/// Which coefficients the primes must reach.
enum class Reach { all, likely };

/// The transforms of a product, one for each of the fewest primes that serve, the smallest prime first. They stop at
/// *leaves*, which are polynomials of 2^log_leaf coefficients. The primes are as short as they can be, from
/// `least_bits` to 32 bits, and all of one length.
std::vector<ntt::Domain> choose_domains(const PackedBase& packing, unsigned log_leaf, unsigned least_bits = 31,
                                        Reach reach = Reach::all);

#include "gfn/arithmetic/kernels/radix_constants.cl"

/// Turns coefficients into balanced digits, as gpu/kernels/radix.cl does. Kernels take it as its base class.
struct Radix : RadixConstants {
    Radix() = default;
    Radix(u32 digit_base, const std::vector<ntt::Domain>& domains);

    /// For |t| < 2^63 - 2B: returns q, and sets the digit to t - q B, which lies in [-B/2, B/2 + 5].
    ///
    /// The biased u is positive. With 2^shift < B <= 2^(shift + 1), the estimate falls short of u 2^shift / B by less
    /// than 4: 1 for the reciprocal's rounding and 3 for the dropped terms. So u - q B < B + 3 B / 2^shift <= B + 6.
    i64 divide(i64 t, i32& digit) const {
        const u64 u = static_cast<u64>(t) + bias;
        const auto product = [](u64 x, u64 y) { return u64{static_cast<u32>(x)} * static_cast<u32>(y); };
        const u64 estimate = product(u >> 32, reciprocal >> 32) + (product(u >> 32, reciprocal) >> 32) +
                             (product(u, reciprocal >> 32) >> 32);
        const u64 quotient = (estimate >> shift) - bias_quotient;
        digit = static_cast<i32>(static_cast<u32>(t) - static_cast<u32>(quotient) * base);
        return static_cast<i64>(quotient);
    }

    /// Sets the digit from multiplier (low + M top) + carry, and returns the next carry. A multiplier above 2 needs
    /// `large`, which divides before it multiplies.
    template <bool large>
    i64 carry_digit(i64 low, i64 top, u32 multiplier, i64 carry, i32& digit) const {
        low += top * top_remainder;
        i64 high = top * (top_quotient * multiplier);
        if constexpr (large) high += divide(low, digit) * multiplier;
        return high + divide((large ? i64{digit} * multiplier : low << (multiplier - 1)) + carry, digit);
    }

    /// Adds a carry to the first four of some digits that lie `stride` apart.
    void absorb(i64 carry, i32* digits, size_t stride) const {
        carry = divide(digits[0] + carry, digits[0]);
        carry = divide(digits[stride] + carry, digits[stride]);
        carry = divide(digits[2 * stride] + carry, digits[2 * stride]);
        digits[3 * stride] += static_cast<i32>(carry);
    }
};

}  // namespace ringmill::gfn
