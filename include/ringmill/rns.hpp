// Vector arithmetic in a residue number system (RNS), where each row of an array has a prime of its own.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "ringmill/export.h"
#include "ringmill/vector.hpp"

namespace ringmill {

/// A plan for arithmetic on rows of `length` words that lie one after the other. Row j is taken modulo prime j mod k,
/// of k primes, and the number of rows is a multiple of k. All words have the size that the largest prime needs.
///
/// An input with fewer rows than the output repeats. An output is either the same as an input, or does not overlap it.
/// Any input word stands for its residue, and output is canonical. One compiled kernel serves every list of primes.
class RINGMILL_API RnsOps {
public:
    /// Throws unless there are 1 to 1024 primes.
    RnsOps(const Device& device, std::span<const Field> primes, Form form = Form::canonical);

    /// Queues `out = a + b`, word by word.
    void add(const Stream& stream, std::size_t length, const ConstBatch& a, const ConstBatch& b,
             const Batch& out) const;
    /// Queues `out = a - b`, word by word.
    void subtract(const Stream& stream, std::size_t length, const ConstBatch& a, const ConstBatch& b,
                  const Batch& out) const;
    /// Queues `out = a b`, word by word.
    void multiply(const Stream& stream, std::size_t length, const ConstBatch& a, const ConstBatch& b,
                  const Batch& out) const;
    /// Queues `out = 1 / a`, word by word. Zero maps to zero.
    void invert(const Stream& stream, std::size_t length, const ConstBatch& a, const Batch& out) const;

    /// Queues the powers of `bases`, which has one word for each row: word i of a row is its base^i.
    void powers(const Stream& stream, std::size_t length, const ConstBatch& bases, const Batch& out) const;
    /// Queues the sum of each row. `out` has one word for each.
    void sum(const Stream& stream, std::size_t length, const ConstBatch& a, const Batch& out) const;

private:
    struct RINGMILL_INTERNAL State;
    std::shared_ptr<const State> state_;
};

}  // namespace ringmill
