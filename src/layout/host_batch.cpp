// A batch goes through a device in parts of whole items. Where those must be gathered, or memory is short, they take
// turns in a few pipelines, each with a stream of its own, so that one part's upload, another's work and a third's
// download overlap.
#include "ringmill/host_batch.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "layout/host_view.hpp"
#include "runtime/backend.hpp"
#include "runtime/memory/shared_view.hpp"
#include "support/fail.hpp"

namespace ringmill {
namespace {

constexpr size_t max_pipelines = 3;
constexpr size_t part_bytes = 64 * MiB;

/// The size of a part that needs no gathering. Pinning memory for the pipelines would take longer than it saves. The
/// caller can stop between two parts.
constexpr size_t max_direct_bytes = 256 * MiB;

/// One call's batches, of which the last is the output.
struct HostMap {
    [[nodiscard]] size_t count() const { return sides.back().shape.count; }
    [[nodiscard]] size_t uploaded_sides() const { return std::max<size_t>(sides.size() - 1, 1); }

    [[nodiscard]] size_t widest_item() const { return std::ranges::max(sides, {}, &HostView::item_bytes).item_bytes(); }

    /// On the device: an item of each side, and as much again for the work's scratch memory.
    [[nodiscard]] size_t room_for_an_item() const {
        size_t bytes = 0;
        for (const HostView& side : sides) bytes += 2 * side.item_bytes();
        return bytes;
    }

    void run(const Stream& stream, std::span<const BatchPart> parts) const {
        work(stream, parts.first(parts.size() - 1), parts.back());
    }

    std::vector<HostView> sides;
    const PartWork& work;
};

class Pipeline {
public:
    Pipeline(const Device& device, const HostMap& map, size_t items) : map_(map), stream_(device) {
        for (const HostView& side : map.sides) {
            buffers_.emplace_back(device, items * side.item_bytes());
            stagings_.emplace_back(device, items * side.item_bytes());
        }
    }

    void start(size_t first, size_t count) {
        finish();
        std::vector<BatchPart> parts;
        for (size_t i = 0; i < map_.sides.size(); ++i) {
            const HostView& side = map_.sides[i];
            parts.push_back({buffers_[i].slice(0, count * side.item_bytes()), side.without_gaps(count)});
            if (i >= map_.uploaded_sides()) continue;
            side.move(threads(), first, count, stagings_[i].span().data(), true);
            stream_.upload_async(parts[i].bytes, stagings_[i].span().first(parts[i].bytes.size()));
        }
        map_.run(stream_, parts);
        stream_.download_async(stagings_.back().span().first(parts.back().bytes.size()), parts.back().bytes);
        first_ = first;
        count_ = count;
    }

    void finish() {
        if (count_ == 0) return;
        stream_.synchronize();
        map_.sides.back().move(threads(), first_, std::exchange(count_, 0), stagings_.back().span().data(), false);
    }

private:
    [[nodiscard]] unsigned threads() const { return backend_of(stream_.device()).host_threads(); }

    const HostMap& map_;
    std::vector<Buffer<std::byte>> buffers_;
    std::vector<PinnedBuffer<std::byte>> stagings_;
    Stream stream_;
    size_t first_ = 0;
    size_t count_ = 0;  // Of the part that is on its way, if any.
};

/// The CPU works where the data are. Some columns of a matrix would be slower than all, so that is one part.
void map_in_place(const Stream& stream, const HostMap& map) {
    const bool is_whole = std::ranges::any_of(map.sides, &HostView::is_row_major);
    const size_t step = is_whole ? map.count() : std::max<size_t>(max_direct_bytes / map.widest_item(), 64);
    for (size_t first = 0; first < map.count(); first += step) {
        std::vector<BatchPart> parts;
        for (const HostView& side : map.sides) {
            const View some = side.on_cpu(stream.device()).polynomials(first, std::min(step, map.count() - first));
            parts.emplace_back(BatchPart{some.words, side.layout}).layout.count = some.count;
        }
        map.run(stream, parts);
    }
}

/// Straight from the caller's memory, `step` items at a time. Returns how many there was room for.
size_t map_directly(const Stream& stream, const HostMap& map, size_t step) {
    size_t first = 0;
    bool may_have_changed_input = false;
    try {
        for (size_t count = 0; first < map.count(); first += count) {
            count = std::min(step, map.count() - first);
            const auto part_of = [&](const HostView& side) {
                return std::span(side.data + first * side.item_bytes(), count * side.item_bytes());
            };
            std::vector<BatchPart> parts;
            std::optional<Buffer<std::byte>> in_place;
            for (const HostView& side : map.sides) {
                in_place = runtime::shared_view(stream.device(), part_of(side));
                parts.push_back(
                    {in_place ? *in_place : stream.scratch<std::byte>(part_of(side).size()), side.without_gaps(count)});
                if (!in_place && parts.size() <= map.uploaded_sides()) stream.upload(parts.back().bytes, part_of(side));
            }
            const auto is_output = [&](const HostView& side) { return side.data == map.sides.back().data; };
            may_have_changed_input =
                in_place && std::ranges::any_of(std::span(map.sides).first(map.uploaded_sides()), is_output);
            try {
                map.run(stream, parts);
            } catch (...) {
                stream.synchronize();  // Queued work may be using the caller's memory.
                throw;
            }
            in_place ? stream.synchronize() : stream.download(part_of(map.sides.back()), parts.back().bytes);
        }
    } catch (const OutOfMemory&) {
        if (may_have_changed_input) throw;
        return first;
    }
    return map.count();
}

void map_in_parts(const Device& device, const HostMap& map, size_t first) {
    const size_t room = backend_of(device).free_bytes() / map.room_for_an_item();
    const size_t widest = std::min(part_bytes, device.info().max_buffer_bytes) / map.widest_item();
    size_t items = std::clamp<size_t>(std::min(widest, room / max_pipelines), 1, map.count());
    size_t pipeline_count = std::clamp<size_t>(room / items, 1, max_pipelines);
    while (first < map.count()) {
        std::deque<Pipeline> pipelines;
        try {
            for (size_t part = 0; first < map.count(); ++part) {
                if (part < pipeline_count) pipelines.emplace_back(device, map, items);
                const size_t count = std::min(items, map.count() - first);
                pipelines[part % pipeline_count].start(first, count);
                first += count;
            }
        } catch (const OutOfMemory&) {
            if (items == 1 && pipeline_count == 1) throw;
            if (items == 1) pipeline_count = 1;
            items = ceil_div(items, 2);
        }
        for (Pipeline& pipeline : pipelines) pipeline.finish();
    }
}

}  // namespace

void map_on_host(const Stream& stream, std::span<const ConstHostBatch> inputs, const HostBatch& output,
                 const PartWork& work) {
    HostMap map{.work = work};
    const auto add = [&](const auto& batch) {
        if (batch.word_bytes == 0 || batch.length == 0) fail("host batch: an item must have words, and a word bytes");
        map.sides.emplace_back(batch);
    };
    std::ranges::for_each(inputs, add);
    add(output);
    for (const HostView& side : map.sides) {
        if (side.shape.count != map.count())
            fail("host batch: an input has {} items, but the output has {}", side.shape.count, map.count());
    }
    stream.synchronize();  // Its work may still be writing the data.
    if (map.count() == 0) return;
    if (!stream.device().info().runs_kernels) return map_in_place(stream, map);

    // A part of a few columns would be gathered a word or two at a time.
    const bool has_narrow_parts = std::ranges::any_of(map.sides, [&](const HostView& side) {
        return side.is_row_major() && part_bytes / map.widest_item() * side.shape.degree * side.word_bytes < 64;
    });
    const bool prefers_one_part = has_narrow_parts || map.count() * map.widest_item() <= max_direct_bytes;
    size_t done = 0;
    if (std::ranges::none_of(map.sides, &HostView::has_gaps)) {
        if (prefers_one_part) {
            done = map_directly(stream, map, map.count());
        } else if (std::ranges::none_of(map.sides, &HostView::is_row_major)) {
            done = map_directly(stream, map, std::max<size_t>(max_direct_bytes / map.widest_item(), 1));
        }
    }
    if (done == map.count()) return;
    if (backend_of(stream.device()).free_bytes() <
        max_pipelines * std::max(2 * map.sides.size() * part_bytes, map.room_for_an_item())) {
        stream.device().release_idle_memory();
    }
    map_in_parts(stream.device(), map, done);
}

}  // namespace ringmill
