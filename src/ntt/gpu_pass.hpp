#pragma once

#include "layout/view.hpp"
#include "ntt/gpu_plan.hpp"

namespace ringmill::ntt {

/// One pass on a GPU: its kernel and its tables.
class GpuPass {
public:
    /// There is a network for each prime, and each table has equal parts for them.
    GpuPass(const Device& device, std::span<const Network> networks, const PassPlan& plan);

    [[nodiscard]] const runtime::Kernel& kernel() const { return kernel_; }
    [[nodiscard]] size_t table_bytes() const { return twiddles_.size() + twists_.size() + scales_.size(); }

    /// The arguments are those of Engine::run.
    void run(const Stream& stream, const View& in, const View& out, size_t first_block) const;

private:
    Pass pass_;
    u32 primes_;
    unsigned log_blocks_;
    bool reorders_;
    size_t lines_per_group_;
    runtime::Kernel kernel_;
    Buffer<const std::byte> twiddles_, twists_, scales_;
};

/// The kernel of an ExtensionPlan's turn, and its tables.
class GpuTurn {
public:
    GpuTurn(const Device& device, const Network& split, const PassPlan& plan);

    [[nodiscard]] const runtime::Kernel& kernel() const { return kernel_; }

    /// From the last block of `out` to all of them.
    void run(const Stream& stream, const View& out, size_t first_block) const;

private:
    Pass pass_;
    size_t lines_per_group_;
    runtime::Kernel kernel_;
    Buffer<const std::byte> merge_twiddles_, split_twiddles_, twists_;
};

}  // namespace ringmill::ntt
