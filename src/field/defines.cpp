#include "field/defines.hpp"

#include <fmt/format.h>

namespace ringmill {

std::string word_literal(const Modulus& modulus, u64 x) {
    return fmt::format("{:#x}{}", x, modulus.word_bits() == 32 ? "u" : "ul");
}

runtime::Defines field_defines(const Modulus& modulus) {
    runtime::Defines defines;
    defines.set("WORD_BITS", modulus.word_bits()).set("SPARE_BITS", modulus.spare_bits());
    if (modulus.is_listed()) return defines.set("PRIME_IS_LISTED", 1).set("MODULUS", u64{0});
    defines.set("MODULUS", word_literal(modulus, modulus.value()))
        .set("MODULUS_INVERSE", word_literal(modulus, modulus.word_inverse()))
        .set("MONTGOMERY_ONE", word_literal(modulus, modulus.to_montgomery(1)))
        .set("MONTGOMERY_R2", word_literal(modulus, modulus.to_montgomery(modulus.to_montgomery(1))));
    return defines;
}

runtime::Defines field_defines(std::span<const Modulus> moduli) {
    std::string values;
    std::string multiples;
    std::string inverses;
    for (const Modulus& modulus : moduli) {
        values += word_literal(modulus, modulus.value()) + ",";
        multiples += fmt::format("{{-{0}, -{0} * 2, -{0} * 4, -{0} * 8, 2 * {0}, 4 * {0}, 8 * {0}}},",
                                 word_literal(modulus, modulus.value()));
        inverses += word_literal(modulus, modulus.word_inverse()) + ",";
    }
    return field_defines(moduli.front())
        .set("MODULI", values)
        .set("MODULI_MULTIPLES", multiples)
        .set("MODULI_INVERSES", inverses);
}

std::string factor_literal(const Modulus& modulus, u64 w) {
    const Factor<u64> factor = modulus.factor(w);
    return fmt::format("{{{}, {}}}", word_literal(modulus, factor.value), word_literal(modulus, factor.companion));
}

}  // namespace ringmill
