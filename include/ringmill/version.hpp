#pragma once

#include <string_view>

namespace ringmill {

/// The library's release, as "major.minor.patch".
std::string_view version();

}  // namespace ringmill
