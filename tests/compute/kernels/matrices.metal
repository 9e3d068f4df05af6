// Products of simdgroup_matrix, from rows that are aligned and rows that are not, in each SIMD-group's own tiles.
#include "check.h"

template <typename T, typename Sum>
simdgroup_matrix<Sum, 8, 8> product(device atomic_uint* report, threadgroup T* tiles, threadgroup Sum* result, int one, uint lane) {
    for (uint i = lane; i < 160; i += 32) tiles[i] = T(int(i * i % 7) - 3);
    simdgroup_barrier(mem_flags::mem_threadgroup);
    simdgroup_matrix<T, 8, 8> a, b, transposed;
    simdgroup_load(a, tiles, 8 * one);
    simdgroup_load(b, tiles + 64 + one, 8 + one);
    simdgroup_load(transposed, tiles, 8, 0, true);
    simdgroup_matrix<Sum, 8, 8> sum(Sum(2));
    simdgroup_multiply_accumulate(sum, a, b, sum);
    simdgroup_multiply_accumulate(sum, transposed, b, sum);
    simdgroup_store(sum, result);
    simdgroup_barrier(mem_flags::mem_threadgroup);
    for (uint i = lane; i < 64; i += 32) {
        float expected = i / 8 == i % 8 ? 2 : 0;
        for (uint k = 0; k < 8; ++k)
            expected += (float(tiles[i / 8 * 8 + k]) + float(tiles[k * 8 + i / 8])) * float(tiles[65 + 9 * k + i % 8]);
        CHECK(result[i] == expected);
    }
    return sum;
}

#define PRODUCT(T, Sum)                      \
    threadgroup T tiles[2][160];             \
    threadgroup Sum result[2][64];           \
    const uint lane = index % 32;            \
    auto sum = product(report, tiles[index / 32], result[index / 32], one, lane)

// On Apple's GPUs a lane holds this element, and the next.
#define CHECK_ELEMENTS \
    CHECK(sum.thread_elements()[1] == result[index / 32][(lane / 16 * 4 + lane / 2 % 4) * 8 + (lane & 8) / 2 + lane % 2 * 2 + 1])

TEST(floats) { PRODUCT(float, float); }
TEST(halves) { PRODUCT(half, float); }
TEST(only_halves) { PRODUCT(half, half); }
TEST(bfloats) { PRODUCT(bfloat, float); }

TEST(elements_of_floats) {
    PRODUCT(float, float);
    CHECK_ELEMENTS;
}

TEST(elements_of_halves) {
    PRODUCT(half, float);
    CHECK_ELEMENTS;
}
