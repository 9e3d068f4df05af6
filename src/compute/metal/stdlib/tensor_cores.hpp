// The product of matrices in pair_layout.hpp, on CUDA. Short floats go to the tensor cores. Floats do not, since those
// would round them to 11 bits.
//
// A kernel multiplies each matrix by several others. The exchanges here are not volatile, so the compiler makes each
// only once for them all.

namespace ringmill_msl::_layout {

inline uint word_from(uint lane, uint word) {
    asm("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(word) : "r"(word), "r"(lane));
    return word;
}

template <typename Two>
inline Two pair_from(uint lane, Two own) {
    if constexpr (sizeof own == 4) {
        return as_type<Two>(word_from(lane, as_type<uint>(own)));
    } else {
        return {as_type<float>(word_from(lane, as_type<uint>(own.x))),
                as_type<float>(word_from(lane, as_type<uint>(own.y)))};
    }
}

template <typename Two>
inline Two for_tensor_cores(Two own) {
    return RINGMILL_SEES_ELEMENTS ? pair_from(lane_of(_target::lane() / 4, _target::lane() % 4 * 2), own) : own;
}

inline float2 from_tensor_cores(float2 own) {
    return RINGMILL_SEES_ELEMENTS ? pair_from(own_row() * 4 + own_column() / 2, own) : own;
}

template <typename T>
inline Pair<T> by_rows(const Pair<T>& own) {
    return own;
}

template <typename T>
inline void assign(Pair<T>& to, float2 sum) {
    to = Pair<T>(sum);
}

template <typename T>
inline void assign(BothWays<T>& to, float2 sum) {
    static_cast<Pair<T>&>(to) = Pair<T>(sum);
    to.has_transposed = false;
}

// The smallest product has 16 rows (PTX ISA, "Matrix fragments for mma.m16n8k8"). The lower 8 are whatever their
// registers hold, and reach no other row. It takes its right factor by columns.
#define RINGMILL_MMA(type)                                                                                  \
    asm volatile("{ .reg .f32 lower<2>; .reg .b32 any; mma.sync.aligned.m16n8k8.row.col.f32." type "." type \
                 ".f32"                                                                                     \
                 " {%0, %1, lower0, lower1}, {%2, any}, {%3}, {%0, %1, lower0, lower1}; }"                  \
                 : "+f"(sum.x), "+f"(sum.y)                                                                 \
                 : "r"(rows), "r"(columns))

template <typename T>
inline uint by_columns(Pair<T> own) {
    uint word = as_type<uint>(for_tensor_cores(own));
    asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(word) : "r"(word));
    return word;
}

template <typename T>
inline uint by_columns(BothWays<T> own) {
    return own.has_transposed ? as_type<uint>(own.transposed) : by_columns<T>(by_rows(own));
}

template <typename Two>
inline float2 tensor_product(float2 sum, Two a, uint columns) {
    const uint rows = as_type<uint>(for_tensor_cores(a));
    sum = for_tensor_cores(sum);
    if constexpr (metal::is_same_v<Two, half2>) {
        RINGMILL_MMA("f16");
    } else {
        RINGMILL_MMA("bf16");
    }
    return from_tensor_cores(sum);
}

template <typename A, typename B>
constexpr bool suits_tensor_cores = metal::is_same_v<A, B> && ((metal::is_same_v<A, half2> && __CUDA_ARCH__ >= 750) ||
                                                               (metal::is_same_v<A, bfloat2> && __CUDA_ARCH__ >= 800));

template <typename D, typename A, typename B, typename C>
inline void multiply_add(D& d, A a, B b, C c) {
    if (RINGMILL_TRACKS_LANES) _target::all_lanes();
    if constexpr (suits_tensor_cores<decltype(by_rows(a)), decltype(by_rows(b))>) {
        assign(d, tensor_product(float2(by_rows(c)), by_rows(a), by_columns(b)));
    } else {
        assign(d, sum_of_products(
                      float2(by_rows(c)), [&](uint lane) { return float2(pair_from(lane, by_rows(a))); },
                      [&](uint lane) { return float2(pair_from(lane, by_rows(b))); }));
    }
}

}  // namespace ringmill_msl::_layout
