#include "ringmill/rns.hpp"

#include "tests/ntt/batches.hpp"

namespace ringmill::test {
namespace {

class PolyRns : public OnDevice {
protected:
    template <typename Word>
    void check(const std::vector<u64>& primes, Form form, size_t length) {
        SCOPED_TRACE(
            fmt::format("primes {}, form {}, length {}", fmt::join(primes, " "), static_cast<int>(form), length));
        const RnsOps ops(device, std::vector<Field>(primes.begin(), primes.end()), form);
        const size_t rows = 2 * primes.size();
        std::vector<Word> a = random.vector<Word>(rows * length);
        const std::vector<Word> b = random.vector<Word>(primes.size() * length);
        a[0] = primes[0];
        a.back() = ~Word{0};
        const Buffer<Word> left = stream.upload(a);
        const Buffer<Word> right = stream.upload(b);
        const Buffer<Word> out(device, a.size());

        // `expected` takes a word's index, its prime, and the stored form of 1 and its inverse.
        const auto compare = [&](std::string_view what, auto expected) {
            const std::vector<Word> found = stream.download(out);
            for (size_t row = 0; row < rows; ++row) {
                const u64 p = primes[row % primes.size()];
                const u64 one = form == Form::canonical ? 1 : (u128{1} << 8 * sizeof(Word)) % p;
                const u64 unscale = oracle::power(one, p - 2, p);
                for (size_t i = row * length; i < (row + 1) * length; ++i)
                    ASSERT_EQ(found[i], expected(i, p, one, unscale)) << what << ' ' << i;
            }
        };
        ops.add(stream, length, left, right, out);
        compare("add", [&](size_t i, u64 p, u64, u64) -> u64 { return (u128{a[i]} + b[i % b.size()]) % p; });
        ops.subtract(stream, length, right, left, out);
        compare("subtract",
                [&](size_t i, u64 p, u64, u64) -> u64 { return (u128{b[i % b.size()]} + p - a[i] % p) % p; });
        ops.multiply(stream, length, left, right, out);
        compare("multiply", [&](size_t i, u64 p, u64, u64 unscale) {
            return oracle::multiply(oracle::multiply(a[i], b[i % b.size()], p), unscale, p);
        });
        stream.copy(out, left);
        ops.invert(stream, length, out, out);
        compare("invert", [&](size_t i, u64 p, u64 one, u64 unscale) {
            return oracle::multiply(oracle::power(oracle::multiply(a[i], unscale, p), p - 2, p), one, p);
        });
        ops.powers(stream, length, left.slice(0, rows), out);
        compare("powers", [&](size_t i, u64 p, u64 one, u64 unscale) {
            return oracle::multiply(oracle::power(oracle::multiply(a[i / length], unscale, p), i % length, p), one, p);
        });

        std::vector<Word> sums(rows);
        for (size_t i = 0; i < a.size(); ++i)
            sums[i / length] = (u128{sums[i / length]} + a[i]) % primes[i / length % primes.size()];
        ops.sum(stream, length, left, out.slice(0, rows));
        EXPECT_EQ(stream.download(out.slice(0, rows)), sums);
    }

    Random random{sampling_seed()};
};
RINGMILL_SUITE(PolyRns, all_devices());

TEST_P(PolyRns, SmallCasesMatchTheSchoolbook) { check<u64>({prime_60, 17}, Form::montgomery, 300); }

TEST_P(PolyRns, EveryFormAndLengthMatchesTheSchoolbook) {
    for (const Form form : {Form::canonical, Form::montgomery}) {
        for (const size_t length : {1, 17, 1025}) {
            check<u32>({3, 4294967291, babybear_prime}, form, length);
            check<u64>({~u64{0} - 58, 3, goldilocks_prime, pow2(40) - 195}, form, length);
        }
    }
}

TEST_P(PolyRns, MistakesAreNamed) {
    const RnsOps ops(device, std::vector{Field(17), Field(19)});
    const Buffer<u32> words(device, 12);
    EXPECT_FAILS(InputError, "3 rows are not a multiple of the 2 primes", ops.invert(stream, 4, words, words));
    EXPECT_FAILS(InputError, "does not repeat", ops.add(stream, 2, words, Buffer<u32>(device, 8), words));
    EXPECT_FAILS(InputError, "overlap", ops.add(stream, 2, words, words.slice(8), words));
    EXPECT_FAILS(InputError, "one after the other", ops.invert(stream, 2, {words, {Arrangement::row_major}}, words));
    EXPECT_FAILS(InputError, "at least one word", ops.sum(stream, 0, words, words));
}

}  // namespace
}  // namespace ringmill::test
