// The preferences here were measured on an H100. Any of them gives the same result.
#include "ntt/gpu_plan.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "support/fail.hpp"

namespace ringmill::ntt {
namespace {

constexpr unsigned longest_column = 10;
constexpr unsigned longest_row = 16;

/// Transposing needs a pass before it, and enough lines to fill its tiles.
constexpr unsigned shortest_transposed = 14;

/// log2 of a thread's elements, by log2 of the line's length.
constexpr std::array<unsigned, longest_row + 1> points_for{0, 1, 2, 3, 4, 3, 3, 4, 4, 5, 5, 4, 4, 5, 5, 5, 4};

/// The twists of a turn are tabulated for every block. With more blocks than this, it would save little anyway.
constexpr unsigned most_turned_log_blocks = 6;

/// The lengths of some passes, from the top.
struct Cut {
    std::vector<unsigned> lengths;
    double cost = std::numeric_limits<double>::infinity();
};

class Planner {
public:
    Planner(const DeviceInfo& device, const Modulus& modulus, Load load)
        : device_(device), modulus_(modulus), narrow_(modulus.word_bits() == 32), load_(load) {}

    /// The cheapest lengths, which are none if nothing fits. At least `least_above` bits stay above the lowest pass.
    [[nodiscard]] Cut cut(unsigned log_size, Lowest lowest, unsigned least_above = 0) const {
        Cut best;
        for (unsigned last = lowest == Lowest::transposed ? 5 : std::min(log_size, 1U);
             last + least_above <= log_size && last <= longest_row; ++last) {
            if (!shape(last, lowest)) continue;
            for (unsigned longest = longest_column; longest > 0; --longest) {
                if (!shape(longest, Lowest::columns)) continue;
                Cut next{last == log_size ? std::vector<unsigned>() : even_parts(log_size - last, longest),
                         cost(last, lowest)};
                for (const unsigned part : next.lengths) next.cost += cost(part, Lowest::columns);
                next.lengths.push_back(last);
                if (next.cost < best.cost) best = next;
            }
        }
        return best;
    }

    /// The lengths of an LDE's merge and split, which have the same top pass.
    [[nodiscard]] std::array<Cut, 2> cut_extension(unsigned log_size, double blocks, Lowest merging,
                                                   Lowest splitting) const {
        std::array<Cut, 2> best;
        double least = best[0].cost;
        for (unsigned top = 1; top <= longest_column && top < log_size; ++top) {
            if (!shape(top, Lowest::columns)) continue;
            std::array next{cut(log_size - top, merging), cut(log_size - top, splitting)};
            // The turn moves half as much as the passes that it replaces, and computes as much. Long lines leave it
            // only narrow tiles.
            const double turn = top <= 8 ? 0.75 : top == 9 ? 0.9 : 1.1;
            const double total = next[0].cost + blocks * next[1].cost + (blocks + 1) * turn;
            if (total >= least) continue;
            for (Cut& each : next) each.lengths.insert(each.lengths.begin(), top);
            std::tie(best, least) = std::pair(next, total);
        }
        return best;
    }

    [[nodiscard]] std::vector<PassPlan> plans(const Network& network, const Cut& cut, Lowest lowest) const {
        std::vector<PassPlan> plans;
        for (const Pass& pass : make_passes(network, cut.lengths)) {
            const Lowest kind = pass.below == 0 ? lowest : Lowest::columns;
            const GroupShape group = shape(pass.log_length, kind).value();
            PassPlan& plan = plans.emplace_back(plan_of("ntt/kernels/pass.cl", network, pass, group));
            plan.reorders = kind == Lowest::transposed || kind == Lowest::reordered;
            plan.kernel.want_resident(device_, resident_threads(plan.shape));
            if (kind == Lowest::transposed) plan.kernel.local_bytes += transposing_bytes(plan.shape, pass.log_length);
            plan.kernel.defines.set("MERGING", network.direction == Direction::merge ? 1 : 0)
                .set("REORDERING", plan.reorders ? 1 : 0)
                .set("LOG_LOW", plan.log_low);
        }
        return plans;
    }

    /// Its threads hold their elements twice, so its tiles are smaller than a pass's, and fewer fit a multiprocessor.
    [[nodiscard]] PassPlan turn(const Network& split, const Pass& pass) const {
        GroupShape group = shape(pass.log_length, Lowest::columns).value();
        const size_t word_bytes = modulus_.word_bytes();
        while (group.group_size() > 256 || word_bytes << group.log_tile > 32 * KiB) {
            --group.log_tile;
            --group.log_columns;
        }
        PassPlan plan = plan_of("ntt/kernels/turn.cl", split, pass, group);
        plan.kernel.want_resident(device_, std::min<size_t>(64 * KiB / (word_bytes << group.log_points), 1024));
        return plan;
    }

private:
    static PassPlan plan_of(std::string file, const Network& network, const Pass& pass, const GroupShape& group) {
        return {pass, group, (pass.log_length - group.log_points) / 2, false,
                group_kernel(std::move(file), domain_of(network, pass), group)};
    }

    /// Nothing if the device has no room for such lines.
    [[nodiscard]] std::optional<GroupShape> shape(unsigned log_length, Lowest kind) const {
        const Domain sizes{modulus_, log_length, false, 1};
        const unsigned log_points = points_for[log_length];
        if (log_length > (kind != Lowest::rows ? longest_column : narrow_ ? longest_row : 12)) return std::nullopt;

        // Lines side by side come 128 bytes at a time, since shorter accesses cost nearly as much. But two tiles must
        // fit a multiprocessor, so that one is computed while the other loads.
        const unsigned log_word = floor_log2(modulus_.word_bytes());
        // A light load gains more from twice as many tiles, and so does a transposed pass, of which one side is rows.
        const unsigned log_most_bytes = load_ == Load::light || kind == Lowest::transposed ? 15 : 16;
        const unsigned least_tile =
            kind == Lowest::rows ? log_length : std::min(log_length + 7, log_most_bytes) - log_word;
        const unsigned log_cluster = log_length >= 15 ? 3 : 0;
        for (unsigned log_tile = std::max(least_tile, log_points + 7); log_tile >= least_tile; --log_tile) {
            const GroupShape shape{log_tile, log_points,
                                   kind == Lowest::columns || kind == Lowest::reordered ? log_tile - log_length : 0,
                                   log_cluster};
            if (shape.fits(sizes, device_, kind == Lowest::transposed ? transposing_bytes(shape, log_length) : 0))
                return shape;
            if (log_tile == 0) break;
        }
        return std::nullopt;
    }

    /// The padding of a transposed tile in kernels/pass.cl, beyond that of an exchange.
    [[nodiscard]] size_t transposing_bytes(const GroupShape& shape, unsigned log_length) const {
        return 2 * pow2(shape.log_tile - log_length) * modulus_.word_bytes();
    }

    /// How many threads to keep on a multiprocessor, which sets how many registers each may have.
    [[nodiscard]] size_t resident_threads(const GroupShape& shape) const {
        if (!narrow_) return shape.log_points == 5 ? 512 : 768;
        if (shape.log_points == 5) return shape.log_tile >= 14 ? 1024 : 768;
        return shape.log_cluster > 0 ? 2048 : 1536;
    }

    /// In trips through memory, which is what a pass costs until its arithmetic takes longer.
    [[nodiscard]] double cost(unsigned log_length, Lowest kind) const {
        const double tie_break = 1e-4 * log_length * log_length;
        if (log_length <= 8) return 1 + tie_break;
        const bool is_heavy = load_ == Load::heavy;
        if (!narrow_ && kind == Lowest::rows) return (log_length == 11 && is_heavy ? 1.3 : 1.4) + tie_break;
        if (!narrow_) return (log_length == 9 && is_heavy ? 1.05 : 1.2) + tie_break;
        if (kind == Lowest::rows) return (log_length <= 11 ? 1 : 1.05 + 0.1 * (log_length - 12)) + tie_break;
        return (log_length == 9 && is_heavy ? 1.02 : 1.2) + tie_break;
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
    const Cut cut = planner.cut(network.log_size, lowest, lowest == Lowest::transposed ? 5 : 0);
    if (cut.lengths.empty() && lowest != Lowest::transposed) {
        fail("ntt: {} is too small: it allows groups of {} threads with {} bytes of local memory", device.id,
             device.max_group_size, device.local_memory_bytes);
    }
    return planner.plans(network, cut, lowest);
}

std::optional<ExtensionPlan> plan_extension(const DeviceInfo& device, const Network& split, Lowest merging,
                                            Lowest splitting, Load load) {
    // A group of the turn does its blocks one after the other, which a job that leaves the device idle would feel.
    if (split.log_blocks > (load == Load::light ? 1 : most_turned_log_blocks)) return std::nullopt;
    const Planner planner(device, split.modulus, load);
    if (planner.cut(split.log_size, splitting).lengths.size() < 2) return std::nullopt;
    const auto [down, up] =
        planner.cut_extension(split.log_size, static_cast<double>(pow2(split.log_blocks)), merging, splitting);
    if (down.lengths.empty()) return std::nullopt;
    std::vector<PassPlan> merges = planner.plans(interpolation_for(split), down, merging);
    const std::vector<PassPlan> splits = planner.plans(split, up, splitting);
    merges.pop_back();
    return ExtensionPlan{merges, planner.turn(split, splits[0].pass), {splits.begin() + 1, splits.end()}};
}

}  // namespace ringmill::ntt
