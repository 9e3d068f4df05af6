// Where a row is too long for one group: divides each into 2^LOG_LENGTH shorter ones, or with MERGING joins them again.
// A tile is a few columns of those shorter rows.
//
// From the host: PRIMES, LOG_SIZE (a member's digits), LOG_ROW (the digits of a shorter row), MERGING, and see the
// core's group.cl.
#define PRIME_INDEX (((u32)GROUP_INDEX >> (LOG_SIZE - LOG_TILE)) % PRIMES)
#define SUBTREE 1
#define TAKES_LARGE 1
#include "ntt/core/kernels/group.cl"

INLINE u32 residue_offset(u32 index) { return (index >> LOG_COLUMNS << LOG_ROW) + bit_field(index, 0, LOG_COLUMNS); }

KERNEL void divide_rows(BUFFER(word, residues), BUFFER(const Factor, twiddles)) {
    BIND(residues);
    BIND(twiddles);
    LOCAL_ARRAY(word, tile);
    const u32 long_row = (u32)GROUP_INDEX >> (LOG_ROW - LOG_COLUMNS);
    const u32 strip = bit_field((u32)GROUP_INDEX, 0, LOG_ROW - LOG_COLUMNS);
    residues += (long_row << (LOG_LENGTH + LOG_ROW)) + (strip << LOG_COLUMNS);
    twiddles += long_row % (PRIMES << (LOG_SIZE - LOG_LENGTH - LOG_ROW)) * twiddle_count(ROUNDS);
    const int from = MERGING ? VALUE_WINDOW : COEFFICIENT_WINDOW;
    const int to = MERGING ? COEFFICIENT_WINDOW : VALUE_WINDOW;

    word v[POINTS];
    FOR_POINTS(i) v[i] = (residues + residue_offset(tile_index(from, THREAD_INDEX, 0)))[residue_offset(i << from)];
#if MERGING
    group_merge(v, tile, twiddles, THREAD_INDEX);
#else
    group_split(v, tile, twiddles, THREAD_INDEX);
#endif
    FOR_POINTS(i) (residues + residue_offset(tile_index(to, THREAD_INDEX, 0)))[residue_offset(i << to)] = v[i];
}
