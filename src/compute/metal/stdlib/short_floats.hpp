// half and bfloat: stored in 16 bits, computed as float, and rounded to the nearest, ties to even, after each
// operation.
#include "compute/metal/stdlib/traits.hpp"

namespace ringmill_msl {
namespace _detail {

// x / 2^shift, rounded.
constexpr uint round_off(uint x, uint shift) { return (x + (1u << (shift - 1)) - 1 + (x >> shift & 1)) >> shift; }

struct HalfFormat {
    static constexpr ushort narrow(float x) {
#ifdef RINGMILL_HAS_HALF_CONVERSION
        if (!__builtin_is_constant_evaluated()) return _target::to_half(x);
#endif
        const uint sign = as_type<uint>(x) >> 16 & 0x8000;
        const uint size = as_type<uint>(x) & 0x7fffffff;
        if (size > 0x7f800000) return sign | 0x7e00;
        if (size >= 0x477ff000) return sign | 0x7c00;
        if (size >= 0x38800000) return sign | round_off(size - 0x38000000, 13);
        return sign | (size < 0x33000000 ? 0 : round_off((size & 0x7fffff) | 0x800000, 126 - (size >> 23)));
    }

    static constexpr float widen(ushort bits) {
#ifdef RINGMILL_HAS_HALF_CONVERSION
        if (!__builtin_is_constant_evaluated()) return _target::from_half(bits);
#endif
        const uint size = bits & 0x7fff;
        const uint wide =
            size < 0x400 ? as_type<uint>(size * 0x1p-24f) : (size << 13) + (size < 0x7c00 ? 0x38000000 : 0x70000000);
        return as_type<float>(wide | (bits & 0x8000u) << 16);
    }
};

struct BrainFormat {
    static constexpr ushort narrow(float x) {
        const uint bits = as_type<uint>(x);
        return (bits & 0x7fffffff) > 0x7f800000 ? bits >> 16 | 0x40 : round_off(bits, 16);
    }

    static constexpr float widen(ushort bits) { return as_type<float>(uint{bits} << 16); }
};

template <typename T, typename To, typename = void>
constexpr bool has_conversion = false;
template <typename T, typename To>
constexpr bool has_conversion<T, To, metal::void_t<decltype(metal::declval<T>().operator To())>> = true;

template <typename Format>
struct Short {
    Short() = default;

    template <typename T,
              enable_if_t<(is_integer<T> || is_real<T> || is_any<T, double>)&&!is_same_v<T, Short>, int> = 0>
    constexpr Short(T x) : bits(Format::narrow(static_cast<float>(x))) {}

    // A class that converts to another number. As an implicit conversion this would make calls ambiguous.
    template <typename T>
    using IfConverts = enable_if_t<metal::is_convertible_v<enable_if_t<__is_class(T) && !is_short<T>, T>, float> &&
                                       !has_conversion<T, Short>,
                                   int>;
    template <typename T, IfConverts<T> = 0>
    explicit constexpr Short(T x) : Short(static_cast<float>(x)) {}
    template <typename T, IfConverts<T> = 0>
    constexpr Short& operator=(T x) {
        return *this = Short(x);
    }

    template <typename T, enable_if_t<__is_enum(T), long> = 0>
    constexpr Short(T x) : Short(static_cast<float>(x)) {}

    template <typename T, enable_if_t<is_any<T, float> || is_integer<T>, int> = 0>
    constexpr operator T() const {
        return convert<T>(Format::widen(bits));
    }

    // As templates, these leave the type trivial.
    template <typename = void>
    Short(const volatile Short& other) : bits(other.bits) {}
    template <typename = void>
    void operator=(Short other) volatile {
        bits = other.bits;
    }
    template <typename T, enable_if_t<is_any<T, float>, char> = 0>
    operator T() const volatile {
        return Format::widen(bits);
    }

    ushort bits;
};

// What a lane is computed in.
template <typename T>
using Wide = conditional_t<is_short<T>, float, T>;

template <typename T>
constexpr Wide<T> widen(T x) {
    return x;
}

}  // namespace _detail

using half = _detail::Short<_detail::HalfFormat>;
using bfloat = _detail::Short<_detail::BrainFormat>;

namespace metal {

using ringmill_msl::half, ringmill_msl::bfloat;

// Sources specialise this, by Apple's name for it.
template <typename T, typename = void>
struct _numeric_limits_impl {};

template <typename T>
struct numeric_limits : _numeric_limits_impl<remove_cv_t<T>> {};

template <typename T>
struct _numeric_limits_impl<T, enable_if_t<_detail::is_integer<T>>> {
    static constexpr bool is_integer = true, is_signed = !_detail::is_unsigned<T>, has_infinity = false,
                          has_quiet_NaN = false;
    static constexpr int digits = is_same_v<T, bool> ? 1 : 8 * sizeof(T) - is_signed;
    static constexpr T max() { return ~ulong{0} >> (64 - digits); }
    static constexpr T min() { return is_signed ? -max() - 1 : 0; }
    static constexpr T lowest() { return min(); }
    static constexpr T infinity() { return 0; }
    static constexpr T quiet_NaN() { return 0; }
    static constexpr T epsilon() { return 0; }
};

template <typename T>
struct _numeric_limits_impl<T, enable_if_t<_detail::is_real<T>>> {
    static constexpr bool is_integer = false, is_signed = true, has_infinity = true, has_quiet_NaN = true;
    static constexpr int digits = is_same_v<T, float> ? 24 : is_same_v<T, half> ? 11 : 8;
    static constexpr T epsilon() { return 1.0f / (1 << (digits - 1)); }
    static constexpr T max() { return (2 - static_cast<float>(epsilon())) * (digits == 11 ? 0x1p15f : 0x1p127f); }
    static constexpr T min() { return digits == 11 ? 0x1p-14f : 0x1p-126f; }
    static constexpr T denorm_min() { return static_cast<float>(min()) * static_cast<float>(epsilon()); }
    static constexpr T lowest() { return -static_cast<float>(max()); }
    static constexpr T infinity() { return as_type<float>(0x7f800000); }
    static constexpr T quiet_NaN() { return as_type<float>(0x7fc00000); }
};

}  // namespace metal
}  // namespace ringmill_msl
