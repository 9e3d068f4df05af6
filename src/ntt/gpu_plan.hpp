// How a network is cut into passes for a device with given limits, and the shape of each pass's kernel.
#pragma once

#include <vector>

#include "ntt/group.hpp"
#include "ntt/network.hpp"

namespace ringmill::ntt {

/// How the lines of the lowest pass lie in memory. Those of every other pass are columns.
enum class Lowest {
    columns,
    rows,        ///< Each polynomial's elements are adjacent, in the input and in the output.
    transposed,  ///< As rows, and the pass writes them in natural order. It splits, and not in place.
};

/// Whether a job has enough elements to fill the device with the largest tiles.
enum class Load { light, heavy };

struct PassPlan {
    Pass pass;
    GroupShape shape;
    unsigned log_low;  ///< The bits in the low digit of a thread's place.
    runtime::KernelSpec kernel;
};

/// Transposing needs a pass before it, and enough lines to fill its tiles.
constexpr unsigned shortest_transposed = 14;

/// In the order in which they run. There are none if the device is too small for a transposing pass.
std::vector<PassPlan> plan_passes(const DeviceInfo& device, const Network& network, Lowest lowest, Load load);

}  // namespace ringmill::ntt
