// The tables of roots for the transforms of tile-inl.hpp and kernels/group.cl. Word is u32 or u64, as the modulus says.
#pragma once

#include <vector>

#include "ntt/core/domain.hpp"

namespace ringmill::ntt {

/// Entry 2^depth + node is the c by which that node splits, or 1/c for merging.
template <typename Word>
std::vector<Factor<Word>> butterfly_twiddles(const Domain& domain, Direction direction);

/// For rounds of `log_points` stages, of which the last may be shorter. A round of s stages sees a node as a polynomial
/// in Y modulo Y^(2^s) - c^(2^s). Each round has its part in turn, where entry j 2^depth + node is c^j, or c^-j for
/// merging.
template <typename Word>
std::vector<Factor<Word>> round_twiddles(const Domain& domain, Direction direction, unsigned log_points);

/// So many stages under each node of one depth.
struct Subtrees {
    unsigned depth;
    unsigned stages;
};

/// The round_twiddles of each of the subtrees in turn. The entries of their first rounds are multiplied by `scale`.
template <typename Word>
std::vector<Factor<Word>> subtree_twiddles(const Domain& domain, Direction direction, unsigned log_points,
                                           Subtrees subtrees, u64 scale = 1);

/// The words of a table as the GPU's core reads them: see Twiddle in kernels/group.cl.
template <typename Word>
std::vector<Word> words_for_gpu(const Modulus& modulus, const std::vector<Factor<Word>>& twiddles) {
    std::vector<Word> words;
    for (const Factor<Word>& twiddle : twiddles) {
        words.push_back(twiddle.value);
        if (!modulus.is_goldilocks()) words.push_back(twiddle.companion);
    }
    return words;
}

}  // namespace ringmill::ntt
