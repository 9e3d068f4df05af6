// Apple's Metal, through metal-cpp.
#pragma once

#include <Metal/Metal.hpp>

#include "runtime/backend.hpp"

namespace ringmill::runtime::metal {

template <typename T>
using Owned = NS::SharedPtr<T>;

/// What a call returns without `new` in its name lives until the calling thread's innermost pool ends.
class Pool {
private:
    Owned<NS::AutoreleasePool> pool_ = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
};

inline std::string describe(const NS::Error* error) {
    return error != nullptr ? error->localizedDescription()->utf8String() : "Metal gives no reason";
}

/// In shared storage, or the caller's own pages. Command buffers keep it alive while they use it.
class MetalMemory final : public Memory {
public:
    MetalMemory(std::string space, Owned<MTL::Buffer> buffer) : Memory(std::move(space)), buffer_(std::move(buffer)) {}

    [[nodiscard]] void* address() const override { return buffer_->contents(); }
    [[nodiscard]] MTL::Buffer* handle() const { return buffer_.get(); }

private:
    Owned<MTL::Buffer> buffer_;
};

inline MTL::Buffer* handle_of(const Bytes& bytes) { return static_cast<const MetalMemory&>(*bytes.memory).handle(); }

struct MetalProgram final : Program {
    Owned<MTL::ComputePipelineState> pipeline;
};

std::unique_ptr<Program> make_program(MTL::Device& device, const KernelSource& source);
std::unique_ptr<Queue> make_queue(MTL::Device& device);

}  // namespace ringmill::runtime::metal
