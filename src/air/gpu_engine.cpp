#include <algorithm>
#include <deque>

#include "air/engine.hpp"
#include "air/gpu_kernels.hpp"
#include "runtime/launch_cutter.hpp"
#include "support/fail.hpp"

namespace ringmill::air {
namespace {

#include "air/kernels/sum_job.cl"

class GpuEngine final : public Engine {
public:
    GpuEngine(const Device& device, GpuKernels code, const StoredForm& stored)
        : modulus_(stored.modulus),
          to_stored_(modulus_.multiply(stored.one, modulus_.inverse(code.working_one))),
          spill_slots_(code.spill_slots) {
        std::vector<const runtime::Kernel*> all;
        for (runtime::KernelSpec& spec : code.kernels) all.push_back(&kernels_.emplace_back(device, std::move(spec)));
        runtime::Kernel::prepare(all);
    }

    void sum(const Stream& stream, const Leaves& leaves, const Buffer<std::byte>& powers, u64 scale,
             const Buffer<std::byte>& out) const override {
        for (const View* matrix : {&leaves.trace, &leaves.preprocessed, &leaves.selectors, &leaves.periodic}) {
            if (matrix->count > 1 && matrix->strides.polynomial >= pow2(32))
                fail("quotient: columns are {} words apart, but the limit is 2^32 - 1", matrix->strides.polynomial);
        }
        const size_t height = leaves.trace.length;
        const size_t slot_bytes = spill_slots_ * modulus_.word_bytes();
        const size_t at_once =
            std::min<u64>({height, runtime::max_products_in_launch / GpuKernels::instructions_in_kernel,
                           std::bit_floor(std::max(256 * MiB / (slot_bytes + 1), KiB))});
        const Buffer<std::byte> spills =
            stream.scratch<std::byte>(round_up(at_once, kernels_[0].group_size()) * slot_bytes);
        SumJob job{.trace = leaves.trace.strides,
                   .preprocessed = leaves.preprocessed.strides,
                   .selectors = leaves.selectors.strides,
                   .periodic = leaves.periodic.strides,
                   .rows = at_once,
                   .spill_slots = spill_slots_,
                   .scale = modulus_.to_montgomery(modulus_.multiply(scale, to_stored_)),
                   .log_height = floor_log2(height),
                   .log_repeats = floor_log2(height / leaves.periodic.length),
                   .segments = ~u32{0}};
        for (; job.first_row < height; job.first_row += at_once) {
            for (const runtime::Kernel& kernel : kernels_) {
                job.accumulates = &kernel != &kernels_.front();
                kernel.launch(stream, ceil_div(at_once, kernel.group_size()), leaves.trace.words,
                              leaves.preprocessed.words, leaves.selectors.words, leaves.periodic.words,
                              leaves.public_values.words, powers, job, spills, out);
            }
        }
    }

private:
    Modulus modulus_;
    u64 to_stored_;
    size_t spill_slots_;
    std::deque<runtime::Kernel> kernels_;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(const Device& device, const Graph& graph, const StoredForm& stored,
                                        unsigned degree) {
    return std::make_unique<GpuEngine>(device, GpuKernels(device.info(), graph, stored, degree), stored);
}

}  // namespace ringmill::air
