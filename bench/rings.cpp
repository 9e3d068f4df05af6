// The bare Ajtai hash in the small rings of lattice proof systems, and the NTTs of homomorphic encryption.
#include <fmt/format.h>

#include "bench/bench.hpp"
#include "bench/data.hpp"
#include "field/primes.hpp"
#include "ringmill/ajtai.hpp"
#include "ringmill/ntt.hpp"

namespace ringmill::bench {
namespace {

/// One coefficient of each row of the first and the last hash is checked by its definition.
template <typename Word>
auto hash_messages(u64 q, size_t messages, size_t degree = 64) {
    return [=](const Stream& stream) {
        const AjtaiShape shape{.degree = degree, .rank = 16, .columns = 4096, .digits = DigitType::of<std::int8_t>()};
        const size_t d = shape.degree;
        const size_t block = shape.columns * d;
        const std::vector<Word> key = random_words<Word>(shape.rank * block, q, 1);
        const Buffer<std::int8_t> digits =
            stream.upload(random_words<u64>(messages * block / sizeof(u64), ~u64{0}, 2)).as<std::int8_t>();
        const Buffer<Word> hashes(stream.device(), messages * shape.rank * d);

        const Stopwatch setup;
        const AjtaiHash hash(stream.device(), Field(q), shape, key);
        Result result{.checked = true, .setup_seconds = setup.seconds()};
        result.timing = measure(stream, [&] { hash.hash(stream, digits, hashes); });

        const std::vector<Word> found = stream.download(hashes);
        for (const size_t message : {size_t{0}, messages - 1}) {
            const std::vector<std::int8_t> s = stream.download(digits.slice(message * block, block));
            for (size_t row = 0; row < shape.rank; ++row) {
                const size_t k = (5 * row + message) % d;
                __int128_t sum = 0;
                for (size_t i = 0; i < block; ++i)
                    sum += __int128_t{key[row * block + i - i % d + (k - i) % d]} * (i % d <= k ? +s[i] : -s[i]);
                result.checked &= found[(message * shape.rank + row) * d + k] == (sum % q + q) % q;
            }
        }
        return result;
    };
}

/// Negacyclic, with the values in bit-reversed order. The last polynomial is checked at one point, and the inverse must
/// give back the whole batch.
auto transform_rows(unsigned bits, size_t primes, unsigned log_size, size_t count, bool times_inverse = false) {
    return [=](const Stream& stream) {
        const size_t n = pow2(log_size);
        const std::vector<u64> moduli = largest_primes(bits, 17, primes);
        const std::vector<Field> fields(moduli.begin(), moduli.end());
        const std::vector<u64> input = random_words<u64>(count * n, moduli[0], 1);
        const Buffer<u64> data = stream.upload(input);

        const auto plan = [&](const NttOptions& options) {
            return primes == 1 ? Ntt(stream.device(), fields[0], options) : Ntt(stream.device(), fields, options);
        };

        const Stopwatch setup;
        const Ntt there = plan({.log_size = log_size, .output_order = Order::bit_reversed, .negacyclic = true});
        there.forward(stream, data);
        stream.synchronize();
        Result result{.setup_seconds = setup.seconds(), .setup_bytes = there.table_bytes()};
        const u64 expected = evaluate(std::vector(input.end() - static_cast<i64>(n), input.end()),
                                      fields.back().root_of_unity(log_size + 1).to_u64(), moduli.back());
        result.checked = stream.download(data.slice((count - 1) * n, 1))[0] == expected;
        const Ntt back = plan({.log_size = log_size, .input_order = Order::bit_reversed, .negacyclic = true});
        back.inverse(stream, data);
        result.checked &= stream.download(data) == input;
        result.timing =
            measure(stream, [&] { times_inverse ? back.inverse(stream, data) : there.forward(stream, data); });
        return result;
    };
}

}  // namespace

std::vector<Case> ring_cases() {
    constexpr u64 q32 = 4294967197;
    constexpr u64 q64 = ~u64{0} - 58;
    std::vector<Case> cases{{"ajtai/q4294967197/64x16x4096x256", hash_messages<u32>(q32, 256)},
                            {"ajtai/goldilocks/64x16x4096x256", hash_messages<u64>(0xffffffff00000001, 256)},
                            {"ajtai/goldilocks/128x16x4096x128", hash_messages<u64>(0xffffffff00000001, 128, 128)},
                            {"rns/p60x1/2^16x256", transform_rows(60, 1, 16, 256)},
                            {"rns/p60x32/2^16x256", transform_rows(60, 32, 16, 256)}};
    const auto is_wide = [](const Device& device) { return device.info().id.starts_with("cpu:avx"); };
    add_cpu_cases(cases, "ajtai/q32/64x16x4096x16", hash_messages<u32>(q32, 16), 1, is_wide);
    add_cpu_cases(cases, "ajtai/q64/64x16x4096x16", hash_messages<u64>(q64, 16), 1, is_wide);
    for (const unsigned bits : {50, 60}) {
        for (const unsigned log_size : {14, 15, 16}) {
            for (const bool inverse : {false, true}) {
                add_cpu_cases(cases,
                              fmt::format("rns/p{}x1/2^{}x32/{}", bits, log_size, inverse ? "inverse" : "forward"),
                              transform_rows(bits, 1, log_size, 32, inverse), 1,
                              [](const Device& device) { return device.info().id == "cpu:avx512"; });
            }
        }
    }
    return cases;
}

}  // namespace ringmill::bench
