// Residues modulo a prime that is an argument, and arrays of digits of any type. These kernels wait for memory, so
// one variant of each serves every prime.
#ifndef RING_RESIDUES
#define RING_RESIDUES
#include "field/kernels/runtime_modulus.cl"
#include "runtime/kernels/elementwise.cl"

typedef struct {
    u32 bits, is_signed;
} Format;

INLINE u64 read_residue(GLOBAL const u8* digits, u64 i, Format format, Prime q) {
    const u64 word = read_word(digits, i, format.bits);
    const u32 unused = 64 - format.bits;
    return format.is_signed ? signed_residue((i64)(word << unused) >> unused, q) : residue(word, q);
}

// Results are words of the size that q needs.
INLINE u32 word_bits_of(Prime q) { return q.value >> 32 == 0 ? 32 : 64; }
INLINE u64 read_result(GLOBAL const u8* out, u64 i, Prime q) { return read_word(out, i, word_bits_of(q)); }
INLINE void write_result(GLOBAL u8* out, u64 i, Prime q, u64 x) { write_word(out, i, word_bits_of(q), x); }

// i / size, which is a shift for most rings.
INLINE u64 quotient_of(u64 i, u32 size, u32 floor_log_size) {
    return size == 1u << floor_log_size ? i >> floor_log_size : i / size;
}

// A coefficient's `count` digits of `bits` bits. So many coefficients as a `run` has stay adjacent in each place.
typedef struct {
    u32 bits, count, run, floor_log_run;
} Places;

// Coefficient i's lowest digit. The others follow a run apart.
INLINE u64 lowest_digit(u64 i, Places places) {
    return quotient_of(i, places.run, places.floor_log_run) * (places.count - 1) * places.run + i;
}

#endif
