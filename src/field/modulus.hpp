#pragma once

#include <algorithm>

#include "ringmill/field.hpp"
#include "support/integers.hpp"

namespace ringmill {

constexpr u64 goldilocks_prime = 0xffffffff00000001;
constexpr u64 babybear_prime = 0x78000001;
constexpr u64 koalabear_prime = 0x7f000001;

/// A constant with a second word that makes products by it cheaper. See Modulus::factor.
template <typename Word>
struct Factor {
    Word value;
    Word companion;
};

constexpr u64 remainder(const Scalar& x, u64 divisor) {
    if (x == x.limbs()[0]) return x.limbs()[0] % divisor;
    u128 rest = 0;
    for (size_t i = x.limbs().size(); i-- > 0;) rest = (rest << 64 | x.limbs()[i]) % divisor;
    return static_cast<u64>(rest);
}

/// Host arithmetic modulo an odd p > 1, on residues below p, and the constants that SIMD and device code need.
/// Those hold residues in words of 32 bits if p fits, else 64, and R is 2^32 or 2^64 to match.
class Modulus {
public:
    constexpr explicit Modulus(u64 p)
        : p_(p), p_inverse_(p), spare_bits_(std::countl_zero(p) % 32), is_wide_(p >> 32 != 0) {
        // p is its own inverse modulo 8, and each step of Newton's doubles the bits that are right.
        for (int step = 0; step < 5; ++step) p_inverse_ *= 2 - p * p_inverse_;
    }

    /// The same prime as one of a list, whose members share code. It has the words and the spare bits of `largest`, and
    /// no arithmetic of its own. No code uses more than four spare bits.
    [[nodiscard]] constexpr Modulus listed_with(u64 largest) const {
        Modulus listed = *this;
        listed.spare_bits_ = std::min(std::countl_zero(largest) % 32, 4);
        listed.is_wide_ = largest >> 32 != 0;
        listed.is_listed_ = true;
        return listed;
    }

    /// It differs between moduli whose tables do, in their constants or in their layout.
    [[nodiscard]] std::string key() const {
        return std::to_string(p_) + (is_wide_ ? "w" : "n") + (has_spare_bit() ? "s" : "") + (is_listed_ ? "l" : "");
    }

    [[nodiscard]] constexpr bool is_listed() const { return is_listed_; }
    [[nodiscard]] constexpr bool is_goldilocks() const { return p_ == goldilocks_prime && !is_listed_; }

    [[nodiscard]] constexpr u64 value() const { return p_; }
    [[nodiscard]] constexpr unsigned word_bits() const { return is_wide_ ? 64 : 32; }
    [[nodiscard]] constexpr unsigned spare_bits() const { return spare_bits_; }
    [[nodiscard]] constexpr size_t word_bytes() const { return word_bits() / 8; }

    /// Whether 2p fits a word, which allows lazy reduction.
    [[nodiscard]] constexpr bool has_spare_bit() const { return spare_bits_ > 0; }

    /// The residue of any word, which is nearly always that word.
    [[nodiscard]] constexpr u64 reduce(u64 x) const { return x < p_ ? x : x % p_; }

    [[nodiscard]] constexpr u64 reduce(const Scalar& x) const { return remainder(x, p_); }

    [[nodiscard]] constexpr u64 add(u64 a, u64 b) const { return a >= p_ - b ? a - (p_ - b) : a + b; }
    [[nodiscard]] constexpr u64 subtract(u64 a, u64 b) const { return a >= b ? a - b : a + (p_ - b); }
    [[nodiscard]] constexpr u64 multiply(u64 a, u64 b) const {
        return (a | b) >> 32 == 0 ? a * b % p_ : static_cast<u64>(u128{a} * b % p_);
    }

    [[nodiscard]] constexpr u64 power(u64 base, u64 exponent) const {
        u64 result = 1;
        for (; exponent != 0; exponent >>= 1, base = multiply(base, base)) {
            if ((exponent & 1) != 0) result = multiply(result, base);
        }
        return result;
    }

    /// For a prime p.
    [[nodiscard]] constexpr u64 inverse(u64 x) const { return power(x, p_ - 2); }

    /// 1 / 2^k, for 2^k dividing p - 1.
    [[nodiscard]] constexpr u64 inverse_of_pow2(unsigned k) const { return p_ - ((p_ - 1) >> k); }

    /// 1/p modulo R.
    [[nodiscard]] constexpr u64 word_inverse() const { return low_word(p_inverse_); }

    [[nodiscard]] constexpr u64 inverse_modulo_2_64() const { return p_inverse_; }

    /// x R mod p.
    [[nodiscard]] constexpr u64 to_montgomery(u64 x) const { return static_cast<u64>((u128{x} << word_bits()) % p_); }

    /// Prepares a constant w < p for `mul_factor`. R is 2^word_bits.
    ///
    ///   p < R/2   Shoup:        {w, floor(w R / p)}
    ///   p > R/2   Montgomery:   {v, v p^-1 mod R}, where v = w R mod p
    ///   Goldilocks:           {v, w 2^32 mod p}
    ///
    /// Shoup's product lies in [0, 2p), which fits a word only in the first case. In the second, storing v p^-1 saves
    /// the reduction one multiplication. Goldilocks has a constant for each half of the other operand.
    template <typename Word = u64>
    [[nodiscard]] constexpr Factor<Word> factor(u64 w) const {
        const u64 scaled = to_montgomery(w);
        if (is_goldilocks()) return {static_cast<Word>(scaled), static_cast<Word>(multiply(w, pow2(32)))};
        // w R - scaled is an exact multiple of p, and its low word is -scaled.
        if (has_spare_bit()) return {static_cast<Word>(w), static_cast<Word>(low_word(-scaled * p_inverse_))};
        return {static_cast<Word>(scaled), static_cast<Word>(low_word(scaled * p_inverse_))};
    }

private:
    [[nodiscard]] constexpr u64 low_word(u64 x) const { return word_bits() == 32 ? static_cast<u32>(x) : x; }

    u64 p_;
    u64 p_inverse_;  // Modulo 2^64.
    u8 spare_bits_;
    bool is_wide_;
    bool is_listed_ = false;
};

inline const Modulus& modulus_of(const Field& field) { return detail::Access::inside(field); }

}  // namespace ringmill
