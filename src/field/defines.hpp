#pragma once

#include <span>
#include <string>

#include "field/modulus.hpp"
#include "runtime/kernel.hpp"

namespace ringmill {

/// What kernels/field.cl needs to know of a modulus.
runtime::Defines field_defines(const Modulus& modulus);

/// The same for primes of one kind, of which each thread takes one by PRIME_INDEX.
runtime::Defines field_defines(std::span<const Modulus> moduli);

std::string word_literal(const Modulus& modulus, u64 x);

/// The initialiser of a kernel's Factor for the constant w.
std::string factor_literal(const Modulus& modulus, u64 w);

}  // namespace ringmill
