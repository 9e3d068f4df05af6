// A Ring's projections.
#include <cstring>

#include "ring/state.hpp"
#include "runtime/checks.hpp"
#include "runtime/launch_cutter.hpp"
#include "support/fail.hpp"
#include "support/shake.hpp"

namespace ringmill {
namespace {

void project_by(const detail::RingState& state, const Stream& stream, std::span<const std::byte> seed,
                const ConstDigits& in, const Digits& out, bool is_transposed) {
    constexpr std::string_view what = "projection";
    runtime::require_on_device(what, state.device, stream);
    runtime::require_on_device(what, state.device, in.bytes);
    ring::require_words(what, state.device, state.field, out);
    if (runtime::overlap(in.bytes, out.bytes)) fail("{}: the input and the output overlap", what);
    const size_t rows = is_transposed ? in.size() : out.size();
    if (rows > Ring::max_projection_rows)
        fail("{}: the matrix has at most {} rows, not {}", what, Ring::max_projection_rows, rows);
    if (in.size() == 0 || out.size() == 0) return stream.clear(ring::bytes_of(out));

    ring::Projection job{.inputs = in.size(), .outputs = out.size(), .is_transposed = u32{is_transposed}};
    std::memcpy(job.key, Shake().absorb("ringmill projection 1").absorb(seed).digest().data(), sizeof job.key);

    // A GPU needs many threads, and the sum of more parts than this would take longer than they gain.
    const u64 tiles = ceil_div(job.inputs, TILE);
    const u64 output_tiles = ceil_div(job.outputs, TILE);
    const u64 parts = std::min<u64>({ceil_div(state.device.info().is_gpu ? pow2(16) : 256, output_tiles), tiles, 2048});
    job.part_tiles = std::clamp<u64>(runtime::max_products_in_launch / (parts * output_tiles * TILE * TILE), 1,
                                     std::min<u64>(ceil_div(tiles, parts), pow2(10)));
    const Prime q = prime_of(state.field);
    const Buffer<u8> sums = parts == 1 ? ring::bytes_of(out) : stream.scratch<u8>(parts * out.bytes.size);
    for (job.end = tiles; job.first < tiles; job.first += parts * job.part_tiles) {
        state.project_kernel.launch(stream, parts * output_tiles, job.part_tiles * TILE * TILE, ring::bytes_of(in),
                                    ring::format_of(in.type), job, q, sums);
    }
    if (parts == 1) return;
    // The parts are digits in base 1.
    const ring::Places places{0, static_cast<u32>(parts), static_cast<u32>(out.size()), floor_log2(out.size())};
    state.recompose_kernel.launch(stream, out.size(), parts, sums, ring::format_of(out.type), places, q,
                                  ring::bytes_of(out));
}

}  // namespace

void Ring::project(const Stream& stream, std::span<const std::byte> seed, const ConstDigits& in,
                   const Digits& out) const {
    project_by(*state_, stream, seed, in, out, false);
}

void Ring::project_transposed(const Stream& stream, std::span<const std::byte> seed, const ConstDigits& in,
                              const Digits& out) const {
    project_by(*state_, stream, seed, in, out, true);
}

}  // namespace ringmill
