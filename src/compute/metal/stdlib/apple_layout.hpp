// The layout of Apple's GPUs, for simd_matrices.hpp. Its specification leaves the layout open, but kernels count on it.
// A lane holds two adjacent elements of a row. From the top, the bits of a lane's number are:
//
//   | row, bit 2 | column, bit 2 | row, bits 1 and 0 | column, bit 1 |

namespace ringmill_msl::_layout {

template <typename T>
using Storage = metal::vec<T, 2>;

inline uint own_row() { return (_target::lane() >> 2 & 4) | (_target::lane() >> 1 & 3); }
inline uint own_column() { return (_target::lane() >> 1 & 4) | (_target::lane() << 1 & 2); }
inline uint lane_of(uint row, uint column) {
    return (row & 4) << 2 | (column & 4) << 1 | (row & 3) << 1 | (column >> 1 & 1);
}

template <typename Pair, typename F>
inline void set(Pair& own, F f) {
    for (uint i = 0; i < 2; ++i) own[i] = f(own_row(), own_column() + i);
}

template <typename Pair, typename F>
inline void for_elements(const Pair& own, F f) {
    for (uint i = 0; i < 2; ++i) f(own_row(), own_column() + i, own[i]);
}

inline void finish_access() { _target::simd_barrier(_target::all_lanes()); }

template <typename D, typename A, typename B, typename C>
inline void multiply_add(D& d, A a, B b, C c) {
#ifdef RINGMILL_LANES_TAKE_TURNS
    // A shuffle costs a turn of every lane, so both factors are posted at once. The first lane to go on may post its
    // next factors while the others still read these, so it takes a copy for them.
    static thread_local float2 posted[2][32], kept[2][32];
    posted[0][_target::lane()] = float2(a);
    posted[1][_target::lane()] = float2(b);
    if (metal::ctz(_target::all_lanes()) == _target::lane()) __builtin_memcpy(kept, posted, sizeof kept);
    const auto of_a = [&](uint lane) { return kept[0][lane]; };
    const auto of_b = [&](uint lane) { return kept[1][lane]; };
#else
    const uint lanes = _target::all_lanes();
    const auto of_a = [&](uint lane) { return float2(_detail::shuffle(lanes, a, lane)); };
    const auto of_b = [&](uint lane) { return float2(_detail::shuffle(lanes, b, lane)); };
#endif
    float2 sum(c);
    for (uint k = 0; k < 8; k += 2) {
        const float2 left = of_a(lane_of(own_row(), k));
        for (uint i = 0; i < 2; ++i) sum += left[i] * of_b(lane_of(k + i, own_column()));
    }
    d = D(sum);
}

}  // namespace ringmill_msl::_layout
