// One pass of a network on one panel. Highway includes this once for each instruction set.
//
// Where all the lanes are of one node, as in a row-major matrix, the twist is folded into the twiddles, which takes one
// product for each row in place of two for each element.
#if defined(RINGMILL_NTT_CPU_PASS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RINGMILL_NTT_CPU_PASS_INL
#undef RINGMILL_NTT_CPU_PASS_INL
#else
#define RINGMILL_NTT_CPU_PASS_INL
#endif

#include "ntt/core/twiddles.hpp"
#include "ntt/network.hpp"
#include "ntt/panel_exchange-inl.hpp"
#include "runtime/memory/shared_table.hpp"

HWY_BEFORE_NAMESPACE();
namespace ringmill::HWY_NAMESPACE {

/// A panel of 256 bytes by so many rows stays in the second-level cache.
constexpr unsigned longest_line = 10;

/// The twiddles of the node that a thread last needed them for.
template <typename Word>
struct NodeTwiddles {
    const void* pass = nullptr;
    size_t node = 0;
    Factor<Word>* table;  // With room for a line's and a vector more.
};

template <typename F>
class CpuPass {
public:
    using Word = typename F::Word;
    using V = typename F::V;
    static constexpr size_t lanes = F::lanes;

    /// The node of each lane of a panel.
    using Nodes = std::span<const size_t>;

    CpuPass(const Device& device, const ntt::Network& network, const ntt::Pass& bits) : pass(bits), network_(network) {
        const ntt::Domain domain = ntt::domain_of(network, pass);
        const std::string key = ntt::table_key(network, pass);
        twiddles_ = runtime::shared_table(device, "butterflies " + key,
                                          [&] { return ntt::butterfly_twiddles<Word>(domain, network.direction); });
        if (ntt::has_twists(network, pass))
            twists_ = runtime::shared_table(device, "twists " + key, [&] { return twist_table(); });
        if (ntt::has_scales(network, pass))
            scales_ =
                runtime::shared_table(device, "scales " + key, [&] { return ntt::scales_of<Word>(network, pass); });
    }

    [[nodiscard]] size_t table_bytes() const {
        return twiddles_.size_bytes() + twists_.size_bytes() + scales_.size_bytes();
    }

    /// Stores a panel and loads the next. That applies the factor that all the elements of a shared node have.
    [[nodiscard]] PanelExchange<F> exchange(Word* panel, const Lines<Word>* out, const Lines<Word>* in,
                                            Nodes nodes) const {
        const u64 scale = in == nullptr || twists_.empty() || !is_shared(nodes) ? one_ : twists_.data()[2 * nodes[0]];
        return {network_.modulus, panel, out, in, scale, one_};
    }

    /// From loose values to loose values. The exchange is done meanwhile.
    void transform(Word* panel, Nodes nodes, NodeTwiddles<Word>& own, PanelExchange<F> exchange) const {
        auto pace = exchange.pace(pass.log_length, nodes.size());
        const F field(network_.modulus);
        const bool folds = !twists_.empty() && is_shared(nodes);
        const bool twists = !twists_.empty() && !folds;
        const TileTransform core(field, folds ? twiddles_of(field, nodes[0], own) : twiddles_.data(), nodes.size(),
                                 &pace);
        if (network_.direction == ntt::Direction::split) {
            if (twists) twist(field, panel, nodes);
            core.split(panel, pass.log_length);
            scale_values(field, panel, nodes.size());
        } else {
            scale_values(field, panel, nodes.size());
            core.merge(panel, pass.log_length);
            if (twists) twist(field, panel, nodes);
        }
        exchange.finish();
    }

    ntt::Pass pass;

private:
    static bool is_shared(Nodes nodes) { return std::ranges::count(nodes, nodes[0]) == std::ssize(nodes); }

    /// Each node's first factor and ratio, and then each twiddle, in Montgomery form.
    [[nodiscard]] std::vector<Word> twist_table() const {
        const Modulus& modulus = network_.modulus;
        std::vector<Word> table;
        for (const auto [first, ratio] : ntt::twists_of(network_, pass)) {
            table.push_back(modulus.to_montgomery(first));
            table.push_back(modulus.to_montgomery(ratio));
        }
        for (const Factor<Word>& w : std::span(twiddles_.data(), twiddles_.size()))
            table.push_back(modulus.has_spare_bit() ? modulus.to_montgomery(w.value) : w.value);
        table.resize(table.size() + lanes);
        return table;
    }

    /// A butterfly whose rows are 2^k apart gets ratio^(2^k) into its twiddle. A vector may run on into the next depth.
    HWY_NOINLINE const Factor<Word>* twiddles_of(const F field, size_t node, NodeTwiddles<Word>& own) const {
        if (own.pass == this && own.node == node) return own.table;
        own.pass = this;
        own.node = node;
        const Word* plain = twists_.data() + 2 * pow2(pass.above);
        std::array<V, longest_line> ratios{splat<Word>(twists_.data()[2 * node + 1])};
        for (unsigned k = 1; k < pass.log_length; ++k) ratios[k] = field.mul_montgomery(ratios[k - 1], ratios[k - 1]);
        std::array<Word, lanes> values, companions;
        for (unsigned depth = 0; depth < pass.log_length; ++depth) {
            for (size_t first = pow2(depth); first < pow2(depth + 1); first += lanes) {
                const auto factors = field.factors_from_montgomery(
                    field.mul_montgomery(load(plain + first), ratios[pass.log_length - 1 - depth]));
                store(factors.value, values.data());
                store(factors.companion, companions.data());
                for (size_t i = 0; i < lanes; ++i) own.table[first + i] = {values[i], companions[i]};
            }
        }
        return own.table;
    }

    HWY_NOINLINE void scale_values(const F field, Word* panel, size_t width) const {
        if (scales_.empty()) return;
        for (const Factor<Word>& weight : std::span(scales_.data(), scales_.size())) {
            for (Word* end = panel + width; panel != end; panel += lanes)
                store(field.mul_factor(load(panel), F::constant(weight)), panel);
        }
    }

    /// Each vector of lanes has a running product.
    HWY_NOINLINE void twist(const F field, Word* panel, Nodes nodes) const {
        const Word* table = twists_.data();
        std::array<Word, widest_panel<Word>> factors, ratios;
        for (size_t lane = 0; lane < nodes.size(); ++lane) {
            factors[lane] = table[2 * nodes[lane]];
            ratios[lane] = table[2 * nodes[lane] + 1];
        }
        for (size_t row = pow2(pass.log_length); row != 0; --row) {
            for (size_t lane = 0; lane < nodes.size(); lane += lanes, panel += lanes) {
                const V factor = load(&factors[lane]);
                store(field.mul_montgomery(load(panel), factor), panel);
                store(field.mul_montgomery(factor, load(&ratios[lane])), &factors[lane]);
            }
        }
    }

    ntt::Network network_;
    u64 one_ = network_.modulus.to_montgomery(1);
    Buffer<const Factor<Word>> twiddles_, scales_;
    Buffer<const Word> twists_;
};

}  // namespace ringmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
