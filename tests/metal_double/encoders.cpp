// The double's compute and blit encoders.
#include <cstring>

#include "tests/metal_double/command_buffers.hpp"
#include "tests/metal_double/dispatch.hpp"

namespace ringmill::metal_double {
namespace {

/// A display's watchdog. No command buffer takes another dispatch beyond so many threads.
constexpr size_t most_threads = pow2(21);

struct Fence final : Object {
    bool is_updated = false;
};

struct Encoder : Object {
    explicit Encoder(CommandBuffer* of) : buffer(of) {
        of->require_open();
        of->has_encoder = of->has_work = true;
    }
    ~Encoder() override { require(has_ended, "an encoder is ended before it is released"); }

    void add(std::function<void()> command) const {
        require(!has_ended, "nothing is encoded after endEncoding");
        buffer->commands.push_back(std::move(command));
    }

    Held<CommandBuffer> buffer;
    bool has_ended = false;
};

struct ComputeEncoder final : Encoder {
    using Encoder::Encoder;
    Dispatch state;
};

struct BlitEncoder final : Encoder {
    using Encoder::Encoder;

    /// Only whole slices are copied here.
    void copy_slice(MetalBuffer* linear, size_t offset, size_t row_bytes, size_t image_bytes, MTL::Size size,
                    MetalTexture* texture, size_t slice, bool inwards) const {
        const Size& whole = texture->shape.size;
        require(slice < texture->slices() && size.width == whole.x && size.height == whole.y && size.depth == whole.z,
                "a copy fits its texture");
        require(offset % texture->pixel_bytes == 0, "a copy of pixels starts at a multiple of their size");
        require(row_bytes == whole.x * texture->pixel_bytes && image_bytes == (whole.z == 1 ? 0 : row_bytes * whole.y),
                "a copy has its strides");
        std::byte* flat = linear->at(offset, texture->slice_bytes());
        add([=, kept = std::pair(Held(linear), Held(texture))] {
            std::byte* pixels = &kept.second->pixels[slice * texture->slice_bytes()];
            std::memcpy(inwards ? pixels : flat, inwards ? flat : pixels, texture->slice_bytes());
        });
    }
};

void define_compute() {
    method("computeCommandEncoder", [](CommandBuffer& self) { return autoreleased<ComputeEncoder>(&self); });
    method("setComputePipelineState:",
           [](ComputeEncoder& self, Pipeline* pipeline) { self.state.pipeline = pipeline; });
    method("setBuffer:offset:atIndex:", [](ComputeEncoder& self, MetalBuffer* buffer, size_t offset, size_t index) {
        require(index < 31, "there are 31 buffers");
        self.state.buffers[index] = {buffer, offset};
    });
    method("setBytes:length:atIndex:", [](ComputeEncoder& self, const void* bytes, size_t length, size_t index) {
        require(index < 31 && length != 0 && length <= 4 * KiB,
                "setBytes takes from 1 byte to 4 KiB, for one of 31 buffers");
        const Held<MetalBuffer> copy = held<MetalBuffer>(length, nullptr);
        std::memcpy(copy->contents, bytes, length);
        self.state.buffers[index] = {copy, 0};
    });
    method("setTexture:atIndex:",
           [](ComputeEncoder& self, MetalTexture* texture, size_t index) { self.state.textures[index] = texture; });
    method("setSamplerState:atIndex:",
           [](ComputeEncoder& self, MetalSampler* sampler, size_t index) { self.state.samplers[index] = sampler; });
    method("useResource:usage:", [](ComputeEncoder& self, Resource* resource, MTL::ResourceUsage /*usage*/) {
        self.state.used.insert(resource->handle);
    });
    method("setThreadgroupMemoryLength:atIndex:", [](ComputeEncoder& self, size_t bytes, size_t index) {
        require(bytes % 16 == 0, "threadgroup memory comes in units of 16 bytes");
        self.state.threadgroup_bytes[index] = bytes;
        size_t all = 0;
        for (const auto& each : self.state.threadgroup_bytes) all += each.second;
        require(all <= threadgroup_memory_bytes, "threadgroup memory is within the device's");
    });
    method("dispatchThreads:threadsPerThreadgroup:", [](ComputeEncoder& self, MTL::Size threads, MTL::Size group) {
        const size_t count = threads.width * threads.height * threads.depth;
        require(self.state.pipeline != nullptr && count != 0, "a dispatch has a pipeline, and threads");
        require(self.buffer->threads == 0 || self.buffer->threads + count <= most_threads,
                "a command buffer is short enough for a display");
        self.buffer->threads += count;
        self.add([state = self.state, threads, group] { state.run(threads, group); });
    });
}

void define_blits() {
    method("blitCommandEncoder", [](CommandBuffer& self) { return autoreleased<BlitEncoder>(&self); });
    method(
        "copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:",
        [](BlitEncoder& self, MetalBuffer* from, size_t from_offset, MetalBuffer* to, size_t to_offset, size_t bytes) {
            require((from_offset | to_offset | bytes) % 4 == 0, "a blit works in units of four bytes");
            self.add([=, from = Held(from), to = Held(to)] {
                std::memcpy(to->at(to_offset, bytes), from->at(from_offset, bytes), bytes);
            });
        });
    method("fillBuffer:range:value:", [](BlitEncoder& self, MetalBuffer* to, NS::Range range, u8 value) {
        require((range.location | range.length) % 4 == 0, "a blit works in units of four bytes");
        self.add([=, to = Held(to)] { std::memset(to->at(range.location, range.length), value, range.length); });
    });
    method(
        "copyFromBuffer:sourceOffset:sourceBytesPerRow:sourceBytesPerImage:sourceSize:toTexture:destinationSlice:"
        "destinationLevel:destinationOrigin:",
        [](BlitEncoder& self, MetalBuffer* from, size_t offset, size_t row_bytes, size_t image_bytes, MTL::Size size,
           MetalTexture* to,
           size_t slice) { self.copy_slice(from, offset, row_bytes, image_bytes, size, to, slice, true); });
    method(
        "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toBuffer:destinationOffset:"
        "destinationBytesPerRow:destinationBytesPerImage:",
        [](BlitEncoder& self, MetalTexture* from, size_t slice, size_t /*level*/, MTL::Origin /*origin*/,
           MTL::Size size, MetalBuffer* to, size_t offset, size_t row_bytes,
           size_t image_bytes) { self.copy_slice(to, offset, row_bytes, image_bytes, size, from, slice, false); });
}

}  // namespace

void define_encoders() {
    define_compute();
    define_blits();
    method("newFence", [](Gpu& /*gpu*/) { return new Fence; });
    method("updateFence:", [](Encoder& /*self*/, Fence* fence) { fence->is_updated = true; });
    method("waitForFence:", [](Encoder& /*self*/, Fence* fence) {
        require(fence->is_updated, "a fence is updated before it is waited for");
    });
    method("endEncoding", [](Encoder& self) {
        require(!std::exchange(self.has_ended, true), "an encoder ends once");
        self.buffer->has_encoder = false;
    });
}

}  // namespace ringmill::metal_double
