#pragma once

#include <cstddef>
#include <vector>

#include "ringmill/commit.hpp"

namespace ringmill::oracle {

/// The commitment as docs/commitment.md defines it, with schoolbook products.
Commitment commit(const CommitParameters& parameters, const std::vector<std::byte>& message);

}  // namespace ringmill::oracle
