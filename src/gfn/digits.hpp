// Residues on the host: canonical digits, and what is computed from them.
#pragma once

#include <gmpxx.h>

#include <span>

#include "ringmill/gfn.hpp"
#include "support/integers.hpp"

namespace ringmill::gfn {

/// Carries digits of any size and sign until they are canonical.
void make_canonical(std::span<i32> digits, u32 base);

[[nodiscard]] bool is_canonical(std::span<const i32> digits, u32 base);
[[nodiscard]] bool is_zero(std::span<const i32> digits);
[[nodiscard]] bool is_one(std::span<const i32> digits);

/// Canonical digits in a base, as `count` canonical digits in a power of that base, and the other way.
GfnDigits pack(std::span<const i32> digits, u32 base, size_t count);
GfnDigits unpack(std::span<const i32> packed, u32 base, size_t count);

GfnDigits digits_of_one(const Gfn& number);

inline u64 bit_length(const mpz_class& x) { return x == 0 ? 0 : mpz_sizeinbase(x.get_mpz_t(), 2); }

/// The residue modulo a prime of 64 bits.
u64 fingerprint(const mpz_class& x);

/// b^N, which is F - 1.
mpz_class exponent_of(const Gfn& number);

/// Between canonical digits and integers. `to_integer` gives one in [0, F), and `to_digits` takes any.
mpz_class to_integer(const Gfn& number, std::span<const i32> digits);
GfnDigits to_digits(const Gfn& number, const mpz_class& value);

/// The value in [0, F), modulo 2^64.
u64 low_64_bits(std::span<const i32> digits, u32 base);

/// genefer's old64: the low bytes of the top eight digits, the top one lowest.
u64 old_residue(std::span<const i32> digits);

/// genefer's hash, which is not cryptographic, and its fold to a challenge of 32 bits that is at least 2.
u64 hash64(std::span<const i32> digits);
u32 hash32(std::span<const i32> digits);

}  // namespace ringmill::gfn
