// The spellings through which one kernel source compiles as CUDA C++, as OpenCL C 1.2 and as Metal 3.1.
//
//     KERNEL void scale(BUFFER(u32, values), VALUE(u32, factor)) {
//         BIND(values);
//         values[GROUP_INDEX * GROUP_SIZE + THREAD_INDEX] *= factor;
//     }
//
// Every BUFFER is bound before it is used: OpenCL passes a slice as a whole buffer and an offset.
// RESIDENT_GROUPS asks for few enough registers that so many groups fit one multiprocessor.
// On CUDA, CLUSTER_SIZE groups can work as one: THREAD_INDEX then counts through them all, and GROUP_INDEX counts
// clusters.
// BARRIER(threads) orders memory accesses within each aligned run of so many threads, at least. The whole group must
// reach it. reverse_bits(x, bits) gives the low bits of x in reverse order.
#include "runtime/kernels/words.cl"

// Unrolling keeps a GPU's arrays in registers. A CPU's OpenCL driver would only take many times as long to compile.
#ifdef KEEP_LOOPS
#define UNROLL _Pragma("nounroll")
#define UNROLL_BY(count) UNROLL
#else
#define UNROLL _Pragma("unroll")
#define PRAGMA(text) _Pragma(#text)
#define UNROLL_BY(count) PRAGMA(unroll count)
#endif

// An unrolled loop around other unrolled loops. NVRTC optimises inner loops first, while their indices are unknown, and
// that takes many times as long as when it is given a copy of the body for each constant.
#ifdef __CUDACC__
template <int number>
struct Constant {
    static constexpr int value = number;
};
template <int count, typename Body>
INLINE void repeat(Body body) {
    if constexpr (count > 0) {
        repeat<count - 1>(body);
        body(Constant<count - 1>());
    }
}
#define REPEAT(i, count, body)                       \
    repeat<count>([&](auto constant) {               \
        constexpr int i = decltype(constant)::value; \
        body;                                        \
    })
#else
#define REPEAT(i, count, body) \
    UNROLL                     \
    for (int i = 0; i < count; ++i) body
#endif

// A hint that global memory will soon be read.
#ifdef HAS_PTX
#define PREFETCH(address) asm volatile("prefetch.global.L1 [%0];" ::"l"(address))
#else
#define PREFETCH(address)
#endif

// Neither Metal nor C has arrays of no elements.
#define LOCAL_LENGTH(type) (LOCAL_BYTES == 0 ? 1 : (LOCAL_BYTES + sizeof(type) - 1) / sizeof(type))

#if defined(__CUDACC__)

#if CLUSTER_SIZE > 1
#define KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE, RESIDENT_GROUPS) __cluster_dims__(CLUSTER_SIZE)
#else
#define KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE, RESIDENT_GROUPS)
#endif
#define BUFFER(type, name) type* name
#define BIND(name)
#define VALUE(type, name) const type name
#define ATOMIC_MIN(address, value) atomicMin(address, value)
#define ATOMIC_ADD(address, value) atomicAdd(address, value)
#define LOCAL_ARRAY(type, name) extern __shared__ __align__(16) type name[]
#define THREAD_INDEX (blockIdx.x % CLUSTER_SIZE * GROUP_SIZE + threadIdx.x)
#define GROUP_INDEX ((u64)(blockIdx.x / CLUSTER_SIZE))

INLINE void BARRIER(int threads) {
#if CLUSTER_SIZE > 1
    if (threads > GROUP_SIZE) {
        asm volatile("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::: "memory");
        return;
    }
#endif
    threads <= 32 && GROUP_SIZE % 32 == 0 ? __syncwarp() : __syncthreads();
}

#if CLUSTER_SIZE > 1
// The same place in the local memory of another group of the cluster.
INLINE void* in_other_group(void* own, u32 group) { return __cluster_map_shared_rank(own, group); }
#endif

INLINE u64 reverse_bits(u64 x, u32 bits) { return bits == 0 ? 0 : __brevll(x) >> (64 - bits); }

#elif defined(__METAL_VERSION__)

using metal::max;
using metal::min;

uint thread_in_group [[thread_position_in_threadgroup]];
uint group_in_grid [[threadgroup_position_in_grid]];

#define KERNEL [[max_total_threads_per_threadgroup(GROUP_SIZE)]] kernel
#define BUFFER(type, name) device type* name
#define BIND(name)
#define VALUE(type, name) constant type& name
#define ATOMIC_MIN(address, value) \
    metal::atomic_fetch_min_explicit((device metal::atomic_uint*)(address), value, metal::memory_order_relaxed)
#define ATOMIC_ADD(address, value) \
    metal::atomic_fetch_add_explicit((device metal::atomic_uint*)(address), value, metal::memory_order_relaxed)
#define LOCAL_ARRAY(type, name) alignas(16) threadgroup type name[LOCAL_LENGTH(type)]
#define THREAD_INDEX thread_in_group
#define GROUP_INDEX ((u64)group_in_grid)
#define BARRIER(threads) metal::threadgroup_barrier(metal::mem_flags::mem_threadgroup | metal::mem_flags::mem_device)

INLINE u64 reverse_bits(u64 x, u32 bits) { return bits == 0 ? 0 : metal::reverse_bits(x) >> (64 - bits); }

#else

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define BUFFER(type, name) __global type *name, const u64 name##_offset
#define BIND(name) name = (__global void*)((__global const u8*)name + name##_offset)
#define VALUE(type, name) const type name
#define ATOMIC_MIN(address, value) atomic_min(address, value)
#define ATOMIC_ADD(address, value) atomic_add(address, value)
#define LOCAL_ARRAY(type, name) __local type name[LOCAL_LENGTH(type)]
#define THREAD_INDEX ((u32)get_local_id(0))
#define GROUP_INDEX ((u64)get_group_id(0))
#define BARRIER(threads) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

INLINE u64 reverse_bits(u64 x, u32 bits) {
    x = (x & 0x5555555555555555ul) << 1 | (x >> 1 & 0x5555555555555555ul);
    x = (x & 0x3333333333333333ul) << 2 | (x >> 2 & 0x3333333333333333ul);
    x = (x & 0x0f0f0f0f0f0f0f0ful) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0ful);
    return bits == 0 ? 0 : as_ulong(as_uchar8(x).s76543210) >> (64 - bits);
}

#endif
