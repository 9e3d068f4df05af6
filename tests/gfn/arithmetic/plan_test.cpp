// What needs no device: numbers, digits, and the bounds of the plan.
#include "gfn/arithmetic/gpu/plan.hpp"
#include "gfn/digits.hpp"
#include "tests/gfn/oracle.hpp"

namespace ringmill::test {
namespace {

TEST(GfnNumber, IsReadInEveryUsualForm) {
    for (const char* text :
         {"1534^4096+1", " 1534 ^ 4096 + 1\r\n", "1534^{2^12} + 1", "1534^(2^12)+1", "1534^2^12+1"}) {
        EXPECT_EQ(Gfn::parse(text), Gfn(12, 1534)) << text;
    }
    EXPECT_EQ(Gfn(12, 1534).to_string(), "1534^{2^12} + 1");
}

TEST(GfnNumber, IsRefusedWithTheCause) {
    EXPECT_FAILS(InputError, "b = 1535 is odd", Gfn(12, 1535));
    EXPECT_FAILS(InputError, "b = 0 is out of range", Gfn(12, 0));
    EXPECT_FAILS(InputError, "b = 4294968830 is out of range", Gfn(12, pow2(32) + 1534));
    EXPECT_FAILS(InputError, "n = 0 is out of range", Gfn(0, 6));
    EXPECT_FAILS(InputError, "n = 4294967308 is out of range", Gfn(pow2(32) + 12, 6));
    EXPECT_FAILS(InputError, "For the exponent 4096, n is 12", Gfn(4096, 6));
    EXPECT_FAILS(InputError, "4095 is not a power of two", Gfn::parse("6^4095+1"));
    EXPECT_FAILS(InputError, "99999999999999999999999", Gfn::parse("99999999999999999999999^4+1"));
    for (const char* text : {"", "6^4", "6^4-1", "6^4+11", "-6^4+1", "6^{2^2)+1", "6^3^2+1", "#^#+#", "1 6^4+1"}) {
        EXPECT_FAILS(InputError, "not a number of the form", Gfn::parse(text));
    }
}

TEST(GfnDigits, LowBitsAreThoseOfTheValue) {
    Random random(1);
    for (const Gfn& number : {Gfn(1, 6), Gfn(3, 2000000000), Gfn(5, 6), Gfn(7, 6)}) {
        GfnDigits digits = random_digits(number, random);
        EXPECT_EQ(gfn::low_64_bits(digits, number.b()), sum_of(digits, number.b()).get_ui());
        std::fill(digits.begin(), digits.end(), 0);
        digits[0] = -1;
        EXPECT_EQ(gfn::low_64_bits(digits, number.b()), mpz_class(modulus_of(number) - 1).get_ui());
    }
    EXPECT_EQ(gfn::old_residue(GfnDigits{0x101, 2}), 0x0102);
}

TEST(GfnPlan, TakesTheFewestPrimes) {
    const auto primes = [](unsigned n, u32 b, unsigned least_bits = 31, gfn::Reach reach = gfn::Reach::all) {
        const auto domains = gfn::choose_domains(gfn::PackedBase(Gfn(n, b)), 2, least_bits, reach);
        return std::pair(domains.size(), floor_log2(domains[0].modulus.value()) + 1);
    };
    EXPECT_EQ(primes(23, 150000), std::pair(size_t{2}, 31U));
    EXPECT_EQ(primes(21, 3000000), std::pair(size_t{2}, 32U));
    EXPECT_EQ(primes(20, 6000000), std::pair(size_t{3}, 31U));
    EXPECT_EQ(primes(20, 6000000, 28), std::pair(size_t{3}, 28U));
    EXPECT_EQ(primes(20, 6000000, 28, gfn::Reach::likely), std::pair(size_t{2}, 29U));
    EXPECT_EQ(primes(24, Gfn::max_b, 28), std::pair(size_t{3}, 30U));
    EXPECT_EQ(gfn::PackedBase(Gfn(24, 2)).base, 65536);
    EXPECT_EQ(gfn::PackedBase(Gfn(12, 44720)).log_size, 11);
    EXPECT_EQ(gfn::PackedBase(Gfn(12, 44722)).log_size, 12);
}

TEST(GfnPlan, DivisionKeepsItsBound) {
    Random random(2);
    for (const u32 base : {44722U, 65536U, 65538U, 1U << 30, (1U << 30) + 2, 1999999998U, Gfn::max_b}) {
        const gfn::Radix radix(base, {});
        const auto largest = static_cast<i64>(pow2(63) - 2 * u64{base} - 1);
        for (int trial = 0; trial < 100000; ++trial) {
            // The estimate is worst for the largest numbers, and matters just past the halfway points.
            const i64 size = trial % 2 == 0 ? largest - base : static_cast<i64>(random.next() >> (2 + trial % 60));
            const i64 halfway = (size / base - static_cast<i64>(random.below(pow2(20)))) * base + base / 2;
            const i64 t = (trial % 4 < 2 ? 1 : -1) * (trial < 4 ? largest : halfway) + (trial < 4 ? 0 : trial % 9 - 1);
            i32 digit = 0;
            const __int128_t quotient = radix.divide(t, digit);
            ASSERT_TRUE(quotient * base + digit == t) << t << " over " << base;
            ASSERT_GE(digit, -static_cast<i64>(base / 2));
            ASSERT_LE(digit, i64{base / 2 + 5});
        }
    }
}

TEST(GfnPlan, EverySizeFitsEveryDevice) {
    for (const auto& [threads, kib] : {std::pair{1024, 227}, {1024, 64}, {1024, 48}, {256, 32}, {64, 16}}) {
        const DeviceInfo device{.max_group_size = static_cast<size_t>(threads), .local_memory_bytes = kib * KiB};
        for (unsigned n = 6; n <= Gfn::max_n; ++n) {
            for (const auto& [b, members] : {std::pair{44722U, 1}, {Gfn::max_b, 1}, {44722U, 8}, {Gfn::max_b, 8}}) {
                const gfn::GpuPlan plan(device, gfn::PackedBase(Gfn(n, b)), members);
                std::vector kernels{plan.strip_kernel("split_strips"), plan.row_kernel(true)};
                unsigned stages = plan.strips.subtrees.stages + plan.rows.subtrees.stages;
                for (const gfn::GpuPass& division : plan.divisions) {
                    kernels.push_back(plan.division_kernel(division, ntt::Direction::split));
                    stages += division.subtrees.stages;
                }
                EXPECT_EQ(stages, plan.domains[0].log_size);
                EXPECT_TRUE(kib < 227 || plan.divisions.empty()) << n;
                for (const runtime::KernelSpec& kernel : kernels) {
                    EXPECT_LE(kernel.group_size, device.max_group_size);
                    EXPECT_LE(kernel.local_bytes, device.local_memory_bytes);
                }
            }
        }
    }
}

}  // namespace
}  // namespace ringmill::test
