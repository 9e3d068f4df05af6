// The NTT core for GPUs: one group of threads transforms a *tile* of 2^LOG_TILE elements. It is a mixed-radix NTT,
// whose *rounds* of radix POINTS run in registers, with an exchange through local (shared) memory between two rounds.
//
// An element's index in the tile has three parts. The columns are transforms that are interleaved:
//
//   | which transform | LOG_LENGTH bits: position in the transform | LOG_COLUMNS bits: column |
//
// A thread holds the POINTS elements whose indices differ only in LOG_POINTS adjacent bits. The lowest of those bits
// names the *window*. In window w, element i of thread t has the index
//
//   | t >> w | i | the low w bits of t |
//
// A round transforms along the bits of i, and an exchange moves the window to the next bits. A split starts with
// coefficients in COEFFICIENT_WINDOW, at the top of the position, and ends with bit-reversed values in VALUE_WINDOW.
// A merge goes the other way. Example: 2^10 points with 32 in a thread take two rounds, in windows 5 and 0.
//
// A round takes a node of the factor tree, modulo Y^m - c^m, and multiplies coefficient j by c^j. That leaves a cyclic
// NTT, whose roots are compile-time constants (round.cl). So an element meets one tabulated twiddle in each round.
//
// The host defines its macros in group_kernel (ntt/core/group.cpp), and makes its table in round_twiddles
// (ntt/core/twiddles.hpp). A kernel may define these before it includes this file:
//
//   SUBTREE       1 if the transform is the subtree under one node of a longer one. Its first round then has tabulated
//                 twiddles too.
//   TAKES_LARGE   1 if a split may leave its values large, as round.cl defines that.
//   WHOLE_ROWS    1 to make VALUE_WINDOW 0, so that a thread holds every column of its values. The last round's stages
//                 and LOG_COLUMNS must together be at most LOG_POINTS.
//   PRIME_INDEX   the calling thread's prime, in a kernel that works modulo several. See field/kernels/field.cl.
#include "ntt/core/kernels/round.cl"

#ifndef SUBTREE
#define SUBTREE 0
#endif
#ifndef TAKES_LARGE
#define TAKES_LARGE 0
#endif
#ifndef WHOLE_ROWS
#define WHOLE_ROWS 0
#endif

#if LOG_LENGTH == 0
#define ROUNDS 0
#else
#define ROUNDS ((LOG_LENGTH + LOG_POINTS - 1) / LOG_POINTS)
#endif

// A *team* is the threads that hold one transform in every column. Only they exchange with each other.
#define TEAM_SIZE (1 << (LOG_COLUMNS + LOG_LENGTH > LOG_POINTS ? LOG_COLUMNS + LOG_LENGTH - LOG_POINTS : 0))

INLINE int round_stages(int round) { return min(LOG_POINTS, LOG_LENGTH - round * LOG_POINTS); }

// The lowest bit of the tile index that a round transforms.
INLINE int round_low_bit(int round) { return LOG_COLUMNS + max(0, LOG_LENGTH - (round + 1) * LOG_POINTS); }

INLINE int round_window(int round) {
    return WHOLE_ROWS && round == ROUNDS - 1 ? 0 : min(round_low_bit(round), LOG_TILE - LOG_POINTS);
}

#define COEFFICIENT_WINDOW round_window(0)
#define VALUE_WINDOW round_window(max(ROUNDS - 1, 0))

// The index in the tile of a thread's element i. It is the sum of a part from the thread and a constant part from i.
INLINE u32 tile_index(int window, u32 thread_id, u32 i) {
    return (thread_id >> window << (window + LOG_POINTS)) + bit_field(thread_id, 0, window) + (i << window);
}

// An index's address in local memory, padded against bank conflicts. The padding spreads the lower of an exchange's two
// windows over all banks, and the higher window stays spread.
INLINE u32 padded(u32 index, int lower_window) {
    return PADDED ? index + (index >> (lower_window + LOG_POINTS) << lower_window) : index;
}

#if CLUSTER_SIZE > 1
// The groups of a cluster keep equal parts of the tile. Only the top window reaches outside a thread's own part.
#define PART (GROUP_SIZE * POINTS)
INLINE LOCAL word* slot(LOCAL word* tile, int window, int lower, u32 thread_id, u32 i) {
    word* own = tile + padded(tile_index(window, thread_id, 0) % PART, lower) + padded((i << window) % PART, lower);
    return 1 << window <= GROUP_SIZE ? own : (word*)in_other_group(own, tile_index(window, thread_id, i) / PART);
}
#else
INLINE LOCAL word* slot(LOCAL word* tile, int window, int lower, u32 thread_id, u32 i) {
    return tile + padded(tile_index(window, thread_id, 0), lower) + padded(i << window, lower);
}
#endif

// Moves the elements from one window to another, through local memory.
//
// Each run of 2^w threads owns one range of local memory in window w and in every lower window, however it is padded.
// So only those threads need to wait for each other, provided that the previous exchange, if there was one, went to
// `from` or to a lower window.
INLINE void exchange(PRIVATE word* v, LOCAL word* tile, u32 thread_id, int from, int to) {
    const int lower = min(from, to);
    BARRIER(1 << from);
    FOR_POINTS(i) *slot(tile, from, lower, thread_id, i) = v[i];
    BARRIER(1 << max(from, to));
    FOR_POINTS(i) v[i] = *slot(tile, to, lower, thread_id, i);
#if CLUSTER_SIZE > 1
    if (1 << to > GROUP_SIZE) BARRIER(1 << to);  // No group may end while another reads its memory.
#endif
}

// The number of entries of the table of twiddles that the first `rounds` rounds use.
INLINE u32 twiddle_count(int rounds) {
    u32 count = 0;
    UNROLL
    for (int round = 0; round < ROUNDS; ++round) {
        count += round < rounds ? 1 << (round * LOG_POINTS + round_stages(round)) : 0;
    }
    return count;
}

// An entry of that table. Goldilocks' product has no use for a Factor's second word, which would only fill the caches.
#if GOLDILOCKS
typedef word Twiddle;
INLINE Factor factor_of(Twiddle twiddle) { return factor_from_montgomery(twiddle); }
#else
typedef Factor Twiddle;
INLINE Factor factor_of(Twiddle twiddle) { return twiddle; }
#endif

// Multiplies coefficient j of each node by c^j, or in a merge by c^-j. It takes what `leave` gives, and gives what
// `enter` takes. A merge's last twist gives canonical values.
INLINE void twist(PRIVATE word* v, GLOBAL const Twiddle* twiddles, u32 thread_id, int round, bool merging) {
    const bool stays_loose = ROOMY && (round > 0 || !merging);
    const int window = round_window(round);
    const int low = round_low_bit(round);
    const int stages = round_stages(round);
    const int depth = round * LOG_POINTS;
    GLOBAL const Twiddle* table =
        twiddles + twiddle_count(round) + bit_field(tile_index(window, thread_id, 0), low + stages, depth);
    FOR_POINTS(i) {
        const int j = bit_field(i << window, low, stages);
        const int node = bit_field(i << window, low + stages, depth);
        if (round == 0 && !NEGACYCLIC && !SUBTREE) {
            v[i] = tighten(v[i]);
        } else if (j == 0 && !(round == 0 && SUBTREE && merging)) {
            // A split does not know how many stages came before.
            const word loose = loosen(v[i], merging ? stages : 6);
            v[i] = stays_loose ? loose : tighten(loose);
        } else {
            const Factor c = round == 0 && NEGACYCLIC ? root_power(stages + 1, merging ? -j : j)
                                                      : factor_of(table[(j << depth) + node]);
            v[i] = stays_loose ? mul_loose(v[i], c) : mul_factor(v[i], c);
        }
    }
}

// Transforms admitted coefficients to loose values in bit-reversed order. If the first round has twiddles, they may
// be large. The whole group must call it.
INLINE void group_split(PRIVATE word* v, LOCAL word* tile, GLOBAL const Twiddle* twiddles, u32 thread_id) {
    REPEAT(round, ROUNDS, {
        if (round > 0) exchange(v, tile, thread_id, round_window(round - 1), round_window(round));
        if (round > 0 || NEGACYCLIC || SUBTREE) twist(v, twiddles, thread_id, round, false);
        transform_registers(v, round_low_bit(round) - round_window(round), round_stages(round), false,
                            TAKES_LARGE || round < ROUNDS - 1);
    });
}

// Transforms admitted values in bit-reversed order to canonical coefficients, which come out multiplied by the length.
// The whole group must call it.
INLINE void group_merge(PRIVATE word* v, LOCAL word* tile, GLOBAL const Twiddle* twiddles, u32 thread_id) {
    REPEAT(undone, ROUNDS, {
        const int round = ROUNDS - 1 - undone;
        transform_registers(v, round_low_bit(round) - round_window(round), round_stages(round), true,
                            round > 0 || NEGACYCLIC || SUBTREE);
        twist(v, twiddles, thread_id, round, true);
        if (round > 0) exchange(v, tile, thread_id, round_window(round), round_window(round - 1));
    });
}
