// SIMD-groups, which have 32 lanes on every target. The functions work among the active lanes.
#include "compute/metal/stdlib/functions.hpp"

namespace ringmill_msl::_detail {

constexpr uint simd_width = 32;

// The value of an active lane. From any other, it is the caller's own.
template <typename T>
inline T shuffle(uint lanes, T x, uint from) {
    if (from >= simd_width || (lanes >> from & 1) == 0) from = _target::lane();
    uint words[(sizeof(T) + 3) / 4] = {};
    RINGMILL_LIBM(memcpy)(words, &x, sizeof x);
    for (uint& word : words) word = _target::shuffle(lanes, word, from);
    RINGMILL_LIBM(memcpy)(&x, words, sizeof x);
    return x;
}

// Combines the values of the active lanes below `end`, in rising order, after `first`.
template <typename T, typename F>
RINGMILL_RARE T fold_lanes(uint lanes, uint end, T first, T x, F f) {
    for (uint left = lanes; left != 0; left &= left - 1) {
        const uint from = metal::ctz(left);
        const T value = shuffle(lanes, x, from);
        if (from < end) first = f(first, value);
    }
    return first;
}

template <typename T, typename F>
RINGMILL_RARE T reduce_some_lanes(uint lanes, T x, F f) {
    T result = shuffle(lanes, x, metal::ctz(lanes));
    for (uint left = lanes & (lanes - 1); left != 0; left &= left - 1)
        result = f(result, shuffle(lanes, x, metal::ctz(left)));
    return result;
}

template <typename T, typename F>
inline T reduce_lanes(T x, F f) {
    const uint lanes = _target::active_lanes();
    if (lanes != ~0u) return reduce_some_lanes(lanes, x, f);
    for (uint bit = 1; bit < simd_width; bit *= 2) x = f(x, shuffle(lanes, x, _target::lane() ^ bit));
    return x;
}

inline uint own_quad(uint lanes) { return lanes & 0xfu << _target::lane() / 4 * 4; }

// Combines the values of the quad's active lanes, up to but not including its lane `end`. With none it gives `none`.
template <typename T, typename F>
inline T fold_quad(T x, uint end, T none, F f) {
    const uint lanes = _target::active_lanes();
    const uint first = _target::lane() / 4 * 4;
    T result = none;
    for (uint from = first; from < first + 4; ++from) {
        const T value = shuffle(lanes, x, from);
        if (from >= first + end || (lanes >> from & 1) == 0) continue;
        result = from == metal::ctz(own_quad(lanes)) ? value : f(result, value);
    }
    return result;
}

template <typename T, typename F>
inline T scan_lanes(T x, T identity, bool inclusive, F f) {
    const uint lanes = _target::active_lanes();
    const uint lane = _target::lane();
    if (lanes != ~0u) return fold_lanes(lanes, lane + inclusive, identity, x, f);
    for (uint step = 1; step < simd_width; step *= 2) {
        const T before = shuffle(lanes, x, lane - step);
        if (lane >= step) x = f(before, x);
    }
    if (inclusive) return x;
    x = shuffle(lanes, x, lane - 1);
    return lane == 0 ? identity : x;
}

}  // namespace ringmill_msl::_detail

namespace ringmill_msl::metal {

#define RINGMILL_SHUFFLE(name, from)                               \
    template <typename T, typename = _detail::Common<T>>           \
    inline T name(T x, ushort n) {                                 \
        [[maybe_unused]] const uint lane = _target::lane();        \
        return _detail::shuffle(_target::active_lanes(), x, from); \
    }
RINGMILL_SHUFFLE(simd_shuffle, n)
RINGMILL_SHUFFLE(simd_broadcast, n)
RINGMILL_SHUFFLE(simd_shuffle_xor, lane ^ n)
RINGMILL_SHUFFLE(simd_shuffle_up, lane - n)
RINGMILL_SHUFFLE(simd_shuffle_down, lane + n)
RINGMILL_SHUFFLE(simd_shuffle_rotate_up, (lane - n) % 32)
RINGMILL_SHUFFLE(simd_shuffle_rotate_down, (lane + n) % 32)
RINGMILL_SHUFFLE(quad_shuffle, lane / 4 * 4 + n)
RINGMILL_SHUFFLE(quad_broadcast, lane / 4 * 4 + n)
RINGMILL_SHUFFLE(quad_shuffle_xor, lane ^ n)
RINGMILL_SHUFFLE(quad_shuffle_up, lane % 4 >= n ? lane - n : lane)
RINGMILL_SHUFFLE(quad_shuffle_down, lane % 4 + n < 4 ? lane + n : lane)
RINGMILL_SHUFFLE(quad_shuffle_rotate_up, lane / 4 * 4 + (lane - n) % 4)
RINGMILL_SHUFFLE(quad_shuffle_rotate_down, lane / 4 * 4 + (lane + n) % 4)

// The lanes that have no source take the far end of `filling` instead, within each run of `modulo` lanes.
#define RINGMILL_FILL(name, op)                                               \
    template <typename A, typename B, typename T = _detail::Common<A, B>>     \
    inline T name(A x, B filling, ushort delta, ushort modulo = 32) {         \
        const uint lanes = _target::active_lanes();                           \
        const uint moved = _target::lane() % modulo op delta;                 \
        const uint from = _target::lane() / modulo * modulo + moved % modulo; \
        const T inside = _detail::shuffle(lanes, T(x), from);                 \
        const T outside = _detail::shuffle(lanes, T(filling), from);          \
        return moved < modulo ? inside : outside;                             \
    }
RINGMILL_FILL(simd_shuffle_and_fill_up, -)
RINGMILL_FILL(simd_shuffle_and_fill_down, +)

template <typename T, typename = _detail::Common<T>>
inline T simd_broadcast_first(T x) {
    const uint lanes = _target::active_lanes();
    return _detail::shuffle(lanes, x, ctz(lanes));
}

#define RINGMILL_REDUCE(name, expression)                                             \
    template <typename T, typename = _detail::Common<T>>                              \
    inline T simd_##name(T x) {                                                       \
        return _detail::reduce_lanes(x, [](T a, T b) -> T { return expression; });    \
    }                                                                                 \
    template <typename T, typename = _detail::Common<T>>                              \
    inline T quad_##name(T x) {                                                       \
        return _detail::fold_quad(x, 4, x, [](T a, T b) -> T { return expression; }); \
    }
RINGMILL_REDUCE(sum, a + b)
RINGMILL_REDUCE(product, (a * b))
RINGMILL_REDUCE(min, min(a, b))
RINGMILL_REDUCE(max, max(a, b))
RINGMILL_REDUCE(and, (a & b))
RINGMILL_REDUCE(or, a | b)
RINGMILL_REDUCE(xor, a ^ b)

#define RINGMILL_SCAN(name, identity, inclusive, op)                                                 \
    template <typename T, typename = _detail::Common<T>>                                             \
    inline T simd_prefix_##name(T x) {                                                               \
        return _detail::scan_lanes(x, T(identity), inclusive, [](T a, T b) -> T { return a op b; }); \
    }                                                                                                \
    template <typename T, typename = _detail::Common<T>>                                             \
    inline T quad_prefix_##name(T x) {                                                               \
        return _detail::fold_quad(x, _target::lane() % 4 + inclusive, T(identity),                   \
                                  [](T a, T b) -> T { return a op b; });                             \
    }
RINGMILL_SCAN(inclusive_sum, 0, true, +)
RINGMILL_SCAN(exclusive_sum, 0, false, +)
RINGMILL_SCAN(inclusive_product, 1, true, *)
RINGMILL_SCAN(exclusive_product, 1, false, *)

// It has 64 bits, of which those above the lanes are zero.
struct simd_vote {
    using vote_t = ulong;

    explicit constexpr simd_vote(vote_t votes = 0) : bits(votes) {}
    explicit constexpr operator vote_t() const { return bits; }
    constexpr bool all() const { return uint(bits) == ~0u; }
    constexpr bool any() const { return uint(bits) != 0; }

    vote_t bits;
};

inline simd_vote simd_active_threads_mask() { return simd_vote(_target::active_lanes()); }
inline simd_vote simd_ballot(bool vote) { return simd_vote(_target::ballot(_target::active_lanes(), vote)); }
inline bool simd_any(bool vote) { return simd_ballot(vote).any(); }
inline bool simd_all(bool vote) { return !simd_any(!vote); }
inline bool simd_is_first() { return ctz(_target::active_lanes()) == _target::lane(); }
inline bool quad_any(bool vote) { return _detail::own_quad(simd_ballot(vote).bits) != 0; }
inline bool quad_all(bool vote) { return !quad_any(!vote); }
inline bool quad_is_first() { return ctz(_detail::own_quad(_target::active_lanes())) == _target::lane(); }

}  // namespace ringmill_msl::metal
