// Number-theoretic transforms (NTTs) and bit reversal. Any input word stands for its residue, and output is canonical.
// The operations are linear, so data in Montgomery form stay in that form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "ringmill/batch.hpp"
#include "ringmill/export.h"
#include "ringmill/field.hpp"
#include "ringmill/stream.hpp"

namespace ringmill {

/// The length, the domain and the orders of an NTT.
struct NttOptions {
    /// Log2 of the length n.
    unsigned log_size = 0;

    /// The order of the array that a call takes, whether the call is `forward` or `inverse`.
    Order input_order = Order::natural;
    /// The order of the array that a call writes, whether the call is `forward` or `inverse`.
    Order output_order = Order::natural;

    /// The coset's shift. The forward transform gives the values f(shift w^i), where w has order n.
    Scalar shift = 1;

    /// A root of unity whose order is a large enough power of two. It is squared until it has the order that is needed.
    /// The default is Field::root_of_unity.
    std::optional<Scalar> root;

    /// Whether the transform is negacyclic, for products modulo X^n + 1. The forward transform then gives f(shift
    /// u^(2i+1)), where u has order 2n.
    bool negacyclic = false;

    /// Log2 of the coefficients in each *block* of an incomplete NTT, which stops that many stages early and so needs
    /// fewer roots. With k in a block, block i is f modulo X^k - shift^k g, where g is point i of an NTT of length n /
    /// k with no shift. The orders then apply to whole blocks.
    ///
    /// If the field lacks the roots for a negacyclic NTT, and `root` has the largest order that there is, the default
    /// is the smallest block that is possible. So ML-KEM's NTT is `{.log_size = 8, .output_order = Order::bit_reversed,
    /// .root = 17, .negacyclic = true}`.
    unsigned log_block = 0;
    static constexpr unsigned max_log_block = 10;

    /// With a list of primes, the `root` for each of them. The default is that of each Field.
    std::vector<Scalar> roots;
};

/// A plan for number-theoretic transforms (NTTs) of one length over one prime field, or over a list of them.
///
/// Any input word stands for its residue, and output is canonical. Data in Montgomery form stay in that form. Copies
/// share the plan, and any number of threads and streams may use it at once. Its tables are made at first use, and are
/// shared with other plans.
class RINGMILL_API Ntt {
public:
    /// Throws if the field has no root of unity of the order that the options need.
    Ntt(const Device& device, const Field& field, const NttOptions& options);

    /// A plan for a residue number system (RNS) of 1 to 1024 primes. Polynomial j of a batch is taken modulo prime j
    /// mod k, of k primes, and a batch has a multiple of k polynomials. All words have the size that the largest prime
    /// needs.
    Ntt(const Device& device, std::span<const Field> primes, const NttOptions& options);

    /// Queues the NTT of each polynomial, from coefficients to values. `in` and `out` are either the same memory in the
    /// same layout, or do not overlap.
    void forward(const Stream& stream, const ConstBatch& in, const Batch& out) const;
    /// Queues the NTT of each polynomial, in place.
    void forward(const Stream& stream, const Batch& data) const { forward(stream, data, data); }

    /// Queues the inverse NTT of each polynomial, from values to coefficients, including the factor 1/n. `in` and `out`
    /// are either the same memory in the same layout, or do not overlap.
    void inverse(const Stream& stream, const ConstBatch& in, const Batch& out) const;
    /// Queues the inverse NTT of each polynomial, in place.
    void inverse(const Stream& stream, const Batch& data) const { inverse(stream, data, data); }

    /// Queues the products of polynomials over the base field that `forward` has transformed: point by point, or block
    /// by block if the NTT is incomplete. If `b` has fewer polynomials than `a`, they repeat. `out` is the same as an
    /// input, or apart from it. The words are plain, not in Montgomery form. Blocks are in `output_order`, and an
    /// incomplete plan from bit-reversed to natural order, which usually serves the inverse, refuses.
    void multiply(const Stream& stream, const ConstBatch& a, const ConstBatch& b, const Batch& out) const;

    /// Computes the NTT of a batch in host memory, in place, and waits. The batch passes through the device in parts,
    /// so only one polynomial has to fit there.
    void forward_on_host(const Stream& stream, std::span<std::uint32_t> data, const Layout& layout = {}) const;
    /// Computes the NTT of a batch of 64-bit words in host memory, in place, and waits.
    void forward_on_host(const Stream& stream, std::span<std::uint64_t> data, const Layout& layout = {}) const;
    /// Computes the inverse NTT of a batch in host memory, in place, and waits. Only one polynomial has to fit the
    /// device.
    void inverse_on_host(const Stream& stream, std::span<std::uint32_t> data, const Layout& layout = {}) const;
    /// Computes the inverse NTT of a batch of 64-bit words in host memory, in place, and waits.
    void inverse_on_host(const Stream& stream, std::span<std::uint64_t> data, const Layout& layout = {}) const;

    /// The bytes of device memory in the tables that the plan has used so far.
    [[nodiscard]] std::size_t table_bytes() const;

private:
    struct RINGMILL_INTERNAL State;
    std::shared_ptr<const State> state_;
};

/// A plan for the bit-reversal permutation of polynomials of 2^log_size elements, from either Order to the other.
class RINGMILL_API BitReversal {
public:
    /// A plan for the words of a field, which come out canonical.
    BitReversal(const Device& device, const Field& field, unsigned log_size);

    /// A plan for any words of 32 or 64 bits, which move unchanged.
    BitReversal(const Device& device, unsigned log_size);

    /// Queues the permutation of each polynomial. `in` and `out` are either the same, or do not overlap.
    void apply(const Stream& stream, const ConstBatch& in, const Batch& out) const;
    /// Queues the permutation of each polynomial, in place.
    void apply(const Stream& stream, const Batch& data) const { apply(stream, data, data); }

private:
    struct RINGMILL_INTERNAL State;
    std::shared_ptr<const State> state_;
};

}  // namespace ringmill
