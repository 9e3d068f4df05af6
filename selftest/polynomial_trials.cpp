#include "selftest/trial.hpp"

namespace ringmill::selftest {
namespace {

/// An operation has up to about so many elements.
constexpr unsigned log_most_elements = 22;

/// Draws the operands of work on polynomials of one length, in a field or an extension of it.
class Polynomials {
public:
    /// A batch with the memory around it, which no operation may touch.
    struct Array {
        /// It stands for a batch of the field's words, whatever their size.
        [[nodiscard]] Batch batch() const {
            return word_bytes == 4 ? Batch(bytes.as<u32>(), layout) : Batch(bytes.as<u64>(), layout);
        }
        [[nodiscard]] Values first() const {
            return word_bytes == 4 ? Values(bytes.as<u32>(), length, layout) : Values(bytes.as<u64>(), length, layout);
        }

        Buffer<std::byte> bytes;
        size_t word_bytes;
        size_t length;
        Layout layout;
    };

    /// The field has roots for lengths up to 2^log_room times the one that is drawn.
    Polynomials(Trial& trial, unsigned log_room)
        : log_size(trial.note("log size", trial.between(0, log_most_elements - log_room))),
          field(trial.field(64, std::max(log_size + log_room, 2U))),
          count(
              trial.note("count", trial.any_size(std::min<u64>(pow2(log_most_elements - log_room - log_size), 3000)))),
          degree(trial.note("degree", trial.one_of({1, 1, 2, 4}))),
          trial_(trial) {}

    [[nodiscard]] size_t length() const { return pow2(log_size); }

    Array array(size_t elements, size_t polynomials, unsigned of_degree) {
        const bool row_major = trial_.one_in(3);
        const bool planar = trial_.one_in(2);
        const size_t line = row_major ? polynomials * of_degree : planar ? elements : elements * of_degree;
        const size_t stride = line + (trial_.one_in(3) ? trial_.between(1, 5) : 0);
        const size_t words = elements * polynomials * of_degree / line * stride;
        trial_.note(row_major ? "row-major by" : planar ? "planar by" : "interleaved by", stride);
        const size_t word_bytes = field.element_bytes();
        return {word_bytes == 4 ? trial_.data<u32>(words, prime()).as<std::byte>()
                                : trial_.data<u64>(words, prime()).as<std::byte>(),
                word_bytes,
                elements,
                {row_major ? Arrangement::row_major : Arrangement::contiguous, polynomials, stride, of_degree,
                 planar ? Packing::planar : Packing::interleaved}};
    }
    Array array() { return array(length(), count, degree); }
    Array same_or_new(const Array& in) { return trial_.note("in place", trial_.one_in(2)) ? in : array(); }

    void keep(std::string name, const Array& array) {
        array.word_bytes == 4 ? trial_.keep(std::move(name), array.bytes.as<u32>())
                              : trial_.keep(std::move(name), array.bytes.as<u64>());
    }

    Order order() { return trial_.note("bit-reversed", trial_.one_in(2)) ? Order::bit_reversed : Order::natural; }
    Form form() { return trial_.note("montgomery", trial_.one_in(3)) ? Form::montgomery : Form::canonical; }
    Scalar shift() { return trial_.note("shift", trial_.one_in(2) ? 1 : trial_.between(1, prime() - 1)); }
    unsigned base_or_extension() { return trial_.one_of({1U, degree}); }

    std::optional<Scalar> root() {
        if (!trial_.one_in(4)) return std::nullopt;
        const Scalar root = field.power(field.root_of_unity(field.two_adicity()), 2 * trial_.between(0, 1000) + 1);
        return trial_.note("root", root.to_u64());
    }

    /// Since 4 divides p - 1, x^4 - c is irreducible for any c that is no square.
    [[nodiscard]] Extension extension() const {
        return degree == 1 ? field : Extension(field, degree, field.generator());
    }

    const unsigned log_size;
    const Field field;
    const size_t count;
    const unsigned degree;

private:
    [[nodiscard]] u64 prime() const { return field.modulus().to_u64(); }

    Trial& trial_;
};

}  // namespace

void try_ntt(Trial& trial) {
    const bool negacyclic = trial.note("negacyclic", trial.one_in(5));
    Polynomials draw(trial, negacyclic ? 1 : 0);
    const NttOptions options{draw.log_size, draw.order(), draw.order(), draw.shift(), draw.root(), negacyclic};
    const Ntt ntt(trial.device, draw.field, options);
    const auto in = draw.array();
    const auto out = draw.same_or_new(in);
    trial.note("inverse", trial.one_in(2)) ? ntt.inverse(trial.stream, in.batch(), out.batch())
                                           : ntt.forward(trial.stream, in.batch(), out.batch());
    draw.keep("input", in);
    draw.keep("output", out);
}

void try_bit_reversal(Trial& trial) {
    Polynomials draw(trial, 0);
    const auto in = draw.array();
    const auto out = draw.same_or_new(in);
    BitReversal(trial.device, draw.log_size).apply(trial.stream, in.batch(), out.batch());
    draw.keep("output", out);
}

void try_extension(Trial& trial) {
    const unsigned log_factor = trial.note("log factor", trial.between(1, 4));
    Polynomials draw(trial, log_factor);
    const ExtendOptions options{draw.log_size,
                                log_factor,
                                draw.order(),
                                draw.order(),
                                draw.shift(),
                                draw.root(),
                                trial.note("from coefficients", trial.one_in(3))};
    const LowDegreeExtension plan(trial.device, draw.field, options);
    const auto in = draw.array();
    const auto whole = draw.array(draw.length() << log_factor, draw.count, draw.degree);
    plan.extend(trial.stream, in.batch(), whole.batch());
    draw.keep("extension", whole);
    const auto coset = draw.same_or_new(in);
    plan.extend_coset(trial.stream, in.batch(), trial.between(0, pow2(log_factor) - 1), coset.batch());
    draw.keep("coset", coset);
}

void try_evaluation(Trial& trial) {
    Polynomials draw(trial, 1);
    const Barycentric plan(trial.device, draw.extension(),
                           {draw.log_size, draw.order(), draw.shift(), draw.root(), draw.form()});
    const auto values = draw.array(draw.length(), draw.count, draw.base_or_extension());
    const size_t point_count = trial.note("points", trial.between(1, 3));
    const auto points = draw.array(point_count, 1, draw.base_or_extension());
    const auto weights = draw.array(draw.length(), point_count, points.layout.degree);
    const auto results = draw.array(point_count * draw.count, 1, draw.degree);
    plan.weights(trial.stream, points.first(), weights.batch());
    plan.evaluate(trial.stream, values.batch(), points.first(), results.first());
    draw.keep("weights", weights);
    draw.keep("values", results);

    const auto z = draw.array(1, 1, draw.degree);
    const auto value_at_z = draw.array(1, 1, draw.degree);
    const auto quotient = draw.array(draw.length(), 1, draw.degree);
    plan.quotient(trial.stream, values.first(), z.first(), value_at_z.first(), quotient.first());
    draw.keep("quotient", quotient);
}

void try_vectors(Trial& trial) {
    Polynomials draw(trial, 3);
    const VectorOps ops(trial.device, draw.extension(), draw.form());
    const size_t length = trial.note("length", trial.any_size(draw.length()));
    const auto a = draw.array(length, draw.count, draw.base_or_extension());
    const auto b = draw.array(length, 1, draw.base_or_extension());
    const auto scalar = draw.array(1, 1, draw.degree);
    const auto out = draw.array(length, 1, draw.degree);
    const auto values = draw.array(draw.count, 1, draw.degree);
    const Stream& stream = trial.stream;

    ops.multiply(stream, a.first(), b.first(), out.first());
    ops.add(stream, out.first(), scalar.first(), out.first());
    ops.subtract(stream, b.first(), out.first(), out.first());
    draw.keep("b - (a b + c)", out);
    ops.invert(stream, a.first(), out.first());
    draw.keep("inverses", out);
    ops.powers(stream, scalar.first(), out.first());
    draw.keep("powers", out);
    ops.evaluate(stream, a.batch(), length, scalar.first(), values.first());
    draw.keep("values", values);
    ops.dot(stream, a.first(), b.first(), scalar.first());
    draw.keep("dot product", scalar);
    ops.sum(stream, a.first(), scalar.first());
    draw.keep("sum", scalar);
}

}  // namespace ringmill::selftest
