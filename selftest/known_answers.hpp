#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ringmill/stream.hpp"

namespace ringmill::selftest {

/// A computation, and what an independent program gave for it.
struct KnownAnswer {
    std::string name;
    std::string expected;
    std::function<std::string(const Stream&)> compute;
};

std::vector<KnownAnswer> known_answers();

}  // namespace ringmill::selftest
