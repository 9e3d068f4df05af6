// Where Metal differs from what the same text would mean in C++, by Apple's specification and headers.
#include "check.h"

static_assert(is_integral_v<int4> && is_signed_v<float2> && !is_scalar_v<int4> && is_vector_v<metal::uint4>, "");
static_assert(is_same_v<make_unsigned_t<int4>, uint4>, "");

struct __attribute__((packed)) Odd {
    uchar a;
    half b;
};
typedef struct {
    uchar a;
    packed_float3 b;
} __attribute__((packed)) Odder;
struct Even {
    uchar a;
    half b;
};
static_assert(sizeof(Odd) == 3 && sizeof(Odder) == 13 && sizeof(Even) == 4, "");

int next(thread int& state) __attribute__((always_inline)) { return state++; }

template <typename T>
T max(T a, T b) {
    return a > b ? a : b;
}

struct Cell {
    int get() const { return value << 1; }
    int get() const threadgroup { return value << 1; }
    int value;
};
int first_of(thread const int* x) { return *x; }
int first_of(constant int* x) { return *x; }

TEST(initialisers) {
    int state = one;
    const float3 first = float3(next(state), next(state), next(state));
    const int2 second(next(state), next(state));
    CHECK(first == float3(1, 2, 3));
    CHECK(second == int2(4, 5));
    const float4 single = {1};
    const uint4 some = {1, 2u, 3};
    const float2 elided[] = {1, 2};
    CHECK(single == float4(1, 0, 0, 0) && some == uint4(1, 2, 3, 0));
    const float2x2 columns = {1, 2};
    CHECK(elided[one] == 2 && columns[1] == 2);
}

TEST(conversions) {
    const float nan = NAN * one;
    CHECK(int2(float2(nan)) == 0 && int(half(nan)) == 0 && max(1.0f, nan) == 1 && step(0, nan) == 0);
    CHECK(precise::exp(half(12 * one)) > 162000 && fast::max(3, 2 * one) / 2 == 1.5);
    NEAR(precise::length(float2(3e20, 4e20) * one) / 5e20, 1);
    CHECK(precise::normalize(float2(one - 1)) == 0 && precise::normalize(float2(0, 1e-30) * one) == float2(0, 1));
    CHECK(as_type<ushort>(fma(half(1.5 * one), as_type<half>(ushort(0x3c03)), as_type<half>(ushort(1)))) == 0x3e05);
    CHECK(absdiff(char(127 * one), char(-128)) == 255 && absdiff(INT_MAX, -one) > 0);
    CHECK(madsat(INT_MAX, 2 * one, INT_MIN) == INT_MAX - 1 && madsat(INT_MAX, -2 * one, 5) == INT_MIN);
    CHECK(madsat(1u << 31, 2u * one, 0u) == UINT_MAX && madsat(3, -one, 1) == -2);
    CHECK(nextafter(1.0f * one, 2.0f) == 1 + FLT_EPSILON && nextafter(half(one - 1), -1.0h) == -0x1p-24f);
}

TEST(conditionals_and_overloads) {
    const half h = one;
    float f = 4097 * one, g = 0;
    CHECK((one > 0 ? f : h) == 4097 && (one < 0 ? f : h + (one > 0 ? h : f)) == 2);
    (one < 0 ? f : g) = 3;
    CHECK(g == 3 && Cell{2}.get() == 4 && first_of(&one) == 1);
    threadgroup atomic_bool flags[4];
    for (int i = 0; i < 4; ++i) atomic_store_explicit(flags + i, false, memory_order_relaxed);
    CHECK(!atomic_exchange_explicit(flags + one, true, memory_order_relaxed));
    CHECK(atomic_load_explicit(flags + 1, memory_order_relaxed) && !atomic_load_explicit(flags, memory_order_relaxed));
}

TEST(volatile_memory) {
    threadgroup volatile half h;
    threadgroup volatile float2 v;
    h = one;
    h += h;
    v = float2(h, 3);
    v *= 2;
    const float2 copy = v;
    const float wide = h;
    CHECK(copy == float2(4, 6) && wide == 2);
}

constant float3x3 counting = {1, 2.0f, 3, 4, 5, 6, 7, 8, 9};

TEST(matrices_from_scalars) {
    const half2x3 wide = {half(one), 2, 3, 4, 5, 6};
    const float2x2 columns = {float2(one, 2), float2(3, 4)};
    CHECK(counting * float3(0, one, 0) == float3(4, 5, 6) && counting[2] == float3(7, 8, 9));
    CHECK(wide[0] == half3(1, 2, 3) && wide[1] == half3(4, 5, 6));
    CHECK(float2x2{1.0f * one, 2.0f, 3.0f, 4.0f}[1] == columns[1]);
}

int as_argument(int x) { return x; }

TEST(nan_as_an_integer) {
    const float nan = float(one - 1) / (one - 1);
    const int implicit = nan;
    const long wide = nan;
    const ulong wider = nan;
    CHECK(int(nan) == 0 && uint(nan) == 0 && (short)nan == 0 && static_cast<uchar>(nan) == 0 && float(int(nan)) == 0);
    CHECK(implicit == 0 && wide == 0 && wider == 0 && as_argument(nan) == 0 && int(half(nan)) == 0);
    CHECK(isnan(trunc(nan)) && isnan(round(nan)) && int(-2.5f * one) == -2 && ulong(0x1p63f * one) == 1ul << 63);
}
