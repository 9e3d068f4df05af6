// The spellings through which one kernel source compiles as CUDA C++ and as OpenCL C 1.2.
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

// Unrolling keeps a GPU's arrays in registers. A CPU's OpenCL driver would only take many times as long to compile.
#ifdef KEEP_LOOPS
#define UNROLL _Pragma("nounroll")
#define UNROLL_BY(count) UNROLL
#else
#define UNROLL _Pragma("unroll")
#define PRAGMA(text) _Pragma(#text)
#define UNROLL_BY(count) PRAGMA(unroll count)
#endif

// PoCL needs this too: it miscompiles a barrier under a condition that only inlining shows to be constant.
#ifndef ALWAYS_INLINE
#define ALWAYS_INLINE __attribute__((always_inline))
#endif

#if defined(__CUDACC__) || defined(__NV_CL_C_VERSION)
#define HAS_PTX
#endif

// A hint that global memory will soon be read.
#ifdef HAS_PTX
#define PREFETCH(address) asm volatile("prefetch.global.L1 [%0];" ::"l"(address))
#else
#define PREFETCH(address)
#endif

#define VALUE(type, name) const type name

#ifndef __CUDACC__

typedef uchar u8;
typedef uint u32;
typedef ulong u64;
typedef int i32;
typedef long i64;

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define INLINE static inline ALWAYS_INLINE
#define GLOBAL __global
#define LOCAL __local
#define CONSTANT __constant
#define BUFFER(type, name) __global type *name, const u64 name##_offset
#define BIND(name) name = (__global void*)((__global const u8*)name + name##_offset)
#define LOCAL_ARRAY(type, name) __local type name[(LOCAL_BYTES + sizeof(type) - 1) / sizeof(type)]
#define THREAD_INDEX ((u32)get_local_id(0))
#define GROUP_INDEX ((u64)get_group_id(0))

INLINE u32 mul_hi32(u32 a, u32 b) { return mul_hi(a, b); }
INLINE u64 mul_hi64(u64 a, u64 b) { return mul_hi(a, b); }

// Orders memory accesses within each aligned run of `threads` threads, at least. The whole group must reach it.
#define BARRIER(threads) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// The low `bits` bits of x, in reverse order.
INLINE u64 reverse_bits(u64 x, u32 bits) {
    x = (x & 0x5555555555555555ul) << 1 | (x >> 1 & 0x5555555555555555ul);
    x = (x & 0x3333333333333333ul) << 2 | (x >> 2 & 0x3333333333333333ul);
    x = (x & 0x0f0f0f0f0f0f0f0ful) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0ful);
    return bits == 0 ? 0 : as_ulong(as_uchar8(x).s76543210) >> (64 - bits);
}

#else

typedef unsigned char u8;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef int i32;
typedef long long i64;

#if CLUSTER_SIZE > 1
#define KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE, RESIDENT_GROUPS) __cluster_dims__(CLUSTER_SIZE)
#else
#define KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE, RESIDENT_GROUPS)
#endif
#define INLINE static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define CONSTANT static __constant__ const
#define BUFFER(type, name) type* name
#define BIND(name)
#define LOCAL_ARRAY(type, name) extern __shared__ __align__(16) type name[]
#define THREAD_INDEX (blockIdx.x % CLUSTER_SIZE * GROUP_SIZE + threadIdx.x)
#define GROUP_INDEX ((u64)(blockIdx.x / CLUSTER_SIZE))

INLINE u32 mul_hi32(u32 a, u32 b) { return __umulhi(a, b); }
INLINE u64 mul_hi64(u64 a, u64 b) { return __umul64hi(a, b); }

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

#endif
