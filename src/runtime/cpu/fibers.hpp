#pragma once

#include "runtime/kernels/cpu_abi.hpp"

namespace ringmill::runtime::cpu {

/// Runs a group whose threads wait for each other on the calling thread, with a fiber for each of them.
void run_as_fibers(const abi::Entry& entry, const abi::Group& group);

}  // namespace ringmill::runtime::cpu
