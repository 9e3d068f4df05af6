// The preferences here were measured on an H100. Any of them gives the same result.
#include "ntt/gpu_plan.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "support/fail.hpp"

namespace ringmill::ntt {
namespace {

constexpr unsigned longest_column = 10;
constexpr unsigned longest_row = 16;

/// Transposing needs a pass before it, and enough lines to fill its tiles.
constexpr unsigned shortest_transposed = 14;

/// log2 of a thread's elements, by log2 of the line's length.
constexpr std::array<unsigned, longest_row + 1> points_for{0, 1, 2, 3, 4, 3, 3, 4, 4, 5, 5, 4, 4, 5, 5, 5, 4};

class Planner {
public:
    Planner(const DeviceInfo& device, const Modulus& modulus, Load load)
        : device_(device), modulus_(modulus), narrow_(modulus.word_bits() == 32), load_(load) {}

    /// The cheapest lengths, from the top, or none if nothing fits.
    [[nodiscard]] std::vector<unsigned> lengths(unsigned log_size, Lowest lowest) const {
        std::vector<unsigned> best;
        double least = 0;
        for (unsigned last = lowest == Lowest::transposed ? 5 : std::min(log_size, 1U);
             last <= std::min(log_size, longest_row); ++last) {
            if (!shape(last, lowest) || (lowest == Lowest::transposed && log_size - last < 5)) continue;
            for (unsigned longest = longest_column; longest > 0; --longest) {
                if (!shape(longest, Lowest::columns)) continue;
                std::vector<unsigned> parts =
                    last == log_size ? std::vector<unsigned>() : even_parts(log_size - last, longest);
                double total = cost(last, lowest);
                for (const unsigned part : parts) total += cost(part, Lowest::columns);
                parts.push_back(last);
                if (best.empty() || total < least) std::tie(best, least) = std::pair(parts, total);
            }
        }
        return best;
    }

    /// Nothing if the device has no room for such lines.
    [[nodiscard]] std::optional<GroupShape> shape(unsigned log_length, Lowest kind) const {
        const Domain sizes{modulus_, log_length, false, 1};
        const unsigned log_points = points_for[log_length];
        if (log_length > (kind != Lowest::rows ? longest_column : narrow_ ? longest_row : 12)) return std::nullopt;

        // Lines side by side come 128 bytes at a time, since shorter accesses cost nearly as much. But two tiles must
        // fit a multiprocessor, so that one is computed while the other loads.
        const unsigned log_word = floor_log2(modulus_.word_bytes());
        const unsigned least_tile = kind == Lowest::rows ? log_length : std::min(log_length + 7, 16U) - log_word;
        const unsigned log_cluster = log_length >= 15 ? 3 : 0;
        for (unsigned log_tile = std::max(least_tile, log_points + 7); log_tile >= least_tile; --log_tile) {
            const GroupShape shape{log_tile, log_points, kind == Lowest::columns ? log_tile - log_length : 0,
                                   log_cluster};
            if (shape.fits(sizes, device_, kind == Lowest::transposed ? transposing_bytes(shape, log_length) : 0))
                return shape;
            if (log_tile == 0) break;
        }
        return std::nullopt;
    }

    /// The padding of `store_transposed` in kernels/pass.cl, beyond that of an exchange.
    [[nodiscard]] size_t transposing_bytes(const GroupShape& shape, unsigned log_length) const {
        return 2 * pow2(shape.log_tile - log_length) * modulus_.word_bytes();
    }

    /// How many threads to keep on a multiprocessor, which sets how many registers each may have.
    [[nodiscard]] size_t resident_threads(const GroupShape& shape) const {
        if (!narrow_) return shape.log_points == 5 ? 512 : 768;
        if (shape.log_points == 5) return shape.log_tile >= 14 ? 1024 : 768;
        return shape.log_cluster > 0 ? 2048 : 1536;
    }

private:
    /// In trips through memory, which is what a pass costs until its arithmetic takes longer.
    [[nodiscard]] double cost(unsigned log_length, Lowest kind) const {
        const double tie_break = 1e-4 * log_length * log_length;
        if (log_length <= 8) return 1 + tie_break;
        if (!narrow_) return (kind == Lowest::rows ? 1.4 : 1.2) + tie_break;
        if (kind == Lowest::rows) return (log_length <= 11 ? 1 : 1.05 + 0.1 * (log_length - 12)) + tie_break;
        return (log_length == 9 && load_ == Load::heavy ? 1.02 : 1.2) + tie_break;
    }

    const DeviceInfo& device_;
    const Modulus& modulus_;
    bool narrow_;
    Load load_;
};

}  // namespace

std::vector<PassPlan> plan_passes(const DeviceInfo& device, const Network& network, Lowest lowest, Load load) {
    const bool can_transpose = network.direction == Direction::split && network.log_size >= shortest_transposed;
    if (lowest == Lowest::transposed && !can_transpose) return {};
    const Planner planner(device, network.modulus, load);
    const std::vector<unsigned> lengths = planner.lengths(network.log_size, lowest);
    if (lengths.empty() && lowest != Lowest::transposed) {
        fail("ntt: {} is too small: it allows groups of {} threads with {} bytes of local memory", device.id,
             device.max_group_size, device.local_memory_bytes);
    }
    std::vector<PassPlan> plans;
    for (const Pass& pass : make_passes(network, lengths)) {
        const Lowest kind = pass.below == 0 ? lowest : Lowest::columns;
        const GroupShape shape = planner.shape(pass.log_length, kind).value();
        const unsigned log_low = (pass.log_length - shape.log_points) / 2;
        runtime::KernelSpec kernel = group_kernel("ntt/kernels/pass.cl", domain_of(network, pass), shape);
        kernel.defines.set("MERGING", network.direction == Direction::merge ? 1 : 0)
            .set("TRANSPOSING", kind == Lowest::transposed ? 1 : 0)
            .set("LOG_LOW", log_low);
        kernel.want_resident(device, planner.resident_threads(shape));
        if (kind == Lowest::transposed) kernel.local_bytes += planner.transposing_bytes(shape, pass.log_length);
        plans.push_back({pass, shape, log_low, kernel});
    }
    return plans;
}

}  // namespace ringmill::ntt
