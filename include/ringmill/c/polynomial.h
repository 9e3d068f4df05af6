/* The C API: NTTs and polynomials. */
#ifndef RINGMILL_C_POLYNOMIAL_H
#define RINGMILL_C_POLYNOMIAL_H

#include "ringmill/c/field.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A plan for number-theoretic transforms (NTTs) of one length. */
typedef struct ringmill_ntt ringmill_ntt;
/** A plan for the bit-reversal permutation of one length. */
typedef struct ringmill_bit_reversal ringmill_bit_reversal;
/** A plan for low-degree extensions (LDEs) of one length. */
typedef struct ringmill_lde ringmill_lde;
/** A plan for the barycentric evaluation of polynomials that are given by their values on a coset. */
typedef struct ringmill_barycentric ringmill_barycentric;
/** A plan for vector arithmetic over a field. */
typedef struct ringmill_vector_ops ringmill_vector_ops;
/** A plan for vector arithmetic with a prime for each row. */
typedef struct ringmill_rns_ops ringmill_rns_ops;

/** The domain and the orders of an NTT. */
typedef struct ringmill_ntt_options {
    size_t size;
    uint64_t input_bit_reversed; /**< If nonzero, a call takes its input in bit-reversed order. */
    /** If nonzero, a call writes its output in bit-reversed order. */
    uint64_t output_bit_reversed;
    uint64_t shift; /**< The coset's shift: the values are f(shift w^i). The default is 1. */
    /** A root of unity whose order is a large enough power of two. It is squared down. The default is the field's. */
    uint64_t root;
    uint64_t negacyclic; /**< If nonzero, the values are f(shift u^(2i+1)), with u of order 2n. */
    /** Log2 of the coefficients in each block of an incomplete NTT, which stops that many stages early. */
    uint64_t log_block;
} ringmill_ntt_options;

/**
 * Makes a plan for NTTs of 2^log_size points over a prime field. Its data may have any `degree`. Any thread may use the
 * plan, on any stream of the device.
 */
RINGMILL_API ringmill_status ringmill_ntt_new(const ringmill_stream* stream, const ringmill_field* field,
                                              uint32_t log_size, const ringmill_ntt_options* options,
                                              ringmill_ntt** plan);
/**
 * Makes a plan for NTTs over a list of primes, which a batch's polynomials take in turn. All words have the size that
 * the largest prime needs. `roots` is empty, or has a root for each prime.
 */
RINGMILL_API ringmill_status ringmill_ntt_new_rns(const ringmill_stream* stream, ringmill_words primes,
                                                  ringmill_words roots, uint32_t log_size,
                                                  const ringmill_ntt_options* options, ringmill_ntt** plan);
/** Queues the NTT of each polynomial, from coefficients to values. `in` and `out` are the same, or do not overlap. */
RINGMILL_API ringmill_status ringmill_ntt_forward(const ringmill_ntt* plan, const ringmill_stream* stream,
                                                  const ringmill_data* in, const ringmill_data* out);
/**
 * Queues the inverse NTT of each polynomial, including the factor 1/n. `in` and `out` are the same, or do not overlap.
 */
RINGMILL_API ringmill_status ringmill_ntt_inverse(const ringmill_ntt* plan, const ringmill_stream* stream,
                                                  const ringmill_data* in, const ringmill_data* out);
/** Queues the products of transformed polynomials, by points or by blocks. If `b` has fewer than `a`, they repeat. */
RINGMILL_API ringmill_status ringmill_ntt_multiply(const ringmill_ntt* plan, const ringmill_stream* stream,
                                                   const ringmill_data* a, const ringmill_data* b,
                                                   const ringmill_data* out);

/** Makes a plan for the bit-reversal permutation of 2^log_size elements over a prime field. */
RINGMILL_API ringmill_status ringmill_bit_reversal_new(const ringmill_stream* stream, const ringmill_field* field,
                                                       uint32_t log_size, ringmill_bit_reversal** plan);
/** Queues the bit-reversal permutation of each polynomial. `in` and `out` are the same, or do not overlap. */
RINGMILL_API ringmill_status ringmill_bit_reversal_apply(const ringmill_bit_reversal* plan,
                                                         const ringmill_stream* stream, const ringmill_data* in,
                                                         const ringmill_data* out);

/** The domains and the orders of a low-degree extension. */
typedef struct ringmill_lde_options {
    size_t size;
    uint64_t input_bit_reversed; /**< If nonzero, a call takes its input in bit-reversed order. */
    /** If nonzero, a call writes its output in bit-reversed order. */
    uint64_t output_bit_reversed;
    uint64_t shift; /**< The shift of the output's coset. The default is the field's generator. */
    /** A root of unity whose order is a large enough power of two. It is squared down. The default is the field's. */
    uint64_t root;
    uint64_t from_coefficients; /**< If nonzero, the input holds coefficients in place of values. */
} ringmill_lde_options;

/**
 * Makes a plan for LDEs over a prime field, from a subgroup of 2^log_size points to a coset that is 2^log_factor times
 * as large. Its data may have any `degree`.
 */
RINGMILL_API ringmill_status ringmill_lde_new(const ringmill_stream* stream, const ringmill_field* field,
                                              uint32_t log_size, uint32_t log_factor,
                                              const ringmill_lde_options* options, ringmill_lde** plan);
/** Queues the LDE of each polynomial. `in` is apart from `out`, or is its first rows. */
RINGMILL_API ringmill_status ringmill_lde_extend(const ringmill_lde* plan, const ringmill_stream* stream,
                                                 const ringmill_data* in, const ringmill_data* out);
/**
 * Queues one coset of the LDE: the values at shift W^coset w^i, where W generates the large subgroup and w the small
 * one. `out` may be `in`.
 */
RINGMILL_API ringmill_status ringmill_lde_extend_coset(const ringmill_lde* plan, const ringmill_stream* stream,
                                                       const ringmill_data* in, size_t coset, const ringmill_data* out);

/** The coset on which polynomials are given, and the form of the data. */
typedef struct ringmill_barycentric_options {
    size_t size;
    /** If nonzero, values, weights and quotients are in bit-reversed order. */
    uint64_t bit_reversed;
    uint64_t shift; /**< The coset's shift. The default is 1. */
    /** A root of unity whose order is a large enough power of two. It is squared down. The default is the field's. */
    uint64_t root;
    /** If nonzero, values, points, weights and results are in Montgomery form. */
    uint64_t montgomery;
} ringmill_barycentric_options;

/**
 * Makes a plan for polynomials that are given by their values on a coset of 2^log_size points. `field` may be an
 * extension.
 */
RINGMILL_API ringmill_status ringmill_barycentric_new(const ringmill_stream* stream, const ringmill_field* field,
                                                      uint32_t log_size, const ringmill_barycentric_options* options,
                                                      ringmill_barycentric** plan);
/**
 * Queues the evaluation of each polynomial at each point. `out` receives the results by point, and then by polynomial.
 */
RINGMILL_API ringmill_status ringmill_barycentric_evaluate(const ringmill_barycentric* plan,
                                                           const ringmill_stream* stream, const ringmill_data* values,
                                                           const ringmill_data* points, const ringmill_data* out);
/** Queues the Lagrange coefficients of the coset. `out` receives a polynomial of such weights for each point. */
RINGMILL_API ringmill_status ringmill_barycentric_weights(const ringmill_barycentric* plan,
                                                          const ringmill_stream* stream, const ringmill_data* points,
                                                          const ringmill_data* out);
/** Queues the evaluation of each polynomial at each point that `weights` were computed for. */
RINGMILL_API ringmill_status ringmill_barycentric_evaluate_with(const ringmill_barycentric* plan,
                                                                const ringmill_stream* stream,
                                                                const ringmill_data* values,
                                                                const ringmill_data* weights, const ringmill_data* out);
/** Queues the opening quotient (f(x) - f(z)) / (x - z) for each point x of the coset. At x = z it is f'(z). */
RINGMILL_API ringmill_status ringmill_barycentric_quotient(const ringmill_barycentric* plan,
                                                           const ringmill_stream* stream, const ringmill_data* values,
                                                           const ringmill_data* z, const ringmill_data* value_at_z,
                                                           const ringmill_data* out);

/** The operations of ringmill_vector_apply. */
typedef enum ringmill_vector_operation {
    RINGMILL_ADD,      /**< `out[i] = a[i] + b[i]`. */
    RINGMILL_SUBTRACT, /**< `out[i] = a[i] - b[i]`. */
    RINGMILL_MULTIPLY, /**< `out[i] = a[i] b[i]`. */
    RINGMILL_DOT,      /**< `out` is one element, the dot product of `a` and `b`. */
    RINGMILL_COPY,     /**< `out[i] = a[i]`, in the layout and the field of `out`. `b` is null. */
    RINGMILL_INVERT,   /**< `out[i] = 1 / a[i]`, and zero maps to zero. `b` is null. */
    RINGMILL_POWERS,   /**< `out[i] = a^i`, where `a` is one element. `b` is null. */
    RINGMILL_SUM       /**< `out` is one element, the sum of `a`. `b` is null. */
} ringmill_vector_operation;

/** Makes a plan for vector arithmetic over a field. If `montgomery` is nonzero, all its data are in Montgomery form. */
RINGMILL_API ringmill_status ringmill_vector_ops_new(const ringmill_stream* stream, const ringmill_field* field,
                                                     uint32_t montgomery, ringmill_vector_ops** plan);
/** Queues a ringmill_vector_operation. An operand of one element stands for that element at every index. */
RINGMILL_API ringmill_status ringmill_vector_apply(const ringmill_vector_ops* plan, const ringmill_stream* stream,
                                                   uint32_t operation, const ringmill_data* a, const ringmill_data* b,
                                                   const ringmill_data* out);
/**
 * Queues the evaluation of polynomials of `length` coefficients each, lowest power first. `out` receives the results by
 * point, and then by polynomial.
 */
RINGMILL_API ringmill_status ringmill_vector_evaluate(const ringmill_vector_ops* plan, const ringmill_stream* stream,
                                                      const ringmill_data* coefficients, size_t length,
                                                      const ringmill_data* points, const ringmill_data* out);

/**
 * Makes a plan for arithmetic on rows that lie one after the other, and take the primes in turn. All words have the
 * size that the largest prime needs. An input with fewer rows than the output repeats.
 */
RINGMILL_API ringmill_status ringmill_rns_ops_new(const ringmill_stream* stream, ringmill_words primes,
                                                  uint32_t montgomery, ringmill_rns_ops** plan);
/** Queues `out = a + b`, for rows of `length` words. */
RINGMILL_API ringmill_status ringmill_rns_add(const ringmill_rns_ops* plan, const ringmill_stream* stream,
                                              size_t length, const ringmill_buffer* a, const ringmill_buffer* b,
                                              const ringmill_buffer* out);
/** Queues `out = a - b`, for rows of `length` words. */
RINGMILL_API ringmill_status ringmill_rns_subtract(const ringmill_rns_ops* plan, const ringmill_stream* stream,
                                                   size_t length, const ringmill_buffer* a, const ringmill_buffer* b,
                                                   const ringmill_buffer* out);
/** Queues `out = a b`, for rows of `length` words. */
RINGMILL_API ringmill_status ringmill_rns_multiply(const ringmill_rns_ops* plan, const ringmill_stream* stream,
                                                   size_t length, const ringmill_buffer* a, const ringmill_buffer* b,
                                                   const ringmill_buffer* out);
/** Queues `out = 1 / a`, and 0 for 0, for rows of `length` words. */
RINGMILL_API ringmill_status ringmill_rns_invert(const ringmill_rns_ops* plan, const ringmill_stream* stream,
                                                 size_t length, const ringmill_buffer* a, const ringmill_buffer* out);
/** Queues the powers of the one word that `a` has for each row, for rows of `length` words. */
RINGMILL_API ringmill_status ringmill_rns_powers(const ringmill_rns_ops* plan, const ringmill_stream* stream,
                                                 size_t length, const ringmill_buffer* a, const ringmill_buffer* out);
/** Queues the sum of each row, as one word, for rows of `length` words. */
RINGMILL_API ringmill_status ringmill_rns_sum(const ringmill_rns_ops* plan, const ringmill_stream* stream,
                                              size_t length, const ringmill_buffer* a, const ringmill_buffer* out);

#ifdef __cplusplus
}
#endif

#endif
