#include "gfn/digits.hpp"

#include <algorithm>

#include "field/modulus.hpp"
#include "support/fail.hpp"

namespace ringmill::gfn {
namespace {

constexpr Modulus fingerprint_modulus(0xffffffffffffffc5);

/// Adds `carry` to the lowest digit, and returns the carry out of the highest. Every digit ends in [0, base).
i64 carry_through(std::span<i32> digits, i64 base, i64 carry) {
    for (i32& digit : digits) {
        const i64 sum = digit + carry;
        // Nearly every carry is 0 or -1, at random, and costs neither a division nor a branch.
        carry = sum >= -base && sum < base ? sum >> 63 : (sum - (sum < 0 ? base - 1 : 0)) / base;
        digit = static_cast<i32>(sum - carry * base);
    }
    return carry;
}

/// Entry k is b^(2^k), for k below n.
std::vector<mpz_class> repeated_squares(const Gfn& number) {
    std::vector<mpz_class> squares{number.b()};
    while (squares.size() < number.n()) squares.emplace_back(squares.back() * squares.back());
    return squares;
}

mpz_class join(std::span<const i32> digits, const std::vector<mpz_class>& squares) {
    if (digits.size() == 1) return digits[0];
    const size_t half = digits.size() / 2;
    return join(digits.first(half), squares) + join(digits.last(half), squares) * squares[floor_log2(half)];
}

void split(const mpz_class& value, std::span<i32> digits, const std::vector<mpz_class>& squares) {
    if (digits.size() == 1) {
        digits[0] = static_cast<i32>(value.get_si());
        return;
    }
    const size_t half = digits.size() / 2;
    mpz_class high;
    mpz_class low;
    mpz_tdiv_qr(high.get_mpz_t(), low.get_mpz_t(), value.get_mpz_t(), squares[floor_log2(half)].get_mpz_t());
    split(low, digits.first(half), squares);
    split(high, digits.last(half), squares);
}

}  // namespace

void make_canonical(std::span<i32> digits, u32 base) {
    // base^N is -1, so what leaves at the top comes back negated. Only the value -1 would go round for ever.
    for (i64 carry = carry_through(digits, base, 0); carry != 0; carry = carry_through(digits, base, -carry)) {
        if (carry == 1 && is_zero(digits)) {
            digits[0] = -1;
            return;
        }
    }
}

bool is_canonical(std::span<const i32> digits, u32 base) {
    if (digits[0] == -1) return is_zero(digits.subspan(1));
    return std::all_of(digits.begin(), digits.end(), [base](i32 digit) { return static_cast<u32>(digit) < base; });
}

bool is_zero(std::span<const i32> digits) {
    return std::all_of(digits.begin(), digits.end(), [](i32 digit) { return digit == 0; });
}

bool is_one(std::span<const i32> digits) { return digits[0] == 1 && is_zero(digits.subspan(1)); }

GfnDigits pack(std::span<const i32> digits, u32 base, size_t count) {
    const unsigned log_width = floor_log2(digits.size() / count);
    GfnDigits packed(count);
    for (size_t i = digits.size(); i-- > 0;) {
        packed[i >> log_width] = packed[i >> log_width] * static_cast<i32>(base) + digits[i];
    }
    return packed;
}

GfnDigits unpack(std::span<const i32> packed, u32 base, size_t count) {
    if (count == packed.size()) return {packed.begin(), packed.end()};
    GfnDigits digits;
    digits.reserve(count);
    for (i32 rest : packed) {
        // Division truncates, so that -1 stays -1 and zeros.
        for (size_t i = 0; i < count / packed.size(); ++i, rest /= static_cast<i32>(base)) {
            digits.push_back(rest % static_cast<i32>(base));
        }
    }
    return digits;
}

GfnDigits digits_of_one(const Gfn& number) {
    GfnDigits digits(number.digit_count());
    digits[0] = 1;
    return digits;
}

u64 fingerprint(const mpz_class& x) { return mpz_fdiv_ui(x.get_mpz_t(), fingerprint_modulus.value()); }

mpz_class exponent_of(const Gfn& number) {
    mpz_class power;
    mpz_ui_pow_ui(power.get_mpz_t(), number.b(), number.digit_count());
    if (fingerprint(power) != fingerprint_modulus.power(number.b(), number.digit_count())) {
        fail<DeviceError>("gfn: the power of b came out wrong: the host's processor or memory is faulty");
    }
    return power;
}

mpz_class to_integer(const Gfn& number, std::span<const i32> digits) {
    return digits[0] == -1 ? exponent_of(number) : join(digits, repeated_squares(number));
}

GfnDigits to_digits(const Gfn& number, const mpz_class& value) {
    const mpz_class modulus = exponent_of(number) + 1;
    mpz_class residue;
    mpz_mod(residue.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t());
    GfnDigits digits(number.digit_count());
    // For -1, which is b^N, the top digit comes out as b.
    split(residue, digits, repeated_squares(number));
    make_canonical(digits, number.b());
    return digits;
}

u64 low_64_bits(std::span<const i32> digits, u32 base) {
    // The base is even, so only the lowest 64 digits count.
    const bool minus_one = digits[0] == -1;
    u64 value = minus_one ? 1 : 0;
    for (size_t i = std::min<size_t>(digits.size(), 64); i-- > 0;) value = value * base + (minus_one ? 0 : digits[i]);
    return value;
}

u64 old_residue(std::span<const i32> digits) {
    u64 bytes = 0;
    for (const i32 digit : digits.last(std::min<size_t>(digits.size(), 8))) bytes = bytes << 8 | static_cast<u8>(digit);
    return bytes;
}

u64 hash64(std::span<const i32> digits) {
    u64 hash = 0;
    for (const i32 digit : digits) {
        const u64 word = static_cast<u32>(digit);
        hash = (hash + word) ^ std::rotl(word + 0xC39D8A0552B073E8, static_cast<int>((17 * word + 5) % 64));
    }
    return hash;
}

u32 hash32(std::span<const i32> digits) {
    const u64 hash = hash64(digits);
    return std::max(2U, static_cast<u32>(hash ^ hash >> 32));
}

}  // namespace ringmill::gfn
