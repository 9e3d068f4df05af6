// The double's pipelines, which are kernels that the front end has compiled for the CPU.
#pragma once

#include "ringmill/error.hpp"
#include "ringmill/kernel.hpp"
#include "tests/metal_double/objects.hpp"

namespace ringmill::metal_double {

struct Pipeline final : Object {
    explicit Pipeline(Kernel compiled) : kernel(std::move(compiled)) {}

    Kernel kernel;
};

/// Throws an InputError for what Apple's compiler is known to refuse in one of the library's kernels.
void require_strict_metal(const std::string& source);

}  // namespace ringmill::metal_double
