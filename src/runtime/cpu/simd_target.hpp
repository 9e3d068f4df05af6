// The instruction sets of the CPU back end. Highway compiles SIMD code once for each, and a device picks one.
#pragma once

#include <hwy/highway.h>

#include <array>
#include <string_view>

#include "ringmill/device.hpp"
#include "support/integers.hpp"

namespace ringmill::runtime {

struct SimdTarget {
    std::string_view id;
    std::int64_t highway_bit;
};

/// Best first, and in the order of RINGMILL_SIMD_CHOOSE.
constexpr std::array<SimdTarget, 5> simd_targets{{{"cpu:avx512", HWY_AVX3},
                                                  {"cpu:avx2", HWY_AVX2},
                                                  {"cpu:sse4", HWY_SSE4},
                                                  {"cpu:neon", HWY_NEON},
                                                  {"cpu:scalar", HWY_SCALAR | HWY_EMU128}}};

/// Where a CPU device's instruction set stands in `simd_targets`.
size_t simd_target_index(const Device& device);

}  // namespace ringmill::runtime

/// The copy of a function in HWY_NAMESPACE that was compiled for a CPU device's instruction set.
#define RINGMILL_SIMD_CHOOSE(device, function)                                                                      \
    (std::array<decltype(HWY_CHOOSE_FALLBACK(function)), ::ringmill::runtime::simd_targets.size()>{                 \
        HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), HWY_CHOOSE_SSE4(function), HWY_CHOOSE_NEON(function), \
        HWY_CHOOSE_FALLBACK(function)}[::ringmill::runtime::simd_target_index(device)])
