// FRI's reduction and fold on the CPU, with a row in each SIMD lane. They follow the kernels step by step.
#include <algorithm>

#include "fri/engine.hpp"
#include "runtime/backend.hpp"
#include "support/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fri/cpu_engine.cpp"
#include <hwy/foreach_target.h>

#include "layout/rows-inl.hpp"
#include "poly/access-inl.hpp"
#include "runtime/cpu/simd_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace ringmill::HWY_NAMESPACE {
namespace {

template <typename F>
class SimdFri final : public fri::Engine {
    using Word = typename F::Word;
    using V = typename F::V;
    using Element = typename SimdExtension<F>::Element;
    static constexpr size_t lanes = F::lanes;

    /// The vectors of rows in one task, which share an inversion.
    static constexpr size_t vectors = 32;

public:
    SimdFri(const Device& device, const Extension& field)
        : threads_(backend_of(device).host_threads()),
          domain_(device, field),
          degree_(field.degree()),
          field_(domain_.field.modulus, degree_, domain_.field.constant) {}

    void reduce(const Stream& /*stream*/, const View& matrix, const Buffer<std::byte>& weights,
                const fri::ReduceJob& job, const Buffer<std::byte>& layer) const override {
        const RowLanes<Word> rows(matrix);
        const Elements<Word> out = elements_of(layer);
        parallel_for(threads_, ceil_div(job.rows, vectors * lanes), [&](size_t task, unsigned /*worker*/) HWY_ATTR {
            const size_t first = task * vectors * lanes;
            const size_t count = std::min<size_t>(vectors, ceil_div(job.rows - first, lanes));
            Element numerators[vectors]{};
            V denominators[vectors], earlier[vectors];
            V product = field_.one();
            for (size_t i = 0; i < count; ++i) {
                const size_t row = first + i * lanes;
                denominators[i] = fraction(job, combine(rows, row, weights.as<Word>().data()), row, numerators[i]);
                earlier[i] = product;
                product = base().mul_montgomery(product, denominators[i]);
            }
            product = field_.invert(product);
            for (size_t i = count; i-- > 0; product = base().mul_montgomery(product, denominators[i])) {
                const size_t row = first + i * lanes;
                const Element sum = field_.scale(numerators[i], base().mul_montgomery(product, earlier[i]));
                out.put(row, job.accumulates != 0 ? field_.add(out.get(row), sum) : sum);
            }
        });
    }

    void fold(const Stream& /*stream*/, const Buffer<std::byte>& in, const fri::FoldJob& job,
              const Buffer<std::byte>& out) const override {
        const size_t width = size_t{degree_} << job.log_arity;
        const RowLanes<Word> rows(in.as<Word>().data(), job.length, width, width, 1);
        const Elements<Word> folded = elements_of(out);
        const V scale = splat<Word>(modulus().to_montgomery(modulus().inverse_of_pow2(job.log_arity)));
        parallel_for(threads_, ceil_div(job.length, vectors * lanes), [&](size_t task, unsigned /*worker*/) HWY_ATTR {
            for (size_t row = task * vectors * lanes; row < std::min<size_t>(job.length, (task + 1) * vectors * lanes);
                 row += lanes) {
                const Element result = field_.scale(fold_rows(job, rows, row), scale);
                folded.put(row, job.accumulates != 0
                                    ? field_.add(result, field_.mul(folded.get(row), shared(job.added_scale)))
                                    : result);
            }
        });
    }

private:
    [[nodiscard]] const F& base() const { return field_.base(); }
    [[nodiscard]] const Modulus& modulus() const { return domain_.field.modulus; }

    static Element shared(const u64* coefficients) {
        return {splat<Word>(coefficients[0]), splat<Word>(coefficients[1]), splat<Word>(coefficients[2]),
                splat<Word>(coefficients[3])};
    }

    [[nodiscard]] Elements<Word> elements_of(const Buffer<std::byte>& layer) const {
        return Elements<Word>(
            View{{1, layer.size() / sizeof(Word) / degree_, degree_, {0, degree_, 1}}, layer, sizeof(Word)});
    }

    [[nodiscard]] V from_table(const poly::PowerTable& table, size_t index, unsigned bits) const {
        return powers_from(base(), table.words.as<Word>().data(), table.digits, index, bits);
    }

    /// F(x) for the rows from `row` on.
    [[nodiscard]] Element combine(const RowLanes<Word>& rows, size_t row, const Word* weights) const {
        constexpr size_t together = 64;
        alignas(64) Word block[together * lanes];
        Element sum = field_.embed(splat<Word>(0));
        for (size_t first = 0; first < rows.width(); first += together) {
            const size_t count = std::min(together, rows.width() - first);
            rows.read(row, first, count, block);
            for (unsigned c = 0; c < degree_; ++c) {
                sum[c] = base().add(
                    sum[c], base().dot_montgomery(
                                count, [&](size_t j) HWY_ATTR { return load(block + j * lanes); },
                                [&](size_t j) HWY_ATTR { return splat<Word>(weights[(first + j) * degree_ + c]); }));
            }
        }
        return sum;
    }

    /// Sets the numerator of the sum of some rows' terms, and returns its denominator.
    V fraction(const fri::ReduceJob& job, const Element& combined, size_t row, Element& numerator) const {
        const Element x = field_.embed(from_table(domain_.points, row, domain_.two_adicity));
        V denominator = field_.one();
        numerator = field_.embed(splat<Word>(0));
        for (const fri::OpenedPoint& point : std::span(job.points, job.point_count)) {
            Element adjugate{};
            const V norm = field_.norm(field_.sub(shared(point.z), x), adjugate);
            const Element term =
                field_.mul(field_.sub(shared(point.value), field_.mul(combined, shared(point.scale))), adjugate);
            numerator = field_.add(field_.scale(numerator, norm), field_.scale(term, denominator));
            denominator = base().mul_montgomery(denominator, norm);
        }
        return denominator;
    }

    /// The fold of the rows from `row` on, times the arity.
    [[nodiscard]] Element fold_rows(const fri::FoldJob& job, const RowLanes<Word>& rows, size_t row) const {
        constexpr size_t most = pow2(fri::max_log_arity_at_once);
        alignas(64) Word block[4 * most * lanes];
        rows.read(row, 0, rows.width(), block);
        Element values[most]{};
        for (size_t j = 0; j < rows.width(); ++j) values[j / degree_][j % degree_] = load(block + j * lanes);

        const V inverse = from_table(domain_.inverses, row, domain_.two_adicity - job.log_arity);
        Element beta_over_x = field_.scale(shared(job.beta), inverse);
        for (size_t pairs = pow2(job.log_arity - 1); pairs != 0; pairs /= 2) {
            for (size_t i = 0; i < pairs; ++i) {
                const Element difference =
                    field_.scale(field_.sub(values[2 * i], values[2 * i + 1]), splat<Word>(domain_.pair_roots[i]));
                values[i] =
                    field_.add(field_.add(values[2 * i], values[2 * i + 1]), field_.mul(difference, beta_over_x));
            }
            if (pairs != 1) beta_over_x = field_.mul(beta_over_x, beta_over_x);
        }
        return values[0];
    }

    unsigned threads_;
    fri::Domain domain_;
    unsigned degree_;
    SimdExtension<F> field_;
};

std::unique_ptr<fri::Engine> make_simd_fri(const Device& device, const Extension& field) {
    if (field.base().element_bytes() == 4) return std::make_unique<SimdFri<SimdField<u32, true>>>(device, field);
    return std::make_unique<SimdFri<SimdGoldilocks>>(device, field);
}

}  // namespace
}  // namespace ringmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ringmill::fri {

std::unique_ptr<Engine> make_cpu_engine(const Device& device, const Extension& field) {
    return RINGMILL_SIMD_CHOOSE(device, make_simd_fri)(device, field);
}

}  // namespace ringmill::fri
#endif
