// A Ring's short challenges. docs/rings.md defines them. A verifier must draw the same ones on any machine, so the
// operator norm is bounded in integers.
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "ring/state.hpp"
#include "support/fail.hpp"
#include "support/shake.hpp"

namespace ringmill {
namespace {

constexpr u64 max_draws = 4096;
constexpr size_t max_coefficients = pow2(32);

/// With a bound on the operator norm, which costs the weight times the degree for each draw.
constexpr size_t max_bounded_degree = 4096;

/// Says whether every embedding of an element in the complex numbers is within a bound.
class NormBound {
public:
    NormBound(size_t conductor, double bound, size_t sum_of_sizes)
        : limit_(static_cast<i64>(std::floor(bound * unit)) - static_cast<i64>(sum_of_sizes)) {
        for (size_t i = 0; i < conductor; ++i) {
            const std::complex<double> root =
                std::polar(unit, 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(conductor));
            roots_.emplace_back(std::llround(root.real()), std::llround(root.imag()));
            if (2 * i <= conductor && std::gcd(i, conductor) == 1) exponents_.push_back(i);
        }
    }

    /// Rounding moves each root by less than 1, for which the limit makes room.
    [[nodiscard]] bool holds(std::span<const std::int8_t> element, std::span<const size_t> places) const {
        return limit_ >= 0 && std::ranges::all_of(exponents_, [&](size_t exponent) {
                   __int128_t x = 0;
                   __int128_t y = 0;
                   for (const size_t place : places) {
                       const auto [cosine, sine] = roots_[place * exponent % roots_.size()];
                       x += i64{element[place] * cosine};
                       y += i64{element[place] * sine};
                   }
                   return x * x + y * y <= __int128_t{limit_} * limit_;
               });
    }

private:
    static constexpr double unit = 0x1p20;

    i64 limit_;
    std::vector<std::pair<i64, i64>> roots_;
    std::vector<size_t> exponents_;  // One of each pair of conjugates.
};

}  // namespace

std::vector<std::int8_t> Ring::challenges(std::span<const std::byte> seed, size_t count,
                                          const ChallengeSet& set) const {
    const ring::Cyclotomic& polynomial = state_->polynomial;
    const size_t degree = polynomial.degree;
    const size_t weight = set.ones + set.twos;
    if (set.ones > degree || set.twos > degree - set.ones || weight == 0)
        fail("challenges: {} ones and {} twos are not 1 to {} coefficients", set.ones, set.twos, degree);
    if (count > max_coefficients / degree)
        fail("challenges: at most {} can be drawn at once, not {}", max_coefficients / degree, count);
    const double wanted = set.operator_norm.value_or(HUGE_VAL);
    if (!(wanted > 0)) fail("challenges: the bound on the operator norm is {}, which is not positive", wanted);
    std::optional<NormBound> bound;
    if (wanted < static_cast<double>(weight + set.twos)) {
        if (degree > max_bounded_degree)
            fail("challenges: a bound on the operator norm needs a degree up to {}, not {}", max_bounded_degree,
                 degree);
        bound.emplace(polynomial.conductor(), wanted, weight + set.twos);
    }

    const std::array<u8, 32> key = Shake().absorb("ringmill challenge 1").absorb(seed).digest();
    Shake shake;
    std::vector<std::int8_t> all(count * degree);
    std::vector<u64> words(weight);
    std::vector<size_t> places(degree);
    for (u64 index = 0; index < count; ++index) {
        const std::span element = std::span(all).subspan(index * degree, degree);
        for (u64 draw = 0;; ++draw) {
            if (draw == max_draws) {
                fail("challenges: none of {} draws with {} ones and {} twos has an operator norm within {}", max_draws,
                     set.ones, set.twos, wanted);
            }
            shake.absorb_words(key)
                .absorb_words(std::array{index, draw})
                .squeeze(std::as_writable_bytes(std::span(words)));
            std::ranges::fill(element, 0);
            std::iota(places.begin(), places.end(), 0);
            for (size_t i = 0; i < weight; ++i) {
                std::swap(places[i], places[i + (words[i] >> 1) % (degree - i)]);
                element[places[i]] = static_cast<std::int8_t>((i < set.ones ? 1 : 2) * (words[i] % 2 == 0 ? 1 : -1));
            }
            if (!bound || bound->holds(element, std::span(places).first(weight))) break;
        }
    }
    return all;
}

}  // namespace ringmill
