// What Apple's compiler takes beyond the specification, as ggml, MLX and candle use it.
#include <SceneKit/scn_metal>

#include "check.h"

struct Block {
    __extension__ union {
        struct {
            half d;
            half x;
        };
        half2 both;
    };
    half sum() const { return d + x; }
    void set(half d) { this->d = d; }
};

#define NS_ENUM(type, name) \
    enum name : type name;  \
    enum name : type
typedef NS_ENUM(metal::int16_t, Slot){first_slot, second_slot};

int last_of(array_ref<int> all) { return all[all.size() - 1]; }

constant float π[1] = {3};

struct Other {
    float d;
};

struct Box {
    constexpr Box(float x) constant : value(x) {}
    constexpr Box(float x) thread : value(x) {}
    float value;
};
constant Box five(5);

template <typename T>
struct Indexed {
    uint i;
    T value;
    constexpr Indexed<T>() threadgroup = default;
};

float plain(float a, float b) { return a + b; }
struct One {
    constexpr One operator+(One other) const { return One{plain(value, other.value)}; }
    float value;
};
struct Two {
    constexpr Two operator+(Two other) const { return Two{part + other.part}; }
    One part;
};

struct Kind {
    template <typename T>
    int operator()(T) {
        return 1;
    }
    template <>
    int operator()(float) {
        return 2;
    }
};

struct Mask {
    constexpr operator bool() const device { return true; }
    constexpr operator bool() const thread { return true; }
};

TEST(clang, uint ignored [[threads_per_grid, note(read)]]) {
    Block block;
    block.set(one);
    block.x = Mask();
    block.x += 1;
    const Other other{7};
    CHECK(sizeof block == 4 && block.both.x == 1 && block.both.y == 2 && block.sum() == 3 && other.d == 7);
    CHECK(five.value == 5 && Indexed<float>{2, 3}.value == 3 && (Two{{1}} + Two{{2.0f * one}}).part.value == 3);
    CHECK(Kind()(one) == 1 && Kind()(1.0f) == 2 && half(Mask()) == 1);

    const int numbers[3] = {1, 2, 3};
    CHECK(sizeof(Slot) == 2 && half(second_slot) == 1 && last_of(numbers) == 3 && last_of(array<int, 2>{4, 5}) == 5);

    const simd_float2 vector_int2 = matrix_float2x2(2) * vector_float2(one);
    CHECK(π[one - 1] == 3 && vector_int2.y == 2);

    int calls = 0;
    const float filled[6] = {[1 ... 3] = 7.0f + calls++, [5] = 2};
    CHECK(filled[0] == 0 && filled[one] == 7 && filled[3] == 7 && filled[4] == 0 && filled[5] == 2 && calls == 1);

    threadgroup int flag = 4 * one;
    threadgroup float pair[2] = {1, 2};
    CHECK(flag == 4 && pair[one] == 2);

    constexpr int shift = __builtin_ctz(48) + __builtin_clz(1) + __builtin_popcountl(7ul << 40);
    CHECK(shift == 38 && __builtin_ctz(8 * one) == 3 && __builtin_clzl(one) == 63);
    CHECK(__builtin_clzs(one) == 15 && __builtin_ctzs(0x8000 * one) == 15);
}

TEST(halves_and_integers) {
    const half h = 3.75h * one;
    const uint whole = h;
    const int table[4] = {5, 6, 7, 8};
    int8_t small = 1;
    small = -h;
    CHECK(whole == 3 && table[whole] == 8 && small == -3);
    CHECK((one ? h : 0) == 3.75f && sizeof(one ? h : 0) == 2 && (one == 0 ? h : 2049) == 2048);
    CHECK((one == 0 ? 1 : one == 2 ? h : 2049.0f) == 2049 && sizeof(one ? h : one ? 1 : 2) == 2);
    CHECK((one == 0 ? 1.5f : one == 2 ? h : 2049) == 2048);
    const thread int* chosen = one ? table : 0;
    CHECK(*chosen == 5);
}

namespace metal {
template <typename... T>
struct make_void {
    using type = void;
};
template <typename... T>
using void_t = typename make_void<T...>::type;

METAL_FUNC bfloat sqrt(bfloat x) { return bfloat(__metal_sqrt(float(x), __METAL_MAYBE_FAST_MATH__)); }
}  // namespace metal

template <typename T>
struct _numeric_limits_impl<Indexed<T>> {
    static constexpr Indexed<T> max() { return {9, numeric_limits<T>::max()}; }
};

kernel void internals(volatile coherent(device) device atomic_uint* report, constant int& one) {
    CHECK(is_same_v<void_t<int>, void> && sizeof(sqrt(4.0bf)) == 2 && sqrt(4.0bf * one) == 2);
    CHECK(numeric_limits<Indexed<uchar>>::max().value == 255 && _numeric_limits_impl<short>::min() == -32768);
    CHECK(__is_valid_simdgroup_type<half2>::value && !__is_valid_simdgroup_type<long>::value);
    CHECK(__metal_simd_sum(3 * one) == 3 && __metal_get_simdgroup_size(ushort()) == 32);
    CHECK(_disjunction<is_same<int, uint>, is_same<remove_addrspace_t<int>, int>>::value);
    CHECK(pack_float_to_srgb_unorm4x8(float4(0.5, 0, 1, 0.5) * one) == 0x80ff00bc);
    CHECK(pack_half_to_unorm10a2(unpack_unorm10a2_to_half(0x80300bffu * one)) == 0x80300bffu);
    NEAR(unpack_unorm4x8_srgb_to_float(188 * one).x, 0.502886f);
    const uniform<int> twice = make_uniform(one) * make_uniform(2);
    CHECK(twice == 2);
}
