// The fields that have a name. A new one needs only its row here.
#pragma once

#include <array>
#include <string_view>

#include "field/modulus.hpp"

namespace ringmill {

struct NamedField {
    std::string_view name;
    u64 prime;
    unsigned degree;  ///< Its standard extension is by x^degree = constant.
    u64 constant;
};

constexpr std::array named_fields{
    NamedField{"goldilocks", goldilocks_prime, 2, 7},
    NamedField{"babybear", babybear_prime, 4, 11},
    NamedField{"koalabear", koalabear_prime, 4, 3},
};

}  // namespace ringmill
