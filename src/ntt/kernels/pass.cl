// One pass of a long NTT: every line of the batch is loaded, twisted, transformed and stored, in one trip through
// memory. ntt/network.hpp defines split, merge, line, node and twist, and line.cl says how threads find the lines.
//
//   split   load -> twist -> cyclic NTT -> scale -> store
//   merge   load -> scale -> cyclic NTT -> twist -> store
//
// The host defines the macros of group.cl, and these:
//
//   MERGING       1 for a merge, and 0 for a split.
//   REORDERING    1 if this is the lowest pass, and its reversed side is in natural order in memory. That saves a
//                 separate bit reversal. Position j of node k is then at reverse(j) * 2^above + reverse(k), and the
//                 pass takes its lines in the order of reverse(k), so that the same position of the tile's lines is a
//                 run of adjacent words.
//   LOG_LOW       the bits in the low digit of a thread's position, as twist_line uses it.
#include "ntt/kernels/line.cl"

#define TWIST_WORDS (1 + (1 << LOG_LOW) + (1 << (LOG_TEAM - LOG_LOW)))

// Coalescing on the bit-reversed side. In window w, 2^w consecutive threads touch consecutive words. A contiguous line
// therefore moves to the window that fills 128 bytes: 32 words of 4 bytes, or 16 of 8. Strided lines are coalesced
// across their columns already.
#define LOG_WORDS_IN_128_BYTES (WORD_BITS == 32 ? 5 : 4)
#define REVERSED_WINDOW (LOG_COLUMNS == 0 ? min(COEFFICIENT_WINDOW, LOG_WORDS_IN_128_BYTES) : VALUE_WINDOW)

// Multiplies the element at position j of the line by first * ratio^j, the twiddle between passes.
//
// A table of every twiddle would be as large as the data. So a thread looks up only the twiddle of its first element,
// and gets the others as a running product. Its first position is split into two digits, low + 2^LOG_LOW high, and a
// row of the table holds TWIST_WORDS words in Montgomery form:
//
//   | ratio^place_step | ratio^low, for each low | first * ratio^(2^LOG_LOW high), for each high |
//
// Nodes are split into two digits likewise. The table has a row for each value of a node's `fine` low bits, and then
// one for each value of its other bits. A node's own row is the product of those two.
INLINE void twist_line(PRIVATE word* v, GLOBAL const word* table, u64 node, u32 fine, u32 thread_id) {
    GLOBAL const word* a = table + bit_field((u32)node, 0, fine) * TWIST_WORDS;
    GLOBAL const word* b = table + ((1u << fine) + (u32)(node >> fine)) * TWIST_WORDS;
    const u32 place = first_place(COEFFICIENT_WINDOW, thread_id);
    const u32 low = 1 + bit_field(place, 0, LOG_LOW);
    const u32 high = 1 + (1 << LOG_LOW) + (place >> LOG_LOW);
    const Factor ratio = factor_from_montgomery(mul_montgomery(a[0], b[0]));
    word factor = mul_montgomery(mul_montgomery(a[low], b[low]), mul_montgomery(a[high], b[high]));
    FOR_POINTS(i) {
        v[i] = mul_montgomery(v[i], factor);
        factor = mul_factor(factor, ratio);
    }
}

// A pass that reorders contiguous lines transposes its tile in local memory, so that consecutive threads meet such a
// run.
#define TRANSPOSING (REORDERING && LOG_COLUMNS == 0)
#define LINE_WORDS (padded(1 << LOG_LENGTH, 0) + ((WORD_BITS << LOG_LINES) < 1024 ? 2 : 1))

#if REORDERING && MERGING

// Loads the positions first + i * 2^log_step of a line that is in natural order.
INLINE void load_reordered(PRIVATE word* v, GLOBAL const word* in, ARGUMENT const PassJob* job, Line line, u32 first,
                           int log_step) {
    const u64 place_words = job->in.element << job->above;
    in += line.polynomial * job->in.polynomial + line.within * job->in.element +
          reverse_bits(first, LOG_LENGTH) * place_words;
    FOR_POINTS(i) {
        v[reverse_small(i, LOG_POINTS)] = line.active ? load_word(in) : 0;
        in += place_words << (LOG_TEAM - log_step);
    }
}

// The same for contiguous lines, whose values end in VALUE_WINDOW.
INLINE void load_transposed(PRIVATE word* v, LOCAL word* tile, GLOBAL const word* in, ARGUMENT const PassJob* job,
                            u32 thread_id) {
    const u32 line = bit_field(thread_id, 0, LOG_LINES);
    const u32 place = thread_id >> LOG_LINES;
    load_reordered(v, in, job, find_line((GROUP_INDEX << LOG_LINES) + line, job->lines, job->count, job->above), place,
                   LOG_TEAM);
    FOR_POINTS(i) tile[line * LINE_WORDS + padded(place + (i << LOG_TEAM), 0)] = v[i];
    BARRIER(GROUP_SIZE);
    FOR_POINTS(i) v[i] = tile[(thread_id >> LOG_TEAM) * LINE_WORDS + padded(first_place(0, thread_id), 0) + i];
    BARRIER(GROUP_SIZE);
}

#elif TRANSPOSING

// Stores the result of a split in natural order. All the tile's lines are of one polynomial.
INLINE void store_transposed(PRIVATE word* v, LOCAL word* tile, GLOBAL word* out, ARGUMENT const PassJob* job,
                             GLOBAL const Factor* scales, u32 thread_id) {
    BARRIER(GROUP_SIZE);
    FOR_POINTS(i) tile[(thread_id >> LOG_TEAM) * LINE_WORDS + padded(first_place(0, thread_id), 0) + i] = v[i];
    BARRIER(GROUP_SIZE);
    const u32 line = bit_field(thread_id, 0, LOG_LINES);
    const u32 place = thread_id >> LOG_LINES;
    FOR_POINTS(i) v[i] = tile[line * LINE_WORDS + padded(place + (i << LOG_TEAM), 0)];
    if (job->scaled) {
        scale_values(v, scales, place, 1 << LOG_TEAM);
    } else {
        FOR_POINTS(i) v[i] = tighten(v[i]);
    }

    const u64 first_line = GROUP_INDEX << LOG_LINES;
    const u64 step = (u64)1 << job->above;
    out += (first_line >> job->above) * job->out.polynomial + (first_line & (step - 1)) + line +
           (reverse_bits(place, LOG_TEAM) << LOG_POINTS) * step;
    FOR_POINTS(i) {
        *out = v[reverse_small(i, LOG_POINTS)];
        out += step;
    }
}

#endif

KERNEL void pass(BUFFER(const word, in), BUFFER(word, out), VALUE(PassJob, job), BUFFER(const Twiddle, twiddles),
                 BUFFER(const word, twists), BUFFER(const Factor, scales)) {
    BIND(in);
    BIND(out);
    BIND(twiddles);
    BIND(twists);
    BIND(scales);
    LOCAL_ARRAY(word, tile);
    const u32 thread_id = THREAD_INDEX;
#ifdef PRIME_IS_LISTED
    ListedPrime own;
    PRIVATE const ListedPrime* prime = &own;
#endif

    // The thread's line. `start` is the index in the polynomial of its first element.
    const u32 below = LOG_COLUMNS == 0 ? 0 : job.below;
    const Line line = find_line(
        (GROUP_INDEX << LOG_LINES) + (LOG_COLUMNS == 0 ? thread_id >> LOG_TEAM : bit_field(thread_id, 0, LOG_COLUMNS)),
        job.lines, LOG_COLUMNS != 0 || (REORDERING && MERGING) ? job.count : 0, job.above + below);
    const u64 node = REORDERING ? reverse_bits(line.within, job.above) : line.within >> below;
    const u64 start = (node << (below + LOG_LENGTH)) + (line.within & (((u64)1 << below) - 1));

#ifdef PRIME_IS_LISTED
    const u32 which = (u32)(line.polynomial % job.primes);
    twiddles += which * (job.twiddle_words / 2);
    own.value = twiddles->value;
    own.inverse = twiddles->companion;
    own.negated = twiddles[1].value;
    own.roots = twiddles + 2;
    twiddles += 2 + (1 << LOG_ROOTS);
    twists += (u64)which * job.twist_words;
    scales += job.scaled ? which << LOG_LENGTH : 0;
#endif

    // Load, in the window that coalesces.
    const int in_window = !MERGING ? COEFFICIENT_WINDOW : REORDERING ? VALUE_WINDOW : REVERSED_WINDOW;
    word v[POINTS];
#if MERGING && TRANSPOSING
    load_transposed(v, tile, in, &job, thread_id);
#elif MERGING && REORDERING
    load_reordered(v, in, &job, line, first_place(in_window, thread_id), in_window - LOG_COLUMNS);
#else
    const u64 in_step = LOG_COLUMNS == 0 ? 1 : job.in.element << below;
    in += line.polynomial * job.in.polynomial + (start & job.in_mask) * job.in.element +
          first_place(in_window, thread_id) * in_step;
    load_points(v, in, place_step(in_window) * in_step, line.active);
#endif

    // A twist or a scale makes any word fit for the core, and so does `admit` in their absence.
#if MERGING
    if (job.scaled) {
        scale_values(v, scales, first_place(in_window, thread_id), place_step(in_window));
    } else {
        FOR_POINTS(i) v[i] = admit(v[i]);
    }
    if (in_window != VALUE_WINDOW) exchange(v, tile, thread_id, in_window, VALUE_WINDOW);
    group_merge(v, tile, twiddles, thread_id);
    if (job.twisted) {
        twist_line(v, twists, job.first_node + node, job.fine, thread_id);
    } else if (ROUNDS == 0) {
        FOR_POINTS(i) v[i] = tighten(v[i]);
    }
#else
    if (job.twisted) {
        twist_line(v, twists, job.first_node + node, job.fine, thread_id);
    } else {
        FOR_POINTS(i) v[i] = admit(v[i]);
    }
    group_split(v, tile, twiddles, thread_id);
#endif

#if TRANSPOSING && !MERGING
    store_transposed(v, tile, out, &job, scales, thread_id);
#else
#if !MERGING
    if (REVERSED_WINDOW != VALUE_WINDOW) exchange(v, tile, thread_id, VALUE_WINDOW, REVERSED_WINDOW);
    if (job.scaled) {
        scale_values(v, scales, first_place(REVERSED_WINDOW, thread_id), place_step(REVERSED_WINDOW));
    } else if (below == 0) {
        FOR_POINTS(i) v[i] = tighten(v[i]);
    }
#endif

    // Store. A split leaves its values loose between passes, and only its last pass, with nothing below, tightens them.
    if (!line.active) return;
    const int out_window = MERGING ? COEFFICIENT_WINDOW : REVERSED_WINDOW;
    const u64 out_step = LOG_COLUMNS == 0 ? 1 : job.out.element << below;
    out +=
        line.polynomial * job.out.polynomial + start * job.out.element + first_place(out_window, thread_id) * out_step;
    store_points(v, out, place_step(out_window) * out_step);
#endif
}
