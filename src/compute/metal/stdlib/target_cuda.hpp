// What Metal's library needs of a target, on CUDA. target_cpu.hpp has the same names.
#include "compute/kernels/region.hpp"
#include "compute/metal/stdlib/lane_key.hpp"

#define RINGMILL_LIBM(name) ::name
#define RINGMILL_ALIGNED __attribute__((aligned(16)))
#define RINGMILL_THREADGROUP __shared__ RINGMILL_ALIGNED
// For what only lanes that are apart need. Inlined at every call, it makes ptxas many times slower.
#define RINGMILL_RARE static __attribute__((noinline))
#define RINGMILL_KERNEL(threads) extern "C" __global__ __launch_bounds__(threads)
#define RINGMILL_TABLE extern "C" __device__ const

namespace ringmill_msl::_target {

using ringmill::compute::ThreadPosition;
using u32 = unsigned;
using u64 = unsigned long long;

constexpr bool division_traps = false;

extern __shared__ __align__(64) char threadgroup_memory[];

inline void fence() { __threadfence(); }

inline u32 lane() {
    u32 lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

// If the translator announces scopes with RINGMILL_TRACKS_LANES, the host makes room for a key for each thread.
inline u32& key() {
    return reinterpret_cast<u32*>(
        threadgroup_memory)[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x];
}

// From Volta on, a warp-wide operation waits for every lane of its mask that has not ended, wherever in the code each
// one is.
inline u32 least_in_warp(u32 x) {
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(~0u, x);
#else
    u32 least = x;
    for (u32 lower = __ballot_sync(~0u, true); lower != 0; lower = __ballot_sync(~0u, x < least)) {
        least = __shfl_sync(~0u, x, __ffs(lower) - 1);
    }
    return least;
#endif
}

// This form of the barrier may be reached from different places by the lanes of one warp.
inline void unaligned_barrier() { asm volatile("barrier.sync 0;" ::: "memory"); }

// Waits until no lane has a lesser key, and returns the lanes that have this one. A barrier counts every lane of the
// warp, where Apple's counts the SIMD-group as one, so the lanes that wait here join in it.
RINGMILL_RARE u32 take_turns(u32 own) {
    for (;;) {
        const u32 least = least_in_warp(own);
        const u32 lanes = __ballot_sync(~0u, own == least);
        if (own == least) return lanes;
        if (least & ringmill::compute::msl::key_at_barrier) unaligned_barrier();
    }
}

inline u32 meet(u32 own) {
#if __CUDA_ARCH__ < 700
    return __activemask();  // These cards run the lanes in step themselves.
#else
    if (!RINGMILL_TRACKS_LANES) return __ballot_sync(~0u, true);
    // Mostly all lanes are here together already. Their keys can still differ, if the compiler has merged two places.
    int are_equal = 0;
    if (__activemask() == ~0u) __match_all_sync(~0u, own, &are_equal);
    return are_equal ? ~0u : take_turns(own);
#endif
}

inline u32 active_lanes() { return meet(RINGMILL_TRACKS_LANES ? key() : 0); }

// For what every lane must reach.
inline u32 all_lanes() { return meet(ringmill::compute::msl::last_key); }

inline void barrier() {
    if (!RINGMILL_TRACKS_LANES || __CUDA_ARCH__ < 700) return __syncthreads();
    meet(key() | ringmill::compute::msl::key_at_barrier);
    unaligned_barrier();
}

inline void simd_barrier(u32 lanes) { __syncwarp(lanes); }

// Without keys this needs no vote, since a barrier does not wait for lanes that have ended.
inline void barrier_of_all_lanes() { __syncwarp(RINGMILL_TRACKS_LANES || __CUDA_ARCH__ < 700 ? all_lanes() : ~0u); }

// For a test of alignment. The compiler knows the low bits of an offset in shared memory, but not of its generic
// address.
inline u64 address_of(const void* at) {
    return __isShared(at) ? __cvta_generic_to_shared(at) : reinterpret_cast<u64>(at);
}

// A mask that is not a constant costs a check that all its lanes have the same one.
inline u32 shuffle(u32 lanes, u32 value, u32 from) {
    return lanes == ~0u ? __shfl_sync(~0u, value, from) : __shfl_sync(lanes, value, from);
}

inline u32 ballot(u32 lanes, bool vote) { return __ballot_sync(lanes, vote); }

// See ../null_pointers.cpp.
struct Null {
    template <typename T>
    constexpr operator T*() const {
        return __builtin_is_constant_evaluated() ? nullptr : (T*)hidden_zero();
    }

    static u64 hidden_zero() {
        u64 zero;
        asm("mov.u64 %0, 0;" : "=l"(zero));
        return zero;
    }
};

inline int count_ones(u64 x) { return __popcll(x); }
inline int leading_zeros(u64 x) { return __clzll(x); }
inline u64 reverse(u64 x) { return __brevll(x); }
inline u64 mul_high(u64 a, u64 b) { return __umul64hi(a, b); }
inline float reciprocal_root(float x) { return rsqrtf(x); }

inline u32 compare_and_swap(u32* at, u32 expected, u32 desired) { return atomicCAS(at, expected, desired); }
inline u64 compare_and_swap(u64* at, u64 expected, u64 desired) { return atomicCAS(at, expected, desired); }

// CUDA has none for a byte, so this swaps the word around it.
inline unsigned char compare_and_swap(unsigned char* at, unsigned char expected, unsigned char desired) {
    const u32 byte = reinterpret_cast<u64>(at) % 4;
    u32* word = reinterpret_cast<u32*>(at - byte);
    for (u32 seen = *static_cast<volatile u32*>(word);;) {
        if (static_cast<unsigned char>(seen >> 8 * byte) != expected) return seen >> 8 * byte;
        const u32 found = atomicCAS(word, seen, seen ^ static_cast<u32>(expected ^ desired) << 8 * byte);
        if (found == seen) return expected;
        seen = found;
    }
}

inline unsigned char swap(unsigned char* at, unsigned char x) {
    for (unsigned char seen = !x;;) {
        const unsigned char found = compare_and_swap(at, seen, x);
        if (found == seen) return seen;
        seen = found;
    }
}

// clang-format off
template <typename T> inline T swap(T* at, T x) { return atomicExch(at, x); }
template <typename T> inline T fetch_add(T* at, T x) { return atomicAdd(at, x); }
template <typename T> inline T fetch_and(T* at, T x) { return atomicAnd(at, x); }
template <typename T> inline T fetch_or(T* at, T x) { return atomicOr(at, x); }
template <typename T> inline T fetch_xor(T* at, T x) { return atomicXor(at, x); }
template <typename T> inline T fetch_min(T* at, T x) { return atomicMin(at, x); }
template <typename T> inline T fetch_max(T* at, T x) { return atomicMax(at, x); }
// clang-format on

// The half has a register of its own. Otherwise CUDA 13.0's assembler takes a store of the low byte of its bits for a
// conversion of its value.
#define RINGMILL_HAS_HALF_CONVERSION
inline unsigned short to_half(float x) {
    unsigned short bits;
    asm("{ .reg .f16 half; cvt.rn.f16.f32 half, %1; mov.b16 %0, half; }" : "=h"(bits) : "f"(x));
    return bits;
}

inline float from_half(unsigned short bits) {
    float x;
    asm("{ .reg .f16 half; mov.b16 half, %1; cvt.f32.f16 %0, half; }" : "=f"(x) : "h"(bits));
    return x;
}

inline ThreadPosition place_in(const ringmill::compute::Region& region) {
    return {region,
            {blockIdx.x, blockIdx.y, blockIdx.z},
            {blockDim.x, blockDim.y, blockDim.z},
            {threadIdx.x, threadIdx.y, threadIdx.z},
            threadgroup_memory};
}

// For positions and sizes in global variables, which the translator announces with RINGMILL_KEEPS_PLACE.
__shared__ ringmill::compute::Region kept_region;
inline ThreadPosition own_place() { return place_in(kept_region); }

template <typename Call, typename... Buffers>
inline void run(const ringmill::compute::Region& region, Buffers... buffers) {
    if (RINGMILL_KEEPS_PLACE) {
        if (threadIdx.x + threadIdx.y + threadIdx.z == 0) kept_region = region;
        __syncthreads();
    }
    if (RINGMILL_TRACKS_LANES) key() = ringmill::compute::msl::first_key;
    void* const addresses[] = {buffers..., nullptr};
    Call::ringmill_run(place_in(region), addresses);
}

}  // namespace ringmill_msl::_target
