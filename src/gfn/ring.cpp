#include <algorithm>

#include "gfn/digits.hpp"
#include "gfn/engine.hpp"
#include "support/fail.hpp"

namespace ringmill {
namespace gfn {

std::shared_ptr<Engine> make_engine(const Stream& stream, const Gfn& number, Fusion fusion) {
    if (Packing(number).is_schoolbook()) return make_schoolbook_engine(stream, number);
    return (stream.device().info().runs_kernels ? make_gpu_engine : make_cpu_engine)(stream, number, fusion);
}

namespace {

Register allocate(const Engine& engine) {
    const size_t size = engine.packing().size();
    return {engine.stream().scratch<i32>(size), engine.stream().scratch<i64>(size >> engine.layout().log_strip)};
}

/// From canonical digits in the packed base.
Register upload(const Engine& engine, GfnDigits digits) {
    const auto base = static_cast<i32>(engine.packing().base);
    i32 carry = 0;
    for (i32& digit : digits) {
        digit += carry;
        carry = digit > base / 2 ? 1 : 0;
        digit -= carry * base;
    }
    digits[0] -= carry;

    std::vector<i32> arranged(digits.size());
    engine.layout().for_each_digit(digits.size(), [&](size_t position, size_t i) { arranged[position] = digits[i]; });
    Register x = allocate(engine);
    engine.stream().upload(x.digits, arranged);
    return x;
}

/// To canonical digits in the packed base.
GfnDigits download(Engine& engine, Register& x) {
    engine.flush(x);
    const std::vector<i32> arranged = engine.stream().download(x.digits);
    GfnDigits digits(arranged.size());
    engine.layout().for_each_digit(digits.size(), [&](size_t position, size_t i) { digits[i] = arranged[position]; });
    make_canonical(digits, engine.packing().base);
    return digits;
}

void require_multiplier(unsigned multiplier) {
    if (multiplier < 1 || multiplier > GfnRing::max_multiplier) {
        fail("gfn: the multiplier {} is out of range: it goes from 1 to {}", multiplier, GfnRing::max_multiplier);
    }
}

}  // namespace
}  // namespace gfn

GfnResidue::GfnResidue(std::shared_ptr<gfn::Engine> engine, gfn::Register contents)
    : engine_(std::move(engine)), register_(std::make_unique<gfn::Register>(std::move(contents))) {}

GfnResidue::GfnResidue(GfnResidue&& other) noexcept = default;
GfnResidue& GfnResidue::operator=(GfnResidue&& other) noexcept = default;
GfnResidue::~GfnResidue() = default;

gfn::Register& GfnResidue::in(const gfn::Engine& engine) const {
    if (!engine_) fail("gfn: the residue has been moved from");
    if (engine_.get() != &engine) fail("gfn: the residue belongs to another ring; its digits can be passed instead");
    return *register_;
}

GfnRing::GfnRing(const Stream& stream, const Gfn& number) : engine_(gfn::make_engine(stream, number)) {}

const Gfn& GfnRing::number() const { return engine_->number(); }

size_t GfnRing::size_bytes() const { return engine_->size_bytes(); }

GfnResidue GfnRing::from_integer(i32 value) const {
    GfnDigits digits(engine_->packing().size());
    digits[0] = value;
    gfn::make_canonical(digits, engine_->packing().base);
    return {engine_, gfn::upload(*engine_, std::move(digits))};
}

GfnResidue GfnRing::from_digits(std::span<const i32> digits) const {
    const Gfn& f = number();
    if (digits.size() != f.digit_count()) {
        fail("gfn: a residue modulo {} has {} digits, not {}", f.to_string(), f.digit_count(), digits.size());
    }
    if (!gfn::is_canonical(digits, f.b())) {
        fail("gfn: the digits are not canonical: each must lie in [0, {}), but for a -1 followed by zeros", f.b());
    }
    return {engine_, gfn::upload(*engine_, gfn::pack(digits, f.b(), engine_->packing().size()))};
}

GfnResidue GfnRing::from_limbs(std::span<const u64> limbs) const {
    mpz_class value;
    mpz_import(value.get_mpz_t(), limbs.size(), -1, sizeof(u64), 0, 0, limbs.data());
    return from_digits(gfn::to_digits(number(), value));
}

GfnDigits GfnRing::digits(const GfnResidue& x) const {
    return gfn::unpack(gfn::download(*engine_, x.in(*engine_)), number().b(), number().digit_count());
}

std::vector<u64> GfnRing::limbs(const GfnResidue& x) const {
    const mpz_class value = gfn::to_integer(number(), digits(x));
    std::vector<u64> limbs(ceil_div(gfn::bit_length(value), 64));
    mpz_export(limbs.data(), nullptr, -1, sizeof(u64), 0, 0, value.get_mpz_t());
    return limbs;
}

GfnResidue GfnRing::copy(const GfnResidue& x) const {
    gfn::Register& from = x.in(*engine_);
    engine_->flush(from);
    const gfn::Register to = gfn::allocate(*engine_);
    engine_->stream().copy(to.digits, from.digits);
    return {engine_, to};
}

bool GfnRing::equal(const GfnResidue& x, const GfnResidue& y) const {
    return gfn::download(*engine_, x.in(*engine_)) == gfn::download(*engine_, y.in(*engine_));
}

void GfnRing::square(GfnResidue& x, unsigned multiplier) const {
    gfn::require_multiplier(multiplier);
    square(x, std::array{static_cast<u8>(multiplier)});
}

void GfnRing::square(GfnResidue& x, std::span<const u8> multipliers) const {
    gfn::Register& contents = x.in(*engine_);
    std::for_each(multipliers.begin(), multipliers.end(), gfn::require_multiplier);
    if (!multipliers.empty()) engine_->square(contents, multipliers);
}

void GfnRing::multiply(GfnResidue& x, const GfnResidue& y) const { engine_->multiply(x.in(*engine_), y.in(*engine_)); }

GfnResidue GfnRing::power(const GfnResidue& x, u64 exponent) const {
    GfnResidue result = copy(x);
    if (exponent == 0) return from_integer(1);
    for (unsigned bit = floor_log2(exponent); bit-- > 0;) {
        square(result);
        if ((exponent >> bit & 1) != 0) multiply(result, x);
    }
    return result;
}

}  // namespace ringmill
