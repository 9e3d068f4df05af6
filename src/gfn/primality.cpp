#include "gfn/primality.hpp"

#include <algorithm>

#include "field/primes.hpp"
#include "gfn/digits.hpp"

namespace ringmill::gfn {
namespace {

int jacobi(u32 a, const mpz_class& f) { return mpz_ui_kronecker(a, f.get_mpz_t()); }

/// The primes that a step can multiply by, but for F itself. Those that are not squares modulo F come first, since
/// any of them settles p = 2.
std::vector<u32> bases_for(const mpz_class& f) {
    std::vector<u32> bases;
    for (u32 a = 2; a <= GfnRing::max_multiplier; ++a) {
        if (is_prime(a) && f != a) bases.push_back(a);
    }
    std::stable_partition(bases.begin(), bases.end(), [&](u32 a) { return jacobi(a, f) != 1; });
    return bases;
}

/// What matters of a residue.
struct Summary {
    bool operator==(const Summary&) const = default;

    int sign;  ///< 1 or -1 if it is that, and otherwise 0.
    bool zero;
    u64 hash;
};

/// y^(b/p) for each p.
std::vector<Summary> last_powers(const GfnRing& ring, const GfnDigits& y, const std::vector<u64>& primes) {
    std::vector<Summary> powers;
    for (const u64 p : primes) {
        const GfnDigits power = ring.digits(ring.power(ring.from_digits(y), ring.number().b() / p));
        powers.push_back({power[0] == -1 ? -1 : is_one(power) ? 1 : 0, is_zero(power), hash64(power)});
    }
    return powers;
}

}  // namespace

bool prove_prime(Operation& operation) {
    const Gfn number = operation.ring().number();
    const mpz_class f = exponent_of(number) + 1;
    const mpz_class bits = (f - 1) / number.b();
    const Exponent exponent{bits, bit_length(bits)};
    const std::vector<u64> primes = prime_factors(number.b());
    const std::vector<u32> bases = bases_for(f);

    const auto start = [&](u32 base, u32 settled) {
        return Checkpoint{
            .base = base, .settled = settled, .position = exponent.steps, .digits = digits_of_one(number)};
    };
    Checkpoint state = operation.resume(start(bases[0], 0), exponent);
    for (auto base = std::find(bases.begin(), bases.end(), state.base); base != bases.end();) {
        if (jacobi(*base, f) == 0) return false;
        operation.power(state, exponent);
        const auto powers =
            operation.agreed([&] { return last_powers(operation.ring(), state.digits.open(), primes); });
        for (const Summary& power : powers) {
            if (power.zero) Operation::fail_wiped();
        }

        // Euler's criterion, for p = 2. It holds for every prime, and gives a^(F - 1) = 1.
        if (powers[0].sign != jacobi(*base, f)) return false;
        u32 settled = state.settled;
        for (size_t i = 0; i < primes.size(); ++i) settled |= powers[i].sign != 1 ? 1U << i : 0;
        if (settled == pow2(primes.size()) - 1) return true;
        if (++base != bases.end()) state = start(*base, settled);
    }
    fail<Error>("gfn: no base up to {} decides whether {} is prime", GfnRing::max_multiplier, number.to_string());
}

}  // namespace ringmill::gfn
