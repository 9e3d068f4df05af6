#include <algorithm>
#include <array>
#include <deque>

#include "ntt/engine.hpp"
#include "ntt/gpu_pass.hpp"
#include "ntt/reversal.hpp"
#include "support/lazy.hpp"

namespace ringmill::ntt {
namespace {

using Passes = std::deque<GpuPass>;

class GpuEngine final : public Engine {
public:
    GpuEngine(const Device& device, const Network& network)
        : device_(device),
          network_(network),
          scratch_bytes_(std::min(256 * MiB, device.info().memory_bytes / 32)),
          reversal_(device, network.modulus.word_bytes()) {}

    void run(const Stream& stream, const View& in, const View& out, size_t first_block, bool reverse) const override {
        const bool contiguous = in.strides.element == 1 && out.strides.element == 1;
        const size_t fitting = scratch_bytes_ / (out.length * out.word_bytes);
        if (reverse && contiguous && fitting > 0 && network_.direction == Direction::split &&
            network_.log_size >= shortest_transposed &&
            !passes_for(Lowest::transposed, out.polynomials(0, std::min(fitting, out.count))).empty()) {
            for (size_t first = 0; first < out.count; first += fitting) {
                const size_t count = std::min(fitting, out.count - first);
                run_transposed(stream, in.polynomials(first, count), out.polynomials(first, count), first_block);
            }
            return;
        }
        const View* from = &in;
        for (const GpuPass& pass : passes_for(contiguous ? Lowest::rows : Lowest::columns, out)) {
            pass.run(stream, *std::exchange(from, &out), out, first_block);
        }
        if (reverse) reversal_.run(stream, out, out);
    }

    [[nodiscard]] size_t table_bytes() const override {
        size_t bytes = 0;
        for (const Lazy<Passes>& variant : passes_) {
            if (const Passes* passes = variant.peek()) {
                for (const GpuPass& pass : *passes) bytes += pass.table_bytes();
            }
        }
        return bytes;
    }

private:
    /// Saves the reversal's trip through memory, by going through scratch memory.
    void run_transposed(const Stream& stream, const View& in, const View& out, size_t first_block) const {
        const Passes& passes = passes_for(Lowest::transposed, out);
        const View between = View::scratch(stream, out, out.length);
        for (const GpuPass& pass : passes) {
            pass.run(stream, &pass == &passes.front() ? in : between, &pass == &passes.back() ? out : between,
                     first_block);
        }
    }

    [[nodiscard]] const Passes& passes_for(Lowest lowest, const View& out) const {
        const Load load = out.count * out.length < device_.info().compute_units * 32 * KiB ? Load::light : Load::heavy;
        return passes_[2 * static_cast<size_t>(lowest) + static_cast<size_t>(load)].get([&] {
            auto passes = std::make_unique<Passes>();
            for (const PassPlan& plan : plan_passes(device_.info(), network_, lowest, load)) {
                passes->emplace_back(device_, network_, plan);
            }
            return passes;
        });
    }

    Device device_;
    Network network_;
    size_t scratch_bytes_;
    std::array<Lazy<Passes>, 6> passes_;
    Reversal reversal_;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(const Device& device, const Network& network) {
    return std::make_unique<GpuEngine>(device, network);
}

}  // namespace ringmill::ntt
