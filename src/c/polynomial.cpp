// The C API's transforms, evaluation and vectors.
#include "c/boundary.hpp"

using namespace ringmill;
using namespace ringmill::c;

RINGMILL_HANDLE(ringmill_ntt, Sized<Ntt>);
RINGMILL_HANDLE(ringmill_bit_reversal, Sized<BitReversal>);
RINGMILL_HANDLE(ringmill_lde, Sized<LowDegreeExtension>);
RINGMILL_HANDLE(ringmill_barycentric, Sized<Barycentric>);
RINGMILL_HANDLE(ringmill_vector_ops, Sized<VectorOps>);
RINGMILL_HANDLE(ringmill_rns_ops, Sized<RnsOps>);

namespace {

Order order_of(u64 bit_reversed) { return bit_reversed != 0 ? Order::bit_reversed : Order::natural; }

template <typename Plan>
Sized<Plan> sized(const ringmill_field* field, Plan plan) {
    return {std::move(plan), of(field).base().element_bytes()};
}

template <typename Handle>
Batch batch(const Handle* plan, const ringmill_data* data) {
    return batch_of(data, of(plan).word_bytes);
}

template <typename Handle>
Values vector(const Handle* plan, const ringmill_data* data) {
    const Batch all = batch(plan, data);
    return Values(all, all.layout.count);
}

NttOptions options_of(u32 log_size, const ringmill_ntt_options* options) {
    const ringmill_ntt_options given = read(options);
    return {log_size,
            order_of(given.input_bit_reversed),
            order_of(given.output_bit_reversed),
            std::max<u64>(given.shift, 1),
            unless_zero<Scalar>(given.root),
            given.negacyclic != 0,
            narrow<unsigned>(given.log_block, "log_block")};
}

template <typename Plan, typename Options>
Sized<Plan> for_list(const ringmill_stream* stream, ringmill_words primes, const Options& options) {
    std::vector<Field> fields;
    size_t word_bytes = 0;
    for (const u64 prime : span_of(primes, "the primes"))
        word_bytes = std::max(word_bytes, fields.emplace_back(prime).element_bytes());
    return {Plan(of(stream).device(), fields, options), word_bytes};
}

template <typename Operation, typename... Buffers>
ringmill_status on_rows(Operation operation, const ringmill_rns_ops* plan, const ringmill_stream* stream, size_t length,
                        const Buffers*... buffers) {
    return guard(
        [&] { (of(plan).plan.*operation)(of(stream), length, Batch(of(buffers), of(plan).word_bytes, {})...); });
}

}  // namespace

ringmill_status ringmill_ntt_new(const ringmill_stream* stream, const ringmill_field* field, uint32_t log_size,
                                 const ringmill_ntt_options* options, ringmill_ntt** plan) {
    return create(plan, [&] {
        return sized(field, Ntt(of(stream).device(), prime_field(field), options_of(log_size, options)));
    });
}

ringmill_status ringmill_ntt_new_rns(const ringmill_stream* stream, ringmill_words primes, ringmill_words roots,
                                     uint32_t log_size, const ringmill_ntt_options* options, ringmill_ntt** plan) {
    return create(plan, [&] {
        NttOptions all = options_of(log_size, options);
        for (const u64 root : span_of(roots, "the roots")) all.roots.emplace_back(root);
        return for_list<Ntt>(stream, primes, all);
    });
}

ringmill_status ringmill_ntt_multiply(const ringmill_ntt* plan, const ringmill_stream* stream, const ringmill_data* a,
                                      const ringmill_data* b, const ringmill_data* out) {
    return guard([&] { of(plan).plan.multiply(of(stream), batch(plan, a), batch(plan, b), batch(plan, out)); });
}

ringmill_status ringmill_ntt_forward(const ringmill_ntt* plan, const ringmill_stream* stream, const ringmill_data* in,
                                     const ringmill_data* out) {
    return guard([&] { of(plan).plan.forward(of(stream), batch(plan, in), batch(plan, out)); });
}

ringmill_status ringmill_ntt_inverse(const ringmill_ntt* plan, const ringmill_stream* stream, const ringmill_data* in,
                                     const ringmill_data* out) {
    return guard([&] { of(plan).plan.inverse(of(stream), batch(plan, in), batch(plan, out)); });
}

ringmill_status ringmill_bit_reversal_new(const ringmill_stream* stream, const ringmill_field* field, uint32_t log_size,
                                          ringmill_bit_reversal** plan) {
    return create(plan, [&] {
        return Sized<BitReversal>{BitReversal(of(stream).device(), prime_field(field), log_size),
                                  prime_field(field).element_bytes()};
    });
}

ringmill_status ringmill_bit_reversal_apply(const ringmill_bit_reversal* plan, const ringmill_stream* stream,
                                            const ringmill_data* in, const ringmill_data* out) {
    return guard([&] { of(plan).plan.apply(of(stream), batch(plan, in), batch(plan, out)); });
}

ringmill_status ringmill_lde_new(const ringmill_stream* stream, const ringmill_field* field, uint32_t log_size,
                                 uint32_t log_factor, const ringmill_lde_options* options, ringmill_lde** plan) {
    return create(plan, [&] {
        const ringmill_lde_options given = read(options);
        const ExtendOptions all{log_size,
                                log_factor,
                                order_of(given.input_bit_reversed),
                                order_of(given.output_bit_reversed),
                                unless_zero<Scalar>(given.shift),
                                unless_zero<Scalar>(given.root),
                                given.from_coefficients != 0};
        return sized(field, LowDegreeExtension(of(stream).device(), prime_field(field), all));
    });
}

ringmill_status ringmill_lde_extend(const ringmill_lde* plan, const ringmill_stream* stream, const ringmill_data* in,
                                    const ringmill_data* out) {
    return guard([&] { of(plan).plan.extend(of(stream), batch(plan, in), batch(plan, out)); });
}

ringmill_status ringmill_lde_extend_coset(const ringmill_lde* plan, const ringmill_stream* stream,
                                          const ringmill_data* in, size_t coset, const ringmill_data* out) {
    return guard([&] { of(plan).plan.extend_coset(of(stream), batch(plan, in), coset, batch(plan, out)); });
}

ringmill_status ringmill_barycentric_new(const ringmill_stream* stream, const ringmill_field* field, uint32_t log_size,
                                         const ringmill_barycentric_options* options, ringmill_barycentric** plan) {
    return create(plan, [&] {
        const ringmill_barycentric_options given = read(options);
        return sized(field, Barycentric(of(stream).device(), of(field),
                                        {log_size, order_of(given.bit_reversed), std::max<u64>(given.shift, 1),
                                         unless_zero<Scalar>(given.root), form_of(given.montgomery)}));
    });
}

ringmill_status ringmill_barycentric_evaluate(const ringmill_barycentric* plan, const ringmill_stream* stream,
                                              const ringmill_data* values, const ringmill_data* points,
                                              const ringmill_data* out) {
    return guard(
        [&] { of(plan).plan.evaluate(of(stream), batch(plan, values), vector(plan, points), vector(plan, out)); });
}

ringmill_status ringmill_barycentric_weights(const ringmill_barycentric* plan, const ringmill_stream* stream,
                                             const ringmill_data* points, const ringmill_data* out) {
    return guard([&] { of(plan).plan.weights(of(stream), vector(plan, points), batch(plan, out)); });
}

ringmill_status ringmill_barycentric_evaluate_with(const ringmill_barycentric* plan, const ringmill_stream* stream,
                                                   const ringmill_data* values, const ringmill_data* weights,
                                                   const ringmill_data* out) {
    return guard(
        [&] { of(plan).plan.evaluate_with(of(stream), batch(plan, values), batch(plan, weights), vector(plan, out)); });
}

ringmill_status ringmill_barycentric_quotient(const ringmill_barycentric* plan, const ringmill_stream* stream,
                                              const ringmill_data* values, const ringmill_data* z,
                                              const ringmill_data* value_at_z, const ringmill_data* out) {
    return guard([&] {
        of(plan).plan.quotient(of(stream), vector(plan, values), vector(plan, z), vector(plan, value_at_z),
                               vector(plan, out));
    });
}

ringmill_status ringmill_vector_ops_new(const ringmill_stream* stream, const ringmill_field* field, uint32_t montgomery,
                                        ringmill_vector_ops** plan) {
    return create(plan, [&] { return sized(field, VectorOps(of(stream).device(), of(field), form_of(montgomery))); });
}

ringmill_status ringmill_vector_apply(const ringmill_vector_ops* plan, const ringmill_stream* stream,
                                      uint32_t operation, const ringmill_data* a, const ringmill_data* b,
                                      const ringmill_data* out) {
    return guard([&] {
        const VectorOps& ops = of(plan).plan;
        const Values first = vector(plan, a);
        const Values result = vector(plan, out);
        if (operation >= RINGMILL_COPY && b != nullptr) fail("vector: operation {} takes no second operand", operation);
        switch (operation) {
            case RINGMILL_ADD:
                return ops.add(of(stream), first, vector(plan, b), result);
            case RINGMILL_SUBTRACT:
                return ops.subtract(of(stream), first, vector(plan, b), result);
            case RINGMILL_MULTIPLY:
                return ops.multiply(of(stream), first, vector(plan, b), result);
            case RINGMILL_DOT:
                return ops.dot(of(stream), first, vector(plan, b), result);
            case RINGMILL_COPY:
                return ops.copy(of(stream), first, result);
            case RINGMILL_INVERT:
                return ops.invert(of(stream), first, result);
            case RINGMILL_POWERS:
                return ops.powers(of(stream), first, result);
            case RINGMILL_SUM:
                return ops.sum(of(stream), first, result);
            default:
                fail("vector: there is no operation {}", operation);
        }
    });
}

ringmill_status ringmill_vector_evaluate(const ringmill_vector_ops* plan, const ringmill_stream* stream,
                                         const ringmill_data* coefficients, size_t length, const ringmill_data* points,
                                         const ringmill_data* out) {
    return guard([&] {
        of(plan).plan.evaluate(of(stream), batch(plan, coefficients), length, vector(plan, points), vector(plan, out));
    });
}

ringmill_status ringmill_rns_ops_new(const ringmill_stream* stream, ringmill_words primes, uint32_t montgomery,
                                     ringmill_rns_ops** plan) {
    return create(plan, [&] { return for_list<RnsOps>(stream, primes, form_of(montgomery)); });
}

ringmill_status ringmill_rns_add(const ringmill_rns_ops* plan, const ringmill_stream* stream, size_t length,
                                 const ringmill_buffer* a, const ringmill_buffer* b, const ringmill_buffer* out) {
    return on_rows(&RnsOps::add, plan, stream, length, a, b, out);
}

ringmill_status ringmill_rns_subtract(const ringmill_rns_ops* plan, const ringmill_stream* stream, size_t length,
                                      const ringmill_buffer* a, const ringmill_buffer* b, const ringmill_buffer* out) {
    return on_rows(&RnsOps::subtract, plan, stream, length, a, b, out);
}

ringmill_status ringmill_rns_multiply(const ringmill_rns_ops* plan, const ringmill_stream* stream, size_t length,
                                      const ringmill_buffer* a, const ringmill_buffer* b, const ringmill_buffer* out) {
    return on_rows(&RnsOps::multiply, plan, stream, length, a, b, out);
}

ringmill_status ringmill_rns_invert(const ringmill_rns_ops* plan, const ringmill_stream* stream, size_t length,
                                    const ringmill_buffer* a, const ringmill_buffer* out) {
    return on_rows(&RnsOps::invert, plan, stream, length, a, out);
}

ringmill_status ringmill_rns_powers(const ringmill_rns_ops* plan, const ringmill_stream* stream, size_t length,
                                    const ringmill_buffer* a, const ringmill_buffer* out) {
    return on_rows(&RnsOps::powers, plan, stream, length, a, out);
}

ringmill_status ringmill_rns_sum(const ringmill_rns_ops* plan, const ringmill_stream* stream, size_t length,
                                 const ringmill_buffer* a, const ringmill_buffer* out) {
    return on_rows(&RnsOps::sum, plan, stream, length, a, out);
}
