// A thread has two panels. While it transforms one, it stores the other and loads the next lines into it, a few rows at
// a time between the butterflies. So the memory and the multipliers work at once.
// Highway includes this once for each instruction set.
#if defined(RINGMILL_NTT_PANEL_EXCHANGE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RINGMILL_NTT_PANEL_EXCHANGE_INL
#undef RINGMILL_NTT_PANEL_EXCHANGE_INL
#else
#define RINGMILL_NTT_PANEL_EXCHANGE_INL
#endif

#include <limits>
#include <utility>

#include "ntt/panel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ringmill::HWY_NAMESPACE {

template <typename F>
class PanelExchange {
public:
    using Word = typename F::Word;
    using V = typename F::V;

    /// The side work of a transform.
    struct Pace {
        HWY_INLINE void operator()(int butterflies) {
            left -= butterflies;
            if (left > 0) return;
            left = period;
            exchange->advance();
        }

        PanelExchange* exchange;
        int period = 0;  ///< The butterflies on vectors between two advances.
        int left = period;
    };

    /// Stores the panel's loose values as `out`. Then it loads `in` as loose values, times a scale in Montgomery form.
    /// Either may be null. They have one length, and must outlive this.
    PanelExchange(const Modulus& modulus, Word* panel, const Lines<Word>* out, const Lines<Word>* in, u64 scale,
                  u64 one)
        : field_(modulus),
          scale_(field_.factors_from_montgomery(splat<Word>(scale))),
          only_reduces_(scale == one && modulus.value() > std::numeric_limits<Word>::max() / 3),
          panel_(panel),
          out_(out),
          in_(in) {
        if (out_ != nullptr && !out_->moves_by_rows()) {
            move_panel<false>(*std::exchange(out_, nullptr), panel_, tightening());
        } else if (out_ != nullptr && in_ != nullptr && in_->width > out_->width) {
            // A wider row would run into one that is not stored yet.
            for (size_t row = 0; row < out_->length; ++row) store_row(row);
            out_ = nullptr;
        }
        loads_rows_ = in_ != nullptr && in_->moves_by_rows();
        if (out_ != nullptr) rows_ = out_->length;
        if (loads_rows_) rows_ = in_->length;
    }

    /// Spreads the rows over a transform of so many stages, whose rows have `width` words.
    [[nodiscard]] Pace pace(unsigned stages, size_t width) {
        if (rows_ == 0) return {this, std::numeric_limits<int>::max()};
        return {this, static_cast<int>(rows_at_once * stages * width / F::lanes / 2)};
    }

    /// Moves whatever is left.
    void finish() {
        while (row_ < rows_) advance();
        if (in_ != nullptr && !loads_rows_)
            with_reduction([&](auto reduce) HWY_ATTR { move_panel<true>(*in_, panel_, reduce); });
    }

private:
    static constexpr size_t rows_at_once = 2;

    /// The rows of a strided pass share a few sets of the cache, so a prefetch from further ahead is evicted unused.
    static constexpr size_t rows_ahead = 4;

    HWY_INLINE void store_row(size_t row) const { move_row<false>(*out_, 0, out_->width, row, panel_, tightening()); }

    HWY_NOINLINE HWY_FLATTEN void advance() {
        const size_t first = row_;
        row_ = std::min(first + rows_at_once, rows_);
        for (size_t row = first; row < row_; ++row) {
            if (out_ != nullptr) store_row(row);
            if (loads_rows_)
                with_reduction([&](auto reduce) HWY_ATTR { move_row<true>(*in_, 0, in_->width, row, panel_, reduce); });
        }
        // These come last, so that butterflies follow them while they wait for the page tables.
        for (size_t row = first + rows_ahead; row < std::min(row_ + rows_ahead, rows_); ++row) {
            if (out_ != nullptr) prefetch(*out_, row);
            if (loads_rows_) prefetch(*in_, row);
        }
    }

    static HWY_INLINE void prefetch(const Lines<Word>& lines, size_t row) {
        const Word* first = lines.words + lines.row_of(row) * lines.step + lines.starts[0];
        constexpr size_t line_words = 64 / sizeof(Word);
        for (size_t line = 0; line < 4; ++line) __builtin_prefetch(first + line * line_words);
        __builtin_prefetch(first + lines.width - 1);
    }

    [[nodiscard]] HWY_INLINE auto tightening() const {
        return [field = field_](V x) HWY_ATTR { return field.tighten(x); };
    }

    /// Calls body(a function from any word to a loose value).
    template <typename Body>
    HWY_INLINE void with_reduction(Body body) const {
        if (only_reduces_) return body([field = field_](V x) HWY_ATTR { return field.reduce_once(x); });
        const typename F::SharedFactor scale{scale_.value, scale_.companion};
        body([field = field_, scale](V x) HWY_ATTR { return field.mul_factor_loose(x, scale); });
    }

    F field_;
    typename F::LaneFactors scale_;
    bool only_reduces_;
    Word* panel_;
    const Lines<Word>* out_;  // Null once it is stored.
    const Lines<Word>* in_;
    bool loads_rows_ = false;
    size_t rows_ = 0;  // Those that are moved one by one.
    size_t row_ = 0;
};

}  // namespace ringmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
