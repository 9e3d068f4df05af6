#include "ringmill/version.hpp"

namespace ringmill {

std::string_view version() { return RINGMILL_VERSION; }

}  // namespace ringmill
