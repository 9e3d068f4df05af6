#include <map>
#include <thread>

#include "ringmill/ntt.hpp"
#include "tests/ntt/batches.hpp"

namespace ringmill::test {
namespace {

constexpr std::array orders{Order::natural, Order::bit_reversed};

/// A polynomial and its values by Horner's rule, from which a batch's polynomials are made by linearity.
struct Pair {
    std::vector<u64> coefficients, values;
};

enum class Kind { cyclic, coset, negacyclic };

NttOptions options_for(const Field& field, unsigned log_size, Kind kind) {
    if (kind == Kind::cyclic) return {.log_size = log_size};
    if (kind == Kind::coset) return {.log_size = log_size, .shift = 0xfedcba9876543210};
    return {.log_size = log_size, .shift = log_size % 2 == 0 ? 1 : field.generator(), .negacyclic = true};
}

std::pair<u64, u64> first_point_and_ratio(const Field& field, const NttOptions& options) {
    const u64 p = field.modulus().to_u64();
    const unsigned log_order = options.log_size + (options.negacyclic ? 1 : 0);
    u64 root = oracle::power(field.generator().to_u64(), (p - 1) >> log_order, p);
    if (options.root) root = oracle::power(options.root->to_u64(), pow2(field.two_adicity() - log_order), p);
    if (!options.negacyclic) return {options.shift.to_u64() % p, root};
    return {oracle::multiply(options.shift.to_u64(), root, p), oracle::multiply(root, root, p)};
}

/// The schoolbook transform is slow, so each is made once.
const Pair& schoolbook(const Field& field, const NttOptions& options) {
    static std::map<std::array<u64, 4>, Pair> known;
    const u64 p = field.modulus().to_u64();
    const auto [first, ratio] = first_point_and_ratio(field, options);
    Pair& pair = known[{p, options.log_size, first, ratio}];
    if (pair.values.empty()) {
        pair.coefficients = Random(p + options.log_size).vector<u64>(pow2(options.log_size));
        pair.values = values_at_powers(pair.coefficients, first, ratio, pair.coefficients.size(), p);
    }
    return pair;
}

class NttTransform : public OnDevice {
protected:
    /// Compares every word of the output, gaps too, for one call with random counts, strides and placement.
    template <typename Word>
    void check(const Stream& on, const Field& field, const NttOptions& options, bool inverse, Arrangement arrangement) {
        const u64 p = field.modulus().to_u64();
        const size_t n = pow2(options.log_size);
        const size_t count = std::array{2, 3, 16, 33}[random.below(n > 1024 ? 2 : 4)];
        const unsigned degree =
            random.below(4) == 0 && (mixes_layouts || arrangement == Arrangement::row_major) ? 2 : 1;
        const bool in_place = random.below(2) == 0;
        const Arrangement other = mixes_layouts ? random_arrangement(random) : arrangement;
        TestBatch<Word> in(random, random_layout(random, arrangement, count, n, degree), n);
        TestBatch<Word> out =
            in_place ? in : TestBatch<Word>(random, random_layout(random, other, count, n, degree), n);
        TestBatch<Word> expected = out;

        const Pair& pair = schoolbook(field, options);
        for (size_t column = 0; column < count * degree; ++column) {
            const u64 multiplier = random.below(p);
            Pair scaled = pair;
            for (u64& x : scaled.coefficients) x = oracle::multiply(x, multiplier, p);
            for (u64& x : scaled.values) x = oracle::multiply(x, multiplier, p);
            if (inverse) std::swap(scaled.coefficients, scaled.values);
            for (u64& x : scaled.coefficients) x += p * random.below((static_cast<Word>(-1) - x) / p + 1);
            in.set_column(column / degree, column % degree, options.input_order, scaled.coefficients);
            expected.set_column(column / degree, column % degree, options.output_order, scaled.values);
        }

        const Ntt ntt(on.device(), field, options);
        const Batch from = in.upload(on);
        const Batch to = in_place ? from : out.upload(on);
        inverse ? ntt.inverse(on, from, to) : ntt.forward(on, from, to);
        ASSERT_TRUE(on.download((in_place ? in : out).buffer) == expected.words)
            << field.name() << (inverse ? " inverse, orders " : " forward, orders ") << int(options.input_order)
            << int(options.output_order) << ", negacyclic " << options.negacyclic << ", shift "
            << options.shift.to_u64() << ": " << in.describe() << (in_place ? " in place" : " to " + out.describe());
        EXPECT_TRUE(in_place || on.download(in.buffer) == in.words);
    }

    void check(const Stream& on, u64 p, const NttOptions& options, bool inverse, Arrangement arrangement) {
        with_word(p, [&](auto word, u64) { check<decltype(word)>(on, Field(p), options, inverse, arrangement); });
    }

    /// Every ordering, way, kind and arrangement at every length, or one in `rarity` of them.
    void sweep(u64 p, size_t rarity) {
        for (unsigned variant = 0; variant < 13 * 48; ++variant) {
            if (random.below(rarity) != 0) continue;
            NttOptions options = options_for(Field(p), variant / 48, static_cast<Kind>(variant / 16 % 3));
            options.input_order = orders[variant % 2];
            options.output_order = orders[variant / 2 % 2];
            check(stream, p, options, variant / 4 % 2 == 1, static_cast<Arrangement>(variant / 8 % 2));
        }
    }

    void sweep(u64 p) { sweep(p, sampled() ? 150 : 1); }

    /// Compares a few values of the first and the last polynomial with Horner's rule, and goes back again.
    template <typename Word>
    void spot_check(const Field& field, NttOptions options, size_t count, Arrangement arrangement) {
        const u64 p = field.modulus().to_u64();
        const size_t n = pow2(options.log_size);
        TestBatch<Word> data(random, {arrangement, count, arrangement == Arrangement::row_major ? count : n}, n);
        SCOPED_TRACE(field.name() + " " + data.describe());
        const Batch batch = data.upload(stream);
        const Ntt there(device, field, options);
        there.forward(stream, batch);

        const auto [first, ratio] = first_point_and_ratio(field, options);
        for (size_t j = 0; j < count; j += std::max<size_t>(count - 1, 1)) {
            const std::vector<Word> coefficients = data.column(j, 0, options.input_order);
            for (const size_t i : {n - 1, size_t{random.below(n)}}) {
                const size_t place = data.place(j, place_in(options.output_order, i, n));
                const u64 point = oracle::multiply(first, oracle::power(ratio, i, p), p);
                ASSERT_EQ(stream.download(data.buffer.slice(place, 1))[0], oracle::evaluate(coefficients, point, p))
                    << i;
            }
        }

        std::swap(options.input_order, options.output_order);
        const Ntt back(device, field, options);
        back.inverse(stream, batch);
        const size_t tables = there.table_bytes() + back.table_bytes();
        EXPECT_TRUE(n < pow2(24) || tables <= n * sizeof(Word) / 50) << tables;
        for (size_t i = 0; i < count * n; ++i) data.words[i] %= p;
        EXPECT_TRUE(stream.download(data.buffer) == data.words);
    }

    void spot_check(u64 p, unsigned log_size, size_t count, Arrangement arrangement) {
        const Field field(p);
        NttOptions options =
            options_for(field, log_size, static_cast<Kind>(random.below(log_size < field.two_adicity() ? 3 : 2)));
        options.input_order = orders[random.below(2)];
        options.output_order = orders[random.below(2)];
        with_word(p, [&](auto word, u64) { spot_check<decltype(word)>(field, options, count, arrangement); });
    }

    void every_long_length(u64 p) {
        const bool slow = sampled() || device.info().id == "cpu:scalar";
        const bool far = full() && !device.info().runs_kernels;
        const unsigned longest = full() && device.info().is_gpu ? 27 : slow ? 16 : far ? 24 : 21;
        for (unsigned log_size = sampled() ? 16 : 13; log_size <= std::min(longest, Field(p).two_adicity());
             ++log_size) {
            spot_check(p, log_size, 1, Arrangement::contiguous);
            if (log_size <= 22 && !sampled()) spot_check(p, log_size, 3, Arrangement::row_major);
        }
    }

    Random random{sampling_seed()};
    bool mixes_layouts = !device.info().runs_kernels || !full();
};
RINGMILL_SUITE(NttTransform, all_devices());

TEST_P(NttTransform, SmallCasesMatchTheSchoolbook) {
    check(stream, babybear_prime, {.log_size = 10, .shift = 5}, true, Arrangement::contiguous);
    check(stream, goldilocks_prime,
          {.log_size = 5, .input_order = Order::bit_reversed, .output_order = Order::bit_reversed}, false,
          Arrangement::row_major);
}

TEST_P(NttTransform, GoldilocksMatchesTheSchoolbook) { sweep(goldilocks_prime); }
TEST_P(NttTransform, BabyBearMatchesTheSchoolbook) { sweep(babybear_prime); }
TEST_P(NttTransform, KoalaBearMatchesTheSchoolbook) { sweep(koalabear_prime); }
TEST_P(NttTransform, A60BitPrimeMatchesTheSchoolbook) { sweep(prime_60); }

TEST_P(NttTransform, PrimesWithNoSpareBitAndTinyOnesMatchTheSchoolbook) {
    for (const u64 p : {prime_32, prime_64, u64{65537}})
        sweep(p, sampled() ? 300 : device.info().runs_kernels ? 40 : 4);
    check(stream, 3, {.log_size = 1}, true, Arrangement::contiguous);
}

TEST_P(NttTransform, TheCallersRootIsSquaredDown) {
    check(stream, goldilocks_prime, {.log_size = 9, .root = 0x64fdd1a46201e246}, false, Arrangement::contiguous);
    check(stream, babybear_prime, {.log_size = 6, .root = 137, .negacyclic = true}, true, Arrangement::row_major);
}

// These drive sums and carries as far as they go. The transform of a constant is n times it, then zeros.
TEST_P(NttTransform, ExtremeWordsAreReduced) {
    for (const u64 p : {goldilocks_prime, koalabear_prime}) {
        with_word(p, [&]<typename Word>(Word, u64) {
            const std::array<Word, 5> extremes{Word(p - 1), Word(-1), 0, Word(p), Word(0xffffffff)};
            const Field field(p);
            const Ntt ntt(device, field, {.log_size = 8});
            for (size_t round = 0; round < 40; ++round) {
                std::vector<Word> words(256);
                for (size_t i = 0; i < words.size(); ++i) {
                    words[i] = extremes[round < 5 ? round : round < 13 ? 1 + (i >> (round - 5) & 1) : random.below(5)];
                }
                const Buffer<Word> data = stream.upload(words);
                ntt.forward(stream, data);
                const std::vector<Word> values = stream.download(data);
                ASSERT_EQ(std::vector<u64>(values.begin(), values.end()),
                          values_at_powers(words, 1, field.root_of_unity(8).to_u64(), 256, p));
            }
        });
    }
}

TEST_P(NttTransform, LoweredLimitsChangeNothing) {
    if (!device.info().runs_kernels) GTEST_SKIP() << "the limits are those of kernels";
    const Stream limited(Device::open(GetParam(), {.group_size_limit = 64, .local_memory_limit = 16 * KiB}));
    check(limited, goldilocks_prime, {.log_size = 12}, false, Arrangement::contiguous);
    check(limited, babybear_prime, {.log_size = 12, .shift = 3}, true, Arrangement::row_major);
    device = limited.device();
    spot_check<u32>(Field::babybear(), {.log_size = 14}, 2, Arrangement::contiguous);
}

TEST_P(NttTransform, LongGoldilocksMatchesHornersRule) { every_long_length(goldilocks_prime); }
TEST_P(NttTransform, LongBabyBearMatchesHornersRule) { every_long_length(babybear_prime); }
TEST_P(NttTransform, LongOtherPrimesMatchHornersRule) {
    if (sampled()) GTEST_SKIP() << "in the full suite";
    every_long_length(koalabear_prime);
    every_long_length(prime_60);
}

// With little memory, a batch in natural order goes through scratch memory in parts, or is reversed in place.
TEST_P(NttTransform, NaturalOrderNeedsNoRoomForACopy) {
    if (!device.info().runs_kernels) GTEST_SKIP() << "the CPU always reverses in place";
    for (const size_t limit : {MiB, 4 * MiB}) {
        device = Device::open(GetParam(), {.memory_limit = limit});
        spot_check<u32>(Field::babybear(), {.log_size = 14, .shift = 5}, 5, Arrangement::contiguous);
    }
}

TEST_P(NttTransform, EveryOrderingOfLongBatchesMatchesHornersRule) {
    if (!device.info().is_gpu) GTEST_SKIP() << "these lengths use clusters and large groups";
    for (unsigned variant = 0; variant < 8 * 4; ++variant) {
        const NttOptions options{13 + variant / 4, orders[variant % 2], orders[variant / 2 % 2], 1 + variant % 3};
        spot_check<u32>(Field::babybear(), options, 3, Arrangement::contiguous);
        if (variant % 4 == 0) spot_check<u64>(Field::goldilocks(), options, 3, Arrangement::contiguous);
    }
}

TEST_P(NttTransform, OneCallTakesMoreThanFourBillionElements) {
    if (!full() || !device.info().is_gpu || device.info().max_buffer_bytes < 17 * GiB)
        GTEST_SKIP() << "needs a large GPU";
    constexpr size_t n = pow2(20);
    constexpr size_t count = pow2(12) + 1;
    const Field field = Field::babybear();
    const Buffer<u32> data(device, count * n);
    for (const Arrangement arrangement : {Arrangement::contiguous, Arrangement::row_major}) {
        // Only the last polynomial is not zero, and only in its last coefficient, which is the last word.
        stream.clear(data);
        stream.upload(data.slice(data.size() - 1), std::vector<u32>{7});
        Ntt(device, field, {.log_size = 20}).forward(stream, {data, {arrangement}});
        for (const size_t i : {size_t{0}, size_t{1}, n - 1, size_t{random.below(n)}}) {
            const size_t last = arrangement == Arrangement::row_major ? i * count + count - 1 : (count - 1) * n + i;
            const u64 power = oracle::power(field.root_of_unity(20).to_u64(), i * (n - 1), babybear_prime);
            EXPECT_EQ(stream.download(data.slice(last, 1))[0], oracle::multiply(7, power, babybear_prime));
        }
        EXPECT_EQ(stream.download(data.slice(0, count - 1)), std::vector<u32>(count - 1));
    }
}

TEST_P(NttTransform, HostBatchesPassThroughASmallDevice) {
    const Stream small(Device::open(GetParam(), {.memory_limit = device.info().runs_kernels ? 100 * KiB : 0}));
    const Ntt streamed(small.device(), Field::babybear(), {.log_size = 8});
    const Ntt resident(device, Field::babybear(), {.log_size = 8});
    for (unsigned round = 0; round < 8; ++round) {
        TestBatch<u32> data(
            random, random_layout(random, static_cast<Arrangement>(round % 2), 211, 256, round < 4 ? 1 : 4), 256);
        const Batch batch = data.upload(stream);
        round % 3 == 0 ? resident.inverse(stream, batch) : resident.forward(stream, batch);
        round % 3 == 0 ? streamed.inverse_on_host(small, data.words, data.layout)
                       : streamed.forward_on_host(small, data.words, data.layout);
        ASSERT_TRUE(data.words == stream.download(data.buffer)) << data.describe();
    }
}

TEST_P(NttTransform, PlansShareTablesAndThreadsSharePlans) {
    const Stream tight(Device::open(GetParam(), {.threads = 1, .memory_limit = 700 * KiB}));
    const Buffer<u32> data = tight.upload(std::vector<u32>(1024));
    std::vector<Ntt> plans;
    while (plans.size() < 200)
        plans.emplace_back(tight.device(), Field::babybear(), NttOptions{.log_size = 10}).forward(tight, data);
    EXPECT_GT(plans.size() * plans[0].table_bytes(), 700 * KiB);

    const Pair& pair = schoolbook(Field::babybear(), {.log_size = 10});
    const Ntt shared(device, Field::babybear(), {.log_size = 10});
    std::vector<std::thread> threads;
    while (threads.size() < 8) {
        threads.emplace_back([&] {
            std::vector<u32> words;
            for (const u64 coefficient : pair.coefficients) words.push_back(coefficient % babybear_prime);
            shared.forward_on_host(Stream(device), words);
            EXPECT_TRUE(std::equal(words.begin(), words.end(), pair.values.begin()));
        });
    }
    for (std::thread& thread : threads) thread.join();
}

TEST_P(NttTransform, BitReversalReducesOnlyAFieldsWords) {
    for (unsigned variant = 0; variant < 15 * 4; ++variant) {
        with_word(variant % 2 == 0 ? 3 : prime_64, [&]<typename Word>(Word, u64 p) {
            const bool reduces = random.below(2) == 0;
            const size_t n = pow2(variant / 4);
            const unsigned degree = 1 + random.below(2);
            const auto arrangement = static_cast<Arrangement>(variant / 2 % 2);
            TestBatch<Word> in(random, random_layout(random, arrangement, 3, n, degree), n);
            const bool in_place = random.below(2) == 0;
            TestBatch<Word> out =
                in_place ? in : TestBatch<Word>(random, random_layout(random, arrangement, 3, n, degree), n);
            const Batch to = out.upload(stream);
            const BitReversal plan =
                reduces ? BitReversal(device, Field(p), variant / 4) : BitReversal(device, variant / 4);
            plan.apply(stream, in_place ? to : in.upload(stream), to);
            for (size_t column = 0; column < size_t{3} * degree; ++column) {
                std::vector<Word> words = in.column(column / degree, column % degree);
                for (Word& word : words) word = reduces ? word % p : word;
                out.set_column(column / degree, column % degree, Order::bit_reversed, {words.begin(), words.end()});
            }
            ASSERT_TRUE(stream.download(out.buffer) == out.words) << in.describe() << " to " << out.describe();
        });
    }
}

TEST_P(NttTransform, ColumnsOfOneMatrixAreApart) {
    TestBatch<u32> matrix(random, {Arrangement::row_major, 7, 7}, 64);
    matrix.upload(stream);
    const Layout three{Arrangement::row_major, 3, 7};
    const Ntt ntt(device, Field::babybear(), {.log_size = 6});
    for (const size_t shared : {2, 5}) {
        const Batch other(matrix.buffer.slice(shared), {Arrangement::row_major, 3, 7});
        const Ntt shorter(device, Field::babybear(), {.log_size = 5});
        EXPECT_FAILS(InputError, "overlap in part", shorter.forward(stream, {matrix.buffer, three}, other));
    }
    ntt.forward(stream, {matrix.buffer.slice(4), three}, {matrix.buffer.slice(1), three});
    const u64 root = Field::babybear().root_of_unity(6).to_u64();
    for (size_t j = 1; j < 4; ++j) {
        matrix.set_column(j, 0, Order::natural, values_at_powers(matrix.column(j + 3, 0), 1, root, 64, babybear_prime));
    }
    EXPECT_EQ(stream.download(matrix.buffer), matrix.words);
}

TEST_P(NttTransform, BadInputIsRefusedBeforeAnythingIsWritten) {
    const Field field = Field::babybear();
    EXPECT_FAILS(InputError, "ntt: length 2^28 is too long for babybear", Ntt(device, field, {.log_size = 28}));
    EXPECT_FAILS(InputError, "too long", Ntt(device, field, {.log_size = 27, .negacyclic = true}));
    EXPECT_FAILS(InputError, "too long", Ntt(device, field, {.log_size = ~0U, .negacyclic = true}));
    EXPECT_FAILS(InputError, "has order 2^3, but at least 2^4",
                 Ntt(device, field, {.log_size = 4, .root = field.root_of_unity(3)}));
    EXPECT_FAILS(InputError, "not a power of two", Ntt(device, field, {.log_size = 4, .root = 31}));
    EXPECT_FAILS(InputError, "not a power of two", Ntt(device, field, {.root = 0}));
    EXPECT_FAILS(InputError, "shift is zero", Ntt(device, field, {.shift = babybear_prime}));

    const Ntt ntt(device, field, {.log_size = 4});
    const std::vector<u32> words = random.vector<u32>(64);
    const Buffer<u32> data = stream.upload(words);
    EXPECT_FAILS(InputError, "whole number of polynomials of length 16", ntt.forward(stream, data.slice(0, 24)));
    EXPECT_FAILS(InputError, "need 80 words", ntt.forward(stream, {data, {.count = 5}}));
    EXPECT_FAILS(InputError, "too small", ntt.forward(stream, {data, {.count = pow2(56), .stride = pow2(56)}}));
    EXPECT_FAILS(InputError, "stride of 15", ntt.forward(stream, {data, {.count = 2, .stride = 15}}));
    EXPECT_FAILS(InputError, "needs a count", ntt.forward(stream, {data, {.stride = 16}}));
    EXPECT_FAILS(InputError, "not 3", ntt.forward(stream, {data, {.degree = 3}}));
    EXPECT_FAILS(InputError, "words of 64 bits", ntt.forward(stream, data.as<u64>()));
    EXPECT_FAILS(InputError, "the output has 1", ntt.forward(stream, data.slice(0, 32), data.slice(32, 16)));
    EXPECT_FAILS(InputError, "overlap in part", ntt.forward(stream, data.slice(0, 32), data.slice(16, 32)));
    EXPECT_FAILS(InputError, "overlap in part", ntt.inverse(stream, data, {data, {Arrangement::row_major}}));
    if (device.info().runs_kernels) {
        EXPECT_FAILS(InputError, "buffer is on cpu", ntt.forward(stream, Buffer<u32>(Device::open("cpu"), 64), data));
    }
    ntt.forward(stream, data.slice(0, 0));
    EXPECT_EQ(stream.download(data), words);
}

}  // namespace
}  // namespace ringmill::test
