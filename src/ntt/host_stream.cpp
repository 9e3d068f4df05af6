// Batches in host memory. Parts of whole polynomials take turns in a few lanes, each with a stream of its own, so that
// one part's upload, another's transform and a third's download overlap.
#include <algorithm>
#include <cstring>
#include <deque>

#include "ntt/transform.hpp"
#include "runtime/backend.hpp"
#include "support/parallel.hpp"

namespace ringmill::ntt {
namespace {

constexpr size_t max_lanes = 3;
constexpr size_t part_bytes = 64 * MiB;

/// The runs of adjacent words that hold some polynomials of a batch, and the same polynomials without gaps.
struct Part {
    Part(const Layout& layout, const Shape& whole, size_t first, size_t count) {
        const size_t words = count * whole.length * whole.degree;
        Layout packed = layout;
        packed.count = count;
        packed.stride.reset();
        dense = Shape::of("ntt", packed, whole.length, words);
        start = first * whole.strides.polynomial;
        run_words = run_length(layout, whole.length, count);
        runs = words / run_words;
        gap = layout.stride.value_or(run_length(layout, whole.length, whole.count));
    }

    Shape dense;
    size_t start, runs, run_words, gap;
};

class Lane {
public:
    Lane(const Device& device, size_t bytes, std::span<std::byte> data, size_t word_bytes)
        : data_(data), word_bytes_(word_bytes), buffer_(device, bytes), staging_(device, bytes), stream_(device) {}

    void start(const Transform& transform, const Part& part) {
        finish();
        move(part, true);
        const View view{part.dense, buffer_.slice(0, part.dense.extent() * word_bytes_), word_bytes_};
        const std::span<std::byte> staged = staging_.span().first(view.words.size());
        stream_.upload_async(view.words, staged);
        transform.run(stream_, view, view);
        stream_.download_async(staged, view.words);
        pending_ = part;
    }

    void finish() {
        if (!pending_) return;
        stream_.synchronize();
        move(*pending_, false);
        pending_.reset();
    }

private:
    /// Copies between the caller's memory and the staging memory, a megabyte to a task.
    void move(const Part& part, bool inwards) const {
        const size_t run = part.run_words * word_bytes_;
        const size_t total = part.runs * run;
        parallel_for(stream_.device().backend().host_threads(), ceil_div(total, MiB), [&](size_t task, unsigned) {
            const size_t end = std::min((task + 1) * MiB, total);
            for (size_t at = task * MiB; at < end;) {
                const size_t size = std::min(run - at % run, end - at);
                std::byte* theirs = data_.data() + (part.start + at / run * part.gap) * word_bytes_ + at % run;
                std::byte* ours = staging_.span().data() + at;
                std::memcpy(inwards ? ours : theirs, inwards ? theirs : ours, size);
                at += size;
            }
        });
    }

    std::span<std::byte> data_;
    size_t word_bytes_;
    Buffer<std::byte> buffer_;
    PinnedBuffer<std::byte> staging_;
    Stream stream_;
    std::optional<Part> pending_;
};

}  // namespace

void transform_on_host(const Transform& transform, const Stream& stream, std::span<std::byte> data,
                       const Layout& layout, size_t length, size_t word_bytes) {
    const Shape shape = Shape::of("ntt", layout, length, data.size() / word_bytes);
    const Device& device = stream.device();
    stream.synchronize();  // Its work may still be writing the data.
    if (shape.count == 0) return;
    if (!device.info().runs_kernels) {
        const View view{shape, Buffer<std::byte>::wrap(device, data.data(), shape.extent() * word_bytes), word_bytes};
        return transform.run(stream, view, view);
    }

    const size_t polynomial_bytes = shape.length * shape.degree * word_bytes;
    const size_t budget = device.info().memory_bytes / 2;
    const size_t per_part =
        std::clamp<size_t>(std::min(part_bytes, budget / max_lanes) / polynomial_bytes, 1, shape.count);
    const size_t parts = ceil_div(shape.count, per_part);
    const size_t lane_count = std::clamp<size_t>(budget / (per_part * polynomial_bytes), 1, std::min(max_lanes, parts));

    std::deque<Lane> lanes;
    while (lanes.size() < lane_count) lanes.emplace_back(device, per_part * polynomial_bytes, data, word_bytes);
    for (size_t part = 0; part < parts; ++part) {
        const size_t first = part * per_part;
        lanes[part % lane_count].start(transform, Part(layout, shape, first, std::min(per_part, shape.count - first)));
    }
    for (Lane& lane : lanes) lane.finish();
}

}  // namespace ringmill::ntt
