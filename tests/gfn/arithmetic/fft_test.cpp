// The floating-point FFT, and what keeps its rounding out of results.
#include "gfn/arithmetic/fft/plan.hpp"
#include "gfn/digits.hpp"
#include "gfn/testing/gerbicz_li.hpp"
#include "tests/gfn/arithmetic/inexact.hpp"

namespace ringmill::test {
namespace {

std::vector<std::string> fft_devices() {
    std::vector<std::string> devices = cpu_devices();
    std::erase_if(devices, [](const std::string& id) { return !gfn::has_fft(Device::open(id)); });
    return devices;
}

std::optional<gfn::fft::Plan> fft_plan(const Gfn& number, unsigned multiplier = 2) {
    return gfn::fft::Plan::choose(gfn::PackedBase(number), multiplier);
}

/// The largest base whose digits take the FFT whole, or cut.
Gfn largest_for_fft(unsigned n, bool may_cut, unsigned multiplier) {
    u64 low = 22361;  // Half of the least base that is not packed.
    for (u64 high = Gfn::max_b / 2; low < high;) {
        const u64 middle = (low + high + 1) / 2;
        const auto plan = fft_plan({n, 2 * middle}, multiplier);
        plan && (may_cut || plan->cut == 1) ? low = middle : high = middle - 1;
    }
    return {n, 2 * low};
}

class GfnFft : public WithInexactEngine {};
RINGMILL_SUITE(GfnFft, fft_devices());

TEST_P(GfnFft, TheLargestBaseOfEachSizeIsRightWithTheRoundOffThatWasPredicted) {
    for (unsigned n = gfn::fft::min_log_size; n <= (full() ? Gfn::max_n : 17); ++n) {
        for (const bool may_cut : {false, true}) {
            const Gfn number = largest_for_fft(n, may_cut, 2);
            const double round_off = compare({number}, 1 + n % 3, 2, n <= 12 || (full() && n <= 18) ? 400 : 3);
            const double predicted = fft_plan(number).value().round_off;
            EXPECT_GT(round_off, 2 * predicted) << number.to_string();
            EXPECT_LT(round_off, 7.5 * predicted) << number.to_string();
        }
    }
}

TEST_P(GfnFft, LargeMultipliersAndSmallBasesAreRight) {
    for (const unsigned multiplier : {3, 11, 255}) {
        for (const bool may_cut : {false, true}) compare({largest_for_fft(9, may_cut, multiplier)}, 1, multiplier, 50);
        compare({{10, 44722}}, 1, multiplier, 50);
    }
    compare({{12, 6}}, 1, 2, 20);
    compare({{15, 44722}}, 4, 61, 5);
    EXPECT_FALSE(fft_plan({15, 44722}, 255));
}

TEST_P(GfnFft, MembersKeepTheirOwnBasesAndMultipliers) {
    for (const unsigned threads : {1, 2})
        compare({{9, 44722}, {9, Gfn::max_b}, {10, 1000}, {9, 3000000}, {9, 90000}}, threads, 5, 20);
}

TEST_P(GfnFft, ItServesTheNumbersThatAreHunted) {
    for (const Gfn& number : {Gfn(8, Gfn::max_b), Gfn(15, Gfn::max_b), Gfn(18, 1000000000), Gfn(23, 100000000)})
        EXPECT_TRUE(fft_plan(number)) << number.to_string();
    EXPECT_EQ(fft_plan({22, 550000}).value().cut, 1);
    EXPECT_FALSE(gfn::make_engine(stream, {{7, Gfn::max_b}})->make_inexact(2));
    EXPECT_FALSE(fft_plan({22, Gfn::max_b}));
}

TEST_P(GfnFft, DigitsThatDoNotLookRandomGoToTheExactEngine) {
    const Gfn number = largest_for_fft(10, false, 2);
    Random random(1);
    EXPECT_EQ(power_from(gfn::engine_maker(stream), number, random_digits(number, random)).size(), 0);
    for (const u32 share : {2, 3, 5}) {
        GfnDigits digits = random_digits(number, random);
        for (i32& digit : digits) digit = static_cast<i32>(number.b() / share) - digit % 1000;
        const std::vector<std::string> notices = power_from(gfn::engine_maker(stream), number, digits);
        ASSERT_EQ(notices.size(), 1) << share;
        EXPECT_PRED_FORMAT2(testing::IsSubstring, "step 0 of 64, and going on with exact arithmetic", notices[0]);
    }
}

/// An exact engine that offers an FFT on whole digits, whatever their size.
class Overconfident final : public gfn::Engine {
public:
    using Engine::Engine;

    [[nodiscard]] gfn::DigitOrder layout() const override { return real_->layout(); }
    [[nodiscard]] size_t size_bytes() const override { return real_->size_bytes(); }
    void square(gfn::Register& x, std::span<const u8> multipliers) override { real_->square(x, multipliers); }
    void multiply(gfn::Register& x, const gfn::Register& y) override { real_->multiply(x, y); }
    void flush(gfn::Register& x) override { real_->flush(x); }

    [[nodiscard]] std::shared_ptr<Engine> make_inexact(unsigned /*max_multiplier*/) const override {
        return gfn::make_fft_engine(stream(), members(), 1, 1);
    }

private:
    std::shared_ptr<Engine> real_ = gfn::make_engine(stream(), members());
};

TEST_P(GfnFft, TheWatchSeesRoundOffThatIsTooLarge) {
    const Gfn number(10, u64{2} * largest_for_fft(10, false, 2).b());
    Random random(2);
    const auto make = [&](const gfn::Members& members) { return std::make_shared<Overconfident>(stream, members); };
    const std::vector<std::string> notices = power_from(make, number, random_digits(number, random));
    ASSERT_EQ(notices.size(), 1);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "The round-off reached 0.", notices[0]);
}

TEST_P(GfnFft, TheCheckOfOneBlockDoesNotRepeatAWrongRounding) {
    const Gfn number(10, u64{2} * largest_for_fft(10, false, 2).b());
    Overconfident exact(stream, {number});
    const auto rounding = exact.make_inexact(2);
    const gfn::Sealed start = gfn::digits_of_one(number);
    const mpz_class exponent = 0xfedcba98;
    const auto passes = [&](gfn::Engine* steps) {
        gfn::GerbiczLi run(exact, {{2, exponent, start}}, 32, 32, steps);
        run.advance_to(0);
        return run.verify()[0].has_value();
    };
    EXPECT_TRUE(passes(nullptr));
    EXPECT_FALSE(passes(rounding.get()));
}

}  // namespace
}  // namespace ringmill::test
