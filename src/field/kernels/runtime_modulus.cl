// Arithmetic with a modulus that is an argument, for simple kernels. The host compiles this too. R is 2^64.
#ifndef RINGMILL_RUNTIME_MODULUS
#define RINGMILL_RUNTIME_MODULUS

// An odd modulus below 2^64.
typedef struct {
    u64 value;
    u64 reciprocal;  // floor(R / value).
    u64 inverse;     // 1 / value modulo R.
    u64 r_squared;   // R^2 modulo value.
} Prime;

// Barrett's estimate of the quotient is short by at most 1.
INLINE u64 residue(u64 x, Prime p) {
    const u64 rest = x - mul_hi64(x, p.reciprocal) * p.value;
    return rest < p.value ? rest : rest - p.value;
}

// These two take canonical values.
INLINE u64 difference_modulo(u64 a, u64 b, Prime p) { return a - b + (a < b ? p.value : 0); }
INLINE u64 sum_modulo(u64 a, u64 b, Prime p) { return difference_modulo(a, p.value - b, p); }

// a b / R, for any word a and a canonical b.
INLINE u64 montgomery_product(u64 a, u64 b, Prime p) {
    return difference_modulo(mul_hi64(a, b), mul_hi64(a * b * p.inverse, p.value), p);
}

// For any words.
INLINE u64 product_modulo(u64 a, u64 b, Prime p) {
    return (a | b) >> 32 == 0 ? residue(a * b, p) : montgomery_product(a, montgomery_product(b, p.r_squared, p), p);
}

INLINE u64 signed_residue(i64 x, Prime p) {
    const u64 size = residue(x < 0 ? -(u64)x : (u64)x, p);
    return x < 0 && size != 0 ? p.value - size : size;
}

// The integer between -p/2 and p/2 that a canonical value stands for.
INLINE i64 centre(u64 x, Prime p) { return (i64)(x > p.value / 2 ? x - p.value : x); }

// Arrays of unsigned integers whose width, of 8 to 64 bits, is an argument too.
INLINE u64 read_word(GLOBAL const u8* words, u64 i, u32 bits) {
    return bits == 8    ? words[i]
           : bits == 16 ? ((GLOBAL const unsigned short*)words)[i]
           : bits == 32 ? ((GLOBAL const u32*)words)[i]
                        : ((GLOBAL const u64*)words)[i];
}

INLINE void write_word(GLOBAL u8* words, u64 i, u32 bits, u64 x) {
    if (bits == 8) words[i] = (u8)x;
    if (bits == 16) ((GLOBAL unsigned short*)words)[i] = (unsigned short)x;
    if (bits == 32) ((GLOBAL u32*)words)[i] = (u32)x;
    if (bits == 64) ((GLOBAL u64*)words)[i] = x;
}

#endif
