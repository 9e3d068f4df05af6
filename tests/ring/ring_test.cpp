#include <algorithm>
#include <cmath>

#include "tests/ring/oracle.hpp"

namespace ringmill::test {
namespace {

class RingOperations : public OnDevice {
protected:
    void check_products(u64 q, size_t d, size_t left_type, size_t right_type, bool extreme,
                        MiddleTerm middle = MiddleTerm::none) {
        SCOPED_TRACE(testing::Message() << "q " << q << ", d " << d << ", types " << left_type << ' ' << right_type);
        const Ring ring(device, Field(q), d, middle);
        const TestDigits a = TestDigits::make(left_type, stream, random, 3 * d, extreme);
        const TestDigits b = TestDigits::make(right_type, stream, random, 3 * d, extreme);
        const TestDigits vectors = TestDigits::make(right_type, stream, random, 6 * d, extreme);
        Residues products(3 * d);
        Residues combination(2 * d);
        for (size_t j = 0; j < 3; ++j) {
            add_product(std::span(products).subspan(j * d, d), &a.values[j * d], &b.values[j * d], q, middle);
            for (size_t i = 0; i < 2; ++i) {
                add_product(std::span(combination).subspan(i * d, d), &a.values[j * d],
                            &vectors.values[(2 * j + i) * d], q, middle);
            }
        }
        const TestWords out(device, q, 3 * d);
        ring.multiply(stream, a.on_device, b.on_device, out.digits());
        EXPECT_EQ(out.download(stream), products);
        const TestWords sum(device, q, 2 * d);
        ring.combine(stream, a.on_device, vectors.on_device, sum.digits());
        EXPECT_EQ(sum.download(stream), combination);
    }

    template <typename Digit>
    void check_digits(u64 q, unsigned bits, Decomposition::Layout layout) {
        SCOPED_TRACE(testing::Message() << "q " << q << ", " << bits << " bits, signed " << std::is_signed_v<Digit>);
        const size_t d = bits % 2 == 0 ? 8 : 6;
        const Ring ring(device, Field(q), d, d == 8 ? MiddleTerm::none : MiddleTerm::plus);
        Residues words = random.vector<u64>(5 * d);
        std::ranges::copy(Residues{0, 1, q - 1, q / 2, q / 2 + 1, q, ~u64{0}, 0x7f7f7f7f7f7f7f80}, words.begin());
        for (u64& word : words) word = q >> 32 == 0 ? static_cast<u32>(word) : word;
        const size_t count = ring.digit_count(bits);
        const Buffer<Digit> digits(device, words.size() * count);
        ring.decompose(stream, TestWords(stream, q, words).digits(), digits, {bits, layout});

        const std::vector<Digit> found = stream.download(digits);
        const i64 least = std::is_signed_v<Digit> ? -static_cast<i64>(pow2(bits - 1)) : 0;
        for (size_t i = 0; i < words.size(); ++i) {
            __int128_t sum = 0;
            for (size_t place = count; place-- > 0;) {
                const i64 digit =
                    +found[layout == Decomposition::Layout::by_element ? (i / d * count + place) * d + i % d
                                                                       : i * count + place];
                // Signed digits of one bit are -1, 0 and 1, and those of the centred value's magnitude.
                const bool is_sign = least == -1;
                ASSERT_LT(static_cast<u64>(digit - least), pow2(bits) + is_sign);
                const u64 reduced = words[i] % q;
                ASSERT_TRUE(!is_sign ||
                            static_cast<u64>(std::abs(digit)) == (std::min(reduced, q - reduced) >> place & 1))
                    << words[i];
                sum = sum * pow2(bits) + digit;
            }
            words[i] %= q;
            ASSERT_TRUE(sum == words[i] || (least != 0 && sum + q == words[i])) << words[i];
        }
        const TestWords back(device, q, words.size());
        ring.recompose(stream, digits, back.digits(), {bits, layout});
        EXPECT_EQ(back.download(stream), words);
    }

    Random random{sampling_seed()};
};
RINGMILL_SUITE(RingOperations, all_devices());

TEST_P(RingOperations, ALongCombinationTakesSeveralLaunches) {
    constexpr size_t terms = pow2(16) + 3;
    constexpr u32 q = 65537;
    const std::vector<u32> a = random.vector<u32>(terms), b = random.vector<u32>(terms);
    u64 expected = 0;
    for (size_t i = 0; i < terms; ++i) expected = (expected + u64{a[i] % q} * (b[i] % q)) % q;
    const Buffer<u32> out(device, 1);
    Ring(device, Field(q), 1).combine(stream, stream.upload(a), stream.upload(b), out);
    EXPECT_EQ(stream.download(out)[0], expected);
}

TEST_P(RingOperations, SmallCasesMatchTheSchoolbook) {
    check_products(4294967197, 16, 4, 5, false);
    check_products(largest_prime, 6, 6, 1, false, MiddleTerm::plus);
    check_digits<std::int16_t>(4294967197, 11, Decomposition::Layout::by_element);
    const Norms norms = Ring(device, Field(17), 1).norms(stream, stream.upload(std::vector<u32>{3, 13, 17}));
    EXPECT_EQ(norms.infinity, 4);
    EXPECT_EQ(norms.euclidean, 5);
}

TEST_P(RingOperations, ProductsAreExactForEveryPrimeAndType) {
    for (size_t types = 0; types < 36; ++types) check_products(4294967197, 16, types / 6, types, types % 5 == 0);
    for (const u32 q : {3U, 3329U, 65537U, 2147483647U, 4278255361U, 4294967291U}) {
        for (const size_t d : {1, 2, 16, 128, 512}) {
            if (!sampled() || d == 16 || (d == 1 && q == 3)) check_products(q, d, random.below(6), 4, false);
        }
    }
}

TEST_P(RingOperations, ProductsAreExactForWidePrimesAndTrinomials) {
    using enum MiddleTerm;
    for (size_t types = 0; types < 64; ++types) check_products(largest_prime, 16, types / 8, types, types % 5 == 0);
    for (const auto& [d, middle] : std::vector<std::pair<size_t, MiddleTerm>>{{1, none},
                                                                              {64, none},
                                                                              {2, minus},
                                                                              {24, minus},
                                                                              {72, minus},
                                                                              {1024, minus},
                                                                              {2, plus},
                                                                              {54, plus},
                                                                              {486, plus}}) {
        for (const u64 q : Residues{3, 2013265921, labrador_prime, 0xffffffff00000001}) {
            if (random.below(sampled() ? 12 : d > 100 ? 2 : 1) == 0)
                check_products(q, d, random.below(8), 6, false, middle);
        }
    }
}

TEST_P(RingOperations, TheLargestWideCoefficientsAreExact) {
    constexpr u64 q = largest_prime;
    constexpr size_t d = 16;
    constexpr size_t terms = pow2(14) + 1;
    const Buffer<u64> half = stream.upload(Residues(terms * d, q / 2));
    const Buffer<u64> out(device, d);
    const Ring ring(device, Field(q), d);
    ring.combine(stream, half, half, out);
    constexpr u128 square = u128{q / 2} * (q / 2);
    Residues expected;
    for (i64 k = 0; k < i64{d}; ++k)
        expected.push_back(residue_of(__int128_t{square % q} * terms * (2 * k + 2 - i64{d}), q));
    EXPECT_EQ(stream.download(out), expected);

    // The square is just under 2^126.
    const Norms norms = ring.norms(stream, half);
    constexpr u128 low_bits = square * terms * d;
    EXPECT_EQ(norms.squared, (std::array{static_cast<u64>(low_bits), static_cast<u64>(low_bits >> 64)}));
    EXPECT_EQ(norms.squared_top, terms * d / 4 - 1);
    EXPECT_DOUBLE_EQ(norms.euclidean, 0x1p63 * std::sqrt(terms * d));
}

TEST_P(RingOperations, TheLargestCoefficientsAreExactInLongSums) {
    constexpr u32 q = 4294967291;
    constexpr size_t d = 16;
    constexpr size_t terms = 5000;
    const Buffer<u32> half = stream.upload(std::vector<u32>(terms * d, q / 2));
    const Buffer<u32> out(device, d);
    const Ring ring(device, Field(q), d);
    ring.combine(stream, half, half, out);
    std::vector<u32> expected;
    for (i64 k = 0; k < i64{d}; ++k)
        expected.push_back(residue_of(__int128_t{q / 2} * (q / 2) * terms * (2 * k + 2 - i64{d}), q));
    EXPECT_EQ(stream.download(out), expected);

    // One factor serves all, in place.
    std::vector<std::int8_t> minus_one(d);
    minus_one[0] = -1;
    ring.multiply(stream, stream.upload(minus_one), half, half);
    EXPECT_EQ(stream.download(half), std::vector<u32>(terms * d, q / 2 + 1));

    const u128 squared = u128{q / 2} * (q / 2) * terms * d;
    const Norms norms = ring.norms(stream, half);
    EXPECT_EQ(norms.infinity, q / 2);
    EXPECT_EQ(norms.squared, (std::array{static_cast<u64>(squared), static_cast<u64>(squared >> 64)}));
    EXPECT_EQ(ring.norms(stream, Buffer<u8>()).euclidean, 0);
}

TEST_P(RingOperations, DigitsOfEverySizeAreInRangeAndGoBack) {
    for (const u64 q : Residues{3, 257, 65537, 2130706433, 4294967291, labrador_prime, pow2(63) + 29, largest_prime}) {
        for (unsigned bits = 1; bits <= 32; ++bits) {
            const auto layout = static_cast<Decomposition::Layout>(random.below(2));
            check_digits<u32>(q, bits, layout);
            check_digits<i32>(q, bits, layout);
            if (bits <= 16) check_digits<std::uint16_t>(q, bits, layout);
            if (bits <= 8) check_digits<std::int8_t>(q, bits, layout);
        }
    }
}

TEST_P(RingOperations, MistakesAreNamed) {
    const Ring ring(device, Field(17), 4);
    const Buffer<u32> words(device, 8);
    const Buffer<u8> bytes(device, 8);
    EXPECT_FAILS(InputError, "unsigned words of 64 bits, not unsigned ones of 32",
                 Ring(device, Field::goldilocks(), 4).multiply(stream, words, words, words));
    EXPECT_FAILS(InputError, "2^a 3^b up to 1024, not 27", Ring(device, Field(17), 27, MiddleTerm::minus));
    EXPECT_FAILS(InputError, "2^a 3^b up to 1024, not 1152", Ring(device, Field(17), 1152, MiddleTerm::minus));
    EXPECT_FAILS(InputError, "2 * 3^b up to 1024, not 12", Ring(device, Field(17), 12, MiddleTerm::plus));
    EXPECT_FAILS(InputError, "degree 6 is not a power of two", Ring(device, Field(17), 6));
    EXPECT_FAILS(InputError, "7 coefficients are not whole", ring.multiply(stream, words.slice(1), words, words));
    EXPECT_FAILS(InputError, "2 elements times 2 do not make 1", ring.multiply(stream, words, words, words.slice(4)));
    EXPECT_FAILS(InputError, "2 factors need as many vectors", ring.combine(stream, words, words, words));
    EXPECT_FAILS(InputError, "have 5 digits each", ring.decompose(stream, words, bytes, {1}));
    EXPECT_FAILS(InputError, "9 bits do not fit", ring.decompose(stream, words, bytes, {9}));
    EXPECT_FAILS(InputError, "1 to 32 bits, not 0", ring.recompose(stream, bytes, words, {0}));
    EXPECT_FAILS(InputError, "overlap", ring.recompose(stream, words, words));
}

}  // namespace
}  // namespace ringmill::test
