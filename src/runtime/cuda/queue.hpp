#pragma once

#include <optional>

#include "runtime/backend.hpp"
#include "runtime/cuda/context.hpp"

namespace ringmill::runtime::cuda {

struct CudaProgram final : Program {
    std::shared_ptr<CUmod_st> module;
    CUfunction function = nullptr;
};

/// A new stream, or the caller's.
std::unique_ptr<Queue> make_queue(Context& context, std::optional<CUstream> borrowed);

}  // namespace ringmill::runtime::cuda
