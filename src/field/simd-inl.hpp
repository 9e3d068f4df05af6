// Prime-field arithmetic on SIMD lanes, with the names of kernels/field.cl. With a spare bit, a loose value is below
// 2p, as it is there. Without one, a loose value is canonical here, while on the device it may be any word. Highway
// includes this once for each instruction set.
#if defined(RINGMILL_FIELD_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RINGMILL_FIELD_SIMD_INL
#undef RINGMILL_FIELD_SIMD_INL
#else
#define RINGMILL_FIELD_SIMD_INL
#endif

#include <memory>

#include "field/goldilocks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ringmill::HWY_NAMESPACE {

template <typename WordType, bool spare_bit, bool is_goldilocks = false>
class SimdField {
public:
    using Word = WordType;
    using V = Vector<Word>;
    static constexpr size_t lanes = lane_count<Word>;
    static constexpr bool has_butterflies = false;  ///< Unlike those of lazy_fields-inl.hpp.

    /// One Factor in every lane.
    struct SharedFactor {
        V value, companion;
    };

    /// A Factor for each lane.
    struct LaneFactors {
        V value, companion;
    };

    explicit SimdField(const Modulus& modulus)
        : p_(splat<Word>(modulus.value())),
          p_inverse_(splat<Word>(modulus.word_inverse())),
          one_(constant(modulus.factor<Word>(1))) {}

    static HWY_INLINE SharedFactor constant(const Factor<Word>& w) {
        return {splat<Word>(w.value), splat<Word>(w.companion)};
    }

    [[nodiscard]] HWY_INLINE bool is_one(const Factor<Word>& w) const { return w.value == hn::GetLane(one_.value); }

    [[nodiscard]] HWY_INLINE V reduce_once(V x) const {
        if constexpr (is_goldilocks) return goldilocks::sub(x, p_);
        return hn::Min(x, hn::Sub(x, p_));
    }
    [[nodiscard]] HWY_INLINE V tighten(V loose) const { return spare_bit ? reduce_once(loose) : loose; }

    /// The residue of any word.
    [[nodiscard]] HWY_INLINE V reduce(V x) const { return spare_bit ? mul_factor(x, one_) : reduce_once(x); }

    [[nodiscard]] HWY_INLINE V sub(V a, V b) const {
        if constexpr (is_goldilocks) return goldilocks::sub(a, b);
        const V difference = hn::Sub(a, b);
        if constexpr (!spare_bit && sizeof(Word) == 4 && HWY_TARGET != HWY_AVX3) {
            // Before AVX-512 there is an unsigned maximum, but no unsigned comparison.
            return hn::Add(difference, hn::IfThenZeroElse(hn::Eq(hn::Max(a, b), a), p_));
        }
        const V wrapped = hn::Add(difference, p_);
        return spare_bit ? hn::Min(difference, wrapped) : hn::IfThenElse(hn::Lt(a, b), wrapped, difference);
    }

    [[nodiscard]] HWY_INLINE V add(V a, V b) const {
        if constexpr (is_goldilocks) return goldilocks::add(a, b);
        return spare_bit ? reduce_once(hn::Add(a, b)) : sub(a, hn::Sub(p_, b));
    }

    [[nodiscard]] HWY_INLINE V add_loose(V a, V b) const { return spare_bit ? hn::Add(a, b) : add(a, b); }
    [[nodiscard]] HWY_INLINE V sub_loose(V a, V b) const { return spare_bit ? hn::Add(hn::Sub(a, b), p_) : sub(a, b); }

    /// (high R + low) / R, for high < p.
    [[nodiscard]] HWY_INLINE V reduce_montgomery(V high, V low) const {
        return sub(high, mul_high_uniform(mul_low(low, p_inverse_), p_));
    }

    /// a b / R, for any word a.
    [[nodiscard]] HWY_INLINE V mul_montgomery(V a, V b) const {
        if constexpr (is_goldilocks) return goldilocks::mul_montgomery(a, b);
        return reduce_montgomery(mul_high(a, b), mul_low(a, b));
    }

    /// Whether `minus_product` exists, and is cheaper than the product.
    static constexpr bool negates_products = is_goldilocks;

    template <typename W>
    [[nodiscard]] static HWY_INLINE V minus_product(V x, const W& w) {
        return goldilocks::minus_product(x, w.companion, w.value);
    }

    /// x w as a loose value, for any word x.
    [[nodiscard]] HWY_INLINE V mul_factor_loose(V x, const SharedFactor& w) const {
        if constexpr (is_goldilocks) return sub(splat<Word>(0), minus_product(x, w));
        if constexpr (spare_bit) return hn::Sub(mul_low(x, w.value), mul_low(mul_high_uniform(x, w.companion), p_));
        return sub(mul_high_uniform(x, w.value), mul_high_uniform(mul_low(x, w.companion), p_));
    }

    [[nodiscard]] HWY_INLINE V mul_factor_loose(V x, const LaneFactors& w) const {
        if constexpr (is_goldilocks) return sub(splat<Word>(0), minus_product(x, w));
        if constexpr (spare_bit) return hn::Sub(mul_low(x, w.value), mul_low(mul_high(x, w.companion), p_));
        return sub(mul_high(x, w.value), mul_high_uniform(mul_low(x, w.companion), p_));
    }

    template <typename W>
    [[nodiscard]] HWY_INLINE V mul_factor(V x, const W& w) const {
        return tighten(mul_factor_loose(x, w));
    }

    /// What Modulus::factor gives for w, from w R.
    [[nodiscard]] HWY_INLINE LaneFactors factors_from_montgomery(V scaled) const {
        if constexpr (is_goldilocks) return {scaled, mul_montgomery(scaled, splat<Word>(pow2(32)))};
        const V zero = splat<Word>(0);
        const V over_p = mul_low(scaled, p_inverse_);
        return spare_bit ? LaneFactors{reduce_montgomery(zero, scaled), hn::Sub(zero, over_p)}
                         : LaneFactors{scaled, over_p};
    }

    /// The sum of a[i] b[i] / R over i below `count`, for any words a[i]. It is reduced once, where that is cheaper.
    template <typename GetA, typename GetB>
    [[nodiscard]] HWY_INLINE V dot_montgomery(size_t count, GetA a, GetB b) const {
#if HWY_TARGET != HWY_SCALAR
        if constexpr (sizeof(Word) == 4 && spare_bit) {
            // Even and odd lanes are summed apart, in 64 bits. Taking p from a high half keeps its sum below p R.
            const V high_p = hn::OddEven(p_, splat<Word>(0));
            V even = splat<Word>(0);
            V odd = even;
            for (size_t i = 0; i < count; ++i) {
                const V x = a(i);
                const V y = b(i);
                even = add_even_products(even, x, y);
                odd = add_even_products(odd, hn::DupOdd(x), hn::DupOdd(y));
                even = hn::Min(even, hn::Sub(even, high_p));
                odd = hn::Min(odd, hn::Sub(odd, high_p));
            }
            return reduce_montgomery(hn::OddEven(odd, hn::DupOdd(even)), hn::OddEven(hn::DupEven(odd), even));
        }
#endif
        V sum = splat<Word>(0);
        for (size_t i = 0; i < count; ++i) sum = add(sum, mul_montgomery(a(i), b(i)));
        return sum;
    }

private:
    V p_;
    V p_inverse_;
    SharedFactor one_;
};

using SimdGoldilocks = SimdField<u64, false, true>;

/// Calls body(field) with the SimdField that suits a modulus, and returns what that does.
template <typename Body>
auto with_simd_field(const Modulus& modulus, Body body) {
    if (modulus.word_bits() == 32) {
        return modulus.has_spare_bit() ? body(SimdField<u32, true>(modulus)) : body(SimdField<u32, false>(modulus));
    }
    if (modulus.is_goldilocks()) return body(SimdGoldilocks(modulus));
    return modulus.has_spare_bit() ? body(SimdField<u64, true>(modulus)) : body(SimdField<u64, false>(modulus));
}

/// A new Implementation<F>, for the SimdField F that suits a modulus.
template <typename Interface, template <typename> class Implementation, typename... Args>
std::unique_ptr<Interface> make_for_modulus(const Modulus& modulus, const Args&... arguments) {
    return with_simd_field(modulus, [&]<typename F>(const F& /*field*/) HWY_ATTR {
        return std::unique_ptr<Interface>(new Implementation<F>(arguments...));
    });
}

}  // namespace ringmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
