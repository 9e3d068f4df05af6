#pragma once

#include <string>

#include "field/modulus.hpp"
#include "runtime/kernel.hpp"

namespace ringmill {

/// What kernels/field.cl needs to know of a modulus.
runtime::Defines field_defines(const Modulus& modulus);

std::string word_literal(const Modulus& modulus, u64 x);

/// The initialiser of a kernel's Factor for the constant w.
std::string factor_literal(const Modulus& modulus, u64 w);

}  // namespace ringmill
