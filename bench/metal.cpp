// Users' Metal kernels: the element-wise product of two arrays of floats, as float4, and products of square matrices.
#include <algorithm>
#include <array>

#include "bench/bench.hpp"
#include "bench/data.hpp"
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

/// A group of 128 threads makes a tile of 64 x 64, from 32 terms at a time in threadgroup memory.
constexpr std::string_view matrix_source = R"(
    #include <metal_stdlib>
    using namespace metal;
    [[max_total_threads_per_threadgroup(128)]]
    kernel void tiles(const device T* left, const device T* right, device float* out, constant uint& n,
                      uint2 tile [[threadgroup_position_in_grid]], uint t [[thread_index_in_threadgroup]]) {
        threadgroup vec<T, 4> a[64 * 8], b[32 * 16];
    #if BY_MATRICES
        const uint row = t / 64 * 32, column = t / 32 % 2 * 32;
        simdgroup_float8x8 sums[16];
        #pragma unroll
        for (int i = 0; i < 16; ++i) sums[i] = make_filled_simdgroup_matrix<float, 8, 8>(0.0f);
    #else
        const uint row = t / 16 * 8, column = t % 16 * 4;
        float4 sums[8] = {};
    #endif
        for (uint first = 0; first < n; first += 32) {
            threadgroup_barrier(mem_flags::mem_threadgroup);
            for (uint i = t; i < 512; i += 128) {
                a[i] = *(const device vec<T, 4>*)(left + (tile.y * 64 + i / 8) * n + first + i % 8 * 4);
                b[i] = *(const device vec<T, 4>*)(right + (first + i / 16) * n + tile.x * 64 + i % 16 * 4);
            }
            threadgroup_barrier(mem_flags::mem_threadgroup);
    #if BY_MATRICES
            for (uint k = 0; k < 32; k += 8) {
                simdgroup_matrix<T, 8, 8> x[4], y[4];
                #pragma unroll
                for (int i = 0; i < 4; ++i) {
                    simdgroup_load(x[i], (const threadgroup T*)a + (row + 8 * i) * 32 + k, 32);
                    simdgroup_load(y[i], (const threadgroup T*)b + k * 64 + column + 8 * i, 64);
                }
                #pragma unroll
                for (int i = 0; i < 16; ++i) simdgroup_multiply_accumulate(sums[i], x[i / 4], y[i % 4], sums[i]);
            }
    #else
            for (uint k = 0; k < 8; ++k) {
                #pragma unroll
                for (int i = 0; i < 8; ++i) {
                    const float4 x = a[(row + i) * 8 + k];
                    #pragma unroll
                    for (int j = 0; j < 4; ++j) sums[i] += x[j] * b[(4 * k + j) * 16 + column / 4];
                }
            }
    #endif
        }
        out += (tile.y * 64 + row) * n + tile.x * 64 + column;
    #if BY_MATRICES
        #pragma unroll
        for (int i = 0; i < 16; ++i) simdgroup_store(sums[i], out + i / 4 * 8 * n + i % 4 * 8, n);
    #else
        #pragma unroll
        for (int i = 0; i < 8; ++i) *(device float4*)(out + i * n) = sums[i];
    #endif
    })";

enum class Tiles { by_matrices, plain };

/// The entries are small integers, so the product is exact. Freivalds' test checks all of it.
template <typename Stored>
auto product_of_matrices(size_t n, Tiles tiles) {
    return [=](const Stream& stream) {
        constexpr std::array<std::uint16_t, 4> halves{0, 0x3c00, 0x4000, 0x4200};
        const std::vector<u32> left = random_words<u32>(n * n, 4, 1), right = random_words<u32>(n * n, 4, 2);
        const auto upload = [&](const std::vector<u32>& entries) {
            std::vector<Stored> stored;
            stored.reserve(entries.size());
            for (const u32 entry : entries)
                stored.push_back(static_cast<Stored>(sizeof(Stored) == 2 ? halves[entry] : entry));
            return stream.upload(stored);
        };
        const Buffer<Stored> a = upload(left), b = upload(right);
        const Buffer<float> out(stream.device(), n * n);

        const Stopwatch setup;
        const Kernel kernel(stream.device(), matrix_source, "tiles",
                            {.defines = {{"T", sizeof(Stored) == 2 ? "half" : "float"},
                                         {"BY_MATRICES", tiles == Tiles::by_matrices ? "1" : "0"}}});
        Result result{.setup_seconds = setup.seconds()};
        result.timing = measure(stream, [&] {
            kernel.launch(stream, {{2 * n, n / 64}, Size{128}}, {a, b, out, static_cast<u32>(n)});
        });

        const auto times = [n](const auto& matrix, const std::vector<u64>& vector) {
            std::vector<u64> product(n);
            for (size_t i = 0; i < n * n; ++i) product[i / n] += static_cast<u64>(matrix[i]) * vector[i % n];
            return product;
        };
        const std::vector<u64> probe = random_words<u64>(n, pow2(32), 3);
        result.checked = times(stream.download(out), probe) == times(left, times(right, probe));
        return result;
    };
}

}  // namespace

std::vector<Case> metal_cases() {
    std::vector<Case> cases{{"msl/multiply-float4/32000000", product_of_floats(32'000'000, Written::in_metal)}};
    cases.push_back({"msl/gemm-half/4096", product_of_matrices<std::uint16_t>(4096, Tiles::by_matrices)});
    cases.push_back({"msl/gemm-float/4096", product_of_matrices<float>(4096, Tiles::by_matrices)});
    cases.push_back({"cpu/msl/gemm-float/512/matrices",
                     product_of_matrices<float>(512, Tiles::by_matrices),
                     "cpu",
                     {.threads = 1}});
    cases.push_back(
        {"cpu/msl/gemm-float/512/plain", product_of_matrices<float>(512, Tiles::plain), "cpu", {.threads = 1}});
    for (const size_t count : {32'000'000, 64'000}) {
        const std::string name = "cpu/msl/multiply-float4/" + std::to_string(count);
        cases.push_back({name + "/metal", product_of_floats(count, Written::in_metal), "cpu", {.threads = 1}});
        cases.push_back({name + "/c++", product_of_floats(count, Written::in_cpp), "cpu", {.threads = 1}});
    }
    return cases;
}

}  // namespace ringmill::bench
