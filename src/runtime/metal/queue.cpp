// Work is gathered in a command buffer, which is committed when it is full or a marker is recorded. Metal orders the
// commands of one queue wherever they use the same buffer.
#include <cstring>
#include <deque>

#include "runtime/metal/objects.hpp"
#include "support/fail.hpp"
#include "support/wait.hpp"

namespace ringmill::runtime::metal {
namespace {

constexpr size_t commands_per_buffer = 32;

MTL::Buffer* handle_of(const Bytes& bytes) {
    return bytes.memory ? static_cast<const MetalMemory&>(*bytes.memory).handle() : nullptr;
}

MTL::Size size_of(const std::array<size_t, 3>& extent) { return {extent[0], extent[1], extent[2]}; }

/// On macOS a blit works in units of four bytes.
bool can_blit(const Bytes& bytes) { return bytes.offset % 4 == 0 && bytes.size % 4 == 0; }

/// A queue's committed command buffers. One that failed stays, so every later marker reports it.
class Committed {
public:
    /// Returns how many there have been.
    u64 add(Owned<MTL::CommandBuffer> commands) {
        const std::lock_guard lock(mutex_);
        running_.push_back(std::move(commands));
        return finished_ + running_.size();
    }

    u64 finished() {
        const Pool pool;
        const std::lock_guard lock(mutex_);
        for (; !running_.empty(); running_.pop_front(), ++finished_) {
            const MTL::CommandBufferStatus status = running_.front()->status();
            if (status == MTL::CommandBufferStatusError) {
                fail<DeviceError>("metal: queued work failed: {}", describe(running_.front()->error()));
            }
            if (status != MTL::CommandBufferStatusCompleted) break;
        }
        return finished_;
    }

private:
    std::mutex mutex_;
    std::deque<Owned<MTL::CommandBuffer>> running_;
    u64 finished_ = 0;
};

struct MetalMarker final : Marker {
    [[nodiscard]] bool done() const override { return committed->finished() >= number; }
    [[nodiscard]] double seconds_since(const Marker& earlier) const override {
        const double start = static_cast<const MetalMarker&>(earlier).commands->GPUEndTime();
        if (start == 0 || commands->GPUEndTime() == 0) fail<DeviceError>("metal: the device gave no time for an event");
        return commands->GPUEndTime() - start;
    }

    std::shared_ptr<Committed> committed;
    Owned<MTL::CommandBuffer> commands;
    Owned<MTL::Event> event;
    u64 number = 0;  ///< Of its command buffer, which gives the event this value.
};

class MetalQueue final : public Queue {
public:
    explicit MetalQueue(MTL::Device& device)
        : queue_(NS::TransferPtr(device.newCommandQueue())), event_(NS::TransferPtr(device.newEvent())) {
        if (!queue_ || !event_) fail<DeviceError>("metal: cannot make a command queue");
    }

    MetalQueue(const MetalQueue&) = delete;
    MetalQueue& operator=(const MetalQueue&) = delete;

    ~MetalQueue() override {
        try {
            await();
        } catch (const DeviceError&) {
            // Nobody is left to ask for the failed work's result.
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
        encode([&](MTL::CommandBuffer& commands) {
            MTL::BlitCommandEncoder* blit = commands.blitCommandEncoder();
            blit->copyFromBuffer(handle_of(from), from.offset, handle_of(to), to.offset, to.size);
            blit->endEncoding();
        });
    }

    void clear(const Bytes& bytes) override {
        if (!can_blit(bytes)) {
            await();
            std::memset(bytes.address(), 0, bytes.size);
            return;
        }
        encode([&](MTL::CommandBuffer& commands) {
            MTL::BlitCommandEncoder* blit = commands.blitCommandEncoder();
            blit->fillBuffer(handle_of(bytes), {bytes.offset, bytes.size}, 0);
            blit->endEncoding();
        });
    }

    void launch(const Program& program, const Dispatch& dispatch, std::span<const Argument> arguments) override {
        encode([&](MTL::CommandBuffer& commands) {
            MTL::ComputeCommandEncoder* encoder = commands.computeCommandEncoder();
            encoder->setComputePipelineState(static_cast<const MetalProgram&>(program).pipeline.get());
            for (size_t i = 0; i < arguments.size(); ++i) bind(*encoder, arguments[i], arguments[i].slot.value_or(i));
            encoder->dispatchThreads(size_of(dispatch.threads()), size_of(dispatch.group));
            encoder->endEncoding();
        });
    }

    std::shared_ptr<Marker> record() override {
        const Pool pool;
        const std::lock_guard lock(mutex_);
        const auto marker = std::make_shared<MetalMarker>();
        marker->committed = committed_;
        marker->event = event_;
        marker->commands = NS::RetainPtr(&open_commands());
        marker->commands->encodeSignalEvent(event_.get(), commits_ + 1);
        commit();
        marker->number = commits_;
        return marker;
    }

    void wait_for(const Marker& marker) override {
        const auto& other = static_cast<const MetalMarker&>(marker);
        encode([&](MTL::CommandBuffer& commands) { commands.encodeWait(other.event.get(), other.number); });
    }

private:
    static void bind(MTL::ComputeCommandEncoder& encoder, const Argument& argument, size_t slot) {
        if (argument.buffer != nullptr) {
            encoder.setBuffer(handle_of(*argument.buffer), argument.buffer->offset, slot);
        } else if (argument.local_bytes != 0) {
            encoder.setThreadgroupMemoryLength(round_up(argument.local_bytes, 16), slot);
        } else {
            encoder.setBytes(argument.value.data(), argument.value.size(), slot);
        }
    }

    MTL::CommandBuffer& open_commands() {
        if (!open_) open_ = NS::RetainPtr(queue_->commandBuffer());
        if (!open_) fail<DeviceError>("metal: cannot make a command buffer");
        return *open_.get();
    }

    template <typename Encode>
    void encode(Encode one_command) {
        const Pool pool;
        const std::lock_guard lock(mutex_);
        one_command(open_commands());
        if (++open_count_ < commands_per_buffer) return;
        commit();
        committed_->finished();  // Lets go of the finished ones, and of their buffers.
    }

    void commit() {
        open_->commit();
        commits_ = committed_->add(open_);
        open_.reset();
        open_count_ = 0;
    }

    void await() {
        const std::shared_ptr<Marker> end = record();
        wait_until([&] { return end->done(); });
    }

    Owned<MTL::CommandQueue> queue_;
    Owned<MTL::Event> event_;
    std::shared_ptr<Committed> committed_ = std::make_shared<Committed>();
    std::mutex mutex_;
    Owned<MTL::CommandBuffer> open_;
    size_t open_count_ = 0;
    u64 commits_ = 0;
};

}  // namespace

std::unique_ptr<Queue> make_queue(MTL::Device& device) {
    const Pool pool;
    return std::make_unique<MetalQueue>(device);
}

}  // namespace ringmill::runtime::metal
