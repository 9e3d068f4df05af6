// The spellings through which one kernel source compiles as CUDA C++ and as OpenCL C 1.2.
//
//     KERNEL void scale(BUFFER(u32, values), VALUE(u32, factor)) {
//         BIND(values);
//         values[GROUP_INDEX * GROUP_SIZE + THREAD_INDEX] *= factor;
//     }
//
// Every BUFFER is bound before it is used: OpenCL passes a slice as a whole buffer and an offset.
// RESIDENT_GROUPS asks for few enough registers that so many groups fit one multiprocessor.

#ifndef RESIDENT_GROUPS
#define RESIDENT_GROUPS 1
#endif

// Unrolling and inlining keep a GPU's arrays in registers. A CPU's OpenCL driver would only take longer to compile.
#ifdef KEEP_LOOPS
#define UNROLL _Pragma("nounroll")
#define ALWAYS_INLINE
#else
#define UNROLL _Pragma("unroll")
#define ALWAYS_INLINE __attribute__((always_inline))
#endif

#if defined(__CUDACC__) || defined(__NV_CL_C_VERSION)
#define HAS_PTX
#endif

#define VALUE(type, name) const type name

#ifndef __CUDACC__

typedef uchar u8;
typedef uint u32;
typedef ulong u64;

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

// Orders local memory within each aligned run of `threads` threads, at least. The whole group must reach it.
#define BARRIER(threads) barrier(CLK_LOCAL_MEM_FENCE)

// Orders the whole group's accesses to global memory.
#define GLOBAL_BARRIER() barrier(CLK_GLOBAL_MEM_FENCE)

#else

typedef unsigned char u8;
typedef unsigned int u32;
typedef unsigned long long u64;

#define KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE, RESIDENT_GROUPS)
#define INLINE static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define CONSTANT static __device__ const
#define BUFFER(type, name) type* name
#define BIND(name)
#define LOCAL_ARRAY(type, name) extern __shared__ __align__(16) type name[]
#define THREAD_INDEX (threadIdx.x)
#define GROUP_INDEX ((u64)blockIdx.x)

INLINE u32 mul_hi32(u32 a, u32 b) { return __umulhi(a, b); }
INLINE u64 mul_hi64(u64 a, u64 b) { return __umul64hi(a, b); }

#define BARRIER(threads) ((threads) <= 32 && GROUP_SIZE % 32 == 0 ? __syncwarp() : __syncthreads())
#define GLOBAL_BARRIER() __syncthreads()

#endif
