// Harvey's lazy butterflies for 64-bit words with several spare bits, on AVX-512. Highway includes this once for each
// instruction set. Each field has:
//
//   split(a, b, w)   (a + w b, a - w b), from and to *large* values
//   merge(a, b, w)   (a + b, (a - b) w), from and to *loose* values
//   settle(large)    the canonical value
//   scale(large, w)  the canonical product
#if defined(RINGMILL_FIELD_LAZY_FIELDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RINGMILL_FIELD_LAZY_FIELDS_INL
#undef RINGMILL_FIELD_LAZY_FIELDS_INL
#else
#define RINGMILL_FIELD_LAZY_FIELDS_INL
#endif

#include "field/simd-inl.hpp"

#if HWY_TARGET == HWY_AVX3
HWY_BEFORE_NAMESPACE();
namespace ringmill::HWY_NAMESPACE {

struct LazyField {
    using Word = u64;
    using V = V64;
    static constexpr size_t lanes = lane_count<u64>;
    static constexpr bool has_butterflies = true;

    struct SharedFactor {
        V value, companion;
    };

    static HWY_INLINE SharedFactor constant(const Factor<u64>& w) {
        return {splat<u64>(w.value), splat<u64>(w.companion)};
    }

    /// For x below twice the bound.
    static HWY_INLINE V below(V x, V bound) { return hn::Min(x, hn::Sub(x, bound)); }
};

/// For p < 2^50, with the 52-bit products of AVX-512 IFMA. Loose values are below 2p. A large value is the low 52 bits
/// of its word. The products ignore the other bits, so those are never cleared.
class Field52 : public LazyField {
public:
    static bool suits(const Modulus& modulus) {
        return modulus.value() < pow2(50) && __builtin_cpu_supports("avx512ifma") != 0;
    }

    static Factor<u64> factor(const Modulus& modulus, u64 w) { return {w, modulus.factor(w).companion >> 12}; }

    explicit Field52(const Modulus& modulus)
        : p_(splat<u64>(modulus.value())),
          twice_(hn::Add(p_, p_)),
          minus_p_(splat<u64>(-modulus.value())),
          reciprocal_(splat<u64>(pow2(52) / modulus.value())),
          top_bit_(splat<u64>(pow2(51))),
          low_bits_(splat<u64>(pow2(52) - 1)) {}

    // Taking 2p from a value that has bit 51 leaves room for a product, as does lacking that bit.
    HWY_INLINE void split(V& a, V& b, const SharedFactor& w) const {
        const V x{_mm512_mask_sub_epi64(a.raw, _mm512_test_epi64_mask(a.raw, top_bit_.raw), a.raw, twice_.raw)};
        const V y = product(b, w);
        a = hn::Add(x, y);
        b = hn::Sub(hn::Add(x, twice_), y);
    }

    HWY_INLINE void merge(V& a, V& b, const SharedFactor& w) const {
        const V difference = minus(a, b);
        a = below(hn::Add(a, b), twice_);
        b = hn::And(product(difference, w), low_bits_);
    }

    [[nodiscard]] HWY_INLINE V minus(V a, V b) const { return hn::Sub(hn::Add(a, twice_), b); }
    [[nodiscard]] HWY_INLINE V settle(V x) const { return canonical(add_low(x, high(x, reciprocal_), minus_p_)); }
    [[nodiscard]] HWY_INLINE V scale(V x, const SharedFactor& w) const { return canonical(product(x, w)); }

private:
    // As assembly, since Highway 1.0 has no target with these instructions.
    static HWY_INLINE V add_low(V sum, V a, V b) {
        asm("vpmadd52luq %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
        return sum;
    }
    static HWY_INLINE V low(V a, V b) {
        V x;
        asm("vpxorq %0, %0, %0; vpmadd52luq %2, %1, %0" : "=&v"(x.raw) : "v"(a.raw), "v"(b.raw));
        return x;
    }
    static HWY_INLINE V high(V a, V b) {
        V x;
        asm("vpxorq %0, %0, %0; vpmadd52huq %2, %1, %0" : "=&v"(x.raw) : "v"(a.raw), "v"(b.raw));
        return x;
    }

    /// Shoup's product, whose low 52 bits are below 2p.
    [[nodiscard]] HWY_INLINE V product(V x, const SharedFactor& w) const {
        return add_low(low(x, w.value), high(x, w.companion), minus_p_);
    }

    [[nodiscard]] HWY_INLINE V canonical(V x) const { return below(hn::And(x, low_bits_), p_); }

    V p_, twice_, minus_p_, reciprocal_, top_bit_, low_bits_;
};

/// For p < 2^61. Loose values are below 4p, and large ones below 8p.
class Field61 : public LazyField {
public:
    static Factor<u64> factor(const Modulus& modulus, u64 w) { return modulus.factor(w); }

    explicit Field61(const Modulus& modulus)
        : p_(splat<u64>(modulus.value())), twice_(hn::Add(p_, p_)), four_times_(hn::Add(twice_, twice_)) {}

    HWY_INLINE void split(V& a, V& b, const SharedFactor& w) const {
        const V x = below(a, four_times_);
        const V y = product(b, w);
        a = hn::Add(x, y);
        b = minus(x, y);
    }

    HWY_INLINE void merge(V& a, V& b, const SharedFactor& w) const {
        const V difference = minus(a, b);
        a = below(hn::Add(a, b), four_times_);
        b = product(difference, w);
    }

    [[nodiscard]] HWY_INLINE V minus(V a, V b) const { return hn::Sub(hn::Add(a, four_times_), b); }
    [[nodiscard]] HWY_INLINE V settle(V x) const { return canonical(below(x, four_times_)); }
    [[nodiscard]] HWY_INLINE V scale(V x, const SharedFactor& w) const { return canonical(product(x, w)); }

private:
    static HWY_INLINE V upper(V x) { return hn::BitCast(Tag<u64>(), hn::Shuffle2301(halves(x))); }

    /// Shoup's product. Its quotient leaves out the product of the low halves and two carries, so it is short by at
    /// most 3.
    [[nodiscard]] HWY_INLINE V product(V x, const SharedFactor& w) const {
        const V high = upper(x);
        const V companion_high = upper(w.companion);
        const V quotient = hn::Add(hn::Add(hn::ShiftRight<32>(mul_low_halves(high, w.companion)),
                                           hn::ShiftRight<32>(mul_low_halves(x, companion_high))),
                                   mul_low_halves(high, companion_high));
        return hn::Sub(V{_mm512_mullo_epi64(x.raw, w.value.raw)}, V{_mm512_mullo_epi64(quotient.raw, p_.raw)});
    }

    [[nodiscard]] HWY_INLINE V canonical(V loose) const { return below(below(loose, twice_), p_); }

    V p_, twice_, four_times_;
};

}  // namespace ringmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
