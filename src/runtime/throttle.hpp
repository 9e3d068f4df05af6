#pragma once

#include <chrono>
#include <deque>
#include <thread>

#include "ringmill/stream.hpp"

namespace ringmill::runtime {

/// Keeps the host a few pieces of work ahead of a stream, and asleep for the rest of the time. A driver whose queue is
/// full would spin instead.
class Throttle {
public:
    /// Call it after queueing each piece, which should last a millisecond or more.
    void pace(const Stream& stream) {
        using namespace std::chrono_literals;
        ends_.push_back(stream.record());
        if (ends_.size() <= pieces_ahead) return;
        // With so much still queued, waking late leaves the device no gap.
        for (auto nap = 500us; !ends_.front().done(); nap = std::min(2 * nap, 16000us))
            std::this_thread::sleep_for(nap);
        ends_.pop_front();
    }

private:
    static constexpr std::size_t pieces_ahead = 4;

    std::deque<Event> ends_;
};

}  // namespace ringmill::runtime
