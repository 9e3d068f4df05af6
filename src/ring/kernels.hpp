// The subject's kernels, as the host compiles them, and their arguments.
#pragma once

#include "field/runtime_modulus.hpp"
#include "ringmill/ring.hpp"

namespace ringmill::ring {

#include "ring/kernels/decompose.cl"
#include "ring/kernels/lift.cl"
#include "ring/kernels/measure.cl"
#include "ring/kernels/pad.cl"
#include "ring/kernels/project.cl"
#include "ring/kernels/recombine.cl"
#include "ring/kernels/recompose.cl"
#include "ring/kernels/substitute.cl"
#include "ring/kernels/sum_products.cl"

inline Format format_of(DigitType type) { return {type.bits, type.is_signed ? 1U : 0U}; }

template <bool writable>
auto bytes_of(const detail::Digits<writable>& digits) {
    return detail::buffer_of<std::conditional_t<writable, u8, const u8>>(digits.bytes);
}

inline Digits digits_in(const Buffer<u8>& bytes, DigitType type) {
    Digits digits = bytes;
    digits.type = type;
    return digits;
}

/// Temporary memory for so many of a field's words.
inline Digits scratch_words(const Stream& stream, const Field& field, size_t count) {
    return digits_in(stream.scratch<u8>(count * field.element_bytes()),
                     {static_cast<unsigned>(8 * field.element_bytes())});
}

/// Some consecutive digits.
inline Digits slice(const Digits& digits, size_t first, size_t count) {
    const size_t size = digits.type.bits / 8;
    return digits_in(bytes_of(digits).slice(first * size, count * size), digits.type);
}

}  // namespace ringmill::ring
