#include "gfn/testing/gerbicz_li.hpp"

#include <algorithm>
#include <cmath>

#include "gfn/arithmetic/registers.hpp"
#include "gfn/digits.hpp"

namespace ringmill::gfn {
namespace {

/// One member's factor base^exponent.
struct Power {
    unsigned base;
    const mpz_class& exponent;
};

/// An exponent's bits from high - 1 down to low. Its other limbs are not read.
mpz_class bits_between(const mpz_class& exponent, u64 high, u64 low) {
    const u64 size = mpz_size(exponent.get_mpz_t());
    const u64 first = std::min<u64>(low / GMP_LIMB_BITS, size);
    const u64 end = std::min<u64>(ceil_div(high, GMP_LIMB_BITS), size);
    mpz_class bits;
    mpz_import(bits.get_mpz_t(), end - first, -1, sizeof(mp_limb_t), 0, 0,
               mpz_limbs_read(exponent.get_mpz_t()) + first);
    bits >>= low % GMP_LIMB_BITS;
    mpz_fdiv_r_2exp(bits.get_mpz_t(), bits.get_mpz_t(), high - low);
    return bits;
}

/// The steps for the exponents' bits from high - 1 down to low.
void take_steps(Engine& engine, Register& x, std::span<const Power> powers, u64 high, u64 low) {
    if (high == low) return;
    std::vector<u8> multipliers((high - low) * powers.size());
    for (size_t member = 0; member < powers.size(); ++member) {
        const auto& [base, exponent] = powers[member];
        for (u64 bit = high, at = member; bit-- > low; at += powers.size()) {
            const mp_limb_t limb = mpz_getlimbn(exponent.get_mpz_t(), static_cast<mp_size_t>(bit / GMP_LIMB_BITS));
            multipliers[at] = 1 + (base - 1) * (limb >> bit % GMP_LIMB_BITS & 1);
        }
    }
    engine.square(x, multipliers);
}

void raise(Engine& engine, Register& x, u64 steps, std::span<const Power> powers) {
    u64 length = 0;
    for (const Power& power : powers) length = std::max(length, bit_length(power.exponent));
    if (length > steps) {
        Register top = ones(engine);
        take_steps(engine, top, powers, length, steps);
        engine.multiply(x, top);
    }
    take_steps(engine, x, powers, steps, 0);
}

}  // namespace

void raise(const GfnRing& ring, GfnResidue& x, u64 steps, unsigned base, const mpz_class& exponent) {
    raise(gfn::engine_of(ring), gfn::register_of(ring, x), steps, std::array{Power{base, exponent}});
}

u64 best_block(double steps) {
    // A block's product and its break in the replay cost about 4 steps, so the check costs 4 steps / G + G. That is
    // least at 2 sqrt(steps), and this is the nearest power of two.
    return std::bit_floor(static_cast<u64>(std::sqrt(8 * std::max(steps, 1.0))));
}

GerbiczLi::GerbiczLi(Engine& exact, std::vector<RunStart> starts, u64 position, u64 block, Engine* inexact)
    : exact_(exact),
      engine_(inexact != nullptr ? *inexact : exact),
      starts_(std::move(starts)),
      position_(position),
      block_(block),
      block_end_(position),
      x_(upload_starts(engine_)),
      product_(ones(engine_)),
      sums_(starts_.size()) {}

Register GerbiczLi::upload_starts(const Engine& engine) const {
    return upload(engine, [&](size_t member) { return std::span(starts_[member].digits.open()); });
}

Register GerbiczLi::product_on_exact() {
    if (&engine_ == &exact_) return copy_of(exact_, product_);
    const std::vector<GfnDigits> digits = download(engine_, product_);
    return upload(exact_, [&](size_t member) { return std::span(digits[member]); });
}

void GerbiczLi::advance_to(u64 position) {
    if (position_ == block_end_) {
        block_end_ -= block_;
        engine_.multiply(product_, x_);
        for (size_t i = 0; i < starts_.size(); ++i)
            sums_[i] += bits_between(starts_[i].exponent, position_, block_end_);
    }
    std::vector<Power> powers;
    for (const RunStart& start : starts_) powers.push_back({start.base, start.exponent});
    take_steps(engine_, x_, powers, position_, position);
    position_ = position;
}

Sealed GerbiczLi::snapshot(size_t member) {
    Sealed digits = download_member(engine_, x_, member);
    upload_member(engine_, x_, member, digits.open());
    return digits;
}

std::vector<std::optional<Sealed>> GerbiczLi::verify() {
    // Both ends are taken from the host, which is where they are trusted.
    std::vector<Sealed> ends;
    for (GfnDigits& digits : download(engine_, x_)) ends.emplace_back(std::move(digits));
    Register left = upload(exact_, [&](size_t member) { return std::span(ends[member].open()); });
    Register product = product_on_exact();
    exact_.multiply(left, product);

    std::vector<Power> powers;
    for (size_t i = 0; i < starts_.size(); ++i) powers.push_back({starts_[i].base, sums_[i]});
    raise(exact_, product, block_, powers);
    exact_.multiply(product, upload_starts(exact_));

    const std::vector<GfnDigits> lefts = download(exact_, left);
    const std::vector<GfnDigits> rights = download(exact_, product);
    std::vector<std::optional<Sealed>> verified(ends.size());
    for (size_t i = 0; i < ends.size(); ++i) {
        if (!is_zero(lefts[i]) && lefts[i] == rights[i]) verified[i] = std::move(ends[i]);
    }
    return verified;
}

}  // namespace ringmill::gfn
