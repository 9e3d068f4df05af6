#include "runtime/memory/staged_copy.hpp"

#include <algorithm>
#include <cstring>

#include "support/parallel.hpp"
#include "support/wait.hpp"

namespace ringmill::runtime {
namespace {

constexpr size_t staging_slots = 4;
constexpr size_t staging_slot_bytes = 8 * MiB;

/// One copy, cut into pieces that take the slots in turn.
class StagedCopy {
public:
    StagedCopy(Backend& backend, size_t bytes)
        : threads_(backend.host_threads()),
          bytes_(bytes),
          piece_bytes_(std::clamp(bytes / (2 * staging_slots) / MiB * MiB, 2 * MiB, staging_slot_bytes)),
          slots_(backend.borrow_staging(staging_slots * staging_slot_bytes)) {}

    [[nodiscard]] size_t pieces() const { return ceil_div(bytes_, piece_bytes_); }

    [[nodiscard]] Bytes piece_of(const Bytes& whole, size_t piece) const {
        return whole.slice(start_of(piece), std::min(piece_bytes_, bytes_ - start_of(piece)), 1);
    }

    [[nodiscard]] size_t start_of(size_t piece) const { return piece * piece_bytes_; }

    /// The piece's slot, once the device has finished with it.
    std::byte* slot_for(size_t piece) {
        if (const std::shared_ptr<Marker> end = std::move(ends_[piece % staging_slots]))
            wait_until([&] { return end->done(); });
        return static_cast<std::byte*>(slots_.get()) + piece % staging_slots * staging_slot_bytes;
    }

    void note_queued(Queue& queue, size_t piece) { ends_[piece % staging_slots] = queue.record(); }

    /// Calls copy(slot, offset, bytes) on several threads, for parts of a piece.
    void copy_on_host(size_t piece, std::byte* slot, const Fill& copy) const {
        constexpr size_t task_bytes = 128 * KiB;
        const size_t bytes = std::min(piece_bytes_, bytes_ - start_of(piece));
        parallel_for(std::min(threads_, 16U), ceil_div(bytes, task_bytes), [&](size_t task, unsigned /*worker*/) {
            const size_t at = task * task_bytes;
            copy(slot + at, start_of(piece) + at, std::min(task_bytes, bytes - at));
        });
    }

private:
    unsigned threads_;
    size_t bytes_;
    size_t piece_bytes_;
    std::shared_ptr<void> slots_;
    std::array<std::shared_ptr<Marker>, staging_slots> ends_;
};

}  // namespace

bool gains_by_staging(const Backend& backend, const void* host, size_t bytes) {
    return bytes >= 4 * MiB && backend.host_threads() > 1 && backend.needs_staging(host);
}

void staged_upload(Backend& backend, Queue& queue, const Bytes& to, const std::byte* from) {
    staged_upload(backend, queue, to,
                  [from](std::byte* slot, size_t at, size_t bytes) { std::memcpy(slot, from + at, bytes); });
}

void staged_upload(Backend& backend, Queue& queue, const Bytes& to, const Fill& fill) {
    // The stream's earlier work may still be writing the source.
    const std::shared_ptr<Marker> earlier = queue.record();
    wait_until([&] { return earlier->done(); });
    StagedCopy copy(backend, to.size);
    for (size_t piece = 0; piece < copy.pieces(); ++piece) {
        std::byte* slot = copy.slot_for(piece);
        copy.copy_on_host(piece, slot, fill);
        queue.upload(copy.piece_of(to, piece), slot);
        copy.note_queued(queue, piece);
    }
    copy.slot_for(copy.pieces() - 1);
}

void staged_download(Backend& backend, Queue& queue, std::byte* to, const Bytes& from) {
    StagedCopy copy(backend, from.size);
    for (size_t piece = 0, queued = 0; piece < copy.pieces(); ++piece) {
        for (; queued < std::min(piece + staging_slots, copy.pieces()); ++queued) {
            queue.download(copy.slot_for(queued), copy.piece_of(from, queued));
            copy.note_queued(queue, queued);
        }
        copy.copy_on_host(piece, copy.slot_for(piece),
                          [to](std::byte* slot, size_t at, size_t bytes) { std::memcpy(to + at, slot, bytes); });
    }
}

}  // namespace ringmill::runtime
