#include "field/kernels/field.cl"

// Adds `slices` arrays of `count` words into the first.
KERNEL void add_slices(BUFFER(word, sums), VALUE(u64, count), VALUE(u32, slices)) {
    BIND(sums);
    const u64 at = GROUP_INDEX * GROUP_SIZE + THREAD_INDEX;
    if (at >= count) return;
    word total = 0;
    UNROLL_BY(16)
    for (u32 slice = 0; slice < slices; ++slice) total = add(total, sums[slice * count + at]);
    sums[at] = total;
}
