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

/// Adds the passes' kernels to a list.
Passes make_all(const Device& device, std::span<const Network> networks, const std::vector<PassPlan>& plans,
                std::vector<const runtime::Kernel*>& kernels) {
    Passes passes;
    for (const PassPlan& plan : plans) kernels.push_back(&passes.emplace_back(device, networks, plan).kernel());
    return passes;
}

/// It has no turn if there is no such plan.
struct FusedExtension {
    Passes merges, splits;
    std::unique_ptr<GpuTurn> turn;
};

class GpuEngine final : public Engine {
public:
    GpuEngine(const Device& device, std::span<const Network> networks)
        : device_(device),
          networks_(networks.begin(), networks.end()),
          scratch_bytes_(std::min(256 * MiB, device.info().memory_bytes / 32)),
          reversal_(device, network_.modulus.word_bytes()) {
        for (Network& each : networks_) {
            each.has_natural_shift = std::ranges::any_of(networks, &Network::has_natural_shift);
            each.has_reversed_shift = std::ranges::any_of(networks, &Network::has_reversed_shift);
        }
    }

    void run(const Stream& stream, const View& in, const View& out, size_t first_block, bool reverse) const override {
        if (const Passes* passes = transposing_passes(in, out, reverse)) {
            return run_through_scratch(*passes, stream, in, out, first_block);
        }
        const View* from = &in;
        for (const GpuPass& pass : plain_passes(in, out))
            pass.run(stream, *std::exchange(from, &out), out, first_block);
        if (reverse) reversal_.run(stream, out, out);
    }

    [[nodiscard]] bool extends(const View& in, Order order, const View& out, bool reverse) const override {
        return !(reverse && out.strides.element == 1) && fused(in, order, out).turn != nullptr;
    }

    void extend(const Stream& stream, const View& in, Order order, const View& out, size_t first_block,
                bool reverse) const override {
        const auto& [merges, splits, turn] = fused(in, order, out);
        const View work = out.rows(out.length - in.length, in.length);
        for (const GpuPass& pass : merges) pass.run(stream, &pass == &merges.front() ? in : work, work, 0);
        turn->run(stream, out, first_block);
        for (const GpuPass& pass : splits) pass.run(stream, out, out, first_block);
        if (reverse) reversal_.run(stream, out, out);
    }

    void prepare(const View& in, const View& out, bool reverse) const override {
        if (transposing_passes(in, out, reverse) == nullptr) (void)plain_passes(in, out);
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
    static bool are_rows(const View& in, const View& out) {
        return in.strides.element == 1 && out.strides.element == 1;
    }

    /// The polynomials that fit the scratch memory.
    [[nodiscard]] size_t fitting(const View& out) const {
        return std::min(scratch_bytes_ / (out.length * out.word_bytes) / networks_.size() * networks_.size(),
                        out.count);
    }

    [[nodiscard]] const Passes& plain_passes(const View& in, const View& out) const {
        return passes_for(are_rows(in, out) ? Lowest::rows : Lowest::columns, out);
    }

    /// They save the reversal's trip through memory, by going through scratch memory. Null if there is no such plan.
    [[nodiscard]] const Passes* transposing_passes(const View& in, const View& out, bool reverse) const {
        if (!reverse || !are_rows(in, out) || fitting(out) == 0) return nullptr;
        const Passes& passes = passes_for(Lowest::transposed, out.polynomials(0, fitting(out)));
        return passes.empty() ? nullptr : &passes;
    }

    void run_through_scratch(const Passes& passes, const Stream& stream, const View& in, const View& out,
                             size_t first_block) const {
        for (size_t first = 0; first < out.count; first += fitting(out)) {
            const size_t count = std::min(fitting(out), out.count - first);
            const View to = out.polynomials(first, count);
            const View between = View::scratch(stream, to, to.length);
            for (const GpuPass& pass : passes) {
                pass.run(stream, &pass == &passes.front() ? in.polynomials(first, count) : between,
                         &pass == &passes.back() ? to : between, first_block);
            }
        }
    }

    [[nodiscard]] Load load_of(const View& view) const {
        return view.count * view.length < 32 * KiB * device_.info().compute_units ? Load::light : Load::heavy;
    }

    // Kernels are compiled at once, so that a failure comes before any pass has changed the data.

    [[nodiscard]] const Passes& passes_for(Lowest lowest, const View& out) const {
        const Load load = load_of(out);
        return passes_[2 * static_cast<size_t>(lowest) + static_cast<size_t>(load)].get([&] {
            std::vector<const runtime::Kernel*> kernels;
            auto passes = std::make_unique<Passes>(
                make_all(device_, networks_, plan_passes(device_.info(), network_, lowest, load), kernels));
            runtime::Kernel::prepare(kernels);
            return passes;
        });
    }

    [[nodiscard]] const FusedExtension& fused(const View& in, Order order, const View& out) const {
        const Lowest splitting = are_rows(out, out) ? Lowest::rows : Lowest::columns;
        Lowest merging = are_rows(in, out) ? Lowest::rows : Lowest::columns;
        if (order == Order::natural) merging = splitting == Lowest::rows ? Lowest::transposed : Lowest::reordered;
        const Load load = load_of(in);
        return fused_[static_cast<size_t>(merging)][2 * static_cast<size_t>(splitting) + static_cast<size_t>(load)].get(
            [&] {
                auto made = std::make_unique<FusedExtension>();
                const std::optional<ExtensionPlan> plan =
                    plan_extension(device_.info(), network_, merging, splitting, load);
                if (!plan) return made;
                made->turn = std::make_unique<GpuTurn>(device_, network_, plan->turn);
                std::vector kernels{&made->turn->kernel()};
                made->merges = make_all(device_, std::array{interpolation_for(network_)}, plan->merges, kernels);
                made->splits = make_all(device_, networks_, plan->splits, kernels);
                runtime::Kernel::prepare(kernels);
                return made;
            });
    }

    Device device_;
    std::vector<Network> networks_;
    const Network& network_ = networks_[0];
    size_t scratch_bytes_;
    std::array<Lazy<Passes>, 6> passes_;
    std::array<std::array<Lazy<FusedExtension>, 4>, 4> fused_;
    Reversal reversal_;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(const Device& device, std::span<const Network> networks) {
    return std::make_unique<GpuEngine>(device, networks);
}

}  // namespace ringmill::ntt
