// Work is gathered in a command buffer, which is committed when it has enough or a marker is recorded.
//
// Metal orders only the commands that use the same buffer object, and the caller's memory may be wrapped in several. So
// each encoder waits at a fence for the one before it.
#include <cstring>

#include "runtime/metal/bindings.hpp"
#include "runtime/metal/command_buffers.hpp"
#include "support/wait.hpp"

namespace ringmill::runtime::metal {
namespace {

// While a display is on, macOS ends a command buffer that runs for some hundreds of milliseconds.
constexpr size_t most_commands = 32;
constexpr size_t most_work = pow2(23);

/// It is as long as any value, since validation compares it with the parameter's type.
constexpr size_t placeholder_bytes = 4 * KiB;

MTL::Size size_of(const std::array<size_t, 3>& extent) { return {extent[0], extent[1], extent[2]}; }

/// On macOS a blit works in units of four bytes.
bool can_blit(const Bytes& bytes) { return bytes.offset % 4 == 0 && bytes.size % 4 == 0; }

class MetalQueue final : public Queue {
public:
    explicit MetalQueue(MTL::Device& device)
        : device_(NS::RetainPtr(&device)),
          queue_(NS::TransferPtr(device.newCommandQueue())),
          event_(NS::TransferPtr(device.newEvent())),
          fence_(NS::TransferPtr(device.newFence())),
          placeholder_(NS::TransferPtr(device.newBuffer(placeholder_bytes, MTL::ResourceStorageModeShared))) {
        if (!queue_ || !event_ || !fence_ || !placeholder_) fail<DeviceError>("metal: cannot make a command queue");
    }

    MetalQueue(const MetalQueue&) = delete;
    MetalQueue& operator=(const MetalQueue&) = delete;

    ~MetalQueue() override {
        try {
            await();
        } catch (const DeviceError&) {
            // Ignored: nobody is left to ask for the failed work's result.
        }
    }

    void upload(const Bytes& to, const void* from) override {
        await();
        std::memmove(to.address(), from, to.size);
    }

    void download(void* to, const Bytes& from) override {
        await();
        std::memmove(to, from.address(), from.size);
    }

    void copy(const Bytes& to, const Bytes& from) override {
        if (!can_blit(to) || !can_blit(from)) return upload(to, from.address());
        add(to.size / 4, [&] {
            blit([&](MTL::BlitCommandEncoder& encoder) {
                encoder.copyFromBuffer(handle_of(from), from.offset, handle_of(to), to.offset, to.size);
            });
        });
    }

    void clear(const Bytes& bytes) override {
        if (!can_blit(bytes)) {
            await();
            std::memset(bytes.address(), 0, bytes.size);
            return;
        }
        add(bytes.size / 4, [&] {
            blit([&](MTL::BlitCommandEncoder& encoder) {
                encoder.fillBuffer(handle_of(bytes), {bytes.offset, bytes.size}, 0);
            });
        });
    }

    void launch(const Program& program, const Dispatch& dispatch, std::span<const Argument> arguments) override {
        const Pool pool;
        const Bindings bindings(*device_.get(), arguments);
        const std::array threads = dispatch.threads();
        // A thread counts as several words, since it does at least a few products.
        add(8 * threads[0] * threads[1] * threads[2] + bindings.size_bytes() / 4, [&] {
            bindings.keep_in(open_.kept);
            if (bindings.has_textures(false)) blit([&](auto& encoder) { bindings.fill_textures(encoder); });
            in_order(*open_.commands->computeCommandEncoder(), [&](MTL::ComputeCommandEncoder& encoder) {
                encoder.setComputePipelineState(static_cast<const MetalProgram&>(program).pipeline.get());
                bindings.bind(encoder, *placeholder_.get());
                encoder.dispatchThreads(size_of(threads), size_of(dispatch.group));
            });
            if (bindings.has_textures(true)) blit([&](auto& encoder) { bindings.save_textures(encoder); });
        });
    }

    std::shared_ptr<Marker> record() override {
        const Pool pool;
        const std::lock_guard lock(mutex_);
        open();
        const auto marker = std::make_shared<MetalMarker>();
        marker->committed = committed_;
        marker->event = event_;
        marker->commands = open_.commands;
        marker->seen = open_.seen;
        marker->commands->encodeSignalEvent(event_.get(), commits_ + 1);
        commit();
        marker->number = commits_;
        return marker;
    }

    void wait_for(const Marker& marker) override {
        const auto& other = static_cast<const MetalMarker&>(marker);
        add(0, [&] { open_.commands->encodeWait(other.event.get(), other.number); });
    }

private:
    template <typename Encoder, typename Encode>
    void in_order(Encoder& encoder, Encode encode) {
        if (std::exchange(has_encoded_, true)) encoder.waitForFence(fence_.get());
        encode(encoder);
        encoder.updateFence(fence_.get());
        encoder.endEncoding();
    }

    template <typename Encode>
    void blit(Encode encode) {
        in_order(*open_.commands->blitCommandEncoder(), encode);
    }

    void open() {
        if (!open_.commands) open_.commands = NS::RetainPtr(queue_->commandBuffer());
        if (!open_.commands) fail<DeviceError>("metal: cannot make a command buffer");
    }

    /// A command with more than `most_work` has a command buffer to itself.
    template <typename Encode>
    void add(size_t work, Encode one_command) {
        const Pool pool;
        const std::lock_guard lock(mutex_);
        if (open_.work != 0 && open_.work + work > most_work) commit();
        open();
        one_command();
        open_.work += work;
        if (++open_.count < most_commands && open_.work < most_work) return;
        commit();
        committed_->finished();  // Lets go of the finished ones, and of their buffers.
    }

    void commit() { commits_ = committed_->add(std::exchange(open_, {})); }

    void await() {
        const std::shared_ptr<Marker> end = record();
        wait_until([&] { return end->done(); });
    }

    Owned<MTL::Device> device_;
    Owned<MTL::CommandQueue> queue_;
    Owned<MTL::Event> event_;
    Owned<MTL::Fence> fence_;
    Owned<MTL::Buffer> placeholder_;
    std::shared_ptr<Committed> committed_ = std::make_shared<Committed>();
    std::mutex mutex_;
    Submission open_;
    bool has_encoded_ = false;
    u64 commits_ = 0;
};

}  // namespace

std::unique_ptr<Queue> make_queue(MTL::Device& device) {
    const Pool pool;
    return std::make_unique<MetalQueue>(device);
}

}  // namespace ringmill::runtime::metal
