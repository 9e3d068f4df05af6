// A GPU's primes that reach only the likely coefficients, and what keeps an overflow out of results.
#include "tests/gfn/arithmetic/inexact.hpp"

namespace ringmill::test {
namespace {

class GfnLikely : public WithInexactEngine {};
RINGMILL_SUITE(GfnLikely, kernel_devices());

TEST_P(GfnLikely, TheLargestBaseOfEachPairOfPrimesIsRight) {
    const std::vector<unsigned> sizes =
        !device.info().is_gpu || !full() ? std::vector{12U} : std::vector{12U, 17U, 20U};
    for (const unsigned n : sizes) {
        const std::vector<u32> limits = limits_on_b(n, 2, 28, gfn::Reach::likely);
        ASSERT_GE(limits.size(), 5);
        for (const u32 b : std::span(limits).first(5)) {
            // The primes depend a little on the leaves.
            if (!sampled() || b == limits[1]) compare({{n, u64{b} / 200 * 198}}, 1, 255, 20);
        }
    }
}

TEST_P(GfnLikely, DigitsThatDoNotLookRandomGoToTheExactEngine) {
    const Gfn number(9, 20000000);
    Random random(1);
    GfnDigits digits = random_digits(number, random);
    EXPECT_EQ(power_from(gfn::engine_maker(stream), number, digits).size(), 0);
    for (i32& digit : digits) digit = static_cast<i32>(number.b() / 2) - digit % 1000;
    const std::vector<std::string> notices = power_from(gfn::engine_maker(stream), number, digits);
    ASSERT_EQ(notices.size(), 1);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "step 0 of 64, and going on with exact arithmetic", notices[0]);
}

}  // namespace
}  // namespace ringmill::test
