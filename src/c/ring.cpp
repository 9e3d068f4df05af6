// The C API's rings and bare hash.
#include "c/boundary.hpp"

using namespace ringmill;
using namespace ringmill::c;

RINGMILL_HANDLE(ringmill_ring, Sized<Ring>);
RINGMILL_HANDLE(ringmill_ajtai, Sized<AjtaiHash>);

namespace {

template <typename Result = ConstDigits>
Result digits(const ringmill_digits* described) {
    const ringmill_digits given = read(&required(described, "ringmill_digits"));
    const auto bits = narrow<unsigned>(given.bits, "a digit's bits", 8);
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64) fail("digits have 8, 16, 32 or 64 bits, not {}", bits);
    Result result = of(given.buffer);
    result.bytes = result.bytes.reinterpret(bits / 8, bits / 8);
    result.type = {bits, given.is_signed != 0};
    return result;
}

template <typename Handle>
Digits words(const Handle* plan, const ringmill_buffer* buffer) {
    return of(plan).word_bytes == sizeof(u32) ? Digits(of(buffer).as<u32>()) : Digits(of(buffer).as<u64>());
}

MiddleTerm middle_term(i64 coefficient) {
    if (coefficient < -1 || coefficient > 1) fail("the middle term's coefficient is -1, 0 or 1, not {}", coefficient);
    return static_cast<MiddleTerm>(coefficient);
}

std::optional<double> bound_of(double given) { return given == 0 ? std::nullopt : std::optional(given); }

template <typename Word>
ringmill_status new_hash(const ringmill_stream* stream, const ringmill_field* field, const ringmill_ajtai_shape* shape,
                         const Word* key, size_t key_words, ringmill_ajtai** hash) {
    return create(hash, [&] {
        const ringmill_ajtai_shape given = read(shape);
        const AjtaiShape usual;
        const AjtaiShape all{
            narrow(given.degree, "the degree", usual.degree),
            narrow(given.rank, "the rank", usual.rank),
            narrow(given.columns, "columns", usual.columns),
            {narrow(given.digit_bits, "a digit's bits", usual.digits.bits), given.digits_are_signed != 0},
            middle_term(given.middle)};
        return Sized<AjtaiHash>{{of(stream).device(), prime_field(field), all, array_of(key, key_words, "the key")},
                                sizeof(Word)};
    });
}

Decomposition decomposition(u32 bits, u32 by_coefficient) {
    return {bits, by_coefficient != 0 ? Decomposition::Layout::by_coefficient : Decomposition::Layout::by_element};
}

}  // namespace

ringmill_status ringmill_ring_new(const ringmill_stream* stream, const ringmill_field* field, size_t degree,
                                  ringmill_ring** ring) {
    return ringmill_ring_new_trinomial(stream, field, degree, 0, ring);
}

ringmill_status ringmill_ring_new_trinomial(const ringmill_stream* stream, const ringmill_field* field, size_t degree,
                                            int32_t middle, ringmill_ring** ring) {
    return create(ring, [&] {
        return Sized<Ring>{{of(stream).device(), prime_field(field), degree, middle_term(middle)},
                           prime_field(field).element_bytes()};
    });
}

ringmill_status ringmill_ring_multiply(const ringmill_ring* ring, const ringmill_stream* stream,
                                       const ringmill_digits* a, const ringmill_digits* b, const ringmill_buffer* out) {
    return guard([&] { of(ring).plan.multiply(of(stream), digits(a), digits(b), words(ring, out)); });
}

ringmill_status ringmill_ring_combine(const ringmill_ring* ring, const ringmill_stream* stream,
                                      const ringmill_digits* factors, const ringmill_digits* vectors,
                                      const ringmill_buffer* out) {
    return guard([&] { of(ring).plan.combine(of(stream), digits(factors), digits(vectors), words(ring, out)); });
}

ringmill_status ringmill_ring_decompose(const ringmill_ring* ring, const ringmill_stream* stream,
                                        const ringmill_buffer* in, const ringmill_digits* out, uint32_t bits,
                                        uint32_t by_coefficient) {
    return guard([&] {
        of(ring).plan.decompose(of(stream), words(ring, in), digits<Digits>(out), decomposition(bits, by_coefficient));
    });
}

ringmill_status ringmill_ring_recompose(const ringmill_ring* ring, const ringmill_stream* stream,
                                        const ringmill_digits* in, const ringmill_buffer* out, uint32_t bits,
                                        uint32_t by_coefficient) {
    return guard([&] {
        of(ring).plan.recompose(of(stream), digits(in), words(ring, out), decomposition(bits, by_coefficient));
    });
}

ringmill_status ringmill_ring_norms(const ringmill_ring* ring, const ringmill_stream* stream, const ringmill_digits* in,
                                    ringmill_norms* norms) {
    return fill(norms, [&] {
        const Norms found = of(ring).plan.norms(of(stream), digits(in));
        return ringmill_norms{
            0, found.infinity, found.squared[0], found.squared[1], found.euclidean, found.squared_top};
    });
}

ringmill_status ringmill_ring_automorphism(const ringmill_ring* ring, const ringmill_stream* stream,
                                           const ringmill_digits* in, int64_t k, const ringmill_buffer* out) {
    return guard([&] { of(ring).plan.automorphism(of(stream), digits(in), k, words(ring, out)); });
}

ringmill_status ringmill_ring_challenges(const ringmill_ring* ring, const void* seed, size_t seed_bytes, size_t count,
                                         const ringmill_challenge_set* set, ringmill_bytes** challenges) {
    return create(challenges, [&] {
        const ringmill_challenge_set given = read(set);
        const ChallengeSet all{given.ones, given.twos, bound_of(given.operator_norm)};
        return result_of(of(ring).plan.challenges(bytes_at(seed, seed_bytes, "the seed"), count, all));
    });
}

ringmill_status ringmill_ring_project(const ringmill_ring* ring, const ringmill_stream* stream, const void* seed,
                                      size_t seed_bytes, const ringmill_digits* in, const ringmill_buffer* out,
                                      uint32_t transposed) {
    return guard([&] {
        std::invoke(transposed != 0 ? &Ring::project_transposed : &Ring::project, of(ring).plan, of(stream),
                    bytes_at(seed, seed_bytes, "the seed"), digits(in), words(ring, out));
    });
}

ringmill_status ringmill_ajtai_new(const ringmill_stream* stream, const ringmill_field* field,
                                   const ringmill_ajtai_shape* shape, const uint32_t* key, size_t key_words,
                                   ringmill_ajtai** hash) {
    return new_hash(stream, field, shape, key, key_words, hash);
}

ringmill_status ringmill_ajtai_new64(const ringmill_stream* stream, const ringmill_field* field,
                                     const ringmill_ajtai_shape* shape, const uint64_t* key, size_t key_words,
                                     ringmill_ajtai** hash) {
    return new_hash(stream, field, shape, key, key_words, hash);
}

ringmill_status ringmill_ajtai_hash(const ringmill_ajtai* hash, const ringmill_stream* stream,
                                    const ringmill_digits* messages, const ringmill_buffer* out) {
    return guard([&] { of(hash).plan.hash(of(stream), digits(messages), words(hash, out)); });
}

ringmill_status ringmill_sis_security(const ringmill_sis_problem* problem, double* infinity_bits,
                                      double* euclidean_bits) {
    return guard([&] {
        const ringmill_sis_problem given = read(problem);
        double& infinity = required(infinity_bits, "the place for the result");
        double& euclidean = required(euclidean_bits, "the place for the result");
        const Security security = estimate_security(SisProblem{
            given.modulus, given.rows, given.columns, bound_of(given.infinity_bound), bound_of(given.euclidean_bound)});
        infinity = security.infinity_bits;
        euclidean = security.euclidean_bits;
    });
}
