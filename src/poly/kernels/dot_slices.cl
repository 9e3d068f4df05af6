// From the host: a thread keeps the sums of COLUMNS columns with ROWS rows, and takes TOGETHER indices at a time.
#include "field/kernels/sum.cl"
#include "poly/kernels/dot_job.cl"

#define FOR_COLUMNS(c) \
    UNROLL             \
    for (int c = 0; c < COLUMNS; ++c)
#define FOR_ROWS(r) \
    UNROLL          \
    for (int r = 0; r < ROWS; ++r)

// Where a column or a row starts. Those past the end repeat the last, and their sums are dropped.
INLINE u64 start_of(u64 number, u64 count, u32 degree, Strides strides) {
    number = min(number, count - 1);
    return number / degree * strides.polynomial + number % degree * strides.coefficient;
}

typedef struct {
    GLOBAL const word* column[COLUMNS];
    GLOBAL const word* row[ROWS];
    u64 value_step, weight_step;
} Cursors;

#define FOR_STEPS(step, count) \
    UNROLL                     \
    for (int step = 0; step < (count); ++step)

// These two load `count` steps, and move the cursors on.
INLINE void load_values(PRIVATE word* values, PRIVATE Cursors* at, int count) {
    FOR_STEPS(step, count) {
        FOR_COLUMNS(c) {
            values[step * COLUMNS + c] = *at->column[c];
            at->column[c] += at->value_step;
        }
    }
}

INLINE void load_weights(PRIVATE word* weights, PRIVATE Cursors* at, int count) {
    FOR_STEPS(step, count) {
        FOR_ROWS(r) {
            weights[step * ROWS + r] = *at->row[r];
            at->row[r] += at->weight_step;
        }
    }
}

INLINE void add_steps(PRIVATE Sum* sum, PRIVATE const word* values, PRIVATE const word* weights, int count) {
    FOR_STEPS(step, count) {
        FOR_ROWS(r) {
            const word weight = as_factor_of_sum(weights[step * ROWS + r]);
            FOR_COLUMNS(c) sum[c * ROWS + r] = add_product(sum[c * ROWS + r], values[step * COLUMNS + c], weight);
        }
    }
}

// Memory stays busy only if many loads are in flight. So the values are loaded one turn of the loop ahead, where no
// compiler can put them off until they are used. The weights come from the cache.
INLINE void add_all_steps(PRIVATE Sum* sum, PRIVATE Cursors* at, u32 left) {
    word values[TOGETHER * COLUMNS], next[TOGETHER * COLUMNS] = {0}, weights[TOGETHER * ROWS];
    if (left >= TOGETHER) load_values(next, at, TOGETHER);
    UNROLL_BY(1)
    for (; left >= TOGETHER; left -= TOGETHER) {
        FOR_STEPS(i, TOGETHER * COLUMNS) values[i] = next[i];
        load_weights(weights, at, TOGETHER);
        if (left >= 2 * TOGETHER) load_values(next, at, TOGETHER);
        add_steps(sum, values, weights, TOGETHER);
    }
    UNROLL_BY(1)
    for (; left != 0; --left) {
        load_values(values, at, 1);
        load_weights(weights, at, 1);
        add_steps(sum, values, weights, 1);
    }
}

// `sums` is by column, then row, then slice, and each is over R. Groups that read the same data are neighbours.
KERNEL void dot_slices(BUFFER(const word, values), BUFFER(const word, weights), VALUE(DotJob, job),
                       BUFFER(word, sums)) {
    BIND(values);
    BIND(weights);
    BIND(sums);
    LOCAL_ARRAY(word, partial);
    const u32 across = 1u << job.log_across;
    const u32 along = GROUP_SIZE >> job.log_across;
    const u32 lane = job.row_major ? THREAD_INDEX % across : THREAD_INDEX / along;
    const u32 offset = job.row_major ? THREAD_INDEX / across : THREAD_INDEX % along;
    const u32 row_sets = (u32)((job.rows + ROWS - 1) / ROWS);
    const u32 column_sets = (u32)((job.columns + across * COLUMNS - 1) / (across * COLUMNS));
    const u32 group = (u32)GROUP_INDEX;
    const u64 first_row = (u64)(group % row_sets) * ROWS;
    const u64 first_column = (u64)(group / row_sets % column_sets) * across * COLUMNS;
    const u64 slice = group / row_sets / column_sets;

    const u64 first = slice * job.slice_length + offset;
    const u64 end = min((slice + 1) * job.slice_length, job.length);
    values += first * job.values.element;
    weights += first * job.weights.element;
    Cursors at;
    at.value_step = along * job.values.element;
    at.weight_step = along * job.weights.element;
    Sum sum[COLUMNS * ROWS];
    FOR_ROWS(r) at.row[r] = weights + start_of(first_row + r, job.rows, job.weight_degree, job.weights);
    FOR_COLUMNS(c) {
        at.column[c] = values + start_of(first_column + c * across + lane, job.columns, job.value_degree, job.values);
        FOR_ROWS(r) sum[c * ROWS + r] = empty_sum();
    }

    add_all_steps(sum, &at, first < end ? (u32)(end - first + along - 1) / along : 0);

    FOR_COLUMNS(c)
        FOR_ROWS(r) partial[((c * ROWS + r) * along + offset) * across + lane] = sum_montgomery(sum[c * ROWS + r]);
    BARRIER(GROUP_SIZE);
    for (u32 task = THREAD_INDEX; task < COLUMNS * ROWS * across; task += GROUP_SIZE) {
        const u32 which = task / across;
        const u64 column = first_column + which / ROWS * across + task % across;
        const u64 row = first_row + which % ROWS;
        word total = 0;
        for (u32 i = 0; i < along; ++i) total = add(total, partial[(which * along + i) * across + task % across]);
        if (column < job.columns && row < job.rows) sums[(column * job.rows + row) * job.slices + slice] = total;
    }
}
