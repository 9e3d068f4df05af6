
#include "ringmill/commit_tree.hpp"
#include "tests/ring/oracle.hpp"

namespace ringmill::test {
namespace {

class CommitBareHash : public OnDevice {
protected:
    /// Two messages and a part of a third. With `extreme` every product has the same sign and the largest size.
    void check(u64 q, AjtaiShape shape, size_t type, bool extreme = false) {
        const auto [d, rank, columns, unused, middle] = shape;
        SCOPED_TRACE(testing::Message() << "q " << q << ", d " << d << ", rank " << rank << ", type " << type);
        Residues key = extreme ? Residues(rank * columns * d, q / 2) : random.vector<u64>(rank * columns * d);
        const std::vector<u32> narrow(key.begin(), key.end());
        TestDigits digits = TestDigits::make(type, stream, random, 2 * columns * d + (d + 1) / 2, extreme);
        shape.digits = digits.on_device.type;
        const TestWords hashes(device, q, 3 * rank * d);
        (hashes.is_wide ? AjtaiHash(device, Field(q), shape, key) : AjtaiHash(device, Field(q), shape, narrow))
            .hash(stream, digits.on_device, hashes.digits());

        const Integers matrix =
            hashes.is_wide ? Integers(key.begin(), key.end()) : Integers(narrow.begin(), narrow.end());
        digits.values.resize(3 * columns * d);
        Residues expected(3 * rank * d);
        for (size_t i = 0; i < 3 * rank; ++i) {
            for (size_t column = 0; column < columns; ++column) {
                add_product(std::span(expected).subspan(i * d, d), &matrix[(i % rank * columns + column) * d],
                            &digits.values[(i / rank * columns + column) * d], q, middle);
            }
        }
        EXPECT_TRUE(hashes.download(stream) == expected);
    }

    Random random{sampling_seed()};
};
RINGMILL_SUITE(CommitBareHash, all_devices());

TEST_P(CommitBareHash, SmallCasesMatchTheSchoolbook) {
    check(4294967197, {32, 2, 3}, 3);
    check(257, {64, 1, 2}, 5);
    check(largest_prime, {.degree = 12, .rank = 2, .columns = 3, .middle = MiddleTerm::minus}, 3);
}

TEST_P(CommitBareHash, EveryTypeOfDigitMatchesTheSchoolbook) {
    for (size_t type = 0; type < 8; ++type) {
        for (const u64 q : Residues{193, 2130706433, 4293918721, 2147483647, labrador_prime, largest_prime}) {
            if (sampled() && random.below(10) != 0) continue;
            check(q, {32, 3, 19}, type);
            check(q, {32, 3, 19}, type, true);
        }
    }
}

TEST_P(CommitBareHash, AnyDegreeAndRankMatchesTheSchoolbook) {
    check(4294967197, {16, 3, 5}, 1);
    if (sampled()) return;
    check(3329, {1, 100, 70}, 0);
    check(4294967197, {64, 100, 2}, 4);
    check(2013265921, {8192, 1, 1}, 2);
    check(0xffffffff00000001, {128, 32, 5}, 1);
    check(0xffffffff00000001, {1024, 1, 2}, 0);
    for (const size_t type : {1, 6}) {
        check(0xffffffff00000001, {.degree = 54, .rank = 8, .columns = 7, .middle = MiddleTerm::plus}, type);
        check(2013265921, {.degree = 72, .rank = 3, .columns = 7, .middle = MiddleTerm::minus}, type);
        check(17, {.degree = 6, .rank = 3, .columns = 7, .middle = MiddleTerm::minus}, type);
    }
    check(labrador_prime, {.degree = 972, .rank = 1, .columns = 2, .middle = MiddleTerm::minus}, 0);
}

// The bound takes one more prime just past 4096 elements of degree 1024, and so here just past 2^17.
TEST_P(CommitBareHash, TheWorstMessageIsExactWhereThePrimesBarelySuffice) {
    constexpr u32 q = 4294967197;
    constexpr size_t d = 32;
    for (const size_t columns : {131500, 132000}) {
        const AjtaiHash hash(device, Field(q), {d, 1, columns}, std::vector<u32>(d * columns, q / 2));
        const Buffer<u32> out(device, d);
        hash.hash(stream, stream.upload(std::vector<u8>(d * columns, 255)), out);
        std::vector<u32> expected;
        for (i64 k = 0; k < i64{d}; ++k)
            expected.push_back(residue_of(__int128_t{q / 2} * 255 * columns * (2 * k + 2 - i64{d}), q));
        EXPECT_EQ(stream.download(out), expected);
    }
}

/// One message whose every product has the largest size, and in the last coefficient the same sign.
template <typename Digit>
void check_worst(const Stream& stream, size_t columns) {
    constexpr u64 q = largest_prime;
    constexpr size_t d = 32;
    constexpr Digit digit = std::numeric_limits<Digit>::max();
    const AjtaiHash hash(stream.device(), Field(q), {d, 1, columns, DigitType::of<Digit>()},
                         Residues(d * columns, q / 2));
    const Buffer<u64> out(stream.device(), d);
    hash.hash(stream, stream.upload(std::vector<Digit>(d * columns, digit)), out);
    Residues expected;
    for (i64 k = 0; k < i64{d}; ++k)
        expected.push_back(residue_of(__int128_t{q / 2} * digit * columns * (2 * k + 2 - i64{d}), q));
    EXPECT_EQ(stream.download(out), expected) << columns;
}

// Three primes reach just past 2^16 elements of bytes, and the largest key has 2^23.
TEST_P(CommitBareHash, TheWorstMessageIsExactModuloTheLargestPrime) {
    for (const size_t columns : {65600, 66000}) check_worst<u8>(stream, columns);
    if (full() && (device.info().is_gpu || device.info().id == Device::open("cpu").info().id))
        check_worst<u32>(stream, AjtaiHash::max_key_bytes / sizeof(u64) / 32);
}

TEST_P(CommitBareHash, ACommitmentsMatrixGivesItsBlockHashes) {
    const CommitKey key(device, {.degree = 32, .rank = 3, .block_elements = 24}, {.allow_weak = true});
    const Buffer<u8> message = stream.upload(random.vector<u8>(2000));
    const Buffer<u32> hashes(device, size_t{3} * 3 * 32);
    AjtaiHash(device, Field::koalabear(), {32, 3, 24}, key.matrix(24)).hash(stream, message, hashes);
    EXPECT_EQ(stream.download(hashes), CommitTree(key, stream, message).block_hashes());
}

TEST_P(CommitBareHash, MistakesAreNamed) {
    const std::vector<u32> key(64);
    const Field field(257);
    EXPECT_FAILS(InputError, "the key has 64 coefficients", AjtaiHash(device, field, {32, 1, 1}, key));
    EXPECT_FAILS(InputError, "not 12", AjtaiHash(device, field, {32, 1, 2, {12}}, key));
    EXPECT_FAILS(InputError, "is not possible", AjtaiHash(device, field, {32, pow2(63), 2}, key));
    const AjtaiHash hash(device, field, {16, 1, 4}, key);
    const Buffer<u32> out(device, 16);
    EXPECT_FAILS(InputError, "for unsigned 8-bit digits, but these are signed 32-bit",
                 hash.hash(stream, Buffer<i32>(), out));
    EXPECT_FAILS(InputError, "2 messages have hashes of 32", hash.hash(stream, Buffer<u8>(device, 65), out));
}

TEST(CommitSecurity, AgreesWithThePublishedFiguresOfDilithiumAndFalcon) {
    EXPECT_EQ(static_cast<int>(estimate_security(SisProblem{8380417, 1024, 2304, 350209}).infinity_bits), 123);
    EXPECT_EQ(static_cast<int>(estimate_security(SisProblem{12289, 512, 1024, {}, 5833.9072}).euclidean_bits), 121);
    EXPECT_EQ(estimate_security(SisProblem{12289, 512, 1024, 6144}).infinity_bits, 0);
    EXPECT_FAILS(InputError, "a bound in one of the norms", estimate_security(SisProblem{12289, 512, 1024}));
    EXPECT_FAILS(InputError, "the rows must be", estimate_security(SisProblem{12289, 0, 1024, 1}));
}

TEST(CommitSecurity, CountsWagnersAttackWhereColumnsAreMany) {
    // 2^15 lists of 64 columns each, and 992 bits to cancel in 16 steps.
    EXPECT_NEAR(estimate_security(SisProblem{0x1p31, 32, pow2(21), 1}).infinity_bits, 15 + 62, 1e-9);
}

}  // namespace
}  // namespace ringmill::test
