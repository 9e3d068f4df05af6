// Which engine serves which members.
#include "gfn/arithmetic/engine.hpp"

#include <algorithm>

#include "gfn/arithmetic/fft/plan.hpp"
#include "runtime/backend.hpp"

namespace ringmill::gfn {
namespace {

/// Up to this size, a vector of members fits a core's second-level cache.
constexpr unsigned max_lane_log_size = 12;

/// Up to this size, a thread for each member beats all threads on one.
constexpr unsigned max_thread_log_size = 16;

/// The digits that keep one unit of a GPU busy.
constexpr size_t digits_per_unit = pow2(14);

}  // namespace

PackedBase widest_packing(const Members& members) {
    const auto narrower = [](const Gfn& x, const Gfn& y) { return PackedBase(x).base < PackedBase(y).base; };
    return PackedBase(*std::max_element(members.begin(), members.end(), narrower));
}

std::shared_ptr<Engine> make_engine(const Stream& stream, const Members& members) {
    const PackedBase packing(members[0]);
    if (packing.is_schoolbook()) {
        return side_by_side(stream, members, 1,
                            [&](const Members& one) { return make_schoolbook_engine(stream, one[0]); });
    }
    if (stream.device().info().runs_kernels) return make_gpu_engine(stream, members);

    const size_t threads = backend_of(stream.device()).host_threads();
    const size_t lanes = lane_engine_width(stream.device());
    if (packing.log_size <= max_lane_log_size && 2 * members.size() > threads * lanes) {
        return side_by_side(stream, members, lanes, [&](const Members& few) { return make_lane_engine(stream, few); });
    }
    return side_by_side(stream, members, 1, [&](const Members& one) {
        return make_cpu_engine(stream, one[0], members.size() == 1 ? threads : 1);
    });
}

std::shared_ptr<Engine> Engine::make_inexact(unsigned max_multiplier) const {
    const auto suits = [&](const Gfn& number) {
        return fft::Plan::choose(PackedBase(number), max_multiplier).has_value();
    };
    const std::optional<fft::Plan> plan = fft::Plan::choose(packing_, max_multiplier);
    if (!plan || !has_fft(stream_.device()) || !std::ranges::all_of(members_, suits)) return nullptr;
    const size_t threads = backend_of(stream_.device()).host_threads();
    return side_by_side(stream_, members_, ceil_div(count(), threads), [&](const Members& few) {
        return make_fft_engine(stream_, few, plan->cut, count() == 1 ? threads : 1);
    });
}

size_t best_member_count(const Device& device, unsigned log_size) {
    if (device.info().runs_kernels)
        return std::max<size_t>(1, device.info().compute_units * digits_per_unit >> log_size);
    const size_t threads = backend_of(device).host_threads();
    if (log_size <= max_lane_log_size) return threads * lane_engine_width(device);
    return log_size <= max_thread_log_size ? threads : 1;
}

}  // namespace ringmill::gfn
