/* The C API: cyclotomic rings and the Ajtai hash. */
#ifndef RINGMILL_C_RING_H
#define RINGMILL_C_RING_H

#include "ringmill/c/field.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A cyclotomic ring on a device, such as Z_q[X]/(X^d + 1). Its results are words of 32 bits for a prime below 2^32, and
 * of 64 bits otherwise.
 */
typedef struct ringmill_ring ringmill_ring;
/** An Ajtai (Module-SIS) hash with the caller's key. */
typedef struct ringmill_ajtai ringmill_ajtai;

/** A buffer of integers, which are the coefficients of ring elements with the lowest power first. */
typedef struct ringmill_digits {
    size_t size;
    const ringmill_buffer* buffer;
    uint64_t bits;      /**< The width of an integer: 8, 16, 32 or 64. The default is 8. */
    uint64_t is_signed; /**< If nonzero, the integers are signed. */
} ringmill_digits;

/** The norms of a vector whose coefficients are taken as integers between -q/2 and q/2. */
typedef struct ringmill_norms {
    size_t size;
    uint64_t infinity;     /**< The largest absolute value of a coefficient. */
    uint64_t squared_low;  /**< The low 64 bits of the exact sum of the squares. */
    uint64_t squared_high; /**< The next 64 bits of the exact sum of the squares. */
    double euclidean;      /**< The square root of the sum of the squares, rounded. */
    uint64_t squared_top;  /**< The bits of the sum of the squares above the first 128. */
} ringmill_norms;

/** Makes the ring Z_q[X]/(X^degree + 1), for a degree that is a power of two. */
RINGMILL_API ringmill_status ringmill_ring_new(const ringmill_stream* stream, const ringmill_field* field,
                                               size_t degree, ringmill_ring** ring);
/**
 * Makes the ring Z_q[X]/(X^degree + middle X^(degree/2) + 1). With `middle` = -1 the degree is 2^a 3^b and even, and
 * with 1 it is 2 * 3^b. It is at most 1024. With 0 this is ringmill_ring_new.
 */
RINGMILL_API ringmill_status ringmill_ring_new_trinomial(const ringmill_stream* stream, const ringmill_field* field,
                                                         size_t degree, int32_t middle, ringmill_ring** ring);
/** Queues the products `out[i] = a[i] b[i]` of ring elements. `a` may also be a single element. */
RINGMILL_API ringmill_status ringmill_ring_multiply(const ringmill_ring* ring, const ringmill_stream* stream,
                                                    const ringmill_digits* a, const ringmill_digits* b,
                                                    const ringmill_buffer* out);
/**
 * Queues the sum of `factors[j] vectors[j]`. Each factor is one ring element, and each vector is as
 * long as `out`.
 */
RINGMILL_API ringmill_status ringmill_ring_combine(const ringmill_ring* ring, const ringmill_stream* stream,
                                                   const ringmill_digits* factors, const ringmill_digits* vectors,
                                                   const ringmill_buffer* out);
/**
 * Queues the gadget decomposition of the ring's words into digits of `bits` bits, which are balanced if `out` is
 * signed. If `by_coefficient` is nonzero, a coefficient's digits are adjacent. Otherwise each digit position makes a
 * ring element.
 */
RINGMILL_API ringmill_status ringmill_ring_decompose(const ringmill_ring* ring, const ringmill_stream* stream,
                                                     const ringmill_buffer* in, const ringmill_digits* out,
                                                     uint32_t bits, uint32_t by_coefficient);
/** Queues the inverse of ringmill_ring_decompose, for digits of any size. */
RINGMILL_API ringmill_status ringmill_ring_recompose(const ringmill_ring* ring, const ringmill_stream* stream,
                                                     const ringmill_digits* in, const ringmill_buffer* out,
                                                     uint32_t bits, uint32_t by_coefficient);
/** Computes the norms of all the coefficients together, and waits for them. Set `norms->size` first. */
RINGMILL_API ringmill_status ringmill_ring_norms(const ringmill_ring* ring, const ringmill_stream* stream,
                                                 const ringmill_digits* in, ringmill_norms* norms);

/** Queues the automorphism X -> X^k of each element. k is coprime to the order of X, and -1 gives the conjugation. */
RINGMILL_API ringmill_status ringmill_ring_automorphism(const ringmill_ring* ring, const ringmill_stream* stream,
                                                        const ringmill_digits* in, int64_t k,
                                                        const ringmill_buffer* out);

/** The ring elements from which short challenges are drawn. Their other coefficients are zero. */
typedef struct ringmill_challenge_set {
    size_t size;
    uint64_t ones;        /**< The number of coefficients that are 1 or -1. */
    uint64_t twos;        /**< The number of coefficients that are 2 or -2. */
    double operator_norm; /**< The largest operator norm that a challenge may have. The default is no bound. */
} ringmill_challenge_set;

/** Draws `count` challenges from a seed, on the host. The result has an `int8_t` for each coefficient. */
RINGMILL_API ringmill_status ringmill_ring_challenges(const ringmill_ring* ring, const void* seed, size_t seed_bytes,
                                                      size_t count, const ringmill_challenge_set* set,
                                                      ringmill_bytes** challenges);
/**
 * Queues the product of `in` by the ternary matrix of a seed, which has a row for each word of `out`. If `transposed`
 * is nonzero, it has a row for each integer of `in`, and `out` receives the weighted sum of its rows.
 */
RINGMILL_API ringmill_status ringmill_ring_project(const ringmill_ring* ring, const ringmill_stream* stream,
                                                   const void* seed, size_t seed_bytes, const ringmill_digits* in,
                                                   const ringmill_buffer* out, uint32_t transposed);

/** The dimensions of an Ajtai hash: its key is a matrix of `rank` x `columns` ring elements. */
typedef struct ringmill_ajtai_shape {
    size_t size;
    uint64_t degree;  /**< The ring's degree. The default is 1024. */
    uint64_t rank;    /**< The number of ring elements in a hash. The default is 1. */
    uint64_t columns; /**< The number of ring elements in a message. The default is 1. */
    /** The width of a message's coefficients: 8, 16, 32 or 64. The default is 8. */
    uint64_t digit_bits;
    uint64_t digits_are_signed; /**< If nonzero, a message's coefficients are signed. */
    int64_t middle;             /**< As in ringmill_ring_new_trinomial. */
} ringmill_ajtai_shape;

/**
 * Makes an Ajtai hash, and copies its key from host memory. The key's coefficients are by row, then column, then power.
 */
RINGMILL_API ringmill_status ringmill_ajtai_new(const ringmill_stream* stream, const ringmill_field* field,
                                                const ringmill_ajtai_shape* shape, const uint32_t* key,
                                                size_t key_words, ringmill_ajtai** hash);
/** As ringmill_ajtai_new, for a prime above 2^32, whose words have 64 bits. */
RINGMILL_API ringmill_status ringmill_ajtai_new64(const ringmill_stream* stream, const ringmill_field* field,
                                                  const ringmill_ajtai_shape* shape, const uint64_t* key,
                                                  size_t key_words, ringmill_ajtai** hash);
/** Queues the hashes of messages that lie one after the other. `out` receives `rank` elements for each. */
RINGMILL_API ringmill_status ringmill_ajtai_hash(const ringmill_ajtai* hash, const ringmill_stream* stream,
                                                 const ringmill_digits* messages, const ringmill_buffer* out);

/** The problem of finding a short nonzero z with A z = 0. Sizes count integers. At least one bound is given. */
typedef struct ringmill_sis_problem {
    size_t size;
    double modulus;         /**< The modulus q. */
    uint64_t rows;          /**< The rows of A. */
    uint64_t columns;       /**< The columns of A. */
    double infinity_bound;  /**< The largest absolute value of an entry of z. The default follows from the other. */
    double euclidean_bound; /**< The largest Euclidean length of z. The default follows from the other. */
} ringmill_sis_problem;

/** Estimates log2 of the cost of the best known attack, under each of the two bounds. */
RINGMILL_API ringmill_status ringmill_sis_security(const ringmill_sis_problem* problem, double* infinity_bits,
                                                   double* euclidean_bits);

#ifdef __cplusplus
}
#endif

#endif
