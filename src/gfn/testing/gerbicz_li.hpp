// Left-to-right powering, and Gerbicz and Li's check of it.
//
// A *block* of G steps takes x to x^(2^G) a^e, where e is the next G bits of the exponent. Let D be the product of the
// states x(0) to x(m - 1) at the starts of m blocks, and S the sum of their e. Then D x(m) = x(0) D^(2^G) a^S. That
// costs a product for each block and G steps to check. A fault in any step breaks it, unless it leaves a zero.
//
// The blocks may run on an inexact engine. The check never does: after a single block it repeats that block's very
// steps, and would repeat their mistake too.
#pragma once

#include <gmpxx.h>

#include <optional>

#include "gfn/arithmetic/engine.hpp"
#include "gfn/files/sealed.hpp"

namespace ringmill::gfn {

/// x becomes x^(2^steps) base^exponent. The exponent may have more bits than there are steps.
void raise(const GfnRing& ring, GfnResidue& x, u64 steps, unsigned base, const mpz_class& exponent);

/// The power of two G that makes the check of so many steps cheapest.
u64 best_block(double steps);

/// Where one member's run starts. The digits are known to be right.
struct RunStart {
    unsigned base;
    const mpz_class& exponent;
    const Sealed& digits;
};

/// A run of blocks for all members of an engine, each with a check of its own. The engines, the exponents and the
/// starts' digits must outlive it.
class GerbiczLi {
public:
    /// The steps take the exponents' bits from `position` down. They run on `inexact`, if that is given.
    GerbiczLi(Engine& exact, std::vector<RunStart> starts, u64 position, u64 block, Engine* inexact = nullptr);

    [[nodiscard]] u64 position() const { return position_; }

    /// Goes on to a position in the present block, or to its end.
    void advance_to(u64 position);

    /// A member's state. The run goes on from what is returned, so that the check covers the download too.
    Sealed snapshot(size_t member);

    /// At the end of a block: each member's state, if every step of it so far was right.
    std::vector<std::optional<Sealed>> verify();

private:
    [[nodiscard]] Register upload_starts(const Engine& engine) const;
    [[nodiscard]] Register product_on_exact();

    Engine& exact_;
    Engine& engine_;  // Of the blocks.
    std::vector<RunStart> starts_;
    u64 position_;
    u64 block_;
    u64 block_end_;
    Register x_;
    Register product_;
    std::vector<mpz_class> sums_;
};

}  // namespace ringmill::gfn
