#include <algorithm>

#include "gfn/arithmetic/engine.hpp"
#include "gfn/integer.hpp"
#include "tests/gfn/oracle.hpp"

namespace ringmill::test {
namespace {

/// The ring's digits are canonical, and have this value.
testing::AssertionResult holds(const GfnRing& ring, const GfnResidue& x, const mpz_class& value) {
    const Gfn& number = ring.number();
    const GfnDigits digits = ring.digits(x);
    const mpz_class f = modulus_of(number);
    const mpz_class residue = (value % f + f) % f;
    GfnDigits minus_one(digits.size());
    minus_one[0] = -1;
    const bool in_range = std::all_of(digits.begin(), digits.end(), [&](u32 digit) { return digit < number.b(); });
    if (residue == f - 1 ? digits == minus_one : in_range && sum_of(digits, number.b()) == residue) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "wrong digits modulo " << number.to_string();
}

/// Squares and multiplies, with carries pending on both sides, and compares with GMP.
void check_arithmetic(const GfnRing& ring, const GfnDigits& first, const GfnDigits& second) {
    const mpz_class f = modulus_of(ring.number());
    const mpz_class a = sum_of(first, ring.number().b());
    const mpz_class b = sum_of(second, ring.number().b());
    GfnResidue x = ring.from_digits(first);
    ring.multiply(x, ring.from_digits(second));
    EXPECT_TRUE(holds(ring, x, a * b));

    x = ring.from_digits(first);
    ring.square(x, std::vector<u8>{255, 1, 2});
    GfnResidue y = ring.from_digits(second);
    ring.square(y, 2);
    ring.multiply(x, y);
    EXPECT_TRUE(holds(ring, x, power(power(a * a * 255 % f, 2) % f, 2) % f * 2 * (b * b * 2 % f)));
    EXPECT_TRUE(holds(ring, y, b * b * 2));
}

void check_random(const Stream& stream, const Gfn& number) {
    Random random(number.b() + number.n());
    check_arithmetic(GfnRing(stream, number), random_digits(number, random), random_digits(number, random));
}

/// Every kernel once, for tools that make them slow.
void check_briefly(const Stream& stream, const Gfn& number) {
    const GfnRing ring(stream, number);
    Random random(1);
    const GfnDigits digits = random_digits(number, random);
    GfnResidue x = ring.from_digits(digits);
    ring.square(x, std::vector<u8>(stream.device().info().groups_can_wait ? 2 : 1, 2));
    ring.multiply(x, x);
    const mpz_class once = 2 * power(sum_of(digits, number.b()), 2);
    EXPECT_TRUE(holds(ring, x, power(stream.device().info().groups_can_wait ? mpz_class(2 * once * once) : once, 2)));
}

/// The digits of `number` whose packed digits are `packed`, over and over.
GfnDigits repeated(const Gfn& number, const std::vector<u32>& packed) {
    const size_t width = number.digit_count() / gfn::PackedBase(number).size();
    GfnDigits digits;
    for (size_t i = 0; digits.size() < number.digit_count(); ++i) {
        for (u32 rest = packed[i % packed.size()], k = 0; k < width; ++k, rest /= number.b()) {
            digits.push_back(static_cast<i32>(rest % number.b()));
        }
    }
    return digits;
}

/// Balanced digits that are all B/2, or all nearly -B/2, give the largest coefficients of either sign.
void check_extremes(const Stream& stream, const Gfn& number) {
    const GfnRing ring(stream, number);
    const u32 base = gfn::PackedBase(number).base;
    GfnDigits most_negative = repeated(number, {base / 2});
    most_negative[0] = std::min<i32>(most_negative[0] + 1, static_cast<i32>(number.b() - 1));
    const GfnDigits most_positive = repeated(number, {base / 2});
    check_arithmetic(ring, most_positive, most_positive);
    check_arithmetic(ring, most_negative, most_positive);
    check_arithmetic(ring, repeated(number, {base - 1}), repeated(number, {base - 1, 0}));
}

class GfnArithmetic : public OnDevice {};
RINGMILL_SUITE(GfnArithmetic, all_devices());

TEST_P(GfnArithmetic, SmallNumbersMatchGmp) {
    for (const Gfn& number : {Gfn(2, 1999999998), Gfn(6, 2000000000), Gfn(9, 50000)}) check_briefly(stream, number);
}

TEST_P(GfnArithmetic, EverySizeMatchesGmp) {
    const unsigned largest = full() ? (device.info().is_gpu ? 18 : 16) : 13;
    for (unsigned n = 1; n <= largest; ++n) {
        if (sampled() && n > 6) continue;
        for (const u32 b : {2000000000U, 50000U, 1000U, 6U, 2U}) {
            if (!sampled() || n <= 5 || b == Gfn::max_b) check_random(stream, Gfn(n, b));
        }
    }
}

TEST_P(GfnArithmetic, ExtremeDigitsAreExactOnBothSidesOfEveryLimit) {
    // The base is packed once more below each of these.
    for (const u32 b : {2, 4, 14, 16, 210, 212, 44720, 44722}) {
        const unsigned packings = 9 - gfn::PackedBase(Gfn(9, b)).log_size;
        check_extremes(stream, Gfn(9 + packings, b));
        check_extremes(stream, Gfn(5 + packings, b));
    }
    for (const unsigned n : full() ? std::vector{6U, 9U, 12U, 16U} : std::vector{9U}) {
        // The primes depend a little on the leaves, which have 4 coefficients on a GPU and a vector's on the CPU.
        for (unsigned log_leaf = 0; log_leaf <= 4; ++log_leaf) {
            if (device.info().runs_kernels && log_leaf != 2) continue;
            const std::vector<u32> limits = limits_on_b(n, log_leaf, device.info().runs_kernels ? 28 : 31);
            ASSERT_EQ(limits.size(), device.info().runs_kernels ? 5 : 2);
            for (const u32 b : limits) {
                if (b != limits.back() && sampled()) continue;
                check_extremes(stream, Gfn(n, b));
                check_extremes(stream, Gfn(n, b + 2));
            }
        }
        check_extremes(stream, Gfn(n, Gfn::max_b));
    }
}

TEST_P(GfnArithmetic, ZeroAndTheUnitsKeepTheirForms) {
    for (const Gfn& number : {Gfn(1, 2), Gfn(3, 6), Gfn(13, 2), Gfn(9, 50000), Gfn(9, 2000000000)}) {
        const GfnRing ring(stream, number);
        for (const i32 a : {0, 1, -1, 2, -2, std::numeric_limits<i32>::min(), std::numeric_limits<i32>::max()}) {
            for (const i32 b : {0, 1, -1}) {
                GfnResidue x = ring.from_digits(ring.digits(ring.from_integer(a)));
                ring.multiply(x, ring.from_integer(b));
                EXPECT_TRUE(holds(ring, x, mpz_class(a) * b));
                EXPECT_EQ(ring.equal(x, ring.from_integer(b)), (mpz_class(a) * b - b) % modulus_of(number) == 0);
            }
        }
        GfnDigits root(number.digit_count());
        root[root.size() / 2] = 1;
        GfnResidue x = ring.from_digits(root);
        ring.square(x);
        EXPECT_TRUE(holds(ring, x, -1));
        ring.multiply(x, x);
        EXPECT_TRUE(holds(ring, x, 1));
    }
}

TEST_P(GfnArithmetic, FusedStepsGiveTheDigitsOfSeparateOnes) {
    const std::vector<u32> limits = limits_on_b(9, 2, 31);
    for (const u32 b : {44722U, limits.at(0), limits[0] + 2, limits.at(1), limits[1] + 2, Gfn::max_b}) {
        const Gfn number(9, b);
        Random random(b);
        const GfnDigits start = random_digits(number, random);
        std::vector<u8> multipliers = random.vector<u8>(300);
        for (u8& multiplier : multipliers) multiplier = multiplier < 200 ? multiplier % 2 + 1 : multiplier;

        // Not only the value: the very digits that the register holds.
        std::vector<std::vector<i32>> results;
        enum Steps { flushed, single, fused };
        for (const Steps steps : {flushed, single, fused}) {
            const GfnRing ring(stream, number);
            GfnResidue x = ring.from_digits(start);
            GfnResidue y = ring.copy(x);
            if (steps == fused) ring.square(x, multipliers);
            for (size_t i = 0; steps != fused && i < multipliers.size(); ++i) {
                ring.square(x, multipliers[i]);
                if (steps == flushed) gfn::engine_of(ring).flush(gfn::register_of(ring, x));
            }
            ring.square(y, 2);
            ring.multiply(x, y);
            ring.multiply(x, x);
            gfn::Register& contents = gfn::register_of(ring, x);
            EXPECT_TRUE(contents.pending);
            gfn::engine_of(ring).flush(contents);
            results.push_back(stream.download(contents.digits));
        }
        EXPECT_EQ(results[0], results[1]) << b;
        EXPECT_EQ(results[0], results[2]) << b;
        for (const i32 digit : results[0]) ASSERT_LE(std::abs(digit), gfn::PackedBase(number).max_digit());
    }
}

TEST_P(GfnArithmetic, LimbsAndPowersMatchGmp) {
    Random random(5);
    for (const Gfn& number : {Gfn(1, 2), Gfn(4, 44), Gfn(9, 50000)}) {
        const GfnRing ring(stream, number);
        const mpz_class f = modulus_of(number);
        const auto limbs_of = [](mpz_class value) {
            std::vector<u64> limbs;
            for (; value != 0; value >>= 64) limbs.push_back(value.get_ui());
            return limbs;
        };
        for (const mpz_class& value :
             std::vector<mpz_class>{0, 1, f - 2, f - 1, f, f * f * gfn::integer_of(random.next()) + f / 3}) {
            const GfnResidue x = ring.from_limbs(limbs_of(value));
            EXPECT_TRUE(holds(ring, x, value));
            EXPECT_EQ(ring.limbs(x), limbs_of(value % f));
        }
        for (const u64 exponent : {u64{0}, u64{1}, u64{2}, ~u64{0}, random.next()}) {
            mpz_class expected;
            mpz_powm_ui(expected.get_mpz_t(), mpz_class(7).get_mpz_t(), exponent, f.get_mpz_t());
            EXPECT_TRUE(holds(ring, ring.power(ring.from_integer(7), exponent), expected));
        }
    }
}

TEST_P(GfnArithmetic, FortyStepsMatchPublishedVectors) {
    std::vector<Row> rows = published_rows("gfn_40_steps.tsv");
    if (rows.empty()) {
        // The first two are from GMP, and the last from genefer 26.04.
        rows = {{"12", "1000000000", "7FA4CBE2E04BAEC8"},
                {"17", "2000000000", "484FB1FB8B3D910E"},
                {"21", "2000000", "F06BA8D56E4FEB5B"}};
    }
    const bool fast = device.info().is_gpu || GetParam() == Device::open("cpu").info().id;
    const unsigned largest = full() ? (fast ? 23 : 20) : (fast ? 18 : 12);
    for (const Row& row : rows) {
        const Gfn number = number_of(row);
        if (number.n() > largest) continue;
        const GfnRing ring(stream, number);
        GfnResidue x = ring.from_integer(1);
        ring.square(x, std::vector<u8>(40, 2));
        const GfnDigits digits = ring.digits(x);
        EXPECT_EQ(sum_of(std::span(digits).first(64), number.b()).get_ui(), from_hex(row[2])) << number.to_string();
    }
}

// With every digit d = b/2, coefficient k of the square is (2k + 2 - N) d^2, so the answer needs no long product.
TEST_P(GfnArithmetic, TheLargestNumbersAreExactAtTheirExtremes) {
    if (!full() || !(device.info().is_gpu || GetParam() == Device::open("cpu").info().id)) GTEST_SKIP();
    for (const Gfn& number :
         {Gfn(21, 3000000), Gfn(22, Gfn::max_b), Gfn(24, 44722), Gfn(24, 1200000), Gfn(24, Gfn::max_b)}) {
        const GfnRing ring(stream, number);
        const auto size = static_cast<i64>(number.digit_count());
        const __int128_t b = number.b();
        GfnResidue x = ring.from_digits(GfnDigits(size, static_cast<i32>(b / 2)));
        ring.square(x, 255);
        // Times 1, which absorbs those carries in a forward pass.
        ring.multiply(x, ring.from_integer(1));

        GfnDigits expected(size);
        __int128_t carry = 0;
        for (int pass = 0; pass < 2; ++pass, carry = -carry) {
            for (i64 k = 0; k < size; ++k) {
                carry += pass == 0 ? __int128_t{255} * (2 * k + 2 - size) * (b / 2) * (b / 2) : expected[k];
                expected[k] = static_cast<i32>((carry % b + b) % b);
                carry = (carry - expected[k]) / b;
            }
        }
        ASSERT_TRUE(carry == 0);
        EXPECT_TRUE(ring.digits(x) == expected) << number.to_string();
    }
}

TEST_P(GfnArithmetic, WeakerDevicesGetWorkingPlans) {
    if (!device.info().runs_kernels || (!full() && !device.info().is_gpu)) GTEST_SKIP();
    check_random(Stream(Device::open(GetParam(), {.group_size_limit = 64, .local_memory_limit = 16 * KiB})),
                 Gfn(17, Gfn::max_b));
    check_random(Stream(Device::open(GetParam(), {.group_size_limit = 256, .local_memory_limit = 32 * KiB})),
                 Gfn(20, 50000));
}

TEST_P(GfnArithmetic, SmallGroupsDivideTheRows) {
    if (!device.info().runs_kernels) GTEST_SKIP();
    check_briefly(Stream(Device::open(GetParam(), {.group_size_limit = 16})), Gfn(7, 50000));
}

TEST(GfnRing, ThreadsGiveTheSameDigits) {
    for (const unsigned threads : {1, 2, 5})
        check_random(Stream(Device::open("cpu", {.threads = threads})), Gfn(15, 50000));
}

TEST(GfnRing, BadArgumentsAreRefused) {
    const Stream stream(Device::open("cpu"));
    const GfnRing ring(stream, Gfn(2, 10));
    GfnResidue x = ring.from_integer(3);
    EXPECT_FAILS(InputError, "has 4 digits, not 3", ring.from_digits(GfnDigits{1, 2, 3}));
    for (const GfnDigits& digits : {GfnDigits{10, 0, 0, 0}, {-1, 0, 1, 0}, {0, -1, 0, 0}, {-2, 0, 0, 0}}) {
        EXPECT_FAILS(InputError, "not canonical", ring.from_digits(digits));
    }
    EXPECT_FAILS(InputError, "multiplier 256", ring.square(x, 256));
    EXPECT_FAILS(InputError, "multiplier 0", ring.square(x, std::vector<u8>{2, 0}));
    EXPECT_FAILS(InputError, "another ring", GfnRing(stream, Gfn(2, 10)).square(x));
    EXPECT_TRUE(holds(ring, x, 3));
}

}  // namespace
}  // namespace ringmill::test
