// What Metal's library needs of a target, on the CPU. target_cuda.hpp has the same names.
#include <initializer_list>

#include "compute/kernels/region.hpp"
#include "compute/metal/stdlib/lane_key.hpp"
#include "runtime/kernels/cpu_abi.hpp"

#define RINGMILL_LIBM(name) __builtin_##name
#define RINGMILL_RARE inline
#define RINGMILL_LANES_TAKE_TURNS
#define RINGMILL_ALIGNED __attribute__((aligned(64)))
#define RINGMILL_THREADGROUP static thread_local RINGMILL_ALIGNED  // A group runs on one thread of the host.
#define RINGMILL_TABLE extern "C" __attribute__((visibility("default"))) const

namespace ringmill_msl::_target {

namespace abi = ringmill::runtime::abi;
using ringmill::compute::ThreadPosition;
using u32 = unsigned;
using u64 = unsigned long long;

constexpr bool division_traps = true;

// The thread that is running. Finding a thread_local costs a call, which the compiler makes only once for this form.
__attribute__((const, noinline)) static abi::Thread*& self() {
    static thread_local abi::Thread* running;
    return running;
}

// Its place, if the translator announces global variables with RINGMILL_KEEPS_PLACE.
static thread_local const ThreadPosition* kept_place;

// Other threads run while one waits, so it sets those again when it goes on.
struct Waiting {
    ~Waiting() {
        self() = me;
        if (RINGMILL_KEEPS_PLACE) kept_place = place;
    }

    abi::Thread* me = self();
    const ThreadPosition* place = RINGMILL_KEEPS_PLACE ? kept_place : nullptr;
};

inline u32& key() { return self()->key; }

inline void barrier() {
    const Waiting waiting;
    self()->barrier(self(), key() | ringmill::compute::msl::key_at_barrier);
}

inline u32 exchange(u32 at_key, u32 value) {
    const Waiting waiting;
    return self()->exchange(self(), at_key, value);
}

inline void fence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline u32 lane() { return self()->index % abi::simd_width; }
inline u32 active_lanes() { return exchange(key(), 0); }
inline u32 all_lanes() { return exchange(ringmill::compute::msl::last_key, 0); }
inline void barrier_of_all_lanes() { all_lanes(); }
inline u64 address_of(const void* at) { return reinterpret_cast<u64>(at); }

// These are among lanes that have just met, and the key 0 keeps them ahead of the others.
inline void simd_barrier(u32) {}

inline u32 shuffle(u32, u32 value, u32 from) {
    exchange(0, value);
    return self()->values[from % abi::simd_width];
}

inline u32 ballot(u32, bool vote) {
    u32 votes = exchange(0, vote);
    for (u32 i = 0; i < abi::simd_width; ++i) votes &= ~(u32{self()->values[i] == 0} << i);
    return votes;
}

// The translator puts this into functions that call themselves.
inline void check_stack() {
    if (static_cast<const char*>(__builtin_frame_address(0)) < self()->stack_floor) self()->overflow();
}

inline int count_ones(u64 x) { return __builtin_popcountll(x); }
inline int leading_zeros(u64 x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline u64 mul_high(u64 a, u64 b) { return static_cast<unsigned __int128>(a) * b >> 64; }
inline float reciprocal_root(float x) { return 1 / __builtin_sqrtf(x); }

inline u64 reverse(u64 x) {
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    return __builtin_bswap64((x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f));
}

template <typename Word>
inline Word compare_and_swap(Word* at, Word expected, Word desired) {
    return __sync_val_compare_and_swap(at, expected, desired);
}

// Replaces the value by f of it, and returns the old one.
template <typename T, typename F>
inline T update(T* at, F f) {
    T seen;
    __atomic_load(at, &seen, __ATOMIC_RELAXED);
    for (T next = f(seen); !__atomic_compare_exchange(at, &seen, &next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED);)
        next = f(seen);
    return seen;
}

// clang-format off
template <typename T> inline T swap(T* at, T x) { return __atomic_exchange_n(at, x, __ATOMIC_RELAXED); }
template <typename T> inline T fetch_add(T* at, T x) { return __atomic_fetch_add(at, x, __ATOMIC_RELAXED); }
template <typename T> inline T fetch_and(T* at, T x) { return __atomic_fetch_and(at, x, __ATOMIC_RELAXED); }
template <typename T> inline T fetch_or(T* at, T x) { return __atomic_fetch_or(at, x, __ATOMIC_RELAXED); }
template <typename T> inline T fetch_xor(T* at, T x) { return __atomic_fetch_xor(at, x, __ATOMIC_RELAXED); }
template <typename T> inline T fetch_min(T* at, T x) { return update(at, [=](T old) { return x < old ? x : old; }); }
template <typename T> inline T fetch_max(T* at, T x) { return update(at, [=](T old) { return x > old ? x : old; }); }
inline float fetch_add(float* at, float x) { return update(at, [=](float old) { return old + x; }); }
// clang-format on

inline const ThreadPosition& own_place() { return *kept_place; }

inline ThreadPosition first_place(const abi::Group& group, const ringmill::compute::Region& region) {
    return {region,
            {group.index[0], group.index[1], group.index[2]},
            {group.size[0], group.size[1], group.size[2]},
            {},
            group.local_memory};
}

// A plain loop, over copies that the kernel cannot overwrite, so that the compiler can vectorise it.
template <typename Call>
__attribute__((flatten)) void run_group(const abi::Group* group) {
    const auto region = *static_cast<const ringmill::compute::Region*>(group->arguments[0]);
    void* addresses[Call::ringmill_buffers + 1] = {};
    for (int i = 0; i < Call::ringmill_buffers; ++i) addresses[i] = group->arguments[i + 1];
    ThreadPosition place = first_place(*group, region);
    if (RINGMILL_KEEPS_PLACE) kept_place = &place;
    // Counting through positions in the grid shows the compiler that they do not wrap around.
    const u32 first = (region.first_group[0] + place.group[0]) * region.group[0];
    const u32 end = first + place.group_size[0];
    for (place.thread[2] = 0; place.thread[2] < place.group_size[2]; ++place.thread[2]) {
        for (place.thread[1] = 0; place.thread[1] < place.group_size[1]; ++place.thread[1]) {
            for (u32 x = first; x < end; ++x) {
                place.thread[0] = x - first;
                Call::ringmill_run(place, addresses);
            }
        }
    }
}

template <typename Call>
void run_thread(const abi::Group* group, abi::Thread* me) {
    self() = me;
    key() = ringmill::compute::msl::first_key;
    ThreadPosition place = first_place(*group, *static_cast<const ringmill::compute::Region*>(group->arguments[0]));
    if (RINGMILL_KEEPS_PLACE) kept_place = &place;
    place.thread[0] = me->index % group->size[0];
    place.thread[1] = me->index / group->size[0] % group->size[1];
    place.thread[2] = me->index / group->size[0] / group->size[1];
    Call::ringmill_run(place, group->arguments + 1);
}

}  // namespace ringmill_msl::_target
