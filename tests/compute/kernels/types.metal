#include "check.h"

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && sizeof(half3) == 8 && sizeof(long4) == 32, "");
static_assert(sizeof(packed_float3) == 12 && alignof(packed_float3) == 4 && sizeof(float3x3) == 48, "");
static_assert(is_same_v<decltype(1.0), float> && is_same_v<decltype(1.0h * 2), half>, "");
static_assert(is_same_v<decltype(1.0h * 2.0), float> && is_same_v<decltype(half2() * 2.0), half2>, "");

constant float3 up = float3(0, 1, 0) * 2;
constant float2 origin(3, 4);
constant const half third = 0.333h;
static constant uint table[] = {5, 6, 7};
constant float2x2 turn = float2x2(float2(0, 1), float2(-1, 0));

TEST(vectors) {
    float4 v = float4(one, 2, float2(3, 4));
    CHECK(v.wzyx == float4(4, 3, 2, 1) && v.rg.yxyx == float4(2, 1, 2, 1));
    v.zx = v.xy * 10;
    v.ga /= 2;
    v[3] += v.b;
    CHECK(v == float4(20, 1, 10, 12));
    CHECK(int2(float2(1.9, -1.9) * one) == int2(1, -1));
    CHECK(uchar2(200, 100) * one + uchar2(100) == uchar2(44, 200));
    CHECK((int2(one, 2) < 2) == bool2(true, false) && !bool2(one == 0));
    CHECK(select(int2(1), int2(2), bool2(one, 0)) == int2(2, 1));
    packed_float3 packed[2] = {float3(one), {4, 5, 6}};
    CHECK(((thread float*)packed)[3] == 4 && packed[1] + up == float3(4, 7, 6));
    CHECK(table[one] == 6 && length(origin) == 5);
    CHECK(as_type<uint>(1.0f * one) == 0x3f800000 && as_type<ushort2>(0x10002 * one) == ushort2(2, 1));
}

TEST(matrices) {
    const float2x2 a = float2x2(one, 2, 3, 4);
    CHECK((a * turn)[0] == float2(3, 4) && (turn * a)[0] == float2(-2, 1));
    CHECK(a * float2(1, 10) == float2(31, 42) && float2(1, 10) * a == float2(21, 43));
    const float3x2 wide({1, 2}, {3, 4}, {5, 6});
    CHECK(transpose(wide)[1] == float3(2, 4, 6) && (2 * wide)[2].y == 12);
    float4x4 m(2.0f * one);
    m[3].xyz = float3(1, 2, 3);
    m[0][3] = 1;
    CHECK(determinant(a) == -2 && determinant(m) == 12);
}

TEST(short_floats) {
    static_assert(is_same_v<decltype(exp(bfloat())), float>, "");
    CHECK(half(2049 * one) == 2048 && half(2051 * one) == 2052 && 2048.0h + half(one) == 2048);
    CHECK(as_type<ushort>(third) == 0x3554 && as_type<ushort>(half(0x1.8p-24f * one)) == 2);
    CHECK(isinf(half(65520 * one)) && half(65519 * one) == HALF_MAX && isnan(half(NAN * one)));
    CHECK(bfloat(257 * one) == 256 && bfloat(259 * one) == 260 && float(1.5bf) == 1.5);
    half h = one;
    h /= 4;
    float sum = 1;
    sum += h;
    CHECK(sum == 1.25 && (one > 0 ? h : 0.0f) == 0.25 && (one < 0 ? h : 0) == 0 && int(h * 8) == 2);
    bool round_trips = true;
    for (uint bits = 0; bits < 0x7c01 * one; ++bits) {
        round_trips &= as_type<ushort>(half(-float(as_type<half>(ushort(bits))))) == (bits | 0x8000);
    }
    CHECK(round_trips && as_type<half>(ushort(one)) == 0x1p-24f);
}

TEST(real_functions) {
    const float x = 0.5f * one;
    NEAR(sin(float2(M_PI_F / 6, 0) * one), float2(0.5, 0));
    NEAR(exp(x) + log2(8 * x) + fast::rsqrt(8 * x) + precise::pow(2, x), 5.5629348f);
    NEAR(float4(sinpi(x * 3), cospi(x * 2), exp10(x * 2), atan2(x, x)), float4(-1, -1, 10, M_PI_4_F));
    CHECK(float4(round(x * 5), rint(x * 5), fract(-x / 2), fmod(-7 * x, 2)) == float4(3, 2, 0.75, -1.5));
    CHECK(float4(mix(2, 4, x), smoothstep(0, 2, x), step(1, x), sign(-x)) == float4(3, 0.15625, 0, -1));
    CHECK(clamp(float3(-1, x, 2), 0, 1) == saturate(float3(0, x, 9)) && max(NAN, x) == x && median3(3, one, 2) == 2);
    int exponent;
    CHECK(frexp(12 * x, exponent) == 0.75 && exponent == 3 && ldexp(x, 4) == 8);
    CHECK(cross(float3(one, 0, 0), float3(0, 1, 0)) == float3(0, 0, 1) && dot(float2(x), float2(2, 4)) == 3);
    NEAR(normalize(float2(3, 4) * x), float2(0.6, 0.8));
    CHECK(reflect(float2(1, -1), float2(0, one)) == 1 && distance(float2(one), float2(4, 5)) == 5);
    CHECK(signbit(-0.0f * one) && !isfinite(INFINITY * x) && any(isnan(float2(x, NAN))));
    CHECK(pack_float_to_unorm4x8(float4(0, 1, 2, x)) == 0x80ffff00 && unpack_snorm2x16_to_float(0x7fff8000) == float2(-1, 1));
}

TEST(integer_functions) {
    const uint u = one;
    CHECK(uint4(clz(u), ctz(8 * u), popcount(7 * u), reverse_bits(u)) == uint4(31, 3, 3, 0x80000000));
    CHECK(clz(ushort(u)) == 15 && clz(u - 1) == 32 && ctz(ulong(u - 1)) == 64 && popcount(char(-one)) == 8);
    CHECK(mulhi(0x80000000 * u, 6u) == 3 && mulhi(-one, 1) == -1 && mulhi(ULONG_MAX * u, ULONG_MAX) == ULONG_MAX - 1);
    CHECK(mulhi(-2l * one, LONG_MAX) == -1 && rotate(0x80000001 * u, 33u) == 3 && abs(int2(-3, 3) * one) == 3);
    CHECK(addsat(INT_MAX, one) == INT_MAX && subsat(u, 2u) == 0 && subsat(INT_MIN, one) == INT_MIN && addsat(-5, -one) == -6);
    CHECK(hadd(UINT_MAX, u) == 0x80000000 && rhadd(one, 2) == 2 && absdiff(u, 5u) == 4);
    CHECK(extract_bits(0xf0 * one, 4, 4) == -1 && extract_bits(0xf0 * u, 4, 4) == 15 && insert_bits(0xffu, u, 4, 4) == 0x1f);
}

// Where C++ means something else, or nothing.
TEST(operators) {
    uint x = one;
    CHECK((x << 33 * one) == 2 && (0x80000000 * x >> (32 * one)) == 0x80000000 && (ulong(x) << 33 * one) == 1ul << 33);
    CHECK((uchar2(one) << uchar2(9, 7)) == uchar2(2, 128) && (x << 1 + 32) == 2 && (16 >> one >> 34 * one) == 2);
    x <<= 34 * one;
    CHECK(x == 4 && 7 / x * 3 % (x - 2) == 1 && -7 / (2 * one) == -3 && 1.0 / (one - 1) == INFINITY);
    volatile int whatever = 7 / (one - 1) + 7 % (one - 1) + INT_MIN / -one;
    CHECK(16777216.0 + one == 16777216.0 && char(200 * one) < 0);
}
