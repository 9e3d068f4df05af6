// The whole C++ API.
#pragma once

#include "ringmill/batch.hpp"
#include "ringmill/buffer.hpp"
#include "ringmill/byte_source.hpp"
#include "ringmill/commit.hpp"
#include "ringmill/device.hpp"
#include "ringmill/error.hpp"
#include "ringmill/extension.hpp"
#include "ringmill/field.hpp"
#include "ringmill/gfn.hpp"
#include "ringmill/gfn_job.hpp"
#include "ringmill/kernel.hpp"
#include "ringmill/ntt.hpp"
#include "ringmill/polynomial.hpp"
#include "ringmill/stream.hpp"
#include "ringmill/vector.hpp"
#include "ringmill/version.hpp"
