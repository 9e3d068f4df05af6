// The cost of finding a short z with A z = 0 (mod q), in the core-SVP model: BKZ under the geometric series
// assumption, charged for one call of the best known classical sieve.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "commit/parameters.hpp"

namespace ringmill {
namespace {

using std::log2;

constexpr int smallest_block = 50;
constexpr int largest_block = 5999;

/// A sieve in this dimension takes (3/2)^(block/2) steps, and yields (4/3)^(block/2) short vectors.
double sieve_bits(int block) { return block * log2(3.0 / 2) / 2; }
double yield_bits(int block) { return block * log2(4.0 / 3) / 2; }

struct Sis {
    double rows, columns, modulus;
    double bound;  ///< The largest difference of two digits.
};

struct ShortVector {
    double log_length;
    double columns_used;
};

ShortVector reached_by_bkz(const Sis& sis, int block) {
    using std::numbers::e;
    using std::numbers::pi;
    const double volume = sis.rows * log2(sis.modulus);
    const double slope = (log2(pi * block) / block + log2(block / (2 * pi * e))) / (2 * block - 2);
    const double used = std::clamp(std::floor(std::sqrt(volume / slope + 0.25) - 0.5), 1.0, sis.columns);
    return {volume / used + (used - 1) * slope, used};
}

double euclidean_bits(const Sis& sis) {
    const double length = sis.bound * std::sqrt(sis.columns);
    if (length >= sis.modulus) return 0;
    int block = smallest_block;
    while (block < largest_block && reached_by_bkz(sis, block).log_length > log2(length)) ++block;
    return sieve_bits(block);
}

/// The last sieve yields Gaussian vectors, and is repeated until one has every entry within the bound. The attacker
/// may also leave some rows to chance.
double infinity_bits(const Sis& sis) {
    const double chance_of_row = std::min(1.0, (2 * sis.bound + 1) / sis.modulus);
    double best = std::numeric_limits<double>::infinity();
    for (int block = smallest_block; block <= largest_block && sieve_bits(block) <= best; ++block) {
        for (int ignored = 0; ignored <= 64 && ignored < sis.rows; ignored += 4) {
            const auto [log_length, used] =
                reached_by_bkz({sis.rows - ignored, sis.columns - ignored, sis.modulus, sis.bound}, block);
            const double z = sis.bound * std::sqrt((used + 1) / 2) / std::exp2(log_length);
            const double log_inside = z < 1 ? log2(std::erf(z)) : std::log1p(-std::erfc(z)) / std::numbers::ln2;
            const double misses = -(used + 1) * log_inside - ignored * log2(chance_of_row);
            best = std::min(best, sieve_bits(block) + std::max(0.0, misses - yield_bits(block)));
        }
    }
    return best;
}

}  // namespace

Security estimate_security(const CommitParameters& parameters) {
    commit::validate(parameters);
    const double degree = parameters.degree;
    const Sis sis{.rows = degree * parameters.rank,
                  .columns = degree * parameters.block_elements,
                  .modulus = static_cast<double>(parameters.modulus),
                  .bound = std::exp2(parameters.digit_bits) - 1};
    return {infinity_bits(sis), euclidean_bits(sis)};
}

}  // namespace ringmill
