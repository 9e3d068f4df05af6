// Automorphisms, challenges and projections.
#include <openssl/evp.h>

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>

#include "support/shake.hpp"
#include "tests/ring/oracle.hpp"

namespace ringmill::test {
namespace {

constexpr std::string_view seed_text = "transcript";
std::span<const std::byte> seed() { return std::as_bytes(std::span(seed_text)); }

size_t conductor_of(size_t d, MiddleTerm middle) { return d * std::array{6, 4, 3}[static_cast<int>(middle) + 1] / 2; }

/// Sixteen rows of the projection's matrix, as the manual defines them, from OpenSSL's ChaCha20.
std::vector<u32> tile_row(u64 number, size_t columns) {
    const std::array<u8, 32> key = Shake().absorb("ringmill projection 1").absorb(seed()).digest();
    const std::array<u64, 2> counter_and_nonce{0, number};
    std::vector<u32> words(round_up(columns, 16));
    auto* bytes = reinterpret_cast<u8*>(words.data());
    const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> cipher(EVP_CIPHER_CTX_new(),
                                                                                 EVP_CIPHER_CTX_free);
    int written = 0;
    EVP_EncryptInit(cipher.get(), EVP_chacha20(), key.data(), reinterpret_cast<const u8*>(counter_and_nonce.data()));
    EVP_EncryptUpdate(cipher.get(), bytes, &written, bytes, static_cast<int>(4 * words.size()));
    return words;
}

class RingSteps : public OnDevice {
protected:
    void check_automorphism(u64 q, size_t d, MiddleTerm middle, i64 k) {
        SCOPED_TRACE(testing::Message() << "q " << q << ", d " << d << ", middle " << static_cast<int>(middle) << ", k "
                                        << k);
        const size_t order = conductor_of(d, middle);
        const TestDigits in = TestDigits::make(random.below(8), stream, random, 2 * d);
        Residues expected(2 * d);
        Residues reduced;
        for (size_t element = 0; element < 2; ++element) {
            Integers spread(order + d);
            for (size_t i = 0; i < d; ++i)
                spread[residue_of(__int128_t{k} * i, order)] =
                    reduced.emplace_back(residue_of(in.values[element * d + i], q));
            add_reduced(std::span(expected).subspan(element * d, d), spread, q, middle);
        }
        const Ring ring(device, Field(q), d, middle);
        const TestWords out(device, q, 2 * d);
        ring.automorphism(stream, in.on_device, k, out.digits());
        EXPECT_EQ(out.download(stream), expected);
        const TestWords in_place(stream, q, reduced);
        ring.automorphism(stream, in_place.digits(), k, in_place.digits());
        EXPECT_EQ(in_place.download(stream), expected);
    }

    void check_projection(u64 q, size_t rows, size_t columns, size_t type) {
        SCOPED_TRACE(testing::Message() << "q " << q << ", " << rows << " x " << columns << ", type " << type);
        const TestDigits x = TestDigits::make(type, stream, random, columns);
        const TestDigits weights = TestDigits::make(type, stream, random, rows);
        Integers product(rows);
        Integers transposed(columns);
        std::vector<u32> words;
        for (size_t row = 0; row < rows; ++row) {
            if (row % 16 == 0) words = tile_row(row / 16, columns);
            for (size_t column = 0; column < columns; ++column) {
                const u32 bits = words[column / 16 * 16 + row % 16] >> 2 * (column % 16);
                const int entry = static_cast<int>(bits % 2) - static_cast<int>(bits / 2 % 2);
                product[row] += entry * x.values[column];
                transposed[column] += entry * weights.values[row];
            }
        }
        const auto reduced = [q](const Integers& all) {
            Residues residues;
            for (const __int128_t each : all) residues.push_back(residue_of(each, q));
            return residues;
        };
        const Ring ring(device, Field(q), 1);
        const TestWords down(device, q, rows);
        const TestWords up(device, q, columns);
        ring.project(stream, seed(), x.on_device, down.digits());
        ring.project_transposed(stream, seed(), weights.on_device, up.digits());
        EXPECT_TRUE(down.download(stream) == reduced(product));
        EXPECT_TRUE(up.download(stream) == reduced(transposed));
    }

    Random random{sampling_seed()};
};
RINGMILL_SUITE(RingSteps, all_devices());

TEST_P(RingSteps, SmallCasesMatchTheSchoolbook) {
    check_automorphism(largest_prime, 24, MiddleTerm::minus, 5);
    check_projection(labrador_prime, 20, 100, 7);
}

TEST_P(RingSteps, EveryAutomorphismMatchesTheSchoolbook) {
    using enum MiddleTerm;
    for (const auto& [d, middle] : std::vector<std::pair<size_t, MiddleTerm>>{
             {1, none}, {16, none}, {2, minus}, {24, minus}, {2, plus}, {18, plus}}) {
        const auto order = static_cast<i64>(conductor_of(d, middle));
        for (i64 k = -1; k < order; ++k) {
            if (std::gcd(k, order) == 1) check_automorphism(k % 4 == 1 ? 3 : largest_prime, d, middle, k);
        }
    }
    check_automorphism(4294967291, pow2(17), none, std::numeric_limits<i64>::min() + 12345);
}

TEST_P(RingSteps, ProjectionsMatchTheirDefinition) {
    for (size_t type = 0; type < 8; ++type)
        check_projection(type % 3 == 0 ? 4294967197 : largest_prime, 1 + random.below(300), 1 + random.below(3000),
                         type);
    check_projection(3, 1, 1, 0);
    // So long that it takes several launches on the CPU.
    if (!sampled()) check_projection(largest_prime, 1, pow2(22) + 21, 6);
}

TEST_P(RingSteps, MistakesAreNamed) {
    const Ring ring(device, Field(17), 24, MiddleTerm::minus);
    const Buffer<u32> words(device, 48);
    EXPECT_FAILS(InputError, "3 is not coprime to 72", ring.automorphism(stream, words, 3, words));
    EXPECT_FAILS(InputError, "the input has 2 elements", ring.automorphism(stream, words, 5, words.slice(24)));
    EXPECT_FAILS(InputError, "overlap", ring.project(stream, seed(), words, words));
    EXPECT_FAILS(InputError, "at most 65536 rows", ring.project(stream, seed(), words, Buffer<u32>(device, 65537)));
    EXPECT_FAILS(InputError, "are not 1 to 24", (void)ring.challenges(seed(), 1, {20, 5}));
    EXPECT_FAILS(InputError, "none of 4096 draws", (void)ring.challenges(seed(), 1, {20, 4, 1.5}));
    EXPECT_FAILS(InputError, "not positive", (void)ring.challenges(seed(), 1, {2, 0, -1}));
}

TEST(RingChallenges, HaveTheirWeightAndOperatorNorm) {
    const Device cpu = Device::open("cpu");
    for (const auto& [d, middle] : std::vector<std::pair<size_t, MiddleTerm>>{
             {64, MiddleTerm::none}, {72, MiddleTerm::minus}, {54, MiddleTerm::plus}}) {
        const size_t order = conductor_of(d, middle);
        const auto largest_norm = [&, degree = d](const std::vector<std::int8_t>& all) {
            double largest = 0;
            for (size_t first = 0; first < all.size(); first += degree) {
                const std::span one = std::span(all).subspan(first, degree);
                EXPECT_EQ(std::ranges::count(one, 1) + std::ranges::count(one, -1), 31);
                EXPECT_EQ(std::ranges::count(one, 2) + std::ranges::count(one, -2), 10);
                for (size_t k = 1; k < order; ++k) {
                    const std::complex root =
                        std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(order));
                    std::complex<double> value;
                    for (size_t i = degree; i-- > 0;) value = value * root + static_cast<double>(one[i]);
                    if (std::gcd(k, order) == 1) largest = std::max(largest, std::abs(value));
                }
            }
            return largest;
        };
        const Ring ring(cpu, Field(17), d, middle);
        const double bounded = largest_norm(ring.challenges(seed(), 100, {31, 10, 15}));
        EXPECT_LE(bounded, 15);
        EXPECT_GT(bounded, 14.9);
        EXPECT_GT(largest_norm(ring.challenges(seed(), 100, {31, 10})), 18);
    }
}

// The bound on the operator norm rounds the roots of unity, which must come out the same with any maths library.
TEST(RingChallenges, NoRootOfUnityIsNearATieInRounding) {
    for (const size_t order : {8192, 3072, 2304, 2592, 2916, 1728, 1944, 1458, 729}) {
        for (size_t i = 0; i < order; ++i) {
            const std::complex root =
                std::polar(0x1p20, 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(order));
            for (const double x : {root.real(), root.imag()})
                ASSERT_GT(std::abs(x - std::floor(x) - 0.5), 1e-6) << order << ' ' << i;
        }
    }
}

}  // namespace
}  // namespace ringmill::test
