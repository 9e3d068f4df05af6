#include "compute/texture.hpp"

#include "support/fail.hpp"
#include "support/integers.hpp"
#include "support/text.hpp"

namespace ringmill {

Texture::Texture(detail::Bytes pixels, std::string_view format, Size size)
    : pixels_(std::move(pixels)), format_(to_lower(format)), size_(size) {
    const runtime::PixelFormat parsed = compute::pixel_format(format_);
    for (const size_t side : {size.x, size.y, size.z}) {
        if (side == 0 || side > max_side) fail("texture: a side has from 1 to {} pixels, not {}", max_side, side);
    }
    const double bytes =
        static_cast<double>(size.x * size.y) * static_cast<double>(size.z) * parsed.channels * parsed.channel_bytes;
    if (bytes != static_cast<double>(pixels_.size)) {
        fail("texture: {} x {} x {} pixels of {} take {:.0f} bytes, but the buffer has {}", size.x, size.y, size.z,
             format_, bytes, pixels_.size);
    }
}

namespace compute {

PixelFormat pixel_format(std::string_view name) {
    constexpr std::array encodings{"unorm", "snorm", "uint", "sint", "float"};
    for (const std::string_view channels : {"r", "rg", "rgba", "bgra"}) {
        for (const u8 bytes : {1, 2, 4}) {
            for (size_t e = 0; e < encodings.size(); ++e) {
                const auto encoding = static_cast<PixelFormat::Encoding>(e);
                const bool is_colour = channels.size() == 4 && bytes == 1 && encoding == PixelFormat::unorm;
                const bool exists =
                    encoding == PixelFormat::real ? bytes > 1 : encoding >= PixelFormat::uint || bytes < 4;
                const std::string own = fmt::format("{}{}{}", channels, 8 * bytes, encodings[e]);
                const bool is_srgb = is_colour && name == own + "_srgb";
                if (exists && (is_colour || channels != "bgra") && (name == own || is_srgb))
                    return {static_cast<u8>(channels.size()), bytes, encoding, channels == "bgra", is_srgb};
            }
        }
    }
    fail("texture: '{}' is not a pixel format such as rgba8unorm, r16float or rg32uint", name);
}

TextureView view_of(const Texture& texture) {
    const Size& size = texture.size();
    return {nullptr,
            {static_cast<u32>(size.x), static_cast<u32>(size.y), static_cast<u32>(size.z)},
            pixel_format(texture.format())};
}

SamplerState state_of(const Sampler& sampler) {
    const auto mode = [&](size_t i) { return static_cast<SamplerState::Address>(sampler.address[i]); };
    const bool is_linear = sampler.filter == Sampler::Filter::linear;
    return {{mode(0), mode(1), mode(2)},
            static_cast<SamplerState::Border>(sampler.border),
            !sampler.normalized,
            is_linear,
            is_linear};
}

}  // namespace compute
}  // namespace ringmill
