// These run as 100 threads in groups of 72, so that both groups end in a SIMD-group that is not full.
#include "check.h"

#define LANE uint lane [[thread_index_in_simdgroup]]
#define LOCAL uint local [[thread_position_in_threadgroup]], uint size [[threads_per_threadgroup]]

uint sum_by_halving(threadgroup uint* terms, uint local, uint size) {
    for (uint step = 64; step > 0; step /= 2) {
        threadgroup_barrier(mem_flags::mem_threadgroup);
        if (local < step && local + step < size) terms[local] += terms[local + step];
    }
    threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device);
    return terms[0];
}

TEST(threadgroup_memory, LOCAL) {
    alignas(16) threadgroup uint terms[72];
    __attribute__((aligned(8))) threadgroup uint unused, other;
    threadgroup uint* own = terms + local;
    *own = index * one;
    if (local == size - 1) other = index;
    CHECK(sum_by_halving(terms, local, size) == (index < 72 ? 2556 : 2394));
    CHECK(other == (index < 72 ? 71 : 99));
    if (local >= 2) return;
    terms[5 + local] = local;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    CHECK(terms[6 - local] == 1 - local);
}

TEST(atomics, LOCAL) {
    threadgroup atomic_int low, high;
    threadgroup atomic_uint bits, turns;
    threadgroup atomic_float sum;
    if (local == 0) {
        atomic_store_explicit(&low, 0, memory_order_relaxed);
        atomic_store_explicit(&high, -99, memory_order_relaxed);
        atomic_store_explicit(&bits, 0, memory_order_relaxed);
        atomic_store_explicit(&turns, 0, memory_order_relaxed);
        atomic_store_explicit(&sum, 0, memory_order_relaxed);
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    atomic_fetch_min_explicit(&low, -int(local), memory_order_relaxed);
    atomic_fetch_max_explicit(&high, local - 50, memory_order_relaxed);
    atomic_fetch_or_explicit(&bits, 1u << local % 20, memory_order_relaxed);
    atomic_fetch_sub_explicit(&sum, 0.5f * one, memory_order_relaxed);
    for (uint seen = 0; !atomic_compare_exchange_weak_explicit(&turns, &seen, seen + 3, memory_order_relaxed, memory_order_relaxed);) {}
    threadgroup_barrier(mem_flags::mem_threadgroup);
    CHECK(atomic_load_explicit(&low, memory_order_relaxed) == 1 - int(size));
    CHECK(atomic_load_explicit(&high, memory_order_relaxed) == int(size) - 51);
    CHECK(atomic_load_explicit(&bits, memory_order_relaxed) == 0xfffff);
    CHECK(atomic_load_explicit(&turns, memory_order_relaxed) == 3 * size);
    CHECK(atomic_load_explicit(&sum, memory_order_relaxed) == -0.5f * size);
}

TEST(simd_functions, LANE, LOCAL) {
    const uint lanes = min(32u, size - local / 32 * 32);
    const float2 sum = simd_sum(float2(one, lane));
    const uint before = simd_prefix_exclusive_sum(lane), so_far = simd_prefix_inclusive_sum(one);
    const uint up = simd_shuffle_up(lane, 3), rotated = simd_shuffle_rotate_down(lane, 1);
    const ulong swapped = simd_shuffle_xor(ulong(lane) << 40, 1);
    const half largest = simd_max(half(lane));
    const uint first = simd_broadcast_first(index), filled = simd_shuffle_and_fill_up(lane, lane + 100, 1, 4);
    const ulong votes = simd_vote::vote_t(simd_ballot(lane % 2 == 1));
    const bool4 truths(simd_any(lane == 3), !simd_all(lane > 0), simd_is_first() == (lane == 0), true);
    CHECK(sum == float2(lanes, lanes * (lanes - 1) / 2) && before == lane * (lane - 1) / 2 && so_far == lane + 1);
    CHECK(up == (lane < 3 ? lane : lane - 3) && (lanes < 32 || rotated == (lane + 1) % 32));
    CHECK(swapped == ulong(lane ^ 1) << 40 && largest == lanes - 1 && first == index - lane);
    CHECK(filled == (lane % 4 == 0 ? lane + 103 : lane - 1) && votes == (0xaaaaaaaa & ((1ul << lanes) - 1)) && truths);
}

uint count_active() { return simd_sum(1u); }

TEST(divergence, LANE, LOCAL) {
    const uint lanes = min(32u, size - local / 32 * 32);
    uint in_branch;
    if (lane % 4 == 0)
        in_branch = count_active();
    else
        in_branch = count_active();
    const uint after = count_active();

    uint in_loop = 0, sometimes = 0;
    for (uint i = 0; i <= lane % 4 * one; ++i) {
        in_loop += simd_sum(1u);
        if (lane % 2 == 1) sometimes += simd_sum(1u);
    }
    const uint at_end = simd_sum(1u);
    CHECK(in_branch == (lane % 4 == 0 ? 1 : 3) * lanes / 4 && after == lanes && at_end == lanes);
    CHECK(in_loop == uint4(4, 7, 9, 10)[lane % 4] * lanes / 4 && sometimes == uint4(0, 4, 0, 6)[lane % 4] * lanes / 4);
}

TEST(simd_matrices, LANE, LOCAL) {
    threadgroup float a[8][16], product[64];
    if (local >= 32 || size < 32) return;
    for (uint i = lane; i < 128; i += 32) a[i / 16][i % 16] = i * i % 7 * one;
    simdgroup_barrier(mem_flags::mem_threadgroup);
    simdgroup_float8x8 left, right, result(1.0f);
    simdgroup_load(left, &a[0][0], 16);
    simdgroup_load(right, &a[0][0], 16, ulong2(8, 0), true);
    simdgroup_multiply_accumulate(result, left, right, result);
    simdgroup_store(result, product);
    for (uint i = lane; i < 64; i += 32) {
        float expected = i / 8 == i % 8;
        for (uint k = 0; k < 8; ++k) expected += a[i / 8][k] * a[i % 8][8 + k];
        CHECK(product[i] == expected);
    }
}

// Each product takes the last one, in every role, and lanes write the memory between loads with no barrier.
template <typename T>
bool matrix_chain_is_right(threadgroup T* tile, uint lane, int one) {
    const auto entry = [=](uint i, uint step) { return int((i * i + step) % 5 == 0) * one - int(i % 11 == step); };
    simdgroup_matrix<T, 8, 8> x(T(1)), y;
    int expected[64];
    for (uint i = 0; i < 64; ++i) expected[i] = i / 8 == i % 8;
    for (uint step = 0; step < 3; ++step) {
        for (uint i = lane; i < 64; i += 32) tile[i] = T(entry(i, step));
        simdgroup_load(y, tile);
        step % 2 == 0 ? simdgroup_multiply(x, x, y) : simdgroup_multiply_accumulate(x, y, x, x);
        int next[64];
        for (uint i = 0; i < 64; ++i) {
            next[i] = step % 2 == 0 ? 0 : expected[i];
            for (uint k = 0, left = i / 8 * 8, right = i % 8; k < 8; ++k, ++left, right += 8)
                next[i] += step % 2 == 0 ? expected[left] * entry(right, step) : entry(left, step) * expected[right];
        }
        for (uint i = 0; i < 64; ++i) expected[i] = next[i];
    }
    simdgroup_store(x, tile, 8, 0, true);
    return float(tile[lane]) == expected[lane % 8 * 8 + lane / 8] &&
           float(tile[63 - lane]) == expected[63 - (lane % 8 * 8 + lane / 8)];
}

TEST(simd_matrices_of_every_type, LANE, LOCAL) {
    threadgroup float floats[2][64];
    threadgroup half halves[2][64];
    threadgroup bfloat brains[2][64];
    if (local / 32 * 32 + 32 > size) return;
    CHECK(matrix_chain_is_right(floats[local / 32], lane, one));
    CHECK(matrix_chain_is_right(halves[local / 32], lane, one));
    CHECK(matrix_chain_is_right(brains[local / 32], lane, one));
}

TEST(simd_matrices_have_apples_layout, LANE, LOCAL) {
    threadgroup float tile[2][64];
    if (local / 32 * 32 + 32 > size) return;
    const uint row = lane / 16 * 4 + lane / 2 % 4, column = lane / 8 % 2 * 4 + lane % 2 * 2;
    simdgroup_float8x8 x;
    x.thread_elements() = float2(8 * row + column, 8 * row + column + one);
    simdgroup_store(x, tile[local / 32]);
    CHECK(tile[local / 32][lane] == lane && tile[local / 32][32 + lane] == 32 + lane);
    x = make_filled_simdgroup_matrix<float>(1) * x;
    CHECK(x.thread_elements()[1] == 224 + 8 * (column + 1));
    CHECK(matrix_chain_is_right(tile[local / 32], lane, one));
}

TEST(quads, LANE) {
    const uint first = lane / 4 * 4;
    CHECK(quad_sum(lane * one) == 4 * first + 6 && quad_prefix_exclusive_sum(one) == lane % 4);
    CHECK(quad_shuffle_rotate_down(lane, 1) == first + (lane + 1) % 4 && quad_any(lane == 2) == (first == 0));
    if (lane % 4 != 0) CHECK(quad_min(lane) == first + 1 && quad_is_first() == (lane % 4 == 1));
}

TEST(lanes_meet_again, LANE, LOCAL) {
    threadgroup atomic_float total;
    threadgroup atomic_uint count;
    if (local == 0) atomic_store_explicit(&total, 0, memory_order_relaxed);
    if (local == 0) atomic_store_explicit(&count, 0, memory_order_relaxed);
    threadgroup_barrier(mem_flags::mem_threadgroup);
    const uint lanes = min(32u, size - local / 32 * 32);
    atomic_fetch_add_explicit(&total, one, memory_order_relaxed);
    const uint after_atomic = simd_sum(one);
    uint after_leader = 0;
    for (int i = 0; i < 4 * one; ++i) {
        after_leader += simd_sum(one);
        if (lane == 0) atomic_fetch_add_explicit(&total, one, memory_order_relaxed);
    }
    for (uint seen = 0; !atomic_compare_exchange_weak_explicit(&count, &seen, seen + 1, memory_order_relaxed, memory_order_relaxed);) {}
    const uint after_retries = simd_prefix_inclusive_sum(one);
    CHECK(after_atomic == lanes && after_leader == 4 * lanes && after_retries == lane + 1);
}

struct Count {
    uint operator()() { return simd_sum(1u); }
};

template <typename Counter>
uint count_if(bool wanted, Counter counter) {
    return wanted ? counter() : 0;
}

TEST(lanes_in_objects, LANE, LOCAL) {
    const uint lanes = min(32u, size - local / 32 * 32);
    Count count;
    const auto also = [] { return simd_sum(1u); };
    uint inside = 0;
    if (lane % 4 == 0) inside = count() + also();
    const uint after = count() + count_if(lane % 2 == 0, count) + count_if(lane % 2 == 1, also) + also();
    CHECK(inside == (lane % 4 == 0 ? lanes / 2 : 0) && after == 2 * lanes + lanes / 2);
}

struct Counted {
    Counted() : lanes(simd_sum(1u)) {}
    uint lanes;
};

TEST(lanes_in_constructors, LANE, LOCAL) {
    const uint lanes = min(32u, size - local / 32 * 32);
    uint inside = lanes / 4;
    if (lane % 4 == 0) {
        Counted some;
        inside = some.lanes;
    }
    Counted all_of_them;
    CHECK(inside == lanes / 4 && all_of_them.lanes == lanes);
}

template <typename Action>
constexpr void when(bool wanted, Action action) {
    if (wanted) action();
}

struct Halves {
    Halves(uint lane) : first(lane % 2 == 0 ? simd_sum(1u) : 0), second(simd_sum(1u)) {}
    uint first, second;
    uint third = first == 0 ? simd_sum(1u) : 0;
    uint fourth = simd_sum(1u);
};

bool is_half(uint lane, uint lanes) { return lane % 2 == 0 and simd_sum<uint>(1) == lanes / 2; }

TEST(lanes_in_initialisers_and_constexpr_functions, LANE, LOCAL) {
    constexpr int count = (sizeof(uint) > 2 ? 3 : 1);
    const int length = count > 1 && count < 9 ? (int)(2 * count) : 1;
    threadgroup char sized[length];
    const uint lanes = min(32u, size - local / 32 * 32);
    uint inside = lanes / 2;
    when(lane % 2 == 0, [&] { inside = simd_sum(1u); });
    const Halves sums(lane);
    const bool is_even = is_half(lane, lanes);
    CHECK(inside + sums.first + sums.third == lanes && sums.second + sums.fourth + simd_sum<uint>(1) == 3 * lanes);
    CHECK(is_even == (lane % 2 == 0) && sizeof sized == 6);
}

constant char before_table = 1;
constant float table[8] = {0, 1, 2, 3, 4, 5, 6, 7};

TEST(arrays_as_vectors, LOCAL) {
    threadgroup float single;
    threadgroup float tile[4 * 72];
    char odd[3] = {before_table, 2, 3};
    float own[8];
    if (local == 0) single = one;
    ((thread float4*)own)[one] = ((constant float4*)table)[one];
    ((threadgroup float4*)tile)[local] = float4(local);
    threadgroup_barrier(mem_flags::mem_threadgroup);
    CHECK(tile[4 * (size - 1 - local) + 3 * one] + single == size - local && own[4 + one] + odd[one] == 7);
}

// As a merge sort does, it reads one past the end, and through pointers that are null where it has no indices.
template <bool with_indices>
uint merged(const threadgroup uint* values, const threadgroup uint* indices, uint at, uint size) {
    const threadgroup uint* later = with_indices ? indices + 1 : nullptr;
    uint kept[4], places[4];
    for (uint i = 0; i < 4; ++i) {
        const uint next = *(const volatile threadgroup uint*)(values + at + 1);
        kept[i] = at + 1 < size ? next : 0;
        places[i] = next > i ? later[at] : indices[at];
    }
    return with_indices ? places[3] : kept[3];
}

TEST(unused_reads, LOCAL) {
    threadgroup uint values[1024];
    values[1023 - local] = local * one;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    CHECK(merged<false>(values, nullptr, 1023 - local, 1024) == (local == 0 ? 0 : local - 1));
}

TEST(declarators, uint t [[thread_index_in_threadgroup]]) {
    threadgroup int __attribute__((aligned(16))) before[1];
    threadgroup int after __attribute__((aligned(16)));
    threadgroup decltype(t) typed[1];
    threadgroup int(bracketed)[1];
    if (t == 1) before[0] = after = typed[0] = bracketed[0] = 77 * one;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    CHECK(before[0] == 77 && after == 77 && typed[0] == 77 && bracketed[0] == 77);
}
