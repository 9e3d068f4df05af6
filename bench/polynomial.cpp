// Low-degree extension, Lagrange weights and evaluation. Inputs are transforms of known coefficients, and results are
// checked by Horner's rule on those.
#include "ringmill/polynomial.hpp"

#include <fmt/format.h>

#include "bench/bench.hpp"
#include "bench/data.hpp"
#include "ringmill/ntt.hpp"

namespace ringmill::bench {
namespace {

template <typename Word>
Result time_extension(const Stream& stream, const Field& field, unsigned log_size, size_t count, unsigned log_factor,
                      Arrangement arrangement = Arrangement::contiguous) {
    const u64 p = field.modulus().to_u64();
    const size_t n = pow2(log_size);
    const std::vector<Word> coefficients = random_words<Word>(count * n, p, 2);
    const Buffer<Word> values = stream.upload(coefficients);
    Ntt(stream.device(), field, {log_size}).forward(stream, {values, {arrangement}});
    const Buffer<Word> extended(stream.device(), values.size() << log_factor);

    const Stopwatch setup;
    const LowDegreeExtension plan(stream.device(), field, {log_size, log_factor, Order::natural, Order::bit_reversed});
    const auto extend = [&] { plan.extend(stream, {values, {arrangement}}, {extended, {arrangement}}); };
    extend();
    stream.synchronize();
    Result result{.checked = true, .setup_seconds = setup.seconds()};
    result.timing = measure(stream, extend);

    const unsigned log_long = log_size + log_factor;
    for (const size_t j : {size_t{0}, count / 2, count - 1}) {
        const size_t i = (0x9e3779b97f4a7c15 + j) % pow2(log_long);
        const u64 point = field.multiply(field.generator(), field.power(field.root_of_unity(log_long), i)).to_u64();
        const u64 expected = evaluate(polynomial_of(coefficients, n, j, arrangement, Order::natural), point, p);
        const size_t row = reverse_bits(i, log_long);
        const size_t place = arrangement == Arrangement::contiguous ? (j << log_long) + row : row * count + j;
        result.checked &= stream.download(extended.slice(place, 1))[0] == expected;
    }
    return result;
}

constexpr u64 p = 0xffffffff00000001;

/// a + b x, with x^2 = 7.
using Pair = std::array<u64, 2>;

Pair times_plus(const Pair& a, const Pair& b, const Pair& c) {
    return {static_cast<u64>((u128{multiply(a[0], b[0], p)} + u128{7} * multiply(a[1], b[1], p) + c[0]) % p),
            static_cast<u64>((u128{multiply(a[0], b[1], p)} + multiply(a[1], b[0], p) + c[1]) % p)};
}

/// Goldilocks polynomials on the generator's coset, planar and in natural order, and the weights for one point.
class Opening {
public:
    Opening(const Stream& stream, unsigned log_size, size_t count, unsigned value_degree, unsigned point_degree)
        : stream_(stream),
          length_(pow2(log_size)),
          point_{0x0123456789abcdef, point_degree == 2 ? 0xfedcba9876543210 : 0},
          coefficients_(random_words<u64>(count * value_degree * length_, p, 3)),
          values_(stream.upload(coefficients_), {.degree = value_degree, .packing = Packing::planar}),
          weights_(Buffer<u64>(stream.device(), point_degree * length_),
                   {.degree = point_degree, .packing = Packing::planar}),
          results_(stream.device(), count * point_degree),
          plan_(stream.device(), Extension::standard(Field::goldilocks()), {.log_size = log_size, .shift = 7}) {
        Ntt(stream.device(), Field::goldilocks(), {.log_size = log_size, .shift = 7}).forward(stream, values_);
    }

    void make_weights() const {
        plan_.weights(stream_, weights_.layout.degree == 1 ? Element(point_[0]) : Element{point_[0], point_[1]},
                      weights_);
    }

    void evaluate() const { plan_.evaluate_with(stream_, values_, weights_, {results_, weights_.layout.degree}); }

    /// Of the first and the last polynomial.
    [[nodiscard]] bool is_right() const {
        const std::vector<u64> results = stream_.download(results_);
        const size_t degree = weights_.layout.degree;
        bool right = true;
        for (const size_t j : {size_t{0}, results.size() / degree - 1}) {
            const u64* planes = &coefficients_[j * values_.layout.degree * length_];
            Pair value{};
            for (size_t i = length_; i-- > 0;) {
                value = times_plus(value, point_, {planes[i], values_.layout.degree == 2 ? planes[length_ + i] : 0});
            }
            right &= value == Pair{results[j * degree], degree == 2 ? results[j * degree + 1] : 0};
        }
        return right;
    }

private:
    const Stream& stream_;
    size_t length_;
    Pair point_;
    std::vector<u64> coefficients_;
    Batch values_, weights_;
    Buffer<u64> results_;
    Barycentric plan_;
};

enum class Timed { weights, evaluation };

auto time_opening(Timed step, unsigned log_size, size_t count, unsigned value_degree, unsigned point_degree) {
    return [=](const Stream& stream) {
        const Opening opening(stream, log_size, count, value_degree, point_degree);
        const Stopwatch setup;
        opening.make_weights();
        opening.evaluate();
        stream.synchronize();
        Result result{.setup_seconds = setup.seconds()};
        result.timing = measure(stream, [&] { step == Timed::weights ? opening.make_weights() : opening.evaluate(); });
        opening.evaluate();
        result.checked = opening.is_right();
        return result;
    };
}

}  // namespace

std::vector<Case> polynomial_cases() {
    std::vector<Case> cases;
    for (const unsigned log_factor : {1, 3}) {
        cases.push_back({fmt::format("extend/goldilocks/2^20x32/by-{}", pow2(log_factor)), [=](const Stream& stream) {
                             return time_extension<u64>(stream, Field::goldilocks(), 20, 32, log_factor);
                         }});
        cases.push_back({fmt::format("extend/babybear/2^20x32/by-{}", pow2(log_factor)), [=](const Stream& stream) {
                             return time_extension<u32>(stream, Field::babybear(), 20, 32, log_factor);
                         }});
    }
    for (const auto& shape : {std::pair{20U, size_t{128}}, {18, 2633}, {20, 4}}) {
        cases.push_back({fmt::format("extend/koalabear/2^{}x{}/by-2/row-major", shape.first, shape.second),
                         [=](const Stream& stream) {
                             return time_extension<u32>(stream, Field::koalabear(), shape.first, shape.second, 1,
                                                        Arrangement::row_major);
                         }});
    }
    for (const unsigned log_size : {20, 24}) {
        cases.push_back(
            {fmt::format("weights/goldilocks/2^{}/base", log_size), time_opening(Timed::weights, log_size, 1, 1, 1)});
        cases.push_back(
            {fmt::format("weights/goldilocks/2^{}/ext", log_size), time_opening(Timed::weights, log_size, 1, 1, 2)});
    }
    cases.push_back({"evaluate/goldilocks/2^20x128/base-at-base", time_opening(Timed::evaluation, 20, 128, 1, 1)});
    cases.push_back({"evaluate/goldilocks/2^20x128/base-at-ext", time_opening(Timed::evaluation, 20, 128, 1, 2)});
    cases.push_back({cases.back().name + "/opencl", cases.back().run, "opencl"});
    cases.push_back({"evaluate/goldilocks/2^20x128/ext-at-ext", time_opening(Timed::evaluation, 20, 128, 2, 2)});
    return cases;
}

}  // namespace ringmill::bench
