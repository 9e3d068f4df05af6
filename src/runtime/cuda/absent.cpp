// Stands in for the CUDA back end in a build without the toolkit's headers.
#include "runtime/platforms.hpp"
#include "support/fail.hpp"

namespace ringmill::runtime {
namespace {

std::vector<DeviceInfo> list_none() {
    fail<DeviceError>("this build has no CUDA support, because cuda.h and nvrtc.h were not found or not wanted");
}

}  // namespace

extern const Platform cuda_platform{.name = "cuda",
                                    .toolchain = Toolchain::cuda,
                                    .rank = 1,
                                    .list = list_none,
                                    .check = [](const KernelSource& /*source*/) { list_none(); }};

}  // namespace ringmill::runtime
