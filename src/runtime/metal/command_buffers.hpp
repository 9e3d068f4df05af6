// The command buffers that a queue has committed, and the markers that wait for them.
#pragma once

#include <deque>
#include <mutex>

#include "runtime/metal/objects.hpp"
#include "support/fail.hpp"
#include "support/stopwatch.hpp"

namespace ringmill::runtime::metal {

/// The host's clock, in seconds.
inline double host_time() {
    static const Stopwatch clock;
    return clock.seconds();
}

struct Submission {
    Owned<MTL::CommandBuffer> commands;

    /// What its argument buffers lead to. A command buffer does not keep those alive.
    std::vector<Owned<NS::Object>> kept;

    size_t count = 0;  ///< Of its commands.
    size_t work = 0;   ///< Their threads, and the words of their buffers.

    /// By the host's clock: its commit, and then the earliest time at which it is known to have ended.
    std::shared_ptr<double> seen = std::make_shared<double>();
};

/// One that failed stays, so every later marker reports it.
class Committed {
public:
    /// Returns how many there have been.
    u64 add(Submission submission) {
        *submission.seen = host_time();
        submission.commands->commit();
        const std::lock_guard lock(mutex_);
        running_.push_back(std::move(submission));
        return finished_ + running_.size();
    }

    u64 finished() {
        const Pool pool;
        const std::lock_guard lock(mutex_);
        for (; !running_.empty(); running_.pop_front(), ++finished_) {
            const Submission& first = running_.front();
            const MTL::CommandBufferStatus status = first.commands->status();
            if (status == MTL::CommandBufferStatusError)
                fail<DeviceError>("metal: queued work failed: {}", describe(first.commands->error()));
            if (status != MTL::CommandBufferStatusCompleted) break;
            last_seen_ = *first.seen = first.count != 0 ? host_time() : std::max(*first.seen, last_seen_);
        }
        return finished_;
    }

private:
    std::mutex mutex_;
    std::deque<Submission> running_;
    u64 finished_ = 0;
    double last_seen_ = 0;
};

struct MetalMarker final : Marker {
    [[nodiscard]] bool done() const override { return committed->finished() >= number; }

    /// A command buffer with no work may have no time, and neither may any of a virtual machine's.
    [[nodiscard]] double seconds_since(const Marker& earlier) const override {
        const auto& other = static_cast<const MetalMarker&>(earlier);
        const double start = other.commands->GPUEndTime();
        const double end = commands->GPUEndTime();
        return start != 0 && end != 0 ? end - start : *seen - *other.seen;
    }

    std::shared_ptr<Committed> committed;
    Owned<MTL::CommandBuffer> commands;
    std::shared_ptr<const double> seen;
    Owned<MTL::Event> event;
    u64 number = 0;  ///< Of its command buffer, which gives the event this value.
};

}  // namespace ringmill::runtime::metal
