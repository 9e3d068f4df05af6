// The two ways in which a device is checked.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "ringmill/device.hpp"
#include "support/integers.hpp"

namespace ringmill::selftest {

struct Outcome {
    std::string check;
    std::string problem;      ///< Empty if the device was right.
    std::optional<u64> seed;  ///< That of a random trial.
};

/// Calls of it never overlap.
using Report = std::function<void(const Outcome&)>;

/// Reports in a fixed order.
void check_known_answers(const Device& device, const Report& report);

struct Campaign {
    u64 seed;  ///< Of the first trial. Each later one's is one more.
    u64 trials;
    double seconds;  ///< After which no more trials start.
};

/// Compares random operations with the CPU's, several at a time. A CPU is compared with its scalar code, and that with
/// the best vector code.
void check_at_random(const Device& device, const DeviceOptions& options, const Campaign& campaign,
                     const Report& report);

}  // namespace ringmill::selftest
