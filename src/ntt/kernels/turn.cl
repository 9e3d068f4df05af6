// The middle of an LDE: the last pass of the inverse NTT, and the first pass of each coset's NTT. Both are of the
// index's top bits, so they have the same strided lines, and the coefficients never leave the registers.
//
//   load -> merge -> for each block: twist -> split -> store
//
// The merge's earlier passes have left canonical values in the output's last block.
//
// The host defines the macros of group.cl. `twists` has a factor for each position of each block's lines.
#include "ntt/kernels/line.cl"

KERNEL void turn(BUFFER(word, data), VALUE(PassJob, job), VALUE(u32, blocks), BUFFER(const Twiddle, merge_twiddles),
                 BUFFER(const Twiddle, split_twiddles), BUFFER(const Factor, twists)) {
    BIND(data);
    BIND(merge_twiddles);
    BIND(split_twiddles);
    BIND(twists);
    LOCAL_ARRAY(word, tile);
    const u32 thread_id = THREAD_INDEX;
    const Line line =
        find_line((GROUP_INDEX << LOG_LINES) + bit_field(thread_id, 0, LOG_COLUMNS), job.lines, job.count, job.below);
    const u64 place_words = job.out.element << job.below;
    const u64 block_words = place_words << LOG_LENGTH;
    const u64 step = place_step(VALUE_WINDOW) * place_words;
    GLOBAL word* out = data + (blocks - 1) * block_words + line.polynomial * job.out.polynomial +
                       line.within * job.out.element + first_place(VALUE_WINDOW, thread_id) * place_words;
    twists += (job.first_node + blocks - 1) << LOG_LENGTH;

    word coefficients[POINTS];
    load_points(coefficients, out, step, line.active);
    group_merge(coefficients, tile, merge_twiddles, thread_id);

    UNROLL_BY(1)
    for (u32 left = blocks; left != 0; --left, out -= block_words, twists -= 1 << LOG_LENGTH) {
        word v[POINTS];
        FOR_POINTS(i) v[i] = coefficients[i];
        scale_values(v, twists, first_place(COEFFICIENT_WINDOW, thread_id), place_step(COEFFICIENT_WINDOW));
        group_split(v, tile, split_twiddles, thread_id);
        if (line.active) store_points(v, out, step);
    }
}
