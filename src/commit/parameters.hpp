#pragma once

#include "ringmill/commit.hpp"
#include "support/integers.hpp"

namespace ringmill::commit {

/// Throws unless version 1 of the commitment allows the parameters.
void validate(const CommitParameters& parameters);

/// The message bytes in one ring element.
inline size_t element_bytes(const CommitParameters& p) { return size_t{p.degree} * p.digit_bits / 8; }

inline size_t block_bytes(const CommitParameters& p) { return element_bytes(p) * p.block_elements; }

/// The coefficients in a block's hash, and in the key for one index.
inline size_t hash_words(const CommitParameters& p) { return size_t{p.rank} * p.degree; }

}  // namespace ringmill::commit
