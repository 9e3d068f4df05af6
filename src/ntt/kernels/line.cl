// How a group's threads find the lines of a pass, for pass.cl and turn.cl. ntt/network.hpp defines line and node, and
// ntt/core/kernels/group.cl defines windows.
//
// A group of threads takes a *tile* of 2^LOG_LINES consecutive lines. A *team* of 2^LOG_TEAM threads shares each line,
// and each thread keeps POINTS of its elements in registers. Lines lie in memory in one of two ways:
//
//   LOG_COLUMNS > 0    strided. Neighbouring lines are neighbours in memory, so the lines are the tile's columns, and
//                      consecutive threads take consecutive lines.
//   LOG_COLUMNS == 0   contiguous. Each line is a run of words, and consecutive threads take the same line. Only the
//                      lowest pass can have such lines.
#include "ntt/core/kernels/group.cl"
#include "ntt/kernels/pass_job.cl"

#define LOG_TEAM (LOG_LENGTH - LOG_POINTS)
#define LOG_LINES (LOG_TILE - LOG_LENGTH)

typedef struct {
    bool active;  // The last tile may have too few lines, and its spare threads still have to reach every barrier.
    u64 polynomial;
    u64 within;  // It counts the lines of one polynomial, as the bits | above | below |.
} Line;

// The batch's line of that number. `count` is as in PassJob, and a polynomial has 2^within_bits lines.
INLINE Line find_line(u64 wanted, u64 lines, u64 count, u32 within_bits) {
    const u64 number = wanted < lines ? wanted : 0;
    const u64 within = count != 0 ? number / count : number & (((u64)1 << within_bits) - 1);
    const Line line = {wanted < lines, count != 0 ? number - within * count : number >> within_bits, within};
    return line;
}

// In a window, a thread's element i is at position first_place + i * place_step of its line.
INLINE u32 first_place(int window, u32 thread_id) {
    return bit_field(tile_index(window, thread_id, 0), LOG_COLUMNS, LOG_LENGTH);
}
INLINE u32 place_step(int window) { return 1u << (window - LOG_COLUMNS); }

// A tile that is narrower than 128 bytes shares its cache lines with its neighbours. On NVIDIA's GPUs since Turing, the
// first group to load a part of one then brings all of it into the second-level cache.
INLINE word load_word(GLOBAL const word* from) {
#if __CUDA_ARCH__ >= 750 && WORD_BITS << LOG_LINES < 1024 && (LOG_COLUMNS > 0 || (MERGING && REORDERING))
    word x;
#if WORD_BITS == 32
    asm("ld.global.L2::128B.u32 %0, [%1];" : "=r"(x) : "l"(from));
#else
    asm("ld.global.L2::128B.u64 %0, [%1];" : "=l"(x) : "l"(from));
#endif
    return x;
#else
    return *from;
#endif
}

INLINE void load_points(PRIVATE word* v, GLOBAL const word* from, u64 step, bool active) {
    FOR_POINTS(i) {
        v[i] = active ? load_word(from) : 0;
        from += step;
    }
}

INLINE void store_points(PRIVATE const word* v, GLOBAL word* to, u64 step) {
    FOR_POINTS(i) {
        *to = v[i];
        to += step;
    }
}

// Multiplies any words by tabulated factors, which makes them canonical. Element i has entry first + i * step.
INLINE void scale_values(PRIVATE word* v, GLOBAL const Factor* scales, u32 first, u32 step) {
    FOR_POINTS(i) v[i] = mul_factor(v[i], scales[first + i * step]);
}
