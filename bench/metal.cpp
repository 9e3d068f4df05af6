// A user's Metal kernel: the element-wise product of two arrays of floats, as float4.
#include <algorithm>

#include "bench/bench.hpp"
#include "ringmill/kernel.hpp"

namespace ringmill::bench {
namespace {

constexpr std::string_view source = R"(
    kernel void multiply(device const float4* a, device const float4* b, device float4* product,
                         uint i [[thread_position_in_grid]]) {
        product[i] = a[i] * b[i];
    })";

/// Floats that are not all alike, and whose products are exact.
std::vector<float> factors(size_t count, size_t period) {
    std::vector<float> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = static_cast<float>(i % period) / 8;
    return values;
}

enum class Written { in_metal, in_cpp };

auto product_of_floats(size_t count, Written written) {
    return [=](const Stream& stream) {
        const std::vector<float> a = factors(count, 4093);
        const std::vector<float> b = factors(count, 1021);
        const Buffer<float> left = stream.upload(a);
        const Buffer<float> right = stream.upload(b);
        const Buffer<float> product(stream.device(), count);

        Result result;
        if (written == Written::in_metal) {
            const Stopwatch setup;
            const Kernel kernel(stream.device(), source, "multiply");
            result.setup_seconds = setup.seconds();
            result.timing = measure(stream, [&] { kernel.launch(stream, {{count / 4}}, {left, right, product}); });
        } else {
            result.timing = measure(stream, [&] {
                std::transform(left.data(), left.data() + count, right.data(), product.data(), std::multiplies());
            });
        }
        std::vector<float> expected(count);
        std::transform(a.begin(), a.end(), b.begin(), expected.begin(), std::multiplies());
        result.checked = stream.download(product) == expected;
        return result;
    };
}

}  // namespace

std::vector<Case> metal_cases() {
    std::vector<Case> cases{{"msl/multiply-float4/32000000", product_of_floats(32'000'000, Written::in_metal)}};
    for (const size_t count : {32'000'000, 64'000}) {
        const std::string name = "cpu/msl/multiply-float4/" + std::to_string(count);
        cases.push_back({name + "/metal", product_of_floats(count, Written::in_metal), "cpu", {.threads = 1}});
        cases.push_back({name + "/c++", product_of_floats(count, Written::in_cpp), "cpu", {.threads = 1}});
    }
    return cases;
}

}  // namespace ringmill::bench
