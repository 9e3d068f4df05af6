#include "runtime/metal/textures.hpp"

#include "support/fail.hpp"

namespace ringmill::runtime::metal {
namespace {

MTL::PixelFormat format_of(const TextureUse& use) {
    const PixelFormat& format = use.view.format;
    if (use.kind.shape == TextureKind::depths)
        return format.channel_bytes == 4 ? MTL::PixelFormatDepth32Float : MTL::PixelFormatDepth16Unorm;
    if (format.is_bgra) return format.is_srgb ? MTL::PixelFormatBGRA8Unorm_sRGB : MTL::PixelFormatBGRA8Unorm;
    if (format.is_srgb) return MTL::PixelFormatRGBA8Unorm_sRGB;

        // By the bytes of a channel, the encoding, and the channels.
#define RINGMILL_FORMATS(name) \
    { MTL::PixelFormatR##name, MTL::PixelFormatRG##name, MTL::PixelFormatRGBA##name }
    using Formats = std::array<std::array<MTL::PixelFormat, 3>, 5>;
    constexpr std::array all{
        Formats{
            {RINGMILL_FORMATS(8Unorm), RINGMILL_FORMATS(8Snorm), RINGMILL_FORMATS(8Uint), RINGMILL_FORMATS(8Sint), {}}},
        Formats{{RINGMILL_FORMATS(16Unorm), RINGMILL_FORMATS(16Snorm), RINGMILL_FORMATS(16Uint),
                 RINGMILL_FORMATS(16Sint), RINGMILL_FORMATS(16Float)}},
        Formats{{{}, {}, RINGMILL_FORMATS(32Uint), RINGMILL_FORMATS(32Sint), RINGMILL_FORMATS(32Float)}}};
#undef RINGMILL_FORMATS
    return all.at(format.channel_bytes / 2).at(format.encoding).at(format.channels / 2);
}

MTL::TextureType type_of(TextureKind kind) {
    if (kind.shape == TextureKind::buffer) return MTL::TextureTypeTextureBuffer;
    if (kind.shape == TextureKind::cube) return MTL::TextureTypeCube;
    if (kind.shape == TextureKind::volume) return MTL::TextureType3D;
    if (kind.shape == TextureKind::line) return kind.has_layers ? MTL::TextureType1DArray : MTL::TextureType1D;
    return kind.has_layers ? MTL::TextureType2DArray : MTL::TextureType2D;
}

/// The layers of an array or the faces of a cube, which are copied one at a time.
struct Slices {
    explicit Slices(const TextureUse& use)
        : each(use.view.size[0], use.view.size[1], use.view.size[2]),
          pixel_bytes(size_t{use.view.format.channels} * use.view.format.channel_bytes) {
        if (use.kind.shape != TextureKind::volume)
            count = std::exchange(use.kind.dimensions() == 2 && use.kind.has_layers ? each.height : each.depth, 1);
    }

    [[nodiscard]] size_t row_bytes() const { return each.width * pixel_bytes; }
    [[nodiscard]] size_t image_bytes() const { return each.depth == 1 ? 0 : row_bytes() * each.height; }
    [[nodiscard]] size_t offset_of(size_t slice) const { return slice * row_bytes() * each.height; }

    MTL::Size each;
    size_t pixel_bytes;
    size_t count = 1;
};

/// From the Metal Feature Set Tables, for Apple's GPUs. Metal ends the process past these.
void require_possible(MTL::Device& device, const TextureUse& use, const Slices& slices) {
    const size_t longest = use.kind.shape == TextureKind::buffer   ? pow2(28)
                           : use.kind.shape == TextureKind::volume ? 2048
                                                                   : 16384;
    if (std::max({slices.each.width, slices.each.height, slices.each.depth}) > longest || slices.count > 2048)
        fail("texture: on Metal one of this kind has at most {} pixels a side, and 2048 layers", longest);
    if (use.pixels.offset % slices.pixel_bytes != 0)
        fail("texture: on Metal its pixels must start at a multiple of {} bytes", slices.pixel_bytes);
    if (!use.kind.is_read || !use.kind.is_written) return;
    const PixelFormat& format = use.view.format;
    const bool is_in_first_tier = format.channels == 1 && format.channel_bytes == 4;
    const bool is_in_second_tier = format.channels != 2 && !format.is_bgra && !format.is_srgb &&
                                   format.encoding != PixelFormat::snorm &&
                                   (format.encoding != PixelFormat::unorm || format.channel_bytes == 1);
    if (device.readWriteTextureSupport() <
            (is_in_first_tier ? MTL::ReadWriteTextureTier1 : MTL::ReadWriteTextureTier2) ||
        !is_in_second_tier)
        fail("texture: on this GPU a kernel cannot both read and write one of that format");
}

}  // namespace

Owned<MTL::Texture> make_texture(MTL::Device& device, const TextureUse& use) {
    const Slices slices(use);
    require_possible(device, use, slices);
    const Owned<MTL::TextureDescriptor> wanted = NS::TransferPtr(MTL::TextureDescriptor::alloc()->init());
    wanted->setTextureType(type_of(use.kind));
    wanted->setPixelFormat(format_of(use));
    wanted->setWidth(slices.each.width);
    wanted->setHeight(slices.each.height);
    wanted->setDepth(slices.each.depth);
    wanted->setArrayLength(use.kind.has_layers ? slices.count : 1);
    wanted->setUsage(MTL::TextureUsageShaderRead |
                     (use.kind.is_written ? MTL::TextureUsageShaderWrite : MTL::TextureUsageUnknown));
    wanted->setStorageMode(MTL::StorageModePrivate);
    Owned<MTL::Texture> texture = NS::TransferPtr(device.newTexture(wanted.get()));
    if (!texture) fail<OutOfMemory>("metal: there is no room for a texture of {} bytes", use.pixels.size);
    return texture;
}

Owned<MTL::SamplerState> make_sampler(MTL::Device& device, const SamplerState& state) {
    const auto mode = [&](size_t axis) {
        if (state.counts_pixels && state.address[axis] > SamplerState::clamp_to_border)
            fail("sampler: on Metal one whose coordinates count pixels cannot repeat or mirror");
        if (state.address[axis] == SamplerState::clamp_to_border && !device.supportsFamily(MTL::GPUFamilyApple7))
            fail("sampler: this GPU has no border colours");
        return std::array{MTL::SamplerAddressModeClampToEdge,        MTL::SamplerAddressModeClampToZero,
                          MTL::SamplerAddressModeClampToBorderColor, MTL::SamplerAddressModeRepeat,
                          MTL::SamplerAddressModeMirrorRepeat,       MTL::SamplerAddressModeMirrorClampToEdge}
            .at(state.address[axis]);
    };
    const auto filter = [](bool is_linear) {
        return is_linear ? MTL::SamplerMinMagFilterLinear : MTL::SamplerMinMagFilterNearest;
    };
    const Owned<MTL::SamplerDescriptor> wanted = NS::TransferPtr(MTL::SamplerDescriptor::alloc()->init());
    wanted->setSAddressMode(mode(0));
    wanted->setTAddressMode(mode(1));
    wanted->setRAddressMode(mode(2));
    wanted->setBorderColor(std::array{MTL::SamplerBorderColorTransparentBlack, MTL::SamplerBorderColorOpaqueBlack,
                                      MTL::SamplerBorderColorOpaqueWhite}
                               .at(state.border));
    wanted->setMagFilter(filter(state.magnifies_linearly));
    wanted->setMinFilter(filter(state.minifies_linearly));
    wanted->setNormalizedCoordinates(!state.counts_pixels);
    wanted->setSupportArgumentBuffers(true);
    Owned<MTL::SamplerState> sampler = NS::TransferPtr(device.newSamplerState(wanted.get()));
    if (!sampler) fail<DeviceError>("metal: cannot make a sampler");
    return sampler;
}

void copy_to_texture(MTL::BlitCommandEncoder& blit, MTL::Texture& texture, const TextureUse& use) {
    const Slices slices(use);
    for (size_t i = 0; i < slices.count; ++i) {
        blit.copyFromBuffer(handle_of(use.pixels), use.pixels.offset + slices.offset_of(i), slices.row_bytes(),
                            slices.image_bytes(), slices.each, &texture, i, 0, {0, 0, 0});
    }
}

void copy_to_buffer(MTL::BlitCommandEncoder& blit, MTL::Texture& texture, const TextureUse& use) {
    const Slices slices(use);
    for (size_t i = 0; i < slices.count; ++i) {
        blit.copyFromTexture(&texture, i, 0, {0, 0, 0}, slices.each, handle_of(use.pixels),
                             use.pixels.offset + slices.offset_of(i), slices.row_bytes(), slices.image_bytes());
    }
}

}  // namespace ringmill::runtime::metal
