// The C API's rings and bare hash.
#include "c/boundary.hpp"

using namespace ringmill;
using namespace ringmill::c;

RINGMILL_HANDLE(ringmill_ring, Ring);
RINGMILL_HANDLE(ringmill_ajtai, AjtaiHash);

namespace {

template <typename Result = ConstDigits>
Result digits(const ringmill_digits* described) {
    const ringmill_digits given = read(&required(described, "ringmill_digits"));
    const auto bits = narrow<unsigned>(given.bits, "a digit's bits", 8);
    if (bits != 8 && bits != 16 && bits != 32) fail("digits have 8, 16 or 32 bits, not {}", bits);
    Result result = of(given.buffer);
    result.bytes = result.bytes.reinterpret(bits / 8, bits / 8);
    result.type = {bits, given.is_signed != 0};
    return result;
}

Buffer<u32> words(const ringmill_buffer* buffer) { return of(buffer).as<u32>(); }

Decomposition decomposition(u32 bits, u32 by_coefficient) {
    return {bits, by_coefficient != 0 ? Decomposition::Layout::by_coefficient : Decomposition::Layout::by_element};
}

}  // namespace

ringmill_status ringmill_ring_new(const ringmill_stream* stream, const ringmill_field* field, size_t degree,
                                  ringmill_ring** ring) {
    return create(ring, [&] { return Ring(of(stream).device(), prime_field(field), degree); });
}

ringmill_status ringmill_ring_multiply(const ringmill_ring* ring, const ringmill_stream* stream,
                                       const ringmill_digits* a, const ringmill_digits* b, const ringmill_buffer* out) {
    return guard([&] { of(ring).multiply(of(stream), digits(a), digits(b), words(out)); });
}

ringmill_status ringmill_ring_combine(const ringmill_ring* ring, const ringmill_stream* stream,
                                      const ringmill_digits* factors, const ringmill_digits* vectors,
                                      const ringmill_buffer* out) {
    return guard([&] { of(ring).combine(of(stream), digits(factors), digits(vectors), words(out)); });
}

ringmill_status ringmill_ring_decompose(const ringmill_ring* ring, const ringmill_stream* stream,
                                        const ringmill_buffer* in, const ringmill_digits* out, uint32_t bits,
                                        uint32_t by_coefficient) {
    return guard(
        [&] { of(ring).decompose(of(stream), words(in), digits<Digits>(out), decomposition(bits, by_coefficient)); });
}

ringmill_status ringmill_ring_recompose(const ringmill_ring* ring, const ringmill_stream* stream,
                                        const ringmill_digits* in, const ringmill_buffer* out, uint32_t bits,
                                        uint32_t by_coefficient) {
    return guard([&] { of(ring).recompose(of(stream), digits(in), words(out), decomposition(bits, by_coefficient)); });
}

ringmill_status ringmill_ring_norms(const ringmill_ring* ring, const ringmill_stream* stream, const ringmill_digits* in,
                                    ringmill_norms* norms) {
    return fill(norms, [&] {
        const Norms found = of(ring).norms(of(stream), digits(in));
        return ringmill_norms{0, found.infinity, found.squared[0], found.squared[1], found.euclidean};
    });
}

ringmill_status ringmill_ajtai_new(const ringmill_stream* stream, const ringmill_field* field,
                                   const ringmill_ajtai_shape* shape, const uint32_t* key, size_t key_words,
                                   ringmill_ajtai** hash) {
    return create(hash, [&] {
        const ringmill_ajtai_shape given = read(shape);
        const AjtaiShape usual;
        const AjtaiShape all{
            narrow(given.degree, "the degree", usual.degree),
            narrow(given.rank, "the rank", usual.rank),
            narrow(given.columns, "columns", usual.columns),
            {narrow(given.digit_bits, "a digit's bits", usual.digits.bits), given.digits_are_signed != 0}};
        return AjtaiHash(of(stream).device(), prime_field(field), all, array_of(key, key_words, "the key"));
    });
}

ringmill_status ringmill_ajtai_hash(const ringmill_ajtai* hash, const ringmill_stream* stream,
                                    const ringmill_digits* messages, const ringmill_buffer* out) {
    return guard([&] { of(hash).hash(of(stream), digits(messages), words(out)); });
}
