// metal-cpp keeps its selectors in the one file that defines these.
#define NS_PRIVATE_IMPLEMENTATION
#define MTL_PRIVATE_IMPLEMENTATION

#include <unistd.h>

#include <cstdlib>

#include "runtime/metal/objects.hpp"
#include "runtime/platforms.hpp"
#include "support/fail.hpp"

namespace ringmill::runtime {
namespace metal {
namespace {

/// Apple's own GPUs have 64-bit integers, and share the host's memory. In a virtual machine one reports an old family.
bool is_usable(MTL::Device* device) {
    return device != nullptr && (device->supportsFamily(MTL::GPUFamilyApple7) ||
                                 std::string_view(device->name()->utf8String()).starts_with("Apple Paravirtual"));
}

Owned<MTL::Device> find_gpu() {
    const Pool pool;
    const Owned<NS::Array> all = NS::TransferPtr(MTL::CopyAllDevices());
    for (NS::UInteger i = 0; i < all->count(); ++i) {
        if (is_usable(all->object<MTL::Device>(i))) return NS::RetainPtr(all->object<MTL::Device>(i));
    }
    // In a virtual machine the list may be empty.
    if (Owned<MTL::Device> only = NS::TransferPtr(MTL::CreateSystemDefaultDevice()); is_usable(only.get())) return only;
    fail<DeviceError>("there is no Apple GPU of the M1 generation or later");
}

size_t page_bytes() { return ::sysconf(_SC_PAGESIZE); }

/// In a virtual machine Metal may recommend 0.
size_t working_set(MTL::Device& device) {
    const size_t recommended = device.recommendedMaxWorkingSetSize();
    return recommended != 0 ? recommended : device.maxBufferLength();
}

DeviceInfo info_of(MTL::Device& device) {
    const Pool pool;
    return {.id = "metal:0",
            .name = device.name()->utf8String(),
            .is_gpu = true,
            .runs_kernels = true,
            .compute_units = 8,  // Metal does not say. This is an M1's.
            .memory_bytes = working_set(device),
            .max_buffer_bytes = device.maxBufferLength(),
            .max_group_size = 256,  // A pipeline's own limit falls with the registers that it needs.
            .local_memory_bytes = device.maxThreadgroupMemoryLength(),
            .vendor = "Apple"};
}

class MetalBackend final : public Backend {
public:
    MetalBackend(Owned<MTL::Device> device, const DeviceOptions& options)
        : Backend(info_of(*device.get()), "metal:0", options), device_(std::move(device)) {}

    [[nodiscard]] Toolchain toolchain() const override { return Toolchain::metal; }
    std::unique_ptr<Queue> make_queue() override { return metal::make_queue(*device_.get()); }

    [[nodiscard]] bool can_share(const void* host, size_t bytes) const override {
        return reinterpret_cast<size_t>(host) % page_bytes() == 0 &&
               round_up(bytes, page_bytes()) <= info().max_buffer_bytes;
    }

    std::shared_ptr<Memory> wrap_memory(void* address, size_t bytes) override {
        if (!can_share(address, bytes)) {
            fail("wrap: on Metal the memory must start at a multiple of {} bytes, and have at most {}", page_bytes(),
                 info().max_buffer_bytes);
        }
        const Pool pool;
        MTL::Buffer* buffer =
            device_->newBuffer(address, round_up(bytes, page_bytes()), MTL::ResourceStorageModeShared, nullptr);
        if (buffer == nullptr) fail<OutOfMemory>("wrap: Metal cannot use these {} bytes where they are", bytes);
        return std::make_shared<MetalMemory>(space(), NS::TransferPtr(buffer));
    }

private:
    std::unique_ptr<Memory> try_allocate(size_t bytes) override {
        // Metal would go on past its working set, and fail only when a command buffer runs.
        if (bytes > driver_free_bytes()) return nullptr;
        const Pool pool;
        MTL::Buffer* buffer = device_->newBuffer(bytes, MTL::ResourceStorageModeShared);
        return buffer != nullptr ? std::make_unique<MetalMemory>(space(), NS::TransferPtr(buffer)) : nullptr;
    }

    // Nothing needs pinning, but whole pages can be shared.
    std::shared_ptr<void> try_allocate_pinned(size_t bytes) override {
        return {std::aligned_alloc(page_bytes(), round_up(bytes, page_bytes())), std::free};
    }

    [[nodiscard]] size_t driver_free_bytes() const override {
        const size_t all = working_set(*device_.get());
        return all - std::min<size_t>(all, device_->currentAllocatedSize());
    }

    // Metal gives no binary back, and has a cache of its own.
    [[nodiscard]] std::string compiler_identity() const override { return "Metal"; }
    [[nodiscard]] Compiled compile(const KernelSource& /*source*/) const override { return {}; }
    [[nodiscard]] std::unique_ptr<Program> load(const KernelSource& source,
                                                const std::string& /*binary*/) const override {
        return make_program(*device_.get(), source);
    }

    Owned<MTL::Device> device_;
};

std::vector<DeviceInfo> list_gpus() { return {info_of(*find_gpu().get())}; }

std::shared_ptr<Backend> open_gpu(size_t /*index*/, const DeviceOptions& options) {
    return std::make_shared<MetalBackend>(find_gpu(), options);
}

}  // namespace
}  // namespace metal

// It comes after OpenCL because it has never run on a Mac.
extern const Platform metal_platform{"metal", Toolchain::metal, 3, metal::list_gpus, metal::open_gpu};

}  // namespace ringmill::runtime
