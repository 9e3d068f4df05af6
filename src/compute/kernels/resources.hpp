// Textures, samplers and argument buffers, as the host hands them to a translated kernel. Both include this file.
#ifndef RINGMILL_MSL_RESOURCES
#define RINGMILL_MSL_RESOURCES

#include "runtime/kernels/parameter_info.hpp"

namespace ringmill::compute {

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
    enum Address : unsigned char { clamp_to_edge, clamp_to_zero, clamp_to_border, repeat, mirrored_repeat, mirror_clamp_to_edge };
    enum Border : unsigned char { transparent_black, opaque_black, opaque_white };

    Address address[3];
    Border border;
    bool counts_pixels;
    bool magnifies_linearly;
    bool minifies_linearly;
};

/// One node in the tree of a type that holds pointers, textures or samplers. Its members follow it, each with its own.
/// An array has one, which is its element.
struct MemberInfo {
    enum Form : unsigned { value, pointer, texture, sampler, structure, array };

    Form form;
    unsigned offset;  ///< In its structure.
    unsigned bytes;

    /// A structure's number in the source, an array's length, or the dimensions of a texture, with any layers.
    unsigned number;

    /// Of a value, or of what a pointer points to. For a texture `kind` is that of its components, and `size` is 1 if
    /// they have a sign.
    runtime::ParameterInfo info;
};

/// The trees of all the parameters that have one, in the order of their declaration, end a kernel's table.
constexpr unsigned max_members = 256;

}  // namespace ringmill::compute

#endif
