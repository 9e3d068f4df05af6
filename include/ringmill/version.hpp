#pragma once

#include <string_view>

#include "ringmill/export.h"

namespace ringmill {

/// The library's release, as "major.minor.patch".
RINGMILL_API std::string_view version();

}  // namespace ringmill
