#include "commit/ajtai/gpu_plan.hpp"

#include <algorithm>

#include "field/defines.hpp"
#include "support/fail.hpp"

namespace ringmill::commit {
namespace {

/// The fewest rounds that the device allows, of even length, in groups of 128 threads where it can. A small ring with
/// many rows has shorter rounds, since a thread with fewer points has room for the sums of more rows, which share its
/// transform.
ntt::GroupShape choose_shape(const DeviceInfo& device, const ntt::Domain& ring, size_t rank) {
    const unsigned balanced =
        std::max<unsigned>(3, ceil_div(ring.log_size, std::max<u64>(2, ceil_div(ring.log_size, 5))));
    const unsigned wanted = rank >= 8 && ring.log_size <= 7 ? 2 : balanced;
    for (unsigned log_points = wanted; log_points <= std::min(6U, ring.log_size); ++log_points) {
        for (unsigned log_tile = std::max(log_points + 7, ring.log_size); log_tile >= ring.log_size; --log_tile) {
            const ntt::GroupShape shape{log_tile, log_points};
            if (shape.fits(ring, device)) return shape;
        }
    }
    const ntt::GroupShape smallest{
        .log_tile = ring.log_size, .log_points = std::min(6U, ring.log_size), .padded = false};
    if (smallest.fits(ring, device)) return smallest;
    fail("commit: degree {} does not fit {}, which allows groups of {} threads with {} bytes of local memory",
         ring.size(), device.id, device.max_group_size, device.local_memory_bytes);
}

}  // namespace

runtime::KernelSpec add_slices_kernel(const ntt::Domain& ring, size_t group_size) {
    return {"commit/ajtai/kernels/add_slices.cl", field_defines(ring.modulus), group_size};
}

GpuPlan::GpuPlan(const DeviceInfo& device, const Shape& hashed, const ntt::Domain& ring)
    : shape(choose_shape(device, ring, hashed.rank)),
      teams(pow2(shape.log_tile - ring.log_size)),
      rows(std::clamp<size_t>(sums_per_thread >> shape.log_points, 1, hashed.rank)),
      prepare_key(ntt::group_kernel("commit/ajtai/kernels/prepare_key.cl", ring, shape)),
      accumulate(ntt::group_kernel("commit/ajtai/kernels/accumulate.cl", ring, shape)),
      add_slices(add_slices_kernel(ring, shape.group_size())),
      finish(ntt::group_kernel("commit/ajtai/kernels/finish.cl", ring, shape)) {
    accumulate.defines.set("RANK", hashed.rank).set("ROWS", rows).set("DIGIT_BYTES", hashed.digits.bits / 8);
    accumulate.defines.set("SIGNED", hashed.digits.is_signed ? 1 : 0);
    accumulate.want_resident(device, resident_threads);
}

}  // namespace ringmill::commit
