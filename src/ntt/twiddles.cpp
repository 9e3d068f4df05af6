#include "ntt/twiddles.hpp"

#include <algorithm>

namespace ringmill::ntt {
namespace {

/// All powers of the domain's root, or of its inverse.
template <typename Word>
std::vector<Word> root_powers(const Domain& domain, Direction direction) {
    const Modulus& modulus = domain.modulus;
    const u64 step = direction == Direction::split ? domain.root : modulus.inverse(domain.root);
    std::vector<Word> powers(pow2(domain.log_root_order()));
    u64 power = 1;
    for (Word& entry : powers) {
        entry = static_cast<Word>(power);
        power = modulus.multiply(power, step);
    }
    return powers;
}

}  // namespace

template <typename Word>
std::vector<Factor<Word>> butterfly_twiddles(const Domain& domain, Direction direction) {
    const std::vector<Word> powers = root_powers<Word>(domain, direction);
    std::vector<Factor<Word>> table(domain.size());
    for (unsigned depth = 0; depth < domain.log_size; ++depth) {
        for (u64 node = 0; node < pow2(depth); ++node) {
            const u64 exponent = domain.exponent_of_node(depth, node) << (domain.log_size - depth - 1);
            table[pow2(depth) + node] = domain.modulus.factor<Word>(powers[exponent]);
        }
    }
    return table;
}

template <typename Word>
std::vector<Factor<Word>> round_twiddles(const Domain& domain, Direction direction, unsigned log_points) {
    return subtree_twiddles<Word>(domain, direction, log_points, {0, domain.log_size});
}

template <typename Word>
std::vector<Factor<Word>> subtree_twiddles(const Domain& domain, Direction direction, unsigned log_points,
                                           Subtrees subtrees, u64 scale) {
    const Modulus& modulus = domain.modulus;
    const Domain top = domain.part(0, subtrees.depth + subtrees.stages);
    const std::vector<Word> powers = root_powers<Word>(top, direction);
    std::vector<Factor<Word>> table;
    for (u64 subtree = 0; subtree < pow2(subtrees.depth); ++subtree) {
        for (unsigned done = 0; done < subtrees.stages; done += log_points) {
            const unsigned stages = std::min(log_points, subtrees.stages - done);
            const unsigned depth = subtrees.depth + done;
            const size_t start = table.size();
            table.resize(start + pow2(done + stages));
            for (u64 node = 0; node < pow2(done); ++node) {
                const u64 exponent = top.exponent_of_node(depth, subtree << done | node)
                                     << (top.log_size - depth - stages);
                for (u64 j = 0; j < pow2(stages); ++j) {
                    const u64 power = powers[exponent * j & (powers.size() - 1)];
                    table[start + (j << done) + node] =
                        modulus.factor<Word>(done == 0 ? modulus.multiply(power, scale) : power);
                }
            }
        }
    }
    return table;
}

template std::vector<Factor<u32>> butterfly_twiddles(const Domain&, Direction);
template std::vector<Factor<u64>> butterfly_twiddles(const Domain&, Direction);
template std::vector<Factor<u32>> round_twiddles(const Domain&, Direction, unsigned);
template std::vector<Factor<u64>> round_twiddles(const Domain&, Direction, unsigned);
template std::vector<Factor<u32>> subtree_twiddles(const Domain&, Direction, unsigned, Subtrees, u64);

}  // namespace ringmill::ntt
