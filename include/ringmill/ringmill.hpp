// The whole C++ API.
#pragma once

#include "ringmill/buffer.hpp"
#include "ringmill/byte_source.hpp"
#include "ringmill/commit.hpp"
#include "ringmill/device.hpp"
#include "ringmill/error.hpp"
#include "ringmill/field.hpp"
#include "ringmill/stream.hpp"
#include "ringmill/version.hpp"
