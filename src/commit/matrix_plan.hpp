// The transform of a ring element as products of byte matrices, for a prime q below 2^31, or zpu's.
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
// limbs do.
//
// On an H100 a wide product takes the issue slots of nearly four plain operations, and a matrix product of five. So a
// digit meets just two wide products: Shoup's for the twiddle, and the key's.
//
// A *part* is eight pairs of nodes, and a warp has one or two. With the lane as 4 g + t, a thread has pair g, and of
// each of its nodes the columns, and then the points, from 4t on. For 16-bit digits its columns are 2t, 2t + 1, and
// those two plus 8.
//
// zpu's prime has the roots for the nodes, but none for their points. There a node's polynomial is *padded* to 32
// coefficients, which hold a whole product. The second round evaluates it on two *cosets* of 16 points, the same for
// all nodes, so there is no twiddle. That prime is above 2^31, and has its own reduction in kernels/matrix_rounds.cl.
// An element's values are by coset, node and point.
#pragma once

#include <optional>
#include <vector>

#include "commit/shape.hpp"
#include "ntt/domain.hpp"
#include "runtime/kernel.hpp"

namespace ringmill::commit {

struct MatrixPlan {
    /// None unless the device has the units and the room, and the shape and the prime suit them.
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
