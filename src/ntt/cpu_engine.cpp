// Runs a network's passes on the CPU, a panel at a time.
#include <algorithm>

#include "layout/touch_pages.hpp"
#include "ntt/engine.hpp"
#include "ntt/panel_grid.hpp"
#include "ntt/reversal.hpp"
#include "support/lazy.hpp"
#include "support/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ntt/cpu_engine.cpp"
#include <hwy/foreach_target.h>

#include "ntt/cpu_pass-inl.hpp"
#include "runtime/cpu/simd_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace ringmill::HWY_NAMESPACE {
namespace {

template <typename F>
class SimdNetwork final : public ntt::Engine {
    using Word = typename F::Word;
    using Pass = CpuPass<F>;

public:
    SimdNetwork(const Device& device, const ntt::Network& network)
        : device_(device),
          network_(network),
          threads_(backend_of(device).host_threads()),
          reversal_(device, sizeof(Word)) {
        for (const ntt::Pass& pass : ntt::make_passes(network, ntt::even_parts(network.log_size, longest_line)))
            passes_.emplace_back(device, network, pass);
    }

    void run(const Stream& stream, const View& in, const View& out, size_t first_block, bool reverse) const override {
        in_cached_parts(stream, in, out, 2, [&](const Workers& workers, const View& from, const View& to) {
            for (const Pass& pass : passes_)
                run_pass(workers, pass, &pass == passes_.data() ? from : to, to, first_block);
        });
        if (reverse) reversal_.run(stream, out, out);
    }

    // The merge's last pass and the split's first have the same lines. So the coefficients exist only in panels, and
    // the merge's earlier passes work in the last block of the output.
    void extend(const Stream& stream, const View& in, Order order, const View& out, size_t first_block,
                bool reverse) const override {
        const SimdNetwork& merge = interpolation_.get(
            [this] { return std::make_unique<SimdNetwork>(device_, ntt::interpolation_for(network_)); });
        in_cached_parts(stream, in, out, 3, [&](const Workers& workers, const View& from, const View& to) {
            const View work = to.rows(to.length - from.length, from.length);
            Source source{from, order == Order::natural};
            for (const Pass& pass : std::span(merge.passes_).first(passes_.size() - 1)) {
                merge.run_pass(workers, pass, source.view, work, 0, source.is_permuted);
                source = {work, false};
            }
            turn(workers, merge.passes_.back(), source, to, first_block);
            for (const Pass& pass : std::span(passes_).subspan(1)) run_pass(workers, pass, to, to, first_block);
        });
        if (reverse) reversal_.run(stream, out, out);
    }

    [[nodiscard]] size_t table_bytes() const override {
        size_t bytes = 0;
        for (const Pass& pass : passes_) bytes += pass.table_bytes();
        return bytes;
    }

private:
    /// The lanes of one panel.
    struct Lanes {
        [[nodiscard]] typename Pass::Nodes used_nodes() const { return std::span(nodes).first(from.width); }

        Lines<Word> from, to;
        std::array<size_t, widest_panel<Word>> nodes;
    };

    /// What each thread has to itself. Only an extension has a third panel, the copy.
    struct alignas(64) Worker {
        /// The spare panel's exchange, which loads the next lanes if there are any.
        PanelExchange<F> exchange(const Pass& loader, const Lanes* next) {
            return loader.exchange(spare, std::exchange(is_waiting, false) ? &waiting : nullptr,
                                   next != nullptr ? &next->from : nullptr,
                                   next != nullptr ? next->used_nodes() : typename Pass::Nodes());
        }

        /// Makes a panel that has been transformed the spare one, which waits to be stored.
        void retire(Word*& done, const Lines<Word>& to) {
            std::swap(done, spare);
            waiting = to;
            is_waiting = true;
        }

        Word *panel, *spare, *copy;
        NodeTwiddles<Word> twiddles;
        Lines<Word> waiting{};
        bool is_waiting = false;
    };
    using Workers = std::span<Worker>;

    /// If it is permuted, it is in natural order, and a merge's first pass reads it as if it were bit-reversed.
    struct Source {
        View view;
        bool is_permuted;
    };

    /// A few polynomials go through all passes together, while they are still in cache.
    template <typename Run>
    void in_cached_parts(const Stream& stream, const View& in, const View& out, size_t panels, Run run) const {
        unsigned longest = 0;
        for (const Pass& pass : passes_) longest = std::max(longest, pass.pass.log_length);
        const size_t panel_words = widest_panel<Word> << longest;
        const size_t table_words = 2 * (pow2(longest) + F::lanes);
        const size_t own_words = round_up(panels * panel_words + table_words, panel_lines<Word>);
        const Buffer<Word> scratch = stream.scratch<Word>(threads_ * own_words);
        std::vector<Worker> workers;
        for (Word* own = scratch.data(); workers.size() < threads_; own += own_words) {
            workers.push_back({own,
                               own + panel_words,
                               own + (panels - 1) * panel_words,
                               {.table = reinterpret_cast<Factor<Word>*>(own + panels * panel_words)}});
        }
        touch_new_pages(threads_, in, out);
        const size_t together = out.is_row_major() ? out.count : ceil_div(threads_ * MiB, out.length * sizeof(Word));
        for (size_t first = 0; first < out.count; first += together) {
            const size_t count = std::min(together, out.count - first);
            run(workers, in.polynomials(first, count), out.polynomials(first, count));
        }
    }

    /// Calls body(lanes, the next panel's lanes or null, worker) for each panel of a pass. The body finds its panel
    /// loaded, and must leave the next one so. The input repeats for every block of the output.
    template <typename Body>
    void for_each_panel(const Workers& workers, const Pass& loader, const Source& in, const View& out,
                        size_t first_node, Body body) const {
        const ntt::Pass& pass = loader.pass;
        const ntt::PanelGrid grid(out, pass, F::lanes, panel_lines<Word> / F::lanes);
        const size_t length = pow2(pass.log_length);
        const unsigned node_bits = network_.log_size - pass.log_length;
        const auto lanes_of = [&](size_t panel, Lanes& lanes) {
            lanes.from.width = lanes.to.width = grid.for_each_lane(panel, [&](size_t lane, ntt::PanelGrid::Line line) {
                const size_t node = in.is_permuted ? reverse_bits(line.node, node_bits) : line.node;
                const size_t start = (node << (pass.below + pass.log_length)) + line.below;
                const size_t source = in.is_permuted ? line.node : start & (in.view.length - 1);
                lanes.from.starts[lane] =
                    line.polynomial * in.view.strides.polynomial + source * in.view.strides.element;
                lanes.to.starts[lane] = line.polynomial * out.strides.polynomial + start * out.strides.element;
                lanes.nodes[lane] = first_node + node;
            });
        };
        const Lanes unplaced{{in.view.template data<Word>(), 0, length,
                              in.view.strides.element << (in.is_permuted ? node_bits : pass.below), in.is_permuted},
                             {out.data<Word>(), 0, length, out.strides.element << pass.below, false}};
        const size_t per_task = std::clamp<size_t>(grid.panels() / (size_t{8} * threads_), pow2(longest_line) / length,
                                                   64 * pow2(longest_line) / length);
        parallel_for(threads_, ceil_div(grid.panels(), per_task), [&](size_t task, unsigned worker) {
            std::array<Lanes, 2> both{unplaced, unplaced};
            Worker& own = workers[worker];
            Lanes& first = both[task * per_task % 2];
            lanes_of(task * per_task, first);
            own.exchange(loader, &first).finish();
            std::swap(own.panel, own.spare);
            for (size_t panel = task * per_task, end = std::min(panel + per_task, grid.panels()); panel < end;
                 ++panel) {
                Lanes* next = panel + 1 < end ? &both[(panel + 1) % 2] : nullptr;
                if (next != nullptr) lanes_of(panel + 1, *next);
                body(both[panel % 2], next, own);
            }
            own.exchange(loader, nullptr).finish();
        });
    }

    void run_pass(const Workers& workers, const Pass& pass, const View& in, const View& out, size_t first_block,
                  bool is_permuted = false) const {
        for_each_panel(workers, pass, {in, is_permuted}, out, first_block << (pass.pass.above - network_.log_blocks),
                       [&](const Lanes& lanes, const Lanes* next, Worker& own) {
                           pass.transform(own.panel, lanes.used_nodes(), own.twiddles, own.exchange(pass, next));
                           own.retire(own.panel, lanes.to);
                       });
    }

    /// Ends the merge, and begins the split for each block.
    void turn(const Workers& workers, const Pass& merge, const Source& in, const View& out, size_t first_block) const {
        const size_t length = in.view.length;
        const size_t blocks = out.length / length;
        for_each_panel(workers, merge, in, out.rows(0, length), 0, [&](Lanes& lanes, const Lanes* next, Worker& own) {
            merge.transform(own.panel, lanes.used_nodes(), own.twiddles, own.exchange(merge, nullptr));
            for (size_t block = 0; block < blocks; ++block) {
                const bool is_last = block + 1 == blocks;
                Word*& panel = is_last ? own.panel : own.copy;
                if (!is_last) std::copy_n(own.panel, lanes.to.width * lanes.to.length, panel);
                lanes.nodes.fill(first_block + block);
                passes_[0].transform(panel, lanes.used_nodes(), own.twiddles,
                                     own.exchange(merge, is_last ? next : nullptr));
                Lines<Word> to = lanes.to;
                to.words += block * length * out.strides.element;
                own.retire(panel, to);
            }
        });
    }

    Device device_;
    ntt::Network network_;
    unsigned threads_;
    ntt::Reversal reversal_;
    std::vector<Pass> passes_;
    Lazy<SimdNetwork> interpolation_;
};

std::unique_ptr<ntt::Engine> make_simd_engine(const Device& device, const ntt::Network& network) {
    return make_for_modulus<ntt::Engine, SimdNetwork>(network.modulus, device, network);
}

}  // namespace
}  // namespace ringmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ringmill::ntt {

std::unique_ptr<Engine> make_cpu_engine(const Device& device, const Network& network) {
    return RINGMILL_SIMD_CHOOSE(device, make_simd_engine)(device, network);
}

}  // namespace ringmill::ntt
#endif
