// Arithmetic on vectors over a prime field and its extension.
// Any input word stands for its residue, and output is canonical. Results stay on the device, and nothing waits.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "ringmill/batch.hpp"
#include "ringmill/export.h"
#include "ringmill/extension.hpp"
#include "ringmill/stream.hpp"

namespace ringmill {

/// In Montgomery form, x is stored as x R, with R = 2^32 or 2^64 as the words are.
enum class Form { canonical, montgomery };

namespace detail {

template <bool writable>
struct Values {
    template <Word<writable> T>
    Values(const Buffer<T>& words, unsigned degree = 1, Packing packing = Packing::interleaved)
        : batch(words, {.count = 1, .degree = degree, .packing = packing}) {}

    template <Word<writable> T>
    Values(const Buffer<T>& words, std::size_t elements, const Layout& layout)
        : batch(words, layout), length(elements) {
        batch.layout.count = 1;
    }

    template <bool other>
    Values(const Values<other>& values) requires(other && !writable) : batch(values.batch), length(values.length) {}

    Batch<writable> batch;
    std::optional<std::size_t> length;
};

}  // namespace detail

/// Elements that fill a buffer of words: `{buffer, degree, packing}`, or a buffer alone for the base field.
/// `{buffer, length, layout}` is the first polynomial of any layout, such as a column of a row-major matrix.
using Values = detail::Values<true>;
using ConstValues = detail::Values<false>;

/// Elements in device memory or on the host, in the plan's form either way.
struct Operand {
    template <typename T>
    Operand(const T& on_device) requires std::convertible_to<T, ConstValues> : elements(ConstValues(on_device)) {}

    template <detail::Word<false> T>
    Operand(const Buffer<T>& words, unsigned degree, Packing packing = Packing::interleaved)
        : elements(ConstValues(words, degree, packing)) {}

    template <typename T>
    Operand(const T& on_host) requires std::convertible_to<T, Element>
        : elements(std::vector<Element>{Element(on_host)}) {}

    /// Several points of evaluation.
    Operand(std::vector<Element> on_host) : elements(std::move(on_host)) {}

    std::variant<ConstValues, std::vector<Element>> elements;
};

/// A plan for these operations in one field. Any number of threads and streams may use it at once.
///
/// Each vector is of the base field or of the extension, and the output is of the extension if an input is. An operand
/// of one element stands for that element everywhere. An output is the same as an input, or does not overlap it.
class RINGMILL_API VectorOps {
public:
    VectorOps(const Device& device, const Extension& field, Form form = Form::canonical);

    void add(const Stream& stream, const Operand& a, const Operand& b, const Values& out) const;
    void subtract(const Stream& stream, const Operand& a, const Operand& b, const Values& out) const;

    /// Element by element. With one element as an operand, this scales the other.
    void multiply(const Stream& stream, const Operand& a, const Operand& b, const Values& out) const;

    /// Converts between planar and interleaved data, embeds the base field, fills, or just reduces.
    void copy(const Stream& stream, const Operand& a, const Values& out) const;

    /// Inverts every element. Zero maps to zero.
    void invert(const Stream& stream, const Operand& a, const Values& out) const;

    /// out[i] = base^i.
    void powers(const Stream& stream, const Operand& base, const Values& out) const;

    /// For these two, `out` is one element.
    void sum(const Stream& stream, const ConstValues& a, const Values& out) const;
    void dot(const Stream& stream, const ConstValues& a, const ConstValues& b, const Values& out) const;

    /// The values of polynomials of `length` coefficients each, lowest power first: by point, then by polynomial.
    void evaluate(const Stream& stream, const ConstBatch& coefficients, std::size_t length, const Operand& points,
                  const Values& out) const;

private:
    struct RINGMILL_INTERNAL State;
    std::shared_ptr<const State> state_;
};

}  // namespace ringmill
