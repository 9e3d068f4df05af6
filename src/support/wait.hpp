#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace ringmill {

/// Polls until done() holds. Drivers' own waits spin a core. This spins for 4 ms, since a sleep can run 0.4 ms
/// over, and then sleeps for a 64th of the time waited so far, and for at most 2 ms.
template <typename Predicate>
void wait_until(Predicate done) {
    using namespace std::chrono_literals;
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    while (!done()) {
        const Clock::duration waited = Clock::now() - start;
        if (waited < 4ms) {
            std::this_thread::yield();
        } else {
            std::this_thread::sleep_for(std::min<Clock::duration>(waited / 64, 2ms));
        }
    }
}

}  // namespace ringmill
