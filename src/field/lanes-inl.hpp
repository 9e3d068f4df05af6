// Integer operations on SIMD lanes that Highway 1.0 lacks: wide products and transposition.
// Highway includes this once for each instruction set.
#if defined(RINGMILL_FIELD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RINGMILL_FIELD_LANES_INL
#undef RINGMILL_FIELD_LANES_INL
#else
#define RINGMILL_FIELD_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>

#include "support/integers.hpp"

HWY_BEFORE_NAMESPACE();
namespace ringmill::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Word>
using Tag = hn::ScalableTag<Word>;
template <typename Word>
using Vector = hn::Vec<Tag<Word>>;
template <typename Word>
constexpr size_t lane_count = hn::MaxLanes(Tag<Word>());

template <typename Word>
HWY_INLINE Vector<Word> splat(u64 x) {
    return hn::Set(Tag<Word>(), static_cast<Word>(x));
}

template <typename Word>
HWY_INLINE Vector<Word> load(const Word* from) {
    return hn::LoadU(Tag<Word>(), from);
}

template <typename Word>
HWY_INLINE void store(Vector<Word> v, Word* to) {
    hn::StoreU(v, Tag<Word>(), to);
}

using V32 = Vector<u32>;
using V64 = Vector<u64>;

HWY_INLINE V32 mul_low(V32 a, V32 b) { return hn::Mul(a, b); }

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE V32 mul_high(V32 a, V32 b) { return splat<u32>(u64{hn::GetLane(a)} * hn::GetLane(b) >> 32); }
HWY_INLINE V32 mul_high_uniform(V32 a, V32 b) { return mul_high(a, b); }
HWY_INLINE V64 mul_low(V64 a, V64 b) { return splat<u64>(hn::GetLane(a) * hn::GetLane(b)); }
HWY_INLINE V64 mul_high(V64 a, V64 b) { return splat<u64>(u128{hn::GetLane(a)} * hn::GetLane(b) >> 64); }

#else

HWY_INLINE V32 halves(V64 v) { return hn::BitCast(Tag<u32>(), v); }

/// Takes each pair of lanes of `sum` as one number, and adds the product of the pair's first lanes in a and b.
HWY_INLINE V32 add_even_products(V32 sum, V32 a, V32 b) {
    return halves(hn::Add(hn::BitCast(Tag<u64>(), sum), hn::MulEven(a, b)));
}

HWY_INLINE V32 high_halves(V64 even, V64 odd) { return hn::OddEven(halves(odd), hn::DupOdd(halves(even))); }

HWY_INLINE V32 mul_high(V32 a, V32 b) {
    return high_halves(hn::MulEven(a, b), hn::MulEven(hn::DupOdd(a), hn::DupOdd(b)));
}

/// For b with one value in every lane.
HWY_INLINE V32 mul_high_uniform(V32 a, V32 b) { return high_halves(hn::MulEven(a, b), hn::MulEven(hn::DupOdd(a), b)); }

HWY_INLINE V64 mul_low_halves(V64 a, V64 b) { return hn::MulEven(halves(a), halves(b)); }

HWY_INLINE V64 mul_low(V64 a, V64 b) {
    const V64 middle = hn::Add(mul_low_halves(hn::ShiftRight<32>(a), b), mul_low_halves(a, hn::ShiftRight<32>(b)));
    return hn::Add(mul_low_halves(a, b), hn::ShiftLeft<32>(middle));
}

/// A product of halves plus two more halves still fits 64 bits, so no step carries.
HWY_INLINE V64 mul_high(V64 a, V64 b) {
    const V64 a_high = hn::ShiftRight<32>(a);
    const V64 b_high = hn::ShiftRight<32>(b);
    const V64 first = hn::Add(mul_low_halves(a_high, b), hn::ShiftRight<32>(mul_low_halves(a, b)));
    const V64 second = hn::Add(mul_low_halves(a, b_high), hn::And(first, splat<u64>(0xffffffff)));
    return hn::Add(hn::Add(mul_low_halves(a_high, b_high), hn::ShiftRight<32>(first)), hn::ShiftRight<32>(second));
}

#endif

HWY_INLINE V64 mul_high_uniform(V64 a, V64 b) { return mul_high(a, b); }

/// As many vectors as one has lanes. An array of vectors is declared with braces, since on Arm GCC cannot compile its
/// default constructor. Those do not make it zero there.
template <typename Word>
using Square = std::array<Vector<Word>, lane_count<Word>>;

/// Each step rotates the bits of (vector, lane) right by one, until the two have changed places.
template <typename Word, size_t steps_left = floor_log2(lane_count<Word>)>
HWY_INLINE Square<Word> transpose(const Square<Word>& square) {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (steps_left > 0) {
        constexpr size_t half = lane_count<Word> / 2;
        Square<Word> next{};
#pragma GCC unroll 8
        for (size_t i = 0; i < half; ++i) {
            next[i] = hn::ConcatEven(Tag<Word>(), square[2 * i + 1], square[2 * i]);
            next[half + i] = hn::ConcatOdd(Tag<Word>(), square[2 * i + 1], square[2 * i]);
        }
        return transpose<Word, steps_left - 1>(next);
    }
#endif
    return square;
}

/// The transpose of the square whose row i is the vector at first + i * stride.
template <typename Word>
HWY_INLINE Square<Word> load_transposed(const Word* first, size_t stride) {
    Square<Word> square{};
#pragma GCC unroll 16
    for (size_t i = 0; i < lane_count<Word>; ++i) square[i] = load(first + i * stride);
    return transpose<Word>(square);
}

}  // namespace ringmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
