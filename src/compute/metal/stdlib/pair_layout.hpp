// A layout for simd_matrices.hpp in which a lane holds two adjacent elements of a row. Metal's specification leaves
// open which two, but kernels that look at them count on Apple's choice. From the top, the bits of a lane's number are:
//
//   Apple's GPUs     | row, bit 2 | column, bit 2 | row, bits 1 and 0 | column, bit 1 |
//   tensor cores     | row, bits 2 to 0 | column, bits 2 and 1 |

namespace ringmill_msl::_layout {

template <typename T>
using Pair = metal::vec<T, 2>;

// Tensor cores take their right factor by columns. So a matrix of short floats that comes from memory is also read
// transposed, which costs less than an exchange among lanes. The compiler drops whichever form goes unused.
template <typename T>
struct BothWays : Pair<T> {
    Pair<T> transposed;
    bool has_transposed;
};

template <typename T>
constexpr bool is_kept_both_ways = sizeof(T) == 2 && !RINGMILL_SEES_ELEMENTS;

template <typename T>
using Storage = metal::conditional_t<is_kept_both_ways<T>, BothWays<T>, Pair<T>>;

#if RINGMILL_SEES_ELEMENTS
inline uint own_row() { return (_target::lane() >> 2 & 4) | (_target::lane() >> 1 & 3); }
inline uint own_column() { return (_target::lane() >> 1 & 4) | (_target::lane() << 1 & 2); }
inline uint lane_of(uint row, uint column) {
    return (row & 4) << 2 | (column & 4) << 1 | (row & 3) << 1 | (column >> 1 & 1);
}
#else
inline uint own_row() { return _target::lane() / 4; }
inline uint own_column() { return _target::lane() % 4 * 2; }
inline uint lane_of(uint row, uint column) { return row * 4 + column / 2; }
#endif

template <typename T, typename F>
inline void set_transposed(BothWays<T>& own, F f) {
    for (uint i = 0; i < 2; ++i) own.transposed[i] = f(own_column() + i, own_row());
    own.has_transposed = true;
}
template <typename T, typename F>
inline void set_transposed(Pair<T>&, F) {}

template <typename Own, typename F>
inline void set(Own& own, F f) {
    set_transposed(own, f);
    for (uint i = 0; i < 2; ++i) own[i] = f(own_row(), own_column() + i);
}

template <typename Own, typename F>
inline void for_elements(const Own& own, F f) {
    for (uint i = 0; i < 2; ++i) f(own_row(), own_column() + i, own[i]);
}

// One access for both elements halves the conflicts among the banks of threadgroup memory.
template <typename T>
inline void load_rows(Storage<T>& own, const T* from, ulong stride) {
    using Bits = _detail::Unsigned<sizeof(T)>;
    using Both = _detail::Unsigned<2 * sizeof(T)>;
    const Bits* first = reinterpret_cast<const Bits*>(from + own_row() * stride + own_column());
    const bool is_aligned = (_target::address_of(from) | stride * sizeof(T)) % sizeof(Both) == 0;
    set_transposed(own, [=](uint row, uint column) { return from[row * stride + column]; });
    static_cast<Pair<T>&>(own) = as_type<Pair<T>>(is_aligned ? *reinterpret_cast<const Both*>(first)
                                                             : first[0] | Both{first[1]} << 8 * sizeof(T));
}

inline void finish_access() { _target::barrier_of_all_lanes(); }

// The functions give the pairs of the factors that a lane holds.
template <typename A, typename B>
inline float2 sum_of_products(float2 sum, A of_a, B of_b) {
    for (uint k = 0; k < 8; k += 2) {
        const float2 left = of_a(lane_of(own_row(), k));
        for (uint i = 0; i < 2; ++i) sum += left[i] * of_b(lane_of(k + i, own_column()));
    }
    return sum;
}

#ifdef RINGMILL_LANES_TAKE_TURNS
// A shuffle costs a turn of every lane, so both factors are posted at once. The first lane to go on may post its next
// factors while the others still read these, so it takes a copy for them.
template <typename D, typename A, typename B, typename C>
inline void multiply_add(D& d, A a, B b, C c) {
    static thread_local float2 posted[2][32], kept[2][32];
    posted[0][_target::lane()] = float2(a);
    posted[1][_target::lane()] = float2(b);
    if (metal::ctz(_target::all_lanes()) == _target::lane()) __builtin_memcpy(kept, posted, sizeof kept);
    d = D(sum_of_products(
        float2(c), [](uint lane) { return kept[0][lane]; }, [](uint lane) { return kept[1][lane]; }));
}
#endif

}  // namespace ringmill_msl::_layout
