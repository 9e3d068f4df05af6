// Names from within Apple's headers. The specification has none of them, but MLX and candle use them.
#include "compute/metal/stdlib/simd_groups.hpp"

namespace ringmill_msl {

// The last argument of these chooses between fast and precise, and both are precise here.
constexpr int __METAL_FAST_MATH__ = 1, __METAL_MAYBE_FAST_MATH__ = 0, __METAL_PRECISE_MATH__ = 0;

// clang-format off
#define RINGMILL_OF_ONE(X) \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(ceil) X(cos) X(cosh) X(cospi) X(exp) X(exp10) X(exp2) \
    X(fabs) X(floor) X(fract) X(log) X(log10) X(log2) X(rint) X(round) X(rsqrt) X(saturate) X(sin) X(sinh) X(sinpi) \
    X(sqrt) X(tan) X(tanh) X(tanpi) X(trunc)
#define RINGMILL_OF_TWO(X) X(atan2) X(copysign) X(divide) X(fmax) X(fmin) X(fmod) X(ldexp) X(nextafter) X(pow) X(powr)
#define RINGMILL_OF_THREE(X) X(fma) X(fmax3) X(fmedian3) X(fmin3)
#define RINGMILL_OF_LANES(X) \
    X(simd_and) X(simd_broadcast) X(simd_broadcast_first) X(simd_max) X(simd_min) X(simd_or) X(simd_product) \
    X(simd_prefix_exclusive_product) X(simd_prefix_exclusive_sum) X(simd_prefix_inclusive_product) \
    X(simd_prefix_inclusive_sum) X(simd_shuffle) X(simd_shuffle_and_fill_down) X(simd_shuffle_and_fill_up) \
    X(simd_shuffle_down) X(simd_shuffle_rotate_down) X(simd_shuffle_rotate_up) X(simd_shuffle_up) \
    X(simd_shuffle_xor) X(simd_sum) X(simd_xor)

#define RINGMILL_INTERNAL_1(name) \
    template <typename A> constexpr auto __metal_##name(A x, int = 0) { return metal::name(x); }
#define RINGMILL_INTERNAL_2(name) \
    template <typename A, typename B> constexpr auto __metal_##name(A x, B y, int = 0) { return metal::name(x, y); }
#define RINGMILL_INTERNAL_3(name) \
    template <typename A> constexpr auto __metal_##name(A x, A y, A z, int = 0) { return metal::name(x, y, z); }
#define RINGMILL_INTERNAL(name) \
    template <typename... A> inline auto __metal_##name(A... operands) { return metal::name(operands...); }
RINGMILL_OF_ONE(RINGMILL_INTERNAL_1)
RINGMILL_OF_TWO(RINGMILL_INTERNAL_2)
RINGMILL_OF_THREE(RINGMILL_INTERNAL_3)
RINGMILL_OF_LANES(RINGMILL_INTERNAL)
// clang-format on

template <typename A, typename E>
constexpr auto __metal_frexp(A x, E* exponent) {
    return metal::frexp(x, *exponent);
}

template <typename T>
inline T __metal_get_simdgroup_size(T) {
    return _detail::simd_width;
}

template <typename T>
inline T __metal_get_thread_index_in_simdgroup(T) {
    return _target::lane();
}

namespace metal {

template <typename... Tests>
struct _disjunction : bool_constant<(Tests::value || ...)> {};
template <typename... Tests>
struct _conjunction : bool_constant<(Tests::value && ...)> {};

// What Apple's SIMD-group functions take.
template <typename T>
struct __is_valid_simdgroup_type
    : bool_constant<_detail::is_any<_detail::LaneOf<T>, char, uchar, short, ushort, int, uint, half, float>> {};

}  // namespace metal
}  // namespace ringmill_msl
