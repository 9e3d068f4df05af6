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
        if (reverse && contiguous && try_transposed(stream, in, out, first_block)) return;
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
    /// Saves the reversal's trip through memory, by going through scratch memory. False if there is no such plan.
    bool try_transposed(const Stream& stream, const View& in, const View& out, size_t first_block) const {
        const size_t fitting = std::min(scratch_bytes_ / (out.length * out.word_bytes), out.count);
        if (fitting == 0) return false;
        const Passes& passes = passes_for(Lowest::transposed, out.polynomials(0, fitting));
        for (size_t first = 0; first < out.count && !passes.empty(); first += fitting) {
            const size_t count = std::min(fitting, out.count - first);
            const View to = out.polynomials(first, count);
            const View between = View::scratch(stream, to, to.length);
            for (const GpuPass& pass : passes) {
                pass.run(stream, &pass == &passes.front() ? in.polynomials(first, count) : between,
                         &pass == &passes.back() ? to : between, first_block);
            }
        }
        return !passes.empty();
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
