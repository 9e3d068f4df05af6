#include "tests/metal_double/resources.hpp"

#include <unistd.h>

#include <cstring>
#include <mutex>

#include "compute/texture.hpp"
#include "support/text.hpp"

namespace ringmill::metal_double {
namespace {

std::atomic<size_t> bytes_shared = 0;
std::atomic<size_t> bytes_allocated = 0;

struct Handles {
    std::mutex mutex;
    std::map<u64, Resource*> all;
    u64 next = pow2(60);
};

Handles& handles() {
    static auto* only = new Handles;
    return *only;
}

size_t page() { return ::sysconf(_SC_PAGESIZE); }

const char* name_of(MTL::PixelFormat format) {
#define RINGMILL_FORMAT(name) \
    if (format == MTL::PixelFormat##name) return #name;
#define RINGMILL_CHANNELS(name) RINGMILL_FORMAT(R##name) RINGMILL_FORMAT(RG##name) RINGMILL_FORMAT(RGBA##name)
    // clang-format off
    RINGMILL_CHANNELS(8Unorm) RINGMILL_CHANNELS(8Snorm) RINGMILL_CHANNELS(8Uint) RINGMILL_CHANNELS(8Sint)
    RINGMILL_CHANNELS(16Unorm) RINGMILL_CHANNELS(16Snorm) RINGMILL_CHANNELS(16Uint) RINGMILL_CHANNELS(16Sint)
    RINGMILL_CHANNELS(16Float) RINGMILL_CHANNELS(32Uint) RINGMILL_CHANNELS(32Sint) RINGMILL_CHANNELS(32Float)
    RINGMILL_FORMAT(BGRA8Unorm) RINGMILL_FORMAT(BGRA8Unorm_sRGB) RINGMILL_FORMAT(RGBA8Unorm_sRGB)
    // clang-format on
#undef RINGMILL_CHANNELS
#undef RINGMILL_FORMAT
                    require(format == MTL::PixelFormatDepth32Float || format == MTL::PixelFormatDepth16Unorm,
                            "the pixel format exists");
    return format == MTL::PixelFormatDepth32Float ? "r32float" : "r16unorm";
}

struct TextureDescriptor final : Object {
    TextureShape shape;
};

struct SamplerDescriptor final : Object {
    void set_address(size_t axis, MTL::SamplerAddressMode mode) {
        using enum Sampler::Address;
        require(mode != MTL::SamplerAddressModeClampToBorderColor || !is_virtual(),
                "border colours need the family Apple7");
        sampler.address.at(axis) =
            std::array{clamp_to_edge, mirror_clamp_to_edge, repeat, mirrored_repeat, clamp_to_zero, clamp_to_border}.at(
                mode);
    }

    Sampler sampler;
    bool is_for_argument_buffers = false;
};

MetalBuffer* new_buffer(size_t bytes, MTL::ResourceOptions options, void* callers) {
    require(bytes != 0 && bytes <= max_buffer_bytes, "a buffer has from 1 byte to maxBufferLength");
    require(options == MTL::ResourceStorageModeShared, "the double's buffers are shared");
    return new MetalBuffer(bytes, callers);
}

void define_buffers() {
    method("newBufferWithLength:options:", [](Gpu& /*gpu*/, size_t bytes, MTL::ResourceOptions options) {
        return new_buffer(bytes, options, nullptr);
    });
    method("newBufferWithBytes:length:options:",
           [](Gpu& /*gpu*/, const void* from, size_t bytes, MTL::ResourceOptions options) {
               MetalBuffer* buffer = new_buffer(bytes, options, nullptr);
               std::memcpy(buffer->contents, from, bytes);
               return buffer;
           });
    method("newBufferWithBytesNoCopy:length:options:deallocator:", [](Gpu& /*gpu*/, void* callers, size_t bytes,
                                                                      MTL::ResourceOptions options, void* /*block*/) {
        require((reinterpret_cast<size_t>(callers) | bytes) % page() == 0, "a buffer with no copy is whole pages");
        bytes_shared += bytes;
        return new_buffer(bytes, options, callers);
    });
    method("contents", [](MetalBuffer& self) { return self.contents; });
    method("gpuAddress", [](MetalBuffer& self) { return self.handle; });
    method("gpuResourceID", [](Resource& self) {
        const auto* sampler = dynamic_cast<MetalSampler*>(&self);
        require(sampler == nullptr || sampler->is_for_argument_buffers,
                "a sampler in an argument buffer was made for that");
        return self.handle;
    });
}

void define_textures() {
    allocatable<TextureDescriptor>("MTLTextureDescriptor");
    method("setTextureType:", [](TextureDescriptor& self, MTL::TextureType type) { self.shape.type = type; });
    method("setPixelFormat:", [](TextureDescriptor& self, MTL::PixelFormat format) { self.shape.format = format; });
    method("setWidth:", [](TextureDescriptor& self, size_t x) { self.shape.size.x = x; });
    method("setHeight:", [](TextureDescriptor& self, size_t y) { self.shape.size.y = y; });
    method("setDepth:", [](TextureDescriptor& self, size_t z) { self.shape.size.z = z; });
    method("setArrayLength:", [](TextureDescriptor& self, size_t layers) { self.shape.layers = layers; });
    method("setUsage:", [](TextureDescriptor& self, MTL::TextureUsage usage) { self.shape.usage = usage; });
    method("setStorageMode:", [](TextureDescriptor& /*self*/, MTL::StorageMode /*any*/) {});
    method("newTextureWithDescriptor:",
           [](Gpu& /*gpu*/, TextureDescriptor* wanted) { return new MetalTexture(wanted->shape); });
}

void define_samplers() {
    using Mode = MTL::SamplerAddressMode;
    allocatable<SamplerDescriptor>("MTLSamplerDescriptor");
    method("setSAddressMode:", [](SamplerDescriptor& self, Mode mode) { self.set_address(0, mode); });
    method("setTAddressMode:", [](SamplerDescriptor& self, Mode mode) { self.set_address(1, mode); });
    method("setRAddressMode:", [](SamplerDescriptor& self, Mode mode) { self.set_address(2, mode); });
    method("setBorderColor:",
           [](SamplerDescriptor& self, size_t colour) { self.sampler.border = static_cast<Sampler::Border>(colour); });
    method("setMagFilter:",
           [](SamplerDescriptor& self, size_t filter) { self.sampler.filter = static_cast<Sampler::Filter>(filter); });
    method("setMinFilter:", [](SamplerDescriptor& /*self*/, size_t /*filter*/) {});
    method("setNormalizedCoordinates:", [](SamplerDescriptor& self, bool is) { self.sampler.normalized = is; });
    method("setSupportArgumentBuffers:", [](SamplerDescriptor& self, bool is) { self.is_for_argument_buffers = is; });
    method("newSamplerStateWithDescriptor:", [](Gpu& /*gpu*/, SamplerDescriptor* wanted) {
        for (const Sampler::Address mode : wanted->sampler.address)
            require(wanted->sampler.normalized || mode < Sampler::Address::repeat,
                    "a sampler that counts pixels clamps");
        auto* made = new MetalSampler;
        made->sampler = wanted->sampler;
        made->is_for_argument_buffers = wanted->is_for_argument_buffers;
        return made;
    });
}

}  // namespace

size_t shared_bytes() { return bytes_shared; }
size_t allocated_bytes() { return bytes_allocated; }

Resource::Resource(size_t span) : size(span) {
    const std::lock_guard lock(handles().mutex);
    handle = std::exchange(handles().next, handles().next + round_up(span + 1, page()));
    handles().all[handle] = this;
}

Resource::~Resource() {
    const std::lock_guard lock(handles().mutex);
    handles().all.erase(handle);
}

Resource* Resource::find(u64 handle) {
    const std::lock_guard lock(handles().mutex);
    const auto after = handles().all.upper_bound(handle);
    if (after == handles().all.begin()) return nullptr;
    Resource* found = std::prev(after)->second;
    return handle < found->handle + found->size ? found : nullptr;
}

MetalBuffer::MetalBuffer(size_t bytes, void* callers) : Resource(bytes), contents(callers) {
    if (callers != nullptr) return;
    own.reset(contents = std::aligned_alloc(page(), round_up(bytes, page())), std::free);
    bytes_allocated += bytes;
}

MetalBuffer::~MetalBuffer() { bytes_allocated -= own ? size : 0; }

std::byte* MetalBuffer::at(size_t offset, size_t bytes) const {
    require(offset < size && bytes <= size - offset, "{} bytes from {} lie within a buffer of {}", bytes, offset, size);
    return static_cast<std::byte*>(contents) + offset;
}

MetalTexture::MetalTexture(const TextureShape& wanted) : shape(wanted), format(name_of(wanted.format)) {
    const auto is = [&](auto... types) { return ((shape.type == types) || ...); };
    const auto [x, y, z] = shape.size;
    require(y == 1 || !is(MTL::TextureType1D, MTL::TextureType1DArray, MTL::TextureTypeTextureBuffer),
            "a row has no height");
    require(z == 1 || is(MTL::TextureType3D), "only a 3D texture has a depth");
    require(shape.layers == 1 || is(MTL::TextureType1DArray, MTL::TextureType2DArray), "only an array has layers");
    require(std::max({x, y, z}) <= (is(MTL::TextureType3D) ? 2048 : 16384) || is(MTL::TextureTypeTextureBuffer),
            "a texture's sides are within the limit");
    const runtime::PixelFormat parsed = compute::pixel_format(to_lower(format));
    pixel_bytes = size_t{parsed.channels} * parsed.channel_bytes;
    pixels.assign(x * y * z * slices() * pixel_bytes, std::byte{0xee});
}

Texture MetalTexture::on(const Device& cpu) {
    Size whole = shape.size;
    (shape.type == MTL::TextureType1DArray ? whole.y : whole.z) *= slices();
    return {Buffer<std::byte>::wrap(cpu, pixels.data(), pixels.size()), format, whole};
}

void define_resources() {
    define_buffers();
    define_textures();
    define_samplers();
}

// An M1, or the GPU of one of GitHub's virtual machines.
void define_device() {
    method("name", [](Gpu& /*gpu*/) {
        return autoreleased<String>(is_virtual() ? "Apple Paravirtual device" : "Test double");
    });
    method("supportsFamily:", [](Gpu& /*gpu*/, MTL::GPUFamily family) {
        return family <= (is_virtual() ? MTL::GPUFamilyApple5 : MTL::GPUFamilyApple7);
    });
    method("recommendedMaxWorkingSetSize", [](Gpu& /*gpu*/) { return is_virtual() ? 0 : max_buffer_bytes; });
    method("maxBufferLength", [](Gpu& /*gpu*/) { return max_buffer_bytes; });
    method("maxThreadgroupMemoryLength", [](Gpu& /*gpu*/) { return threadgroup_memory_bytes; });
    method("currentAllocatedSize", [](Gpu& /*gpu*/) { return allocated_bytes(); });
    method("readWriteTextureSupport", [](Gpu& /*gpu*/) { return MTL::ReadWriteTextureTier2; });
    method("argumentBuffersSupport",
           [](Gpu& /*gpu*/) { return is_virtual() ? MTL::ArgumentBuffersTier1 : MTL::ArgumentBuffersTier2; });
}

}  // namespace ringmill::metal_double

// NOLINTBEGIN(readability-identifier-naming): these are Apple's names.
extern "C" MTL::Device* MTLCreateSystemDefaultDevice() {
    return reinterpret_cast<MTL::Device*>(new ringmill::metal_double::Gpu);
}

extern "C" NS::Array* MTLCopyAllDevices() {
    using namespace ringmill::metal_double;
    auto* all = new Array;
    if (!is_virtual()) all->items.emplace_back(held<Gpu>());
    return reinterpret_cast<NS::Array*>(all);
}
// NOLINTEND(readability-identifier-naming)
