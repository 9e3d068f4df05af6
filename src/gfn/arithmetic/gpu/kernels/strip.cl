// One group's work on a strip of columns: their transforms, by a team of threads for each prime, and the carries along
// the rows, by a thread for each row. The two meet in local memory, where each team has a part.
//
// From the host: LOG_SIZE (the digits of a member), LOG_ROW (those of a row), and see garner.cl and the core's
// group.cl.
#define PRIME_INDEX (THREAD_INDEX >> (LOG_TILE - LOG_POINTS))
#define TAKES_LARGE 1
#include "gfn/arithmetic/gpu/kernels/garner.cl"
#include "ntt/core/kernels/group.cl"

#define TEAM_THREAD (THREAD_INDEX % TEAM_SIZE)
#define TEAM_WORDS (TEAM_SIZE * (POINTS + 1))
#define STRIPS (1 << (LOG_ROW - LOG_COLUMNS))
#define MEMBER ((u32)GROUP_INDEX / STRIPS)
#define STRIP ((u32)GROUP_INDEX % STRIPS)
#define COLUMNS (1 << LOG_COLUMNS)
#define ROWS (1 << LOG_LENGTH)

#define FOR_OWN_ROWS(row) \
    UNROLL_BY(1)          \
    for (u32 row = THREAD_INDEX; row < ROWS; row += GROUP_SIZE)
#define FOR_COLUMNS(column, count) \
    UNROLL                         \
    for (int column = 0; column < (count); ++column)

// Where an element of the strip waits in a team's part. The padding spreads both kinds of access over all banks.
INLINE u32 staged(u32 index) { return index + (index >> 5); }

// The same for a thread's coefficient i. The two parts of its index have no bit in common.
INLINE u32 staged_point(int i) { return staged(TEAM_THREAD) + staged(i * TEAM_SIZE); }

INLINE LOCAL word* staged_row(LOCAL word* stage, u32 row) { return stage + staged(row << LOG_COLUMNS); }

// Where a register keeps a digit of the strip.
INLINE u32 digit_position(u32 row, int column) { return ((u32)GROUP_INDEX * COLUMNS + column) * ROWS + row; }

// Where the residues of the whole matrix hold an element of the strip, apart from its prime and the strip's columns.
INLINE u32 residue_offset(u32 index) { return (index >> LOG_COLUMNS << LOG_ROW) + bit_field(index, 0, LOG_COLUMNS); }

INLINE u32 first_residue(void) {
    return ((MEMBER * PRIMES + PRIME_INDEX) << LOG_SIZE) + (STRIP << LOG_COLUMNS) +
           residue_offset(tile_index(VALUE_WINDOW, TEAM_THREAD, 0));
}

// Transforms the columns back, and stages the coefficients.
INLINE void merge_columns(GLOBAL const word* residues, GLOBAL const Factor* twiddles, LOCAL word* stage) {
    LOCAL word* part = stage + PRIME_INDEX * TEAM_WORDS;
    residues += first_residue();
    word v[POINTS];
    FOR_POINTS(i) v[i] = residues[residue_offset(i << VALUE_WINDOW)];
    group_merge(v, part, twiddles + PRIME_INDEX * twiddle_count(ROUNDS), TEAM_THREAD);
    BARRIER(TEAM_SIZE);
    FOR_POINTS(i) part[staged_point(i)] = v[i];
    BARRIER(GROUP_SIZE);
}

// A digit is below 2^30 in size. A prime of 28 to 30 bits may be less, but half its ROOM is more.
INLINE word residue_of(word digit) {
    if (ROOMY) return digit + (P << SPARE_BITS >> 1);
    return SPARE_BIT ? min_with_sum(digit, P) : (i32)digit < 0 ? digit + P : digit;
}

// Transforms the digits that are staged in the first team's part. The twist that follows takes the values as they are.
INLINE void split_columns(GLOBAL word* residues, GLOBAL const Factor* twiddles, LOCAL word* stage) {
    BARRIER(GROUP_SIZE);
    word v[POINTS];
    FOR_POINTS(i) {
        v[i] = residue_of(stage[staged_point(i)]);
    }
    BARRIER(GROUP_SIZE);
    group_split(v, stage + PRIME_INDEX * TEAM_WORDS, twiddles + PRIME_INDEX * twiddle_count(ROUNDS), TEAM_THREAD);
    residues += first_residue();
    FOR_POINTS(i) residues[residue_offset(i << VALUE_WINDOW)] = v[i];
}

INLINE i64 carry_along(Radix radix, u32 multiplier, bool large, LOCAL const word* row, PRIVATE i32* digits) {
    i64 carry = 0;
    FOR_COLUMNS(column, COLUMNS) {
        word residues[PRIMES];
        UNROLL
        for (int prime = 0; prime < PRIMES; ++prime) residues[prime] = row[prime * TEAM_WORDS + column];
        i32 top;
        const i64 low = garner(residues, &top);
        carry = carry_digit(radix, low, top, multiplier, large, carry, &digits[column]);
    }
    return carry;
}

// Turns a row's staged coefficients into digits, and returns the carry that the following segment is to absorb. The
// first segment of a member follows its last, with a change of sign.
INLINE i64 carry_segment(Radix radix, u32 multiplier, LOCAL word* stage, u32 row, PRIVATE i32* digits) {
    const i64 carry = multiplier <= 2 ? carry_along(radix, multiplier, false, staged_row(stage, row), digits)
                                      : carry_along(radix, multiplier, true, staged_row(stage, row), digits);
    return STRIP == STRIPS - 1 && row == ROWS - 1 ? -carry : carry;
}

// A segment's place among all carries, and that of the one that follows it.
INLINE u32 own_segment(u32 row) { return (u32)GROUP_INDEX * ROWS + row; }
INLINE u32 following_segment(u32 row) {
    return STRIP < STRIPS - 1 ? own_segment(row) + ROWS : MEMBER * STRIPS * ROWS + (row + 1) % ROWS;
}
