#include "field/defines.hpp"
#include "tests/field/conformance.hpp"

namespace ringmill::test {
namespace {

constexpr const char* source = R"(
#include "field/kernels/sum.cl"
KERNEL void conform(BUFFER(const word, as), BUFFER(const word, bs), BUFFER(const word, xs),
                    BUFFER(const Factor, factors), BUFFER(word, out), VALUE(u64, count), VALUE(u64, terms)) {
    BIND(as); BIND(bs); BIND(xs); BIND(factors); BIND(out);
    const u64 i = GROUP_INDEX * GROUP_SIZE + THREAD_INDEX;
    const word a = as[i], b = bs[i], x = xs[i];
    out[i] = add(a, b);
    out[i + count] = sub(a, b);
    out[i + 2 * count] = tighten(add_loose(a, b));
    out[i + 3 * count] = tighten(sub_loose(a, b));
    out[i + 4 * count] = reduce(x);
    out[i + 5 * count] = mul_montgomery(x, b);
    out[i + 6 * count] = mul_factor(x, factors[i]);
    Sum sum = empty_sum();
    for (u64 term = 0; term < terms; ++term) sum = add_product(sum, x, b);
    out[i + 7 * count] = sum_montgomery(sum);
})";

template <typename Word>
void conform(const Stream& stream, u64 p) {
    Conformance<Word> data(p);
    const runtime::Kernel kernel(stream.device(), {"conform.cl", field_defines(Modulus(p)), 64}, source);
    const Buffer<Word> results(stream.device(), data.results.size());
    kernel.launch(stream, data.count / 64, stream.upload(data.a), stream.upload(data.b), stream.upload(data.x),
                  stream.upload(data.factors), results, u64{data.count}, u64{data.terms});
    data.results = stream.download(results);
    data.check();
}

class FieldOnDevice : public OnDevice {};
RINGMILL_SUITE(FieldOnDevice, kernel_devices());

TEST_P(FieldOnDevice, MatchesTheOracle) {
    for (const u64 p : primes) (p < pow2(32) ? conform<u32> : conform<u64>)(stream, p);
}

}  // namespace
}  // namespace ringmill::test
