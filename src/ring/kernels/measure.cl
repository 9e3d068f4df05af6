#include "ring/kernels/residues.cl"

typedef struct {
    u64 largest, low, high, top;  // The last three are the words of the sum of squares.
} Measure;

// Part i has the digits from i `part_step` on, `step` apart, and at most `length` of them.
KERNEL void measure(RANGE, BUFFER(const u8, in), VALUE(Format, format), VALUE(u64, count), VALUE(u64, part_step),
                    VALUE(u64, step), VALUE(u64, length), VALUE(Prime, q), BUFFER(Measure, parts)) {
    BIND(in);
    BIND(parts);
    FOR_EACH(i) {
        Measure part = {0, 0, 0, 0};
        for (u64 at = i * part_step, left = length; at < count && left > 0; at += step, --left) {
            const i64 x = centre(read_residue(in, at, format, q), q);
            const u64 size = (u64)(x < 0 ? -x : x);
            if (size > part.largest) part.largest = size;
            part.low += size * size;
            const u64 high = mul_hi64(size, size) + (part.low < size * size ? 1 : 0);
            part.high += high;
            part.top += part.high < high ? 1 : 0;
        }
        parts[i] = part;
    }
}
