#pragma once

#include <cstddef>
#include <vector>

#include "ringmill/commit.hpp"

namespace ringmill::oracle {

/// The commitment as docs/commitment.md defines it, with schoolbook products.
Commitment commit(const CommitParameters& parameters, const std::vector<std::byte>& message);

}  // namespace ringmill::oracle

namespace ringmill::test {

/// A block is 288 bytes, and splits hashes of 128.
constexpr CommitParameters tiny{.degree = 32, .block_elements = 9};

}  // namespace ringmill::test
