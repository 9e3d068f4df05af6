#pragma once

#include "ring/crt_primes.hpp"
#include "ring/cyclotomic.hpp"
#include "ring/transform.hpp"

namespace ringmill {

namespace ring {
/// Throws unless the digits are on the device, and are the field's words.
void require_words(std::string_view what, const Device& device, const Field& field, const ConstDigits& words);
}  // namespace ring

struct detail::RingState {
    RingState(const Device& on, const Field& of, const ring::Cyclotomic& modulo);

    /// How many elements a buffer has. Throws unless they are whole, and on the device.
    [[nodiscard]] size_t count_of(std::string_view what, const ConstDigits& digits) const;

    /// Sums of products of elements. `b` is padded with zeros to `b_count` elements.
    void sum_products(const Stream& stream, const ConstDigits& a, const ConstDigits& b, size_t b_count,
                      const ring::Pattern& pattern, const ringmill::Digits& out) const;

    /// The elements in temporary memory, each followed by zeros up to `padded` digits, which is a power of two.
    [[nodiscard]] ConstDigits pad(const Stream& stream, const ConstDigits& in, size_t padded) const;

    /// Reduces products of padded elements modulo a trinomial.
    void fold(const Stream& stream, const ConstDigits& products, size_t padded, const ringmill::Digits& out) const;

    Device device;
    Field field;
    ring::Cyclotomic polynomial;
    ring::CrtPrimes channels;
    std::vector<Ntt> forward, inverse;  ///< For each channel.
    runtime::ElementwiseKernel<ring::sum_products> sum_kernel{device, "ring/kernels/sum_products.cl"};
    runtime::ElementwiseKernel<ring::decompose> decompose_kernel{device, "ring/kernels/decompose.cl"};
    runtime::ElementwiseKernel<ring::recompose> recompose_kernel{device, "ring/kernels/recompose.cl"};
    runtime::ElementwiseKernel<ring::measure> measure_kernel{device, "ring/kernels/measure.cl"};
    runtime::ElementwiseKernel<ring::pad> pad_kernel{device, "ring/kernels/pad.cl"};
    runtime::ElementwiseKernel<ring::substitute> substitute_kernel{device, "ring/kernels/substitute.cl"};
    runtime::ElementwiseKernel<ring::project> project_kernel{device, "ring/kernels/project.cl"};

private:
    /// The same modulo X^n + 1, for the polynomial's padded length n. `b` is padded to `b_size` digits.
    void sum_negacyclic(const Stream& stream, const ConstDigits& a, const ConstDigits& b, size_t b_size,
                        const ring::Pattern& pattern, const ringmill::Digits& out) const;
};

inline const detail::RingState& state_of(const Ring& ring) { return detail::Access::inside(ring); }

}  // namespace ringmill
