// A Ring's decompositions and norms.
#include <cmath>

#include "ring/state.hpp"
#include "runtime/checks.hpp"
#include "support/fail.hpp"

namespace ringmill {
namespace {

template <bool writable>
ring::Places checked_places(std::string_view what, const Ring& ring, const Stream& stream, const Decomposition& how,
                            const ConstDigits& whole, const detail::Digits<writable>& digits) {
    const detail::RingState& state = state_of(ring);
    runtime::require_on_device(what, state.device, stream);
    ring::require_words(what, state.device, state.field, whole);
    runtime::require_on_device(what, state.device, digits.bytes);
    const size_t count = ring.digit_count(how.bits);
    const size_t run = how.layout == Decomposition::Layout::by_element ? state.polynomial.degree : 1;
    if (whole.size() % run != 0)
        fail("{}: {} coefficients are not whole elements of degree {}", what, whole.size(), run);
    if (digits.size() != whole.size() * count) {
        fail("{}: {} coefficients have {} digits each, which is not {} in all", what, whole.size(), count,
             digits.size());
    }
    if (runtime::overlap(whole.bytes, digits.bytes)) fail("{}: the input and the output overlap", what);
    return {how.bits, static_cast<u32>(count), static_cast<u32>(run), floor_log2(run)};
}

}  // namespace

size_t Ring::digit_count(unsigned bits) const {
    if (bits < 1 || bits > 32) fail("ring: a digit has 1 to 32 bits, not {}", bits);
    return ceil_div(std::bit_width(modulus_of(state_->field).value()), bits);
}

void Ring::decompose(const Stream& stream, const ConstDigits& in, const Digits& out, const Decomposition& how) const {
    const ring::Places places = checked_places("decompose", *this, stream, how, in, out);
    if (how.bits > out.type.bits) fail("decompose: digits of {} bits do not fit a type of {}", how.bits, out.type.bits);
    const Prime q = prime_of(state_->field);
    u128 largest_balanced = 0;
    for (size_t place = 0; place < places.count; ++place)
        largest_balanced += u128{pow2(how.bits - 1) - 1} << place * how.bits;
    if (how.bits == 1) largest_balanced = q.value;
    const u64 largest = out.type.is_signed ? static_cast<u64>(std::min<u128>(q.value / 2, largest_balanced)) : q.value;
    state_->decompose_kernel.launch(stream, in.size(), places.count, ring::bytes_of(in), q, largest, places,
                                    ring::format_of(out.type), ring::bytes_of(out));
}

void Ring::recompose(const Stream& stream, const ConstDigits& in, const Digits& out, const Decomposition& how) const {
    const ring::Places places = checked_places("recompose", *this, stream, how, out, in);
    state_->recompose_kernel.launch(stream, out.size(), places.count, ring::bytes_of(in), ring::format_of(in.type),
                                    places, prime_of(state_->field), ring::bytes_of(out));
}

Norms Ring::norms(const Stream& stream, const ConstDigits& in) const {
    runtime::require_on_device("norms", state_->device, stream);
    runtime::require_on_device("norms", state_->device, in.bytes);
    const u64 length = std::max<u64>(256, in.size() >> 16);
    const u64 count = ceil_div(in.size(), length);
    const Buffer<ring::Measure> parts = stream.scratch<ring::Measure>(count);
    // A GPU's neighbouring threads read neighbouring digits, and a CPU's thread reads a run.
    const bool interleave = state_->device.info().is_gpu;
    state_->measure_kernel.launch(stream, count, length, ring::bytes_of(in), ring::format_of(in.type), u64{in.size()},
                                  interleave ? 1 : length, interleave ? count : 1, length, prime_of(state_->field),
                                  parts);
    u64 largest = 0;
    u128 squared = 0;
    u64 top = 0;
    for (const ring::Measure& part : stream.download(parts)) {
        largest = std::max(largest, part.largest);
        top += part.top + u64{__builtin_add_overflow(squared, u128{part.high} << 64 | part.low, &squared)};
    }
    return {largest,
            {static_cast<u64>(squared), static_cast<u64>(squared >> 64)},
            std::sqrt(static_cast<double>(squared) + std::ldexp(top, 128)),
            top};
}

}  // namespace ringmill
