#pragma once

#include <string>
#include <string_view>

#include "ringmill/kernel.hpp"

namespace ringmill::msl {

/// Runs the host compiler's preprocessor, with Metal's macros and headers and none of the host's.
std::string preprocess(std::string_view source, const KernelOptions& options);

}  // namespace ringmill::msl
