// Products by a ternary matrix that is made a tile at a time. docs/rings.md defines it.
#include "ring/kernels/residues.cl"

// A tile has so many rows and columns.
#define TILE 16

// An index takes one tile's outputs, and one of the parts into which a launch's tiles along the input are cut.
typedef struct {
    u32 key[8];
    u64 inputs, outputs;
    u64 first, end, part_tiles;
    u32 is_transposed;
} Projection;

INLINE u32 turn_left(u32 x, int bits) { return x << bits | x >> (32 - bits); }

INLINE void quarter_round(PRIVATE u32* x, int a, int b, int c, int d) {
    x[d] = turn_left(x[d] ^ (x[a] += x[b]), 16);
    x[b] = turn_left(x[b] ^ (x[c] += x[d]), 12);
    x[d] = turn_left(x[d] ^ (x[a] += x[b]), 8);
    x[b] = turn_left(x[b] ^ (x[c] += x[d]), 7);
}

// ChaCha20's block for a counter and a nonce of 64 bits each.
INLINE void chacha_block(PRIVATE u32* x, ARGUMENT const u32* key, u64 counter, u64 nonce) {
    const u32 start[16] = {0x61707865,   0x3320646e,
                           0x79622d32,   0x6b206574,
                           key[0],       key[1],
                           key[2],       key[3],
                           key[4],       key[5],
                           key[6],       key[7],
                           (u32)counter, (u32)(counter >> 32),
                           (u32)nonce,   (u32)(nonce >> 32)};
    UNROLL
    for (int i = 0; i < 16; ++i) x[i] = start[i];
    for (int round = 0; round < 10; ++round) {
        quarter_round(x, 0, 4, 8, 12);
        quarter_round(x, 1, 5, 9, 13);
        quarter_round(x, 2, 6, 10, 14);
        quarter_round(x, 3, 7, 11, 15);
        quarter_round(x, 0, 5, 10, 15);
        quarter_round(x, 1, 6, 11, 12);
        quarter_round(x, 2, 7, 8, 13);
        quarter_round(x, 3, 4, 9, 14);
    }
    UNROLL
    for (int i = 0; i < 16; ++i) x[i] += start[i];
}

// `sums` is by part, and then by output. A launch after the first adds to it.
KERNEL void project(RANGE, BUFFER(const u8, in), VALUE(Format, format), VALUE(Projection, job), VALUE(Prime, q),
                    BUFFER(u8, sums)) {
    BIND(in);
    BIND(sums);
    FOR_EACH(i) {
        const u64 output_tiles = (job.outputs + TILE - 1) / TILE;
        const u64 part = i / output_tiles;
        const u64 own = i - part * output_tiles;

        // The sums are of the inputs' low and high halves, so they need no reduction on the way.
        i64 low[TILE] = {0}, high[TILE] = {0};
        const u64 first = job.first + part * job.part_tiles;
        for (u64 tile = first; tile < first + job.part_tiles && tile < job.end; ++tile) {
            u32 rows[TILE];
            chacha_block(rows, job.key, job.is_transposed ? own : tile, job.is_transposed ? tile : own);
            UNROLL
            for (int j = 0; j < TILE; ++j) {
                const u64 at = tile * TILE + j;
                const i64 x = at < job.inputs ? centre(read_residue(in, at, format, q), q) : 0;
                const i32 x_low = (i32)x;
                const i64 x_high = (x >> 32) + (x_low < 0 ? 1 : 0);
                UNROLL
                for (int k = 0; k < TILE; ++k) {
                    const u32 bits = job.is_transposed ? rows[j] >> 2 * k : rows[k] >> 2 * j;
                    const i32 entry = (i32)(bits & 1) - (i32)(bits >> 1 & 1);
                    low[k] += (i64)entry * x_low;
                    if (x_high != 0) high[k] += entry * x_high;
                }
            }
        }

        UNROLL
        for (int k = 0; k < TILE; ++k) {
            if (own * TILE + k >= job.outputs) continue;
            const u64 at = part * job.outputs + own * TILE + k;
            const u64 sum =
                sum_modulo(product_modulo(signed_residue(high[k], q), (u64)1 << 32, q), signed_residue(low[k], q), q);
            write_result(sums, at, q, job.first == 0 ? sum : sum_modulo(sum, read_result(sums, at, q), q));
        }
    }
}
