// Textures and samplers, which are arguments of users' Metal kernels.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "ringmill/buffer.hpp"
#include "ringmill/export.h"

namespace ringmill {

/// A number of threads, or of pixels, in each dimension.
struct Size {
    std::size_t x = 1;
    std::size_t y = 1;
    std::size_t z = 1;
};

/// A buffer seen as a texture of one level. A kernel reads and writes the buffer itself.
///
/// The pixels have no padding, and x changes fastest. The kernel's parameter says whether the last dimension is a
/// depth, the layers of an array, or the six faces of a cube.
class Texture {
public:
    /// The most pixels in one dimension.
    static constexpr std::size_t max_side = 1 << 28;

    /// `format` is Metal's name for a pixel format, in any case: "r", "rg" or "rgba", then 8, 16 or 32, and then
    /// "unorm", "snorm", "uint", "sint" or "float". There are also "bgra8unorm", and "rgba8unorm_srgb" and
    /// "bgra8unorm_srgb". Throws unless the buffer has exactly the bytes of `size` such pixels.
    template <typename T>
    Texture(const Buffer<T>& pixels, std::string_view format, Size size)
        : Texture(detail::bytes_of(pixels), format, size) {}

    [[nodiscard]] const std::string& format() const { return format_; }
    [[nodiscard]] const Size& size() const { return size_; }

private:
    friend struct detail::Access;
    RINGMILL_API Texture(detail::Bytes pixels, std::string_view format, Size size);
    [[nodiscard]] const detail::Bytes& inside() const { return pixels_; }

    detail::Bytes pixels_;
    std::string format_;
    Size size_;
};

/// How a kernel samples a texture. The names and the defaults are Metal's.
struct Sampler {
    enum class Filter { nearest, linear };
    /// What a coordinate outside the texture gives.
    enum class Address { clamp_to_edge, clamp_to_zero, clamp_to_border, repeat, mirrored_repeat, mirror_clamp_to_edge };
    /// The colour outside the texture, for Address::clamp_to_border.
    enum class Border { transparent_black, opaque_black, opaque_white };

    Filter filter = Filter::nearest;
    /// The mode for each dimension.
    std::array<Address, 3> address{};
    /// Whether coordinates run from 0 to 1 across the texture, and do not count pixels.
    bool normalized = true;
    Border border = Border::transparent_black;
};

}  // namespace ringmill
