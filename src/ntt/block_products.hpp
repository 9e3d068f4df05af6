#pragma once

#include "field/prime_list.hpp"
#include "ntt/transform.hpp"

namespace ringmill::ntt {

#include "ntt/kernels/multiply_blocks.cl"

/// Products of polynomials that a forward NTT has transformed, whether it is complete or not.
class BlockMultiplier {
public:
    BlockMultiplier(const Device& device, std::span<const Field> primes, const Definition& definition);

    /// The views are of the base field. `out` is the same as an input, or apart from it.
    void run(const Stream& stream, const View& a, const View& b, const View& out) const;

private:
    unsigned log_size_, log_block_;
    Buffer<Prime> primes_;
    Buffer<u64> constants_;
    runtime::ElementwiseKernel<multiply_blocks> kernel_;
};

}  // namespace ringmill::ntt
