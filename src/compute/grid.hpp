// How a grid of threads is cut into launches of equal groups.
#pragma once

#include <array>
#include <vector>

#include "msl/kernels/region.hpp"
#include "ringmill/kernel.hpp"
#include "runtime/backend.hpp"

namespace ringmill::compute {

struct Part {
    msl::Region region;
    runtime::Dispatch dispatch;
};

/// The whole groups, and then those that are trimmed at each edge. Throws if the grid or its group is too large.
std::vector<Part> cut_grid(const std::string& kernel, const Grid& grid, size_t max_group_size);

}  // namespace ringmill::compute
