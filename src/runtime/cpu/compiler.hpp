// Kernels for the CPU, which the host's C++ compiler makes into shared libraries.
#pragma once

#include "runtime/backend.hpp"
#include "runtime/kernels/cpu_abi.hpp"

namespace ringmill::runtime::cpu {

struct CpuProgram final : Program {
    std::shared_ptr<void> library;
    const abi::Entry* entry = nullptr;
};

/// The compiler's version, its options, and what it makes of this processor.
std::string compiler_identity();

std::string compile(const KernelSource& source);
std::unique_ptr<Program> load(const KernelSource& source, const std::string& binary);

}  // namespace ringmill::runtime::cpu
