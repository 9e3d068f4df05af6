// NTTs over lists of primes, incomplete NTTs, and their products.
#include "ringmill/ntt.hpp"
#include "tests/ntt/batches.hpp"

namespace ringmill::test {
namespace {

constexpr u64 prime_50 = 1125899903827969;
constexpr u64 prime_61 = 0x1fffffffffe00001;
constexpr Order reversed = Order::bit_reversed;

/// Coefficient r of block i, which is f modulo X^k - g, by Horner's rule.
template <typename Word>
u64 value_at(const std::vector<Word>& f, const Field& field, const NttOptions& options, size_t i, size_t r) {
    const u64 p = field.modulus().to_u64();
    const unsigned log_order = options.log_size - options.log_block + (options.negacyclic ? 1 : 0);
    const u64 root = oracle::power(field.generator().to_u64(), (p - 1) >> log_order, p);
    const u64 g = oracle::multiply(oracle::power(options.shift.to_u64() % p, pow2(options.log_block), p),
                                   oracle::power(root, options.negacyclic ? 2 * i + 1 : i, p), p);
    std::vector<Word> part;
    for (size_t at = r; at < f.size(); at += pow2(options.log_block)) part.push_back(f[at]);
    return oracle::evaluate(part, g, p);
}

class NttLists : public OnDevice {
protected:
    /// Some values of each polynomial are compared, and the inverse must give back every coefficient and every gap.
    template <typename Word>
    void check(const std::vector<u64>& primes, NttOptions options, Arrangement arrangement = Arrangement::contiguous) {
        const size_t n = pow2(options.log_size);
        const size_t k = pow2(options.log_block);
        const std::vector<Field> fields(primes.begin(), primes.end());
        TestBatch<Word> data(random, random_layout(random, arrangement, 2 * primes.size(), n), n);
        SCOPED_TRACE(fmt::format("primes {}, block {}, shift {}, negacyclic {}, {}", fmt::join(primes, " "), k,
                                 options.shift.to_u64(), options.negacyclic, data.describe()));
        // The first list is the largest residues, and the second is any words.
        for (size_t j = 0; j < primes.size(); ++j)
            data.set_column(j, 0, Order::natural, std::vector<u64>(n, primes[j] - 1));
        const Batch batch = data.upload(stream);
        Ntt(device, fields, options).forward(stream, batch);
        TestBatch<Word> values = data;
        values.words = stream.download(data.buffer);

        const auto place = [&](Order order, size_t i) { return place_in(order, i / k, n / k) * k + i % k; };
        for (size_t j = 0; j < data.count; ++j) {
            const Field& field = fields[j % fields.size()];
            std::vector<Word> f(n);
            for (size_t i = 0; i < n; ++i)
                f[i] = data.words[data.place(j, place(options.input_order, i))] %= primes[j % primes.size()];
            for (size_t sample = 0; sample < std::min<size_t>(n, 8); ++sample) {
                const size_t i = n <= 8 ? sample : random.below(n);
                ASSERT_EQ(values.words[data.place(j, place(options.output_order, i))],
                          value_at(f, field, options, i / k, i % k));
            }
        }
        std::swap(options.input_order, options.output_order);
        Ntt(device, fields, options).inverse(stream, batch);
        EXPECT_TRUE(stream.download(data.buffer) == data.words);
    }

    /// Two polynomials for each prime, times one, in place.
    template <typename Word>
    void check_products(const std::vector<u64>& primes, NttOptions options) {
        const size_t n = pow2(options.log_size);
        const std::vector<Field> fields(primes.begin(), primes.end());
        const std::vector<Word> a = random.vector<Word>(2 * primes.size() * n);
        const std::vector<Word> b = random.vector<Word>(primes.size() * n);
        std::vector<Word> expected(a.size());
        for (size_t at = 0; at < a.size(); ++at) {
            const u64 p = primes[at / n % primes.size()];
            const u64 wrap =
                oracle::multiply(oracle::power(options.shift.to_u64(), n, p), options.negacyclic ? p - 1 : 1, p);
            const size_t first = at - at % n;
            for (size_t i = 0; i < n; ++i) {
                const u64 term = oracle::multiply(a[first + i], b[first % b.size() + (at - i) % n], p);
                expected[at] = (u128{expected[at]} + (i <= at % n ? term : oracle::multiply(term, wrap, p))) % p;
            }
        }
        const Buffer<Word> left = stream.upload(a);
        const Buffer<Word> right = stream.upload(b);
        const Ntt plan(device, fields, options);
        plan.forward(stream, left);
        plan.forward(stream, right);
        plan.multiply(stream, left, right, left);
        std::swap(options.input_order, options.output_order);
        Ntt(device, fields, options).inverse(stream, left);
        EXPECT_EQ(stream.download(left), expected);
    }

    std::vector<u32> transformed(u32 q, const NttOptions& options, const std::vector<u32>& input) {
        const Buffer<u32> data = stream.upload(input);
        Ntt(device, Field(q), options).forward(stream, data);
        return stream.download(data);
    }

    Random random{sampling_seed()};
};
RINGMILL_SUITE(NttLists, all_devices());

TEST_P(NttLists, SmallCasesMatchTheSchoolbook) {
    check<u64>({prime_60, 65537, prime_50}, {.log_size = 7, .output_order = reversed, .negacyclic = true});
    check_products<u32>({97, 3329}, {.log_size = 5, .output_order = reversed, .negacyclic = true, .log_block = 1});
}

TEST_P(NttLists, PrimesOfEverySizeShareABatch) {
    const std::vector<std::vector<u64>> lists{{65537, 786433},
                                              {65537, 1073479681},
                                              {babybear_prime, 65537, koalabear_prime},
                                              {prime_32, 65537},
                                              {prime_50, prime_60, prime_32},
                                              {prime_61, prime_50},
                                              {goldilocks_prime},
                                              {0x7ffffffffef00001, 65537},
                                              {goldilocks_prime, prime_64, 65537, prime_50}};
    for (const std::vector<u64>& primes : lists) {
        for (const unsigned log_size : {0, 3, 8, 10, 14}) {
            if (sampled() && random.below(8) != 0) continue;
            const NttOptions options{.log_size = log_size,
                                     .input_order = static_cast<Order>(random.below(2)),
                                     .output_order = static_cast<Order>(random.below(2)),
                                     .shift = random.below(2) == 0 ? 1 : 65538,  // That is 1 for one of the primes.
                                     .negacyclic = random.below(2) == 0,
                                     .log_block = static_cast<unsigned>(random.below(3) == 0 ? log_size / 2 : 0)};
            with_word(std::ranges::max(primes),
                      [&]<typename Word>(Word, u64) { check<Word>(primes, options, random_arrangement(random)); });
        }
    }
}

TEST_P(NttLists, WholeRowsAreExactAtTheLimitsOfLazyReduction) {
    if (device.info().runs_kernels) GTEST_SKIP() << "only the CPU takes rows whole";
    for (const u64 p : {u64{4296540161}, u64{562949955125249}, prime_50, u64{1125899908022273}, prime_60, prime_61}) {
        for (const unsigned log_size : {7, 10, 13, 16}) {
            for (const Order order : {Order::natural, reversed})
                check<u64>({p}, {.log_size = log_size,
                                 .input_order = order,
                                 .output_order = reversed,
                                 .shift = log_size,
                                 .negacyclic = order == reversed});
        }
    }
}

TEST_P(NttLists, ProductsMatchTheSchoolbook) {
    check_products<u32>({3329}, {.log_size = 8, .output_order = reversed, .negacyclic = true, .log_block = 1});
    if (sampled()) return;
    check_products<u32>({4294967197}, {.log_size = 6, .negacyclic = true, .log_block = 5});
    check_products<u64>({~u64{0} - 58}, {.log_size = 4, .shift = 3, .log_block = 4});
    check_products<u64>({prime_60, 97}, {.log_size = 6, .output_order = reversed, .shift = 5, .log_block = 2});
    check_products<u64>({goldilocks_prime, prime_50}, {.log_size = 7, .negacyclic = true});
}

TEST_P(NttLists, OtherLibrariesConventionsGiveTheirAnswers) {
    if (sampled()) GTEST_SKIP() << "each prime is another compilation";
    // From HEXL 1.2.5 and Lattigo 6.2.0.
    EXPECT_EQ(transformed(769, {.log_size = 3, .output_order = reversed, .root = 27, .negacyclic = true},
                          {1, 2, 3, 4, 5, 6, 7, 8}),
              (std::vector<u32>{457, 579, 261, 716, 361, 499, 39, 172}));
    EXPECT_EQ(transformed(769, {.log_size = 4, .output_order = reversed, .negacyclic = true},
                          {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}),
              (std::vector<u32>{665, 117, 216, 268, 455, 213, 167, 64, 437, 306, 484, 547, 327, 417, 208, 508}));

    // A power of X gives the tables that the standards print: the second of FIPS 203, Appendix A, and the end of FIPS
    // 204, Appendix B.
    std::vector<u32> power(256);
    power[2] = 1;
    std::vector<u32> values =
        transformed(3329, {.log_size = 8, .output_order = reversed, .root = 17, .negacyclic = true}, power);
    EXPECT_EQ(std::vector(values.begin(), values.begin() + 10),
              (std::vector<u32>{17, 0, 3329 - 17, 0, 2761, 0, 3329 - 2761, 0, 583, 0}));
    EXPECT_EQ(values[254], 3329 - 2154);
    std::swap(power[1], power[2]);
    values = transformed(8380417, {.log_size = 8, .output_order = reversed, .root = 1753, .negacyclic = true}, power);
    EXPECT_EQ((std::vector{values[0], values[2], values[4], values[254]}),
              (std::vector<u32>{1753, 6444997, 5720892, 7648983}));
}

TEST_P(NttLists, APrimeAndAListOfItKeepTheirOwnTables) {
    const Field field(65537);
    const NttOptions options{.log_size = 6};
    const std::vector<u32> f = random.vector<u32>(64);
    // Both plans live at once, which is when equal tables are shared.
    for (const Ntt& plan : {Ntt(device, std::vector{field}, options), Ntt(device, field, options)}) {
        const Buffer<u32> data = stream.upload(f);
        plan.forward(stream, data);
        const std::vector<u32> values = stream.download(data);
        for (size_t i = 0; i < f.size(); ++i) ASSERT_EQ(values[i], value_at(f, field, options, i, 0));
    }
}

TEST_P(NttLists, HostBatchesKeepEachRowWithItsPrime) {
    const std::vector<Field> primes{Field(97), Field(3329), Field(193)};
    const Ntt plan(device, primes, {.log_size = 5, .output_order = reversed});
    std::vector<u32> words = random.vector<u32>(size_t{3} * 32 * 5000);
    const Buffer<u32> whole = stream.upload(words);
    plan.forward(stream, whole);
    plan.forward_on_host(stream, words);
    EXPECT_TRUE(words == stream.download(whole));
}

TEST_P(NttLists, MistakesAreNamed) {
    const std::vector<Field> primes{Field(97), Field(113)};
    const Buffer<u32> words(device, 12);
    EXPECT_FAILS(InputError, "1 to 1024 primes, not 0", Ntt(device, std::vector<Field>(), {}));
    EXPECT_FAILS(InputError, "length 2^8 is too long for a negacyclic NTT in 3329",
                 Ntt(device, Field(3329), {.log_size = 8, .negacyclic = true}));
    EXPECT_FAILS(InputError, "needs blocks of 2^1",
                 Ntt(device, Field(3329), {.log_size = 8, .root = 289, .negacyclic = true}));
    EXPECT_FAILS(InputError, "exceed the length", Ntt(device, primes, {.log_size = 2, .log_block = 3}));
    EXPECT_FAILS(InputError, "a list of roots", Ntt(device, primes, {.log_size = 1, .root = 96}));
    EXPECT_FAILS(InputError, "2 primes, but 1 roots", Ntt(device, primes, {.log_size = 1, .roots = {96}}));
    const Ntt plan(device, primes, {.log_size = 2});
    EXPECT_FAILS(InputError, "3 polynomials are not a multiple of the 2 primes", plan.forward(stream, words));
    EXPECT_FAILS(InputError, "do not repeat",
                 plan.multiply(stream, words.slice(4), Buffer<u32>(device, 16), words.slice(4)));
}

}  // namespace
}  // namespace ringmill::test
