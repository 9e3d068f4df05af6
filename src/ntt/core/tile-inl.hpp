// The CPU's transform core. A *tile* is an array of vectors, and each lane is a transform of its own, so every root is
// the same in all lanes and no butterfly shuffles. Highway includes this once for each instruction set.
#if defined(RINGMILL_NTT_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RINGMILL_NTT_TILE_INL
#undef RINGMILL_NTT_TILE_INL
#else
#define RINGMILL_NTT_TILE_INL
#endif

#include <algorithm>

#include "field/simd-inl.hpp"
#include "ntt/core/domain.hpp"

HWY_BEFORE_NAMESPACE();
namespace ringmill::HWY_NAMESPACE {

/// Cooley and Tukey's to split, Gentleman and Sande's to merge.
template <ntt::Direction direction, typename F, typename V, typename W>
HWY_INLINE void butterfly(const F& field, V& a, V& b, const W& w) requires F::has_butterflies {
    direction == ntt::Direction::split ? field.split(a, b, w) : field.merge(a, b, w);
}

template <ntt::Direction direction, typename F, typename V, typename W>
HWY_INLINE void butterfly(const F& field, V& a, V& b, const W& w) {
    const V x = field.tighten(a);
    if constexpr (!F::negates_products) {
        const V y = direction == ntt::Direction::split ? field.mul_factor(b, w) : field.tighten(b);
        a = field.add_loose(x, y);
        b = field.sub_loose(x, y);
        if constexpr (direction == ntt::Direction::merge) b = field.mul_factor_loose(b, w);
    } else if constexpr (direction == ntt::Direction::split) {
        const V minus_y = F::minus_product(b, w);
        a = field.sub(x, minus_y);
        b = field.add(x, minus_y);
    } else {
        a = field.add(x, b);
        b = F::minus_product(field.sub(b, x), w);
    }
}

/// The default for what a transform calls between its butterflies.
struct NoSideWork {
    HWY_INLINE void operator()(int /*butterflies*/) {}
};

/// A row of a tile may also be several vectors wide. `SideWork` is called for every few butterflies, with their
/// number, so that a caller's moves are spread over the transform.
template <typename F, typename SideWork = NoSideWork>
class TileTransform {
public:
    using Word = typename F::Word;

    /// `twiddles` are the butterfly_twiddles for the direction in which it will be used. A row has `width` words.
    TileTransform(const F& field, const Factor<Word>* twiddles, size_t width = F::lanes, SideWork* side_work = nullptr)
        : field_(field), twiddles_(twiddles), width_(width), side_work_(side_work) {}

    /// Loose coefficients to loose values, in bit-reversed order. The tile is all that lies under a node of the tree,
    /// which is numbered as its twiddle is.
    void split(Word* tile, unsigned log_size, size_t node = 1) const {
        walk<ntt::Direction::split>(tile, log_size, node);
    }

    /// Loose values in bit-reversed order to loose coefficients, times the length.
    void merge(Word* tile, unsigned log_size, size_t node = 1) const {
        walk<ntt::Direction::merge>(tile, log_size, node);
    }

private:
    using V = typename F::V;
    static constexpr size_t lanes = F::lanes;

    /// A subtree of at most so many words stays in the first-level cache, and is done a level at a time.
    static constexpr size_t leaf_words = 16 * KiB / sizeof(Word);

    /// Two stages of 64-bit products make a chain so long that the processor cannot overlap one with the next.
    static constexpr unsigned most_stages = sizeof(Word) == 8 && lanes > 1 && !F::has_butterflies ? 1 : 2;

    /// Depth first from a node.
    template <ntt::Direction direction>
    void walk(Word* rows, unsigned log_size, size_t node) const {
        constexpr bool splitting = direction == ntt::Direction::split;
        if (log_size != 0 && (width_ << log_size > leaf_words || log_size % most_stages != 0)) {
            const unsigned stages = most_stages - log_size % most_stages;
            const auto top =
                stages == 1 ? &TileTransform::sweep<direction, 1> : &TileTransform::sweep<direction, most_stages>;
            if (splitting) (this->*top)(rows, log_size, node, 1);
            for (size_t child = 0; child < pow2(stages); ++child) {
                walk<direction>(rows + (child << (log_size - stages)) * width_, log_size - stages,
                                (node << stages) + child);
            }
            if (!splitting) (this->*top)(rows, log_size, node, 1);
            return;
        }
        for (unsigned done = 0; done < log_size; done += most_stages) {
            const unsigned depth = splitting ? done : log_size - most_stages - done;
            sweep<direction, most_stages>(rows, log_size - depth, node << depth, pow2(depth));
        }
    }

    /// The top one or two stages of `count` adjacent nodes, each of 2^log_size rows.
    template <ntt::Direction direction, unsigned stages>
    HWY_NOINLINE void sweep(Word* rows, unsigned log_size, size_t first_node, size_t count) const {
        const F field = field_;
        const Factor<Word>* twiddles = twiddles_;
        const size_t stride = width_ << (log_size - stages);
        SideWork side_work = side_work_ != nullptr ? *side_work_ : SideWork();
        for (size_t node = first_node; node < first_node + count; ++node, rows += stride << stages) {
            if constexpr (stages == 1) {
                one_stage<direction>(field, rows, stride, twiddles[node], side_work);
            } else {
                two_stages<direction>(field, rows, stride, twiddles, node, side_work);
            }
        }
        if (side_work_ != nullptr) *side_work_ = side_work;
    }

    template <ntt::Direction direction>
    static HWY_INLINE void one_stage(const F& field, Word* rows, size_t stride, const Factor<Word>& twiddle,
                                     SideWork& side_work) {
        const auto w = F::constant(twiddle);
        Word* row = rows;
        if constexpr (most_stages == 1) {
            for (const bool is_one = field.is_one(twiddle); is_one && row != rows + stride; row += lanes) {
                side_work(1);
                const V a = field.tighten(load(row));
                const V b = field.tighten(load(row + stride));
                store(field.add_loose(a, b), row);
                store(field.sub_loose(a, b), row + stride);
            }
        }
        for (; most_stages == 1 && row + lanes < rows + stride; row += 2 * lanes) {
            side_work(2);
            V a = load(row);
            V b = load(row + stride);
            V c = load(row + lanes);
            V d = load(row + lanes + stride);
            butterflies<direction>(field, a, b, w, c, d, w);
            store(a, row);
            store(b, row + stride);
            store(c, row + lanes);
            store(d, row + lanes + stride);
        }
        for (; row != rows + stride; row += lanes) {
            side_work(1);
            V a = load(row);
            V b = load(row + stride);
            butterfly<direction>(field, a, b, w);
            store(a, row);
            store(b, row + stride);
        }
    }

    template <ntt::Direction direction>
    static HWY_INLINE void two_stages(const F& field, Word* rows, size_t stride, const Factor<Word>* twiddles,
                                      size_t node, SideWork& side_work) {
        const auto top = F::constant(twiddles[node]);
        const auto left = F::constant(twiddles[2 * node]);
        const auto right = F::constant(twiddles[2 * node + 1]);
        for (Word* row = rows; row != rows + stride; row += lanes) {
            side_work(4);
            V a = load(row);
            V b = load(row + stride);
            V c = load(row + 2 * stride);
            V d = load(row + 3 * stride);
            if constexpr (direction == ntt::Direction::split) butterflies<direction>(field, a, c, top, b, d, top);
            butterflies<direction>(field, a, b, left, c, d, right);
            if constexpr (direction == ntt::Direction::merge) butterflies<direction>(field, a, c, top, b, d, top);
            store(a, row);
            store(b, row + stride);
            store(c, row + 2 * stride);
            store(d, row + 3 * stride);
        }
    }

    template <ntt::Direction direction>
    static HWY_INLINE void butterflies(const F& field, V& a, V& b, const typename F::SharedFactor& first, V& c, V& d,
                                       const typename F::SharedFactor& second) {
        butterfly<direction>(field, a, b, first);
        butterfly<direction>(field, c, d, second);
    }

    F field_;
    const Factor<Word>* twiddles_;
    size_t width_;
    SideWork* side_work_;
};

/// Makes `count` <= lanes polynomials of `size` words, `stride` apart, the lanes of a tile. Other lanes are zero.
template <typename Word>
void gather_tile(const Word* polynomials, size_t stride, size_t count, size_t size, Word* tile) {
    constexpr size_t lanes = lane_count<Word>;
    if (count == lanes && size >= lanes) {
        for (size_t row = 0; row < size; row += lanes) {
            const Square<Word> square = load_transposed(polynomials + row, stride);
            for (size_t i = 0; i < lanes; ++i) store(square[i], tile + (row + i) * lanes);
        }
        return;
    }
    std::fill_n(tile, size * lanes, 0);
    for (size_t lane = 0; lane < count; ++lane) {
        for (size_t row = 0; row < size; ++row) tile[row * lanes + lane] = polynomials[lane * stride + row];
    }
}

/// The reverse of gather_tile.
template <typename Word>
void scatter_tile(const Word* tile, size_t size, size_t count, size_t stride, Word* polynomials) {
    constexpr size_t lanes = lane_count<Word>;
    if (size >= lanes) {
        for (size_t row = 0; row < size; row += lanes) {
            const Square<Word> square = load_transposed(tile + row * lanes, lanes);
            for (size_t lane = 0; lane < count; ++lane) store(square[lane], polynomials + lane * stride + row);
        }
        return;
    }
    for (size_t lane = 0; lane < count; ++lane) {
        for (size_t row = 0; row < size; ++row) polynomials[lane * stride + row] = tile[row * lanes + lane];
    }
}

}  // namespace ringmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
