// Jobs on a device that makes mistakes.
#include "gfn/arithmetic/engine.hpp"
#include "gfn/integer.hpp"
#include "gfn/testing/batch.hpp"
#include "gfn/testing/gerbicz_li.hpp"
#include "gfn/testing/powering.hpp"
#include "tests/gfn/oracle.hpp"

namespace ringmill::test {
namespace {

enum class Fault { wrong_digit, wiped, dropped_carry };

/// Spoils the result of each call of the real engine whose number `strikes` picks.
class FaultyEngine final : public gfn::Engine {
public:
    FaultyEngine(const Stream& on, const gfn::Members& f, Fault fault, std::function<bool(u64)> strikes)
        : Engine(on, f), real_(gfn::make_engine(on, f)), fault_(fault), strikes_(std::move(strikes)) {}

    [[nodiscard]] gfn::DigitOrder layout() const override { return real_->layout(); }
    [[nodiscard]] size_t size_bytes() const override { return real_->size_bytes(); }
    [[nodiscard]] std::shared_ptr<Engine> make_inexact(unsigned /*max_multiplier*/) const override { return nullptr; }
    void flush(gfn::Register& x) override { real_->flush(x); }

    void square(gfn::Register& x, std::span<const u8> multipliers) override {
        real_->square(x, multipliers);
        spoil(x);
    }

    void multiply(gfn::Register& x, const gfn::Register& y) override {
        real_->multiply(x, y);
        spoil(x);
    }

    u64 calls = 0;

private:
    void spoil(gfn::Register& x) {
        if (!strikes_(calls++)) return;
        if (fault_ == Fault::wrong_digit) {
            const Buffer<i32> digit = x.digits.slice(x.digits.size() / 3, 1);
            stream().upload(digit, std::vector{stream().download(digit)[0] ^ 1});
            return;
        }
        x.pending = false;
        if (fault_ == Fault::wiped) stream().clear(x.digits);
    }

    std::shared_ptr<gfn::Engine> real_;
    Fault fault_;
    std::function<bool(u64)> strikes_;
};

GfnJob job_on(const std::shared_ptr<gfn::Engine>& engine, const GfnJobOptions& options) {
    return detail::Access::make<GfnJob>([=](const gfn::Members&) { return engine; }, engine->members()[0], options);
}

constexpr std::array faults{Fault::wrong_digit, Fault::wiped, Fault::dropped_carry};

class GfnFaults : public OnDevice {
protected:
    /// Runs an operation once without faults, and then with one fault at each of some seeded places.
    template <typename Operation>
    void expect_survives(const Gfn& number, Operation operation) {
        const auto clean =
            std::make_shared<FaultyEngine>(stream, gfn::Members{number}, Fault::wiped, [](u64) { return false; });
        GfnJob reference = job_on(clean, {});
        const auto expected = operation(reference);

        Random random(clean->calls);
        for (const Fault fault : faults) {
            size_t notices = 0;
            for (int trial = 0; trial < (full() ? 12 : 4); ++trial) {
                // Half of the faults come near the end, where the short work is.
                const u64 when = clean->calls - 1 - random.below(clean->calls / (trial % 2 == 0 ? 1 : 8));
                const auto engine = std::make_shared<FaultyEngine>(stream, gfn::Members{number}, fault,
                                                                   [&](u64 call) { return call == when; });
                GfnJob job = job_on(engine, {.on_notice = [&](const std::string&) { ++notices; }});
                EXPECT_EQ(operation(job), expected) << "fault " << static_cast<int>(fault) << " at call " << when;
            }
            EXPECT_GT(notices, 0) << "fault " << static_cast<int>(fault);
        }
    }

    TemporaryFolder folder;
};

std::vector<std::string> fast_devices() {
    std::vector<std::string> devices;
    for (const std::string& id : all_devices()) {
        if (id == Device::open("cpu").info().id || Device::open(id).info().is_gpu) devices.push_back(id);
    }
    return devices;
}

RINGMILL_SUITE(GfnFaults, fast_devices());

TEST_P(GfnFaults, TheCheckFailsForAFaultAtAnyCall) {
    const Gfn number(6, 2000000000);
    Random random(3);
    const gfn::Sealed start = random_digits(number, random);
    const mpz_class exponent = gfn::integer_of(random.next());
    const auto passes = [&](Fault fault, u64 when, u64& calls) {
        const auto engine =
            std::make_shared<FaultyEngine>(stream, gfn::Members{number}, fault, [&](u64 call) { return call == when; });
        gfn::GerbiczLi run(*engine, {{2, exponent, start}}, 64, 16);
        while (run.position() > 0) run.advance_to(run.position() - 16);
        const bool passed = run.verify()[0].has_value();
        calls = engine->calls;
        return passed;
    };
    u64 calls = 0;
    ASSERT_TRUE(passes(Fault::wiped, ~u64{0}, calls));
    for (const Fault fault : faults) {
        size_t unseen = 0;
        for (u64 when = 0, ignored = 0; when < calls; ++when) unseen += passes(fault, when, ignored) ? 1 : 0;
        // Products by 1 and by the small power of 2 at the top of S have no carries to drop.
        EXPECT_LE(unseen, fault == Fault::dropped_carry ? 3 : 0);
    }
}

TEST_P(GfnFaults, ATestRollsBack) {
    expect_survives(Gfn(8, 2000000000), [](GfnJob& job) { return job.test(); });
}

TEST_P(GfnFaults, AProofOfPrimalityRollsBack) {
    expect_survives(Gfn(8, 278), [](GfnJob& job) { return job.prove_prime(); });
}

TEST_P(GfnFaults, ProofsAreMadeAndVerifiedRightly) {
    const Gfn number(6, 2000000000);
    expect_survives(number, [&](GfnJob& job) { return job.test_with_proof(folder / "proof"); });
    expect_survives(number, [&](GfnJob& job) { return job.verify_proof(folder / "proof"); });
    expect_survives(number, [&](GfnJob& job) {
        const GfnResult result = job.certify(folder / "proof", folder / "cert");
        return std::pair(result.pkey, result.ckey == GfnJob(stream, number).check_certificate(folder / "cert"));
    });
}

// As a damaged table does, it spoils every result alike, from some moment until the ring is made again.
TEST_P(GfnFaults, ThatLastAreMendedByANewRing) {
    const Gfn number(8, 278);
    const auto expect_mended = [&](auto operation) {
        GfnJob sound(stream, number);
        const auto expected = operation(sound);
        for (const bool after_the_last_step : {false, true}) {
            int rings = 0;
            bool broken = !after_the_last_step;
            const auto make_ring = [&](const gfn::Members&) {
                const auto strikes = [&, first = rings++ == 0](u64 /*call*/) { return first && broken; };
                return std::make_shared<FaultyEngine>(stream, gfn::Members{number}, Fault::wrong_digit, strikes);
            };
            auto job = detail::Access::make<GfnJob>(
                make_ring, number, GfnJobOptions{.on_progress = [&](u64 done, u64 total) { broken |= done == total; }});
            EXPECT_EQ(operation(job), expected);
            EXPECT_EQ(rings, broken ? 2 : 1);
        }
    };
    expect_mended([&](GfnJob& job) { return job.prove_prime(); });
    expect_mended([&](GfnJob& job) { return job.test_with_proof(folder / "proof"); });
    expect_mended([&](GfnJob& job) { return job.certify(folder / "proof", folder / "cert").pkey; });
}

TEST(GfnHostFaults, AChangedStateOrExponentIsNeverTrusted) {
    const Stream stream(Device::open("cpu"));
    const Gfn number(8, 278);
    for (const bool in_exponent : {false, true}) {
        GfnJobOptions options;
        gfn::Operation operation(gfn::engine_maker(stream), number, options, GfnMode::test);
        gfn::Exponentiation run(operation, modulus_of(number) - 1, {.position = 2048, .digits = GfnDigits(256, 1)});
        bool flipped = false;
        options.on_progress = [&](u64 done, u64 /*total*/) {
            if (done == 0 || std::exchange(flipped, true)) return;
            in_exponent ? mpz_combit(run.bits.get_mpz_t(), 999)
                        : void(const_cast<i32&>(run.state.digits.open()[5]) ^= 1);
        };
        EXPECT_FAILS(DeviceError, "the host's memory is faulty", gfn::power(run));
        EXPECT_EQ(run.state.position, 2048);
    }
}

TEST_P(GfnFaults, ThatKeepComingEndTheJobWithItsVerifiedStateSaved) {
    const Gfn number(8, 2000000000);
    std::string notices;
    u64 calls_to_save = 0;
    const GfnJobOptions options{.stem = folder / "g",
                                .on_notice = [&](const std::string& text) { notices += text; },
                                .should_checkpoint = [&] { return calls_to_save++ == 2; }};
    for (const Fault fault : faults) {
        calls_to_save = 0;
        const auto engine =
            std::make_shared<FaultyEngine>(stream, gfn::Members{number}, fault, [](u64 call) { return call > 40; });
        EXPECT_FAILS(DeviceError, "failed 3 times in a row", job_on(engine, options).test());
        EXPECT_PRED_FORMAT2(testing::IsSubstring, "Rolling back", std::exchange(notices, ""));

        GfnJob sound(stream, number, options);
        EXPECT_EQ(sound.test().res64, 0x6C060A8589D28D8E);
        EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "at step 0 ", notices);
        EXPECT_PRED_FORMAT2(testing::IsSubstring, "Resuming", std::exchange(notices, ""));
        sound.remove_checkpoints();
    }
}

TEST_P(GfnFaults, InABatchRollBackOneMember) {
    // A third of the way through a register of these lies the third member.
    gfn::Members numbers;
    for (const u32 b : {2000000000, 50000, 123456, 99999998, 250, 1000000, 46000})
        numbers.emplace_back(b == 250 ? 8 : 7, b);
    const std::vector<GfnReport> expected = test_gfn_batch(stream, numbers, GfnMode::proof, {.stem = folder / "a"});
    std::vector<gfn::Members> engines;
    const auto make_engine = [&](const gfn::Members& members) {
        engines.push_back(members);
        const auto strikes = [first = engines.size() == 1](u64 call) { return first && call == 9; };
        return std::make_shared<FaultyEngine>(stream, members, Fault::wrong_digit, strikes);
    };
    std::vector<std::string> notices;
    u64 polls = 0;
    const GfnJobOptions options{.stem = folder / "b",
                                .on_notice = [&](const std::string& text) { notices.push_back(text); },
                                .should_checkpoint = [&] { return ++polls == 20; }};
    const std::vector<GfnReport> reports = gfn::test_batch(make_engine, numbers, GfnMode::proof, options);
    for (size_t i = 0; i < numbers.size(); ++i) EXPECT_EQ(reports[i].pkey, expected[i].pkey);
    ASSERT_EQ(notices.size(), 1);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "123456^{2^7} + 1: The error check failed", notices[0]);
    // It catches up, with no member that has started, and then all go on together.
    ASSERT_GE(engines.size(), 3);
    EXPECT_EQ(engines[1], gfn::Members{numbers[2]});
    EXPECT_EQ(engines[2], numbers);
}

}  // namespace
}  // namespace ringmill::test
