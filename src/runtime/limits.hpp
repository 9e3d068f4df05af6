#pragma once

#include "ringmill/device.hpp"

namespace ringmill::runtime {

/// What is left of a device within the options' limits and those of $RINGMILL_LIMITS, which docs/program.md describes.
DeviceInfo within_limits(DeviceInfo info, const DeviceOptions& options);

}  // namespace ringmill::runtime
