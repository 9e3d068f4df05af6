// A Ring's automorphisms, and the padding and reduction around products modulo a trinomial.
#include <numeric>

#include "ring/state.hpp"
#include "runtime/checks.hpp"
#include "support/fail.hpp"

namespace ringmill {
namespace {

// With s = -middle, X^2h = s X^h - 1, and so X^3h = -s.
ring::Substitution substitution_for(const ring::Cyclotomic& polynomial, size_t length, u32 inverse, size_t order) {
    const auto degree = static_cast<u32>(polynomial.degree);
    const i32 s = -polynomial.middle;
    ring::Substitution how{.degree = degree,
                           .floor_log_degree = floor_log2(degree),
                           .block = polynomial.is_trinomial() ? degree / 2 : degree,
                           .signs = {{1, s == 0 ? -1 : 0, -1, -s, 0, s}, {0, 1, s, 0, -s, -1}},
                           .length = static_cast<u32>(length),
                           .inverse = inverse,
                           .order = static_cast<u32>(order)};
    how.blocks = order / how.block;
    return how;
}

}  // namespace

ConstDigits detail::RingState::pad(const Stream& stream, const ConstDigits& in, size_t padded) const {
    const size_t count = ceil_div(in.size(), polynomial.degree) * padded;
    const Buffer<u8> bytes = stream.scratch<u8>(count * in.type.bits / 8);
    pad_kernel.launch(stream, count, 1, ring::bytes_of(in), u32{in.type.bits}, u64{in.size()},
                      static_cast<u32>(polynomial.degree), floor_log2(padded), bytes);
    return ring::digits_in(bytes, in.type);
}

void detail::RingState::fold(const Stream& stream, const ConstDigits& products, size_t padded,
                             const ringmill::Digits& out) const {
    substitute_kernel.launch(stream, out.size(), 4, ring::bytes_of(products), ring::format_of(products.type),
                             substitution_for(polynomial, padded, 1, 2 * polynomial.degree), prime_of(field),
                             ring::bytes_of(out));
}

void Ring::automorphism(const Stream& stream, const ConstDigits& in, std::int64_t k, const Digits& out) const {
    constexpr std::string_view what = "automorphism";
    runtime::require_on_device(what, state_->device, stream);
    ring::require_words(what, state_->device, state_->field, out);
    const size_t count = state_->count_of(what, in);
    if (state_->count_of(what, out) != count)
        fail("{}: the input has {} elements, and the output {}", what, count, state_->count_of(what, out));
    const auto order = static_cast<i64>(state_->polynomial.conductor());
    const i64 exponent = (k % order + order) % order;
    if (std::gcd(exponent, order) != 1)
        fail("{}: the exponent {} is not coprime to {}, the order of X", what, k, order);
    // The group of units has d elements.
    const u32 inverse = Modulus(order).power(exponent, state_->polynomial.degree - 1);

    Buffer<const u8> source = ring::bytes_of(in);
    if (runtime::overlap(in.bytes, out.bytes)) {
        const Buffer<u8> copy = stream.scratch<u8>(source.size());
        stream.copy(copy, source);
        source = copy;
    }
    state_->substitute_kernel.launch(stream, out.size(), 4, source, ring::format_of(in.type),
                                     substitution_for(state_->polynomial, state_->polynomial.degree, inverse, order),
                                     prime_of(state_->field), ring::bytes_of(out));
}

}  // namespace ringmill
