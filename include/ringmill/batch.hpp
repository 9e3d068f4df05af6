// How polynomials lie in memory. Words are 32 bits wide for a prime below 2^32, and 64 otherwise.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "ringmill/buffer.hpp"

namespace ringmill {

/// In bit-reversed order, place i holds the element whose index is i with its bits reversed.
enum class Order { natural, bit_reversed };

enum class Arrangement {
    contiguous,  ///< One polynomial after the other.
    row_major,   ///< Each polynomial is a column of a matrix that is stored by rows.
};

/// Where the coefficients of extension elements are.
enum class Packing {
    interleaved,  ///< Those of one element are adjacent.
    planar,       ///< Each has a base-field polynomial of its own. In a row-major matrix this is the same.
};

struct Layout {
    Arrangement arrangement = Arrangement::contiguous;

    /// The number of polynomials. By default, as many as fill the buffer exactly.
    std::optional<std::size_t> count;

    /// The words from one polynomial, plane or row to the next. By default there are no gaps. Gaps are never touched.
    std::optional<std::size_t> stride;

    unsigned degree = 1;  ///< 1 for the base field, else the extension's degree.
    Packing packing = Packing::interleaved;
};

namespace detail {

/// A word that can be read, and also written if `writable`.
template <typename T, bool writable>
concept Word = (std::same_as<std::remove_const_t<T>, std::uint32_t> ||
                std::same_as<std::remove_const_t<T>, std::uint64_t>)&&!(writable && std::is_const_v<T>);

template <bool writable>
struct Batch {
    template <Word<writable> T>
    Batch(const Buffer<T>& words, const Layout& arranged = {})
        : bytes(words.bytes()), word_bytes(sizeof(T)), layout(arranged) {}

    template <bool other>
    Batch(const Batch<other>& batch) requires(other && !writable)
        : bytes(batch.bytes), word_bytes(batch.word_bytes), layout(batch.layout) {}

    Bytes bytes;
    std::size_t word_bytes;
    Layout layout;
};

}  // namespace detail

/// Polynomials of one length in a buffer of words: `{buffer, layout}`, or a buffer alone.
using Batch = detail::Batch<true>;
using ConstBatch = detail::Batch<false>;

}  // namespace ringmill
