// A Ring's products.
#include "ring/state.hpp"
#include "runtime/checks.hpp"
#include "runtime/launch_cutter.hpp"
#include "support/fail.hpp"

namespace ringmill {

void ring::require_words(std::string_view what, const Device& device, const Field& field, const ConstDigits& words) {
    runtime::require_on_device(what, device, words.bytes);
    if (words.type != DigitType{static_cast<unsigned>(8 * field.element_bytes())}) {
        fail("{}: residues modulo {} are unsigned words of {} bits, not {} ones of {}", what, field.name(),
             8 * field.element_bytes(), words.type.is_signed ? "signed" : "unsigned", words.type.bits);
    }
}

size_t detail::RingState::count_of(std::string_view what, const ConstDigits& digits) const {
    runtime::require_on_device(what, device, digits.bytes);
    if (digits.size() % polynomial.degree != 0) {
        fail("{}: {} coefficients are not whole elements of degree {}", what, digits.size(), polynomial.degree);
    }
    return digits.size() / polynomial.degree;
}

detail::RingState::RingState(const Device& on, const Field& of, const ring::Cyclotomic& modulo)
    : device(on), field(of), polynomial(modulo), channels(on, of, modulo.padded()) {
    for (size_t i = 0; i < channels.size(); ++i) {
        forward.push_back(ring::make_transform(device, channels.prime(i), polynomial.padded(), ntt::Direction::split));
        inverse.push_back(ring::make_transform(device, channels.prime(i), polynomial.padded(), ntt::Direction::merge));
    }
}

void detail::RingState::sum_products(const Stream& stream, const ConstDigits& a, const ConstDigits& b, size_t b_count,
                                     const ring::Pattern& pattern, const ringmill::Digits& out) const {
    runtime::require_on_device("ring", device, stream);
    ring::require_words("ring", device, field, out);
    if (out.size() == 0 || pattern.terms == 0) return stream.clear(ring::bytes_of(out));
    const size_t padded = polynomial.padded();
    if (!polynomial.is_trinomial()) return sum_negacyclic(stream, a, b, b_count * padded, pattern, out);
    const ringmill::Digits products = ring::scratch_words(stream, field, out.size() / polynomial.degree * padded);
    sum_negacyclic(stream, pad(stream, a, padded), pad(stream, b, padded), b_count * padded, pattern, products);
    fold(stream, products, padded, out);
}

void detail::RingState::sum_negacyclic(const Stream& stream, const ConstDigits& a, const ConstDigits& b, size_t b_size,
                                       const ring::Pattern& pattern, const ringmill::Digits& out) const {
    const auto largest = [&](DigitType type) {
        return static_cast<double>(std::min(ring::largest_digit(type), modulus_of(field).value() / 2));
    };
    const size_t count =
        channels.needed_for(largest(a.type) * largest(b.type) * static_cast<double>(polynomial.degree * pattern.terms));
    const Buffer<u32> left = stream.scratch<u32>(a.size());
    const Buffer<u32> right = stream.scratch<u32>(b_size);
    const Buffer<u32> residues =
        channels.is_direct() ? ring::bytes_of(out).as<u32>() : stream.scratch<u32>(count * out.size());
    // A thread takes its terms one after the other, so even a few threads must not be given too many.
    const u64 at_once = std::clamp<u64>(runtime::max_products_in_launch / out.size(), 1, pow2(16));
    for (size_t i = 0; i < count; ++i) {
        const Buffer<u32> own = residues.slice(i * out.size(), out.size());
        channels.lift(stream, a, i, left);
        channels.lift(stream, b, i, right);
        forward[i].forward(stream, left);
        forward[i].forward(stream, right);
        for (u64 first = 0; first < pattern.terms; first += at_once) {
            const u64 end = std::min(first + at_once, pattern.terms);
            sum_kernel.launch(stream, own.size(), end - first, left, right, pattern, first, end,
                              floor_log2(polynomial.padded()), prime_of(channels.prime(i)), own);
        }
        inverse[i].inverse(stream, own);
    }
    if (!channels.is_direct()) channels.recombine(stream, residues, out, false);
}

Ring::Ring(const Device& device, const Field& field, size_t degree, MiddleTerm middle)
    : state_(std::make_shared<detail::RingState>(device, field, ring::Cyclotomic("ring", degree, middle))) {}

void Ring::multiply(const Stream& stream, const ConstDigits& a, const ConstDigits& b, const Digits& out) const {
    constexpr std::string_view what = "ring product";
    const size_t factors = state_->count_of(what, a);
    const size_t count = state_->count_of(what, b);
    if (state_->count_of(what, out) != count || (factors != count && factors != 1)) {
        fail("{}: {} elements times {} do not make {}", what, factors, count, out.size() / state_->polynomial.degree);
    }
    state_->sum_products(stream, a, b, count, {1, 1, factors == 1 ? 0U : 1U, 1, 0}, out);
}

void Ring::combine(const Stream& stream, const ConstDigits& factors, const ConstDigits& vectors,
                   const Digits& out) const {
    constexpr std::string_view what = "ring combination";
    const size_t terms = state_->count_of(what, factors);
    const size_t length = state_->count_of(what, out);
    if (state_->count_of(what, vectors) != u128{terms} * length) {
        fail("{}: {} factors need as many vectors of {} elements, but there are {} elements in all", what, terms,
             length, vectors.size() / state_->polynomial.degree);
    }
    state_->sum_products(stream, factors, vectors, terms * length, {1, terms, 0, 1, length}, out);
}

}  // namespace ringmill
