// The conversions between a texture's stored pixels and a kernel's colours, by section 7.7 of Metal's specification.
#include "compute/metal/stdlib/packing.hpp"
#include "runtime/kernels/texture_info.hpp"

namespace ringmill_msl::_detail {

using ringmill::runtime::PixelFormat;

// A channel as a kernel computes with it: float, int or uint.
template <typename T>
using Channel = conditional_t<is_real<T>, float, conditional_t<is_unsigned<T>, uint, int>>;

inline uint largest_stored(PixelFormat format) {
    const bool has_sign = format.encoding == PixelFormat::snorm || format.encoding == PixelFormat::sint;
    return ~0u >> (32 - 8 * format.channel_bytes + has_sign);
}

inline int stored_channel(PixelFormat format, int channel) {
    return format.is_bgra && channel < 3 ? 2 - channel : channel;
}

template <typename C>
inline C load_channel(const char* pixel, PixelFormat format, int channel) {
    const int i = stored_channel(format, channel);
    const uint bits = format.channel_bytes == 1   ? reinterpret_cast<const uchar*>(pixel)[i]
                      : format.channel_bytes == 2 ? reinterpret_cast<const ushort*>(pixel)[i]
                                                  : reinterpret_cast<const uint*>(pixel)[i];
    const int with_sign = metal::extract_bits(static_cast<int>(bits), 0, 8 * format.channel_bytes);
    if constexpr (is_integer<C>) {
        return is_unsigned<C> ? bits : with_sign;
    } else {
        if (format.encoding == PixelFormat::real)
            return format.channel_bytes == 4 ? as_type<float>(bits) : HalfFormat::widen(bits);
        const float largest = largest_stored(format);
        if (format.encoding == PixelFormat::snorm) return metal::max(with_sign / largest, -1.0f);
        return format.is_srgb && channel < 3 ? from_srgb(bits / largest) : bits / largest;
    }
}

// A value that the format cannot hold becomes the nearest that it can, and a NaN becomes 0.
template <typename C>
inline void store_channel(char* pixel, PixelFormat format, int channel, C x) {
    uint bits = 0;
    if constexpr (is_integer<C>) {
        bits = metal::clamp(x, C(is_unsigned<C> ? 0 : ~largest_stored(format)), C(largest_stored(format)));
    } else if (format.encoding == PixelFormat::real) {
        bits = format.channel_bytes == 4 ? as_type<uint>(x) : HalfFormat::narrow(x);
    } else if (x == x) {
        x = metal::clamp(x, format.encoding == PixelFormat::snorm ? -1.0f : 0.0f, 1.0f);
        bits = static_cast<int>(metal::rint((format.is_srgb && channel < 3 ? to_srgb(x) : x) * largest_stored(format)));
    }
    const int i = stored_channel(format, channel);
    if (format.channel_bytes == 1) reinterpret_cast<uchar*>(pixel)[i] = bits;
    if (format.channel_bytes == 2) reinterpret_cast<ushort*>(pixel)[i] = bits;
    if (format.channel_bytes == 4) reinterpret_cast<uint*>(pixel)[i] = bits;
}

// The format's channels come from `given`. It reads as 0 in a colour that it lacks, and as 1 in alpha.
template <typename C, typename F>
inline metal::vec<C, 4> colour_of(PixelFormat format, F given) {
    metal::vec<C, 4> colour(0, 0, 0, 1);
    for (int i = 0; i < 4; ++i) {
        if (i < format.channels) colour[i] = given(i);
    }
    return colour;
}

}  // namespace ringmill_msl::_detail
