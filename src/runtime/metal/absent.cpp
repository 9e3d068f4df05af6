// Stands in for the Metal back end in a build without Apple's metal-cpp.
#include "runtime/platforms.hpp"
#include "support/fail.hpp"

namespace ringmill::runtime {
namespace {

std::vector<DeviceInfo> list_none() {
    fail<DeviceError>("this build has no Metal back end, which needs macOS and Apple's metal-cpp");
}

}  // namespace

extern const Platform metal_platform{"metal", Toolchain::metal, 3, list_none};

}  // namespace ringmill::runtime
