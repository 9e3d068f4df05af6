#pragma once

#include <algorithm>
#include <cstring>

#include "layout/view.hpp"
#include "ringmill/host_batch.hpp"
#include "support/parallel.hpp"
#include "support/streaming_stores.hpp"

namespace ringmill {

/// A batch in host memory that has been checked.
struct HostView {
    template <typename Byte>
    explicit HostView(const BasicHostBatch<Byte>& batch)
        : data(const_cast<std::byte*>(batch.bytes.data())),
          word_bytes(batch.word_bytes),
          layout(batch.layout),
          shape(BatchShape::of("host batch", layout, batch.length, batch.bytes.size() / word_bytes)) {}

    [[nodiscard]] size_t item_bytes() const { return shape.length * shape.degree * word_bytes; }
    [[nodiscard]] bool has_gaps() const { return shape.extent() * word_bytes != shape.count * item_bytes(); }
    [[nodiscard]] bool is_row_major() const { return layout.arrangement == Arrangement::row_major; }

    [[nodiscard]] Layout without_gaps(size_t count) const {
        return {.arrangement = layout.arrangement, .count = count, .degree = layout.degree, .packing = layout.packing};
    }

    /// Copies between `dense` and `bytes` bytes of some items, from the offset `at` in those items without their gaps.
    void move_range(size_t first, size_t count, size_t at, size_t bytes, std::byte* dense, bool inwards) const {
        const size_t run = run_length(layout, shape.length, count) * word_bytes;
        const size_t step = layout.stride.value_or(run_length(layout, shape.length, shape.count)) * word_bytes;
        std::byte* const start = data + first * shape.strides.polynomial * word_bytes;
        const size_t rows_ahead = std::clamp<size_t>(6 * KiB / run, 2, 16);
        for (size_t done = 0, row = at / run, within = at % run; done < bytes; ++row, within = 0) {
            const size_t size = run == step ? bytes : std::min(run - within, bytes - done);
            std::byte* theirs = start + row * step + within;
            // The processor does not foresee the jump to another row.
            if (run != step && done + (rows_ahead + 1) * run <= bytes) {
                for (size_t line = 0; line < std::min(run, 2 * KiB); line += 64)
                    __builtin_prefetch(start + (row + rows_ahead) * step + line, 0, 2);
            }
            if (inwards && run != step) {
                stream_out(dense + done, theirs, size);
            } else {
                std::memcpy(inwards ? dense + done : theirs, inwards ? theirs : dense + done, size);
            }
            done += size;
        }
        finish_streaming();
    }

    /// Copies some items to or from memory where they have no gaps, a megabyte to a task.
    void move(unsigned threads, size_t first, size_t count, std::byte* dense, bool inwards) const {
        const size_t total = count * item_bytes();
        parallel_for(threads, ceil_div(total, MiB), [&](size_t task, unsigned /*worker*/) {
            move_range(first, count, task * MiB, std::min(MiB, total - task * MiB), dense + task * MiB, inwards);
        });
    }

    /// The CPU's view of the batch.
    [[nodiscard]] View on_cpu(const Device& cpu) const {
        return {shape, Buffer<std::byte>::wrap(cpu, data, shape.extent() * word_bytes), word_bytes};
    }

    std::byte* data;
    size_t word_bytes;
    Layout layout;
    BatchShape shape;
};

}  // namespace ringmill
