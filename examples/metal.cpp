// Doubles and multiplies 32,000,000 floats with Metal kernels, as four types, and checks every element.
#include <iostream>
#include <ringmill/ringmill.hpp>
#include <vector>

namespace {

constexpr std::size_t count = 32'000'000;

constexpr const char* source = R"(
    #include <metal_stdlib>
    using namespace metal;

    kernel void twice(device const T* a, device T* result, uint i [[thread_position_in_grid]]) {
        result[i] = a[i] * 2;
    }

    kernel void multiply(device const T* a, device const T* b, device T* result, uint i [[thread_position_in_grid]]) {
        result[i] = a[i] * b[i];
    })";

// Element i of the product. A float4x4 is four columns, and its product is that of matrices.
float product_at(const std::vector<float>& a, const std::vector<float>& b, std::size_t i, std::size_t width) {
    if (width < 16) return a[i] * b[i];
    float sum = 0;
    for (std::size_t k = 0; k < 4; ++k) sum += a[i / 16 * 16 + 4 * k + i % 4] * b[i / 4 * 4 + k];
    return sum;
}

}  // namespace

int main() try {
    const ringmill::Stream stream(ringmill::Kernel::default_device());
    std::vector<float> a(count);
    std::vector<float> b(count);
    for (std::size_t i = 0; i < count; ++i) {
        a[i] = static_cast<float>(i % 1021);  // Small whole numbers, so that no result is rounded.
        b[i] = static_cast<float>(i % 509);
    }
    const ringmill::Buffer<float> left = stream.upload(a);
    const ringmill::Buffer<float> right = stream.upload(b);
    const ringmill::Buffer<float> result(stream.device(), count);

    std::size_t wrong = 0;
    for (const auto& [type, width] : {std::pair{"float", 1U}, {"float2", 2U}, {"float4", 4U}, {"float4x4", 16U}}) {
        const ringmill::KernelOptions options{.defines = {{"T", type}}};
        const ringmill::Grid grid{.threads = {count / width}};

        const double doubling =
            ringmill::Kernel(stream.device(), source, "twice", options).run(stream, grid, {left, result});
        const std::vector<float> doubled = stream.download(result);
        const double multiplying =
            ringmill::Kernel(stream.device(), source, "multiply", options).run(stream, grid, {left, right, result});
        const std::vector<float> products = stream.download(result);

        for (std::size_t i = 0; i < count; ++i)
            wrong += doubled[i] != 2 * a[i] || products[i] != product_at(a, b, i, width) ? 1 : 0;
        std::cout << type << ": doubled in " << doubling * 1e3 << " ms, multiplied in " << multiplying * 1e3 << " ms\n";
    }
    std::cout << wrong << " wrong on " << stream.device().info().name << '\n';
    return wrong == 0 ? 0 : 1;
} catch (const ringmill::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
