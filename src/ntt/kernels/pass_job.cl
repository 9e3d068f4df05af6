// The arguments of pass.cl and turn.cl. The host includes this file too.
#include "layout/kernels/strides.cl"

typedef struct {
    Strides in, out;
    u64 lines;       // In the whole batch.
    u64 count;       // The number of polynomials in a row-major batch, where it is the fastest index of a line. Else 0.
    u64 in_mask;     // The input's length less 1. In an LDE the output is longer, and each coset reads the same input.
    u64 first_node;  // The output's first node in the table of twists. It is not 0 when one coset is computed alone.
    u32 above, below;     // The bits of an element's index above and below its position in the line.
    u32 fine;             // The low bits of a node, which choose its row in the first part of the table of twists.
    u32 twisted, scaled;  // Whether the natural side has twists, and whether the reversed side has scales.
    u32 primes, twiddle_words, twist_words;  // Of a list of primes: how many there are, and the tables' parts for each.
} PassJob;
