// The functions that pack a colour into a word, and unpack it.
#include "compute/metal/stdlib/functions.hpp"

namespace ringmill_msl::_detail {

inline float from_srgb(float x) { return x <= 0.04045f ? x / 12.92f : metal::pow((x + 0.055f) / 1.055f, 2.4f); }
inline float to_srgb(float x) { return x < 0.0031308f ? x * 12.92f : 1.055f * metal::pow(x, 1 / 2.4f) - 0.055f; }

}  // namespace ringmill_msl::_detail

namespace ringmill_msl::metal {

#define RINGMILL_PACK(name, Packed, N, lowest)                                                           \
    inline uint pack_float_to_##name(vec<float, N> x) {                                                  \
        x = select(x, vec<float, N>(0), x != x);                                                         \
        return as_type<uint>(vec<Packed, N>(rint(clamp(x, lowest, 1) * numeric_limits<Packed>::max()))); \
    }                                                                                                    \
    inline vec<float, N> unpack_##name##_to_float(uint x) {                                              \
        return max(vec<float, N>(as_type<vec<Packed, N>>(x)) / numeric_limits<Packed>::max(), lowest);   \
    }                                                                                                    \
    inline uint pack_half_to_##name(vec<half, N> x) { return pack_float_to_##name(vec<float, N>(x)); }   \
    inline vec<half, N> unpack_##name##_to_half(uint x) { return vec<half, N>(unpack_##name##_to_float(x)); }
RINGMILL_PACK(unorm4x8, uchar, 4, 0)
RINGMILL_PACK(snorm4x8, char, 4, -1)
RINGMILL_PACK(unorm2x16, ushort, 2, 0)
RINGMILL_PACK(snorm2x16, short, 2, -1)

inline uint pack_float_to_srgb_unorm4x8(float4 x) {
    return pack_float_to_unorm4x8({_detail::to_srgb(x.x), _detail::to_srgb(x.y), _detail::to_srgb(x.z), x.w});
}

inline float4 unpack_unorm4x8_srgb_to_float(uint word) {
    const float4 x = unpack_unorm4x8_to_float(word);
    return {_detail::from_srgb(x.x), _detail::from_srgb(x.y), _detail::from_srgb(x.z), x.w};
}

inline uint pack_half_to_srgb_unorm4x8(half4 x) { return pack_float_to_srgb_unorm4x8(float4(x)); }
inline half4 unpack_unorm4x8_srgb_to_half(uint word) { return half4(unpack_unorm4x8_srgb_to_float(word)); }

// The first channel has the lowest bits.
inline uint pack_float_to_unorm10a2(float4 x) {
    const uint4 bits(rint(saturate(x) * float4(1023, 1023, 1023, 3)));
    return bits.x | bits.y << 10 | bits.z << 20 | bits.w << 30;
}

inline float4 unpack_unorm10a2_to_float(uint word) {
    return float4(word & 1023, word >> 10 & 1023, word >> 20 & 1023, word >> 30) / float4(1023, 1023, 1023, 3);
}

inline uint pack_half_to_unorm10a2(half4 x) { return pack_float_to_unorm10a2(float4(x)); }
inline half4 unpack_unorm10a2_to_half(uint word) { return half4(unpack_unorm10a2_to_float(word)); }

}  // namespace ringmill_msl::metal
