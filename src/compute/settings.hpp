// A kernel's options from text. Each is NAME=VALUE, or NAME for a value of 1.
#pragma once

#include "ringmill/kernel.hpp"

namespace ringmill::compute {

void add_define(KernelOptions& options, const std::string& setting);
void add_constant(KernelOptions& options, const std::string& setting);
void add_field(KernelOptions& options, const std::string& setting);

}  // namespace ringmill::compute
