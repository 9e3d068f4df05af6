// The double's buffers, textures and samplers.
#pragma once

#include <memory>

#include "ringmill/texture.hpp"
#include "tests/metal_double/objects.hpp"

namespace ringmill::metal_double {

constexpr size_t max_buffer_bytes = size_t{4096} * MiB;
constexpr size_t threadgroup_memory_bytes = 32 * KiB;

struct Gpu final : Object {};

/// All the bytes of the caller's memory that buffers have been made over.
size_t shared_bytes();
size_t allocated_bytes();

/// An argument buffer names it by `handle`, which for a buffer is its address on the GPU, and is not the host's.
struct Resource : Object {
    explicit Resource(size_t span = 1);
    ~Resource() override;

    /// The living one that a handle leads into, or null.
    static Resource* find(u64 handle);

    u64 handle;
    size_t size;
};

struct MetalBuffer final : Resource {
    MetalBuffer(size_t bytes, void* callers);
    ~MetalBuffer() override;

    /// Ends the process unless the range is within it.
    [[nodiscard]] std::byte* at(size_t offset, size_t bytes) const;

    std::shared_ptr<void> own;
    void* contents;
};

struct TextureShape {
    MTL::TextureType type = MTL::TextureType2D;
    MTL::PixelFormat format = MTL::PixelFormatRGBA8Unorm;
    Size size;
    size_t layers = 1;
    MTL::TextureUsage usage = MTL::TextureUsageShaderRead;
};

struct MetalTexture final : Resource {
    explicit MetalTexture(const TextureShape& wanted);

    [[nodiscard]] size_t slices() const { return shape.type == MTL::TextureTypeCube ? 6 : shape.layers; }
    [[nodiscard]] size_t slice_bytes() const { return pixels.size() / slices(); }
    [[nodiscard]] Texture on(const Device& cpu);

    TextureShape shape;
    std::string format;
    size_t pixel_bytes;
    std::vector<std::byte> pixels;
};

struct MetalSampler final : Resource {
    Sampler sampler;
    bool is_for_argument_buffers = false;
};

}  // namespace ringmill::metal_double
