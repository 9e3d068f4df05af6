// For the engines that run only under the error check.
#pragma once

#include "gfn/arithmetic/registers.hpp"
#include "gfn/testing/powering.hpp"
#include "tests/gfn/oracle.hpp"

namespace ringmill::test {

class WithInexactEngine : public OnDevice {
protected:
    /// Compares steps and a product with the exact engine's, and returns the largest round-off.
    double compare(const gfn::Members& members, unsigned threads, unsigned max_multiplier, size_t steps) {
        const auto exact = gfn::make_engine(Stream(Device::open(GetParam(), {.threads = threads})), members);
        const auto inexact = exact->make_inexact(max_multiplier);
        if (!inexact) throw std::logic_error("no inexact engine for " + members[0].to_string());
        Random random(members[0].b());
        std::vector<GfnDigits> starts;
        for (size_t i = 0; i < 2 * members.size(); ++i) starts.push_back(random_digits(members[i / 2], random));
        std::vector<u8> multipliers(steps * members.size());
        for (u8& each : multipliers) each = random.below(2) == 0 ? max_multiplier : 1 + random.below(max_multiplier);
        const auto result_on = [&](gfn::Engine& engine) {
            gfn::Register x = gfn::upload(engine, [&](size_t i) { return std::span(starts[2 * i]); });
            engine.square(x, multipliers);
            engine.multiply(x, gfn::upload(engine, [&](size_t i) { return std::span(starts[2 * i + 1]); }));
            return gfn::download(engine, x);
        };
        EXPECT_TRUE(result_on(*inexact) == result_on(*exact)) << members[0].to_string() << " on " << threads;
        return inexact->round_off();
    }

    /// Takes a state through 64 steps as a job would, and returns the notices.
    std::vector<std::string> power_from(const gfn::EngineMaker& make_engine, const Gfn& number,
                                        const GfnDigits& start) {
        std::vector<std::string> notices;
        const GfnJobOptions options{.on_notice = [&](const std::string& text) { notices.push_back(text); }};
        gfn::Operation operation(make_engine, number, options, GfnMode::test);
        gfn::Exponentiation work(operation, 0x12345, {.position = 64, .digits = start});
        gfn::power(work);

        const mpz_class f = modulus_of(number);
        mpz_class expected = sum_of(start, number.b());
        for (int bit = 63; bit >= 0; --bit) expected = expected * expected * (1 + (u64{0x12345} >> bit & 1)) % f;
        EXPECT_TRUE(sum_of(work.state.digits.open(), number.b()) == expected);
        return notices;
    }
};

}  // namespace ringmill::test
