// kernels/runtime_modulus.cl, as the host compiles it for elementwise kernels.
#pragma once

#include "field/modulus.hpp"
#include "runtime/elementwise.hpp"

namespace ringmill {

#include "field/kernels/runtime_modulus.cl"

inline Prime prime_of(const Modulus& modulus) {
    const u64 p = modulus.value();
    const u64 r = -p % p;
    return {p, ~u64{0} / p, modulus.inverse_modulo_2_64(), modulus.multiply(r, r)};
}

inline Prime prime_of(const Field& field) { return prime_of(modulus_of(field)); }

}  // namespace ringmill
