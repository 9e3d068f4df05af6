#pragma once

#include <chrono>

namespace ringmill {

/// Whether any work can have taken so long.
inline bool is_duration(double seconds) { return seconds >= 0 && seconds < 1e12; }

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace ringmill
