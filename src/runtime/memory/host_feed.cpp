#include "runtime/memory/host_feed.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <optional>

#include "runtime/backend.hpp"
#include "runtime/memory/shared_view.hpp"
#include "support/files.hpp"

namespace ringmill::runtime {
namespace {

// Long enough that a piece's launches cost little beside its copy, and short enough that the last piece's work does.
constexpr size_t max_piece = 16 * MiB;
constexpr size_t slot_count = 3;

/// On a device with little room, the slots take at most a quarter of it. Asking the driver takes time.
size_t piece_size(const Device& device, u64 total) {
    if (total <= 4 * piece_unit || !device.info().runs_kernels) return max_piece;
    return std::clamp(backend_of(device).free_bytes() / (4 * slot_count) / piece_unit * piece_unit, piece_unit,
                      max_piece);
}

/// Copies pieces on a stream of its own, into device buffers that it takes in turn.
class Uploader {
public:
    Uploader(const Stream& work, const Consumer& consume) : work_(work), copies_(work.device()), consume_(consume) {}

    Uploader(const Uploader&) = delete;
    Uploader& operator=(const Uploader&) = delete;

    /// The work may be reading the host's memory itself.
    ~Uploader() {
        try {
            if (shared_) shared_->wait();
        } catch (const DeviceError&) {
            // Ignored: the stream reports it again.
        }
    }

    /// Returns the event after which the host memory may be changed.
    Event send(std::span<const std::byte> piece) {
        const Device& device = work_.device();
        if (!device.info().runs_kernels) {
            consume_(Buffer<const std::byte>::wrap(device, piece.data(), piece.size()));
            return work_.record();
        }
        if (const std::optional<Buffer<std::byte>> in_place = shared_view(device, piece)) {
            consume_(*in_place);
            return shared_.emplace(work_.record());
        }
        Slot& slot = slots_[sent_++ % slot_count];
        if (slot.buffer.size() < piece.size()) {
            slot.buffer = work_.scratch<std::byte>(piece.size());
            slot.consumed = work_.record();  // Earlier work may still be using that scratch memory.
        }
        const Buffer<std::byte> on_device = slot.buffer.slice(0, piece.size());
        copies_.wait_for(slot.consumed.value());
        copies_.upload_async(on_device, piece);
        Event copied = copies_.record();
        work_.wait_for(copied);
        consume_(on_device);
        slot.consumed = work_.record();
        return copied;
    }

private:
    struct Slot {
        Buffer<std::byte> buffer;
        std::optional<Event> consumed;
    };

    const Stream& work_;
    std::array<Slot, slot_count> slots_;
    Stream copies_;  // After the slots, so that its destructor waits for the copies before they are released.
    const Consumer& consume_;
    size_t sent_ = 0;
    std::optional<Event> shared_;
};

}  // namespace

void feed(const Stream& stream, std::span<const std::byte> data, const Consumer& consume) {
    Uploader uploader(stream, consume);
    const size_t step = stream.device().info().runs_kernels ? piece_size(stream.device(), data.size()) : data.size();
    for (size_t at = 0; at < data.size(); at += step) uploader.send(data.subspan(at, std::min(step, data.size() - at)));
}

void feed(const Stream& stream, const ByteSource& source, const Consumer& consume) {
    struct Staging {
        PinnedBuffer<std::byte> memory;
        std::optional<Event> copied;
    };
    std::array<Staging, slot_count> stagings;
    Uploader uploader(stream, consume);

    // Pinning memory is slow, so a short source gets one short piece, with room to see that it has ended.
    const size_t longest = piece_size(stream.device(), source.size.value_or(~u64{0}));
    size_t size = round_up(std::min<u64>(source.size.value_or(0), longest - 1) + 1, piece_unit);
    const auto read_piece = [&](Staging& staging) {
        if (staging.copied) staging.copied->wait();
        if (staging.memory.span().size() < size) staging.memory = PinnedBuffer<std::byte>(stream.device(), size);
        const std::span<std::byte> room = staging.memory.span().first(size);
        return room.first(read_fully(source, room));
    };

    std::span<const std::byte> piece = read_piece(stagings[0]);
    for (size_t turn = 0; !piece.empty(); ++turn) {
        std::future<std::span<std::byte>> next;
        if (piece.size() == size) {
            size = std::min(16 * size, longest);
            // If the system refuses a thread, this one reads the piece when it needs it.
            next = std::async(std::launch::async | std::launch::deferred, read_piece,
                              std::ref(stagings[(turn + 1) % slot_count]));
        }
        stagings[turn % slot_count].copied = uploader.send(piece);
        piece = next.valid() ? next.get() : std::span<std::byte>();
    }
}

}  // namespace ringmill::runtime
