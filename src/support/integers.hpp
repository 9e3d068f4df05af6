#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace ringmill {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using u128 = __uint128_t;
using std::size_t;

static_assert(std::endian::native == std::endian::little, "the formats and the kernels take words as little-endian");
static_assert(sizeof(size_t) == sizeof(u64), "indices are 64 bits wide");

constexpr size_t KiB = size_t{1} << 10;
constexpr size_t MiB = size_t{1} << 20;
constexpr size_t GiB = size_t{1} << 30;

constexpr u64 pow2(unsigned exponent) { return u64{1} << exponent; }

/// For x > 0.
constexpr unsigned floor_log2(u64 x) { return 63 - std::countl_zero(x); }

constexpr u64 ceil_div(u64 x, u64 divisor) { return x / divisor + (x % divisor != 0 ? 1 : 0); }

constexpr u64 round_up(u64 x, u64 multiple) { return ceil_div(x, multiple) * multiple; }

/// The low `bits` bits of x, in reverse order.
constexpr u64 reverse_bits(u64 x, unsigned bits) {
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
    return bits == 0 ? 0 : __builtin_bswap64(x) >> (64 - bits);
}

}  // namespace ringmill
