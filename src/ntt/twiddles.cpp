#include "ntt/twiddles.hpp"

#include <algorithm>

namespace ringmill::ntt {
namespace {

/// All powers of the domain's root, or of its inverse.
template <typename Word>
std::vector<Factor<Word>> root_powers(const Domain& domain, Direction direction) {
    const Modulus& modulus = domain.modulus;
    const u64 step = direction == Direction::split ? domain.root : modulus.inverse(domain.root);
    std::vector<Factor<Word>> powers(pow2(domain.log_root_order()));
    u64 power = 1;
    for (Factor<Word>& entry : powers) {
        entry = modulus.factor<Word>(power);
        power = modulus.multiply(power, step);
    }
    return powers;
}

}  // namespace

template <typename Word>
std::vector<Factor<Word>> butterfly_twiddles(const Domain& domain, Direction direction) {
    const std::vector<Factor<Word>> powers = root_powers<Word>(domain, direction);
    std::vector<Factor<Word>> table(domain.size());
    for (unsigned depth = 0; depth < domain.log_size; ++depth) {
        for (u64 node = 0; node < pow2(depth); ++node) {
            table[pow2(depth) + node] = powers[domain.exponent_of_node(depth, node) << (domain.log_size - depth - 1)];
        }
    }
    return table;
}

template <typename Word>
std::vector<Factor<Word>> round_twiddles(const Domain& domain, Direction direction, unsigned log_points) {
    const std::vector<Factor<Word>> powers = root_powers<Word>(domain, direction);
    std::vector<Factor<Word>> table;
    for (unsigned depth = 0; depth < domain.log_size; depth += log_points) {
        const unsigned stages = std::min(log_points, domain.log_size - depth);
        const size_t start = table.size();
        table.resize(start + pow2(depth + stages));
        for (u64 node = 0; node < pow2(depth); ++node) {
            const u64 exponent = domain.exponent_of_node(depth, node) << (domain.log_size - depth - stages);
            for (u64 j = 0; j < pow2(stages); ++j) {
                table[start + (j << depth) + node] = powers[exponent * j % powers.size()];
            }
        }
    }
    return table;
}

template std::vector<Factor<u32>> butterfly_twiddles(const Domain&, Direction);
template std::vector<Factor<u64>> butterfly_twiddles(const Domain&, Direction);
template std::vector<Factor<u32>> round_twiddles(const Domain&, Direction, unsigned);
template std::vector<Factor<u64>> round_twiddles(const Domain&, Direction, unsigned);

}  // namespace ringmill::ntt
