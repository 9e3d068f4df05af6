#include "compute/grid.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace ringmill::compute {
namespace {

using Extent = std::array<size_t, 3>;

/// CUDA's limits, which every target is held to, so that a grid that runs on one runs on all.
constexpr Extent max_groups{pow2(31) - 1, 65535, 65535};
constexpr size_t max_group_depth = 64;
constexpr size_t max_threads = pow2(40);

Extent extent_of(const Size& size) { return {size.x, size.y, size.z}; }

/// About 256 threads, as wide as the grid allows, so that neighbouring threads read neighbouring memory.
Extent default_group(const Extent& grid, size_t max_group_size) {
    size_t room = std::min<size_t>(256, max_group_size);
    Extent group{};
    for (size_t i = 0; i < group.size(); ++i) {
        group[i] = std::clamp<size_t>(grid[i], 1, i == 2 ? std::min(room, max_group_depth) : room);
        room /= group[i];
    }
    return group;
}

/// So many groups in one dimension, each of so many threads.
struct Run {
    size_t first, count, size;
};

std::vector<Run> runs_of(size_t threads, size_t group, size_t max_count) {
    std::vector<Run> runs;
    const size_t whole = threads / group;
    for (size_t first = 0; first < whole; first += max_count)
        runs.push_back({first, std::min(max_count, whole - first), group});
    if (threads % group != 0) runs.push_back({whole, 1, threads % group});
    return runs;
}

}  // namespace

std::vector<Part> cut_grid(const std::string& kernel, const Grid& grid, size_t max_group_size) {
    const Extent threads = extent_of(grid.threads);
    if (std::ranges::max(threads) >= pow2(32) || u128{threads[0]} * threads[1] * threads[2] > max_threads) {
        fail("kernel {}: a grid of {} x {} x {} is too large: the limits are 2^32 - 1 in a dimension and 2^40 in all",
             kernel, threads[0], threads[1], threads[2]);
    }
    const Extent group = grid.group ? extent_of(*grid.group) : default_group(threads, max_group_size);
    if (std::ranges::min(group) == 0 || std::ranges::max(group) > max_group_size ||
        group[0] * group[1] * group[2] > max_group_size || group[2] > max_group_depth) {
        fail("kernel {}: a group of {} x {} x {} is not possible: it must have 1 to {} threads, and be at most {} deep",
             kernel, group[0], group[1], group[2], max_group_size, max_group_depth);
    }

    std::vector<Part> parts(1);
    for (size_t i = 0; i < threads.size(); ++i) {
        std::vector<Part> finer;
        for (const Run& run : runs_of(threads[i], group[i], max_groups[i])) {
            for (Part part : parts) {
                part.region.grid[i] = threads[i];
                part.region.group[i] = group[i];
                part.region.first_group[i] = run.first;
                part.dispatch.groups[i] = run.count;
                part.dispatch.group[i] = run.size;
                finer.push_back(part);
            }
        }
        parts = std::move(finer);
    }
    return parts;
}

}  // namespace ringmill::compute
