// The NTT of a ring element as products of byte matrices on tensor cores, for a prime q below 2^31 or the zpu prime.
//
// An element is d/16 rows of 16 digits. The *first round* evaluates each column at the z of every node X^16 - z of the
// tree. A twiddle turns each node into a cyclic transform of 16 points, which is the *second round*. Nodes come in
// pairs with opposite z, and points likewise, so each round sums its even and its odd terms apart, and gets two results
// from them. That halves its products.
//
// A constant is four signed bytes, its *limbs*. Two limbs' sums make a *half*, and a number is low + 2^16 high. A sum
// has at most 128 terms, so |low| < 2^30 and |high| < q/4 + 2^15. Montgomery's reduction by 2^16 leaves under 3q/4 +
// 2^17 in size, and a multiple of q makes that a word. Times the twiddle it is a word again, whose four bytes are the
// second round's data as they lie in the register: that round's constants have a row for each byte. Modulo 65537 two
// limbs do, and a sum is a word as it stands.
//
// On an H100 a wide product takes the issue slots of nearly four plain operations, and a matrix product of five. So a
// digit meets just two wide products: Shoup's for the twiddle, and the key's.
//
// The fragment layout, for the tensor cores' mma.m16n8k32 (PTX ISA, "Matrix fragments for mma.m16n8k32").
// A warp holds one or two *parts*, each of 8 pairs of nodes X^16 - z and X^16 + z. Lane 4g + t holds pair g:
//
//                      columns, in round 1           points, in round 2
//   8-bit digits       4t .. 4t + 3                  4t .. 4t + 3
//   16-bit digits      2t, 2t + 1, 2t + 8, 2t + 9    4t .. 4t + 3
//
// zpu's prime has the roots for the nodes, but none for their points. There a node's polynomial is *padded* to 32
// coefficients, which hold a whole product. The second round evaluates it on two *cosets* of 16 points, the same for
// all nodes, so there is no twiddle. That prime is above 2^31, and has its own reduction in kernels/matrix_rounds.cl.
// An element's values are by coset, node and point.
#pragma once

#include <optional>
#include <vector>

#include "commit/ajtai/shape.hpp"
#include "ntt/core/domain.hpp"
#include "runtime/kernel.hpp"

namespace ringmill::commit {

struct MatrixPlan {
    /// There is no plan unless the device has tensor cores and enough local memory, and the shape and the prime suit
    /// them.
    static std::optional<MatrixPlan> find(const DeviceInfo& device, const Shape& shape, const Field& field);

    /// Each thread's Constants, as in kernels/matrix_rounds.cl, by word and then by thread.
    [[nodiscard]] std::vector<u32> table(const Shape& shape) const;

    ntt::Domain ring;  ///< If it is padded, that of the nodes alone.
    size_t cosets;
    size_t teams;
    size_t stage_elements;
    runtime::KernelSpec accumulate;
};

}  // namespace ringmill::commit
