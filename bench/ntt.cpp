#include "ringmill/ntt.hpp"

#include <fmt/format.h>

#include "bench/bench.hpp"
#include "bench/data.hpp"

namespace ringmill::bench {
namespace {

struct Transform {
    std::string field;
    unsigned log_size;
    size_t count;
    std::string orders;  // Of the input and the output: n for natural, r for bit-reversed.
    Arrangement arrangement = Arrangement::contiguous;

    [[nodiscard]] Order order(size_t side) const { return orders[side] == 'n' ? Order::natural : Order::bit_reversed; }
};

/// The first and the last polynomial are checked at one point each, and the inverse must give back the whole batch.
template <typename Word>
Result time_transform(const Stream& stream, const Field& field, const Transform& shape) {
    const u64 p = field.modulus().to_u64();
    const size_t n = pow2(shape.log_size);
    const std::vector<Word> input = random_words<Word>(shape.count * n, p, 1);
    const Buffer<Word> data = stream.upload(input);
    const Batch batch(data, {shape.arrangement});

    const Stopwatch setup;
    const Ntt ntt(stream.device(), field, {shape.log_size, shape.order(0), shape.order(1)});
    ntt.forward(stream, batch);
    stream.synchronize();
    Result result{.checked = true, .setup_seconds = setup.seconds(), .setup_bytes = ntt.table_bytes()};
    result.timing = measure(stream, [&] { ntt.forward(stream, batch); });

    stream.upload(data, input);
    ntt.forward(stream, batch);
    for (size_t j = 0; j < shape.count; j += std::max<size_t>(shape.count - 1, 1)) {
        const size_t i = (0x9e3779b97f4a7c15 + j) % n;
        const size_t place = shape.order(1) == Order::natural ? i : reverse_bits(i, shape.log_size);
        const size_t at = shape.arrangement == Arrangement::row_major ? place * shape.count + j : j * n + place;
        const u64 point = field.power(field.root_of_unity(shape.log_size), i).to_u64();
        const u64 expected = evaluate(polynomial_of(input, n, j, shape.arrangement, shape.order(0)), point, p);
        result.checked &= stream.download(data.slice(at, 1))[0] == expected;
    }
    Ntt(stream.device(), field, {shape.log_size, shape.order(1), shape.order(0)}).inverse(stream, batch);
    result.checked &= stream.download(data) == input;
    return result;
}

Case transform_case(const Transform& shape) {
    return {fmt::format("ntt/{}/2^{}x{}/{}{}", shape.field, shape.log_size, shape.count, shape.orders,
                        shape.arrangement == Arrangement::row_major ? "/row-major" : ""),
            [shape](const Stream& stream) {
                const Field field = shape.field == "p60" ? Field(0xfffffa000000001) : Field::parse(shape.field);
                return (field.element_bytes() == 4 ? time_transform<u32> : time_transform<u64>)(stream, field, shape);
            }};
}

}  // namespace

std::vector<Case> ntt_cases() {
    const std::vector<Transform> shapes{{"goldilocks", 20, 1, "nr"},
                                        {"goldilocks", 24, 1, "nr"},
                                        {"goldilocks", 27, 1, "nr"},
                                        {"goldilocks", 16, 1024, "nr"},
                                        {"goldilocks", 20, 128, "nr"},
                                        {"goldilocks", 20, 128, "rn"},
                                        {"babybear", 20, 1, "nr"},
                                        {"babybear", 24, 1, "nr"},
                                        {"babybear", 27, 1, "nr"},
                                        {"babybear", 16, 1024, "rn"},
                                        {"babybear", 20, 128, "nr"},
                                        {"babybear", 20, 128, "nn"},
                                        {"koalabear", 20, 128, "nr", Arrangement::row_major},
                                        {"p60", 20, 128, "nr"}};
    std::vector<Case> cases;
    cases.reserve(shapes.size());
    for (const Transform& shape : shapes) cases.push_back(transform_case(shape));
    add_cpu_cases(cases, "ntt/babybear/2^20x16/nr", transform_case({"babybear", 20, 16, "nr"}).run);
    return cases;
}

}  // namespace ringmill::bench
