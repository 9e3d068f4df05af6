// A *panel* is a tile whose lanes are some lines of a pass, and whose rows are up to about 256 bytes wide. This file
// moves lines between a batch and a panel. Highway includes it once for each instruction set.
#if defined(RINGMILL_NTT_PANEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RINGMILL_NTT_PANEL_INL
#undef RINGMILL_NTT_PANEL_INL
#else
#define RINGMILL_NTT_PANEL_INL
#endif

#include "ntt/core/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ringmill::HWY_NAMESPACE {

/// Enough that a row of adjacent lines is four whole cache lines.
template <typename Word>
constexpr size_t panel_lines = 256 / sizeof(Word);

/// A last panel takes the lines that would not fill a vector of their own.
template <typename Word>
constexpr size_t widest_panel = panel_lines<Word> + lane_count<Word>;

/// Element j of lane i is words[starts[i] + j * step]. The lanes fill whole vectors, so two of them may have one line.
template <typename Word>
struct Lines {
    /// Whether the lanes of the vector from `first` on are neighbours in memory.
    [[nodiscard]] bool is_adjacent(size_t first) const {
        for (size_t i = 1; i < lane_count<Word>; ++i) {
            if (starts[first + i] != starts[first] + i) return false;
        }
        return true;
    }

    /// Whether a row of the panel is a few runs of memory.
    [[nodiscard]] bool moves_by_rows() const {
        if (lane_count<Word> == 1) return step > 1;
        for (size_t first = 0; first < width; first += lane_count<Word>) {
            if (!is_adjacent(first)) return false;
        }
        return true;
    }

    /// The row of the panel that element j belongs in. It is also the element that row j holds.
    [[nodiscard]] size_t row_of(size_t j) const { return is_reversed ? reverse_bits(j, floor_log2(length)) : j; }

    Word* words;
    size_t width, length, step;
    bool is_reversed;
    std::array<size_t, widest_panel<Word>> starts;
};

/// One vector of lanes whose lines are each contiguous.
template <bool loading, typename Word, typename Convert>
HWY_INLINE void move_transposed(const Lines<Word>& lines, size_t first, Word* panel, Convert convert) {
    constexpr size_t lanes = lane_count<Word>;
    for (size_t j = 0; j < lines.length; j += lanes) {
        const auto in_batch = [&](size_t i) { return lines.words + lines.starts[first + i] + j; };
        const auto in_panel = [&](size_t i) { return panel + lines.row_of(j + i) * lines.width + first; };
        Square<Word> square{};
#pragma GCC unroll 16
        for (size_t i = 0; i < lanes; ++i) square[i] = convert(load(loading ? in_batch(i) : in_panel(i)));
        square = transpose<Word>(square);
#pragma GCC unroll 16
        for (size_t i = 0; i < lanes; ++i) store(square[i], loading ? in_panel(i) : in_batch(i));
    }
}

/// One row of the vectors of lanes from `first` to `end`, each of whose lines are adjacent.
template <bool loading, typename Word, typename Convert>
HWY_INLINE void move_row(const Lines<Word>& lines, size_t first, size_t end, size_t row, Word* panel, Convert convert) {
    Word* own = panel + row * lines.width;
    Word* element = lines.words + lines.row_of(row) * lines.step;
    for (size_t lane = first; lane < end; lane += lane_count<Word>) {
        Word* theirs = element + lines.starts[lane];
        store(convert(load(loading ? theirs : own + lane)), loading ? own + lane : theirs);
    }
}

template <bool loading, typename Word, typename Convert>
HWY_INLINE void move_words(const Lines<Word>& lines, size_t first, Word* panel, Convert convert) {
    std::array<Word, lane_count<Word>> words;
    for (size_t j = 0; j < lines.length; ++j) {
        Word* own = panel + lines.row_of(j) * lines.width + first;
        if (!loading) store(convert(load(own)), words.data());
        for (size_t i = 0; i < words.size(); ++i) {
            Word& theirs = lines.words[lines.starts[first + i] + j * lines.step];
            (loading ? words[i] : theirs) = loading ? theirs : words[i];
        }
        if (loading) store(convert(load(words.data())), own);
    }
}

/// Moves by whole vectors where the lines are adjacent, by transposition where each is contiguous, and else word by
/// word. Every vector passes through `convert`.
template <bool loading, typename Word, typename Convert>
HWY_NOINLINE void move_panel(const Lines<Word>& lines, Word* panel, Convert convert) {
    constexpr size_t lanes = lane_count<Word>;
    for (size_t first = 0; first < lines.width; first += lanes) {
        if (lines.is_adjacent(first)) {
            for (size_t row = 0; row < lines.length; ++row)
                move_row<loading>(lines, first, first + lanes, row, panel, convert);
        } else if (lines.step == 1 && lines.length >= lanes) {
            move_transposed<loading>(lines, first, panel, convert);
        } else {
            move_words<loading>(lines, first, panel, convert);
        }
    }
}

}  // namespace ringmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
