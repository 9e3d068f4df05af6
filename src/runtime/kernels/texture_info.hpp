// Textures and samplers, as the host describes them to a back end and to a translated kernel. Kernels include this too.
#ifndef RINGMILL_RUNTIME_TEXTURE_INFO
#define RINGMILL_RUNTIME_TEXTURE_INFO

namespace ringmill::runtime {

/// What a kernel's type for a texture says.
struct TextureKind {
    enum Shape : unsigned char { line, plane, volume, cube, depths, buffer };
    enum Components : unsigned char { reals, integers, naturals };

    /// The layers of an array, and the faces of cubes, are one.
    constexpr unsigned dimensions() const {  // NOLINT(modernize-use-nodiscard): kernels have no attributes.
        return shape == volume || shape == cube ? 3 : (shape == line || shape == buffer ? 1 : 2) + (has_layers ? 1 : 0);
    }

    Shape shape;
    Components components;
    bool has_layers;
    bool is_read;
    bool is_written;
};

struct PixelFormat {
    enum Encoding : unsigned char { unorm, snorm, uint, sint, real };

    unsigned char channels;
    unsigned char channel_bytes;
    Encoding encoding;
    bool is_bgra;
    bool is_srgb;
};

/// Its pixels have no padding, and x changes fastest. The layers of an array are its last dimension.
struct TextureView {
    void* pixels;
    unsigned size[3];
    PixelFormat format;
};

/// The numbers are those of the enumerations in ringmill::Sampler.
struct SamplerState {
    enum Address : unsigned char {
        clamp_to_edge,
        clamp_to_zero,
        clamp_to_border,
        repeat,
        mirrored_repeat,
        mirror_clamp_to_edge
    };
    enum Border : unsigned char { transparent_black, opaque_black, opaque_white };

    Address address[3];
    Border border;
    bool counts_pixels;
    bool magnifies_linearly;
    bool minifies_linearly;
};

}  // namespace ringmill::runtime

#endif
