// A quick, seeded stand-in for the fuzzer.
#include "ringmill/gfn_report.hpp"
#include "tests/common/testing.hpp"
#include "tests/fuzz/targets.hpp"

namespace ringmill::test {
namespace {

/// Headers matter most, so places near the start come more often.
std::string mutated(std::string bytes, Random& random) {
    const size_t at = random.below(std::min<u64>(bytes.size(), pow2(4 + random.below(12))));
    const size_t span = 1 + random.below(8);
    switch (random.below(5)) {
        case 0:
            return bytes.substr(0, at);
        case 1:
            return bytes.erase(at, span);
        case 2:
            return bytes.insert(at, bytes.substr(random.below(bytes.size()), span));
        case 3:
            return bytes.replace(at, span, span, random.below(2) == 0 ? '\0' : '\xff');
        default:
            bytes[at] = static_cast<char>(bytes[at] ^ 1 << random.below(8));
            return bytes;
    }
}

TEST(Parsers, TakeTheirSamplesAndSurviveDamage) {
    Random random(1);
    for (const auto& [name, target] : fuzz_targets()) {
        size_t refused = 0;
        for (const std::string& bytes : target.samples) {
            EXPECT_TRUE(target.accepts(bytes)) << name;
            for (int round = 0; round < (full() ? 1000 : 100); ++round) {
                const std::string damaged = mutated(bytes, random);
                EXPECT_NO_THROW(refused += target.accepts(damaged) ? 0 : 1)
                    << name << ' ' << testing::PrintToString(damaged);
            }
        }
        EXPECT_GT(refused, 0) << name;
    }
}

TEST(Parsers, RefuseWhatNoRunWritesUnderARightChecksum) {
    const auto accepts = [](const char* name, size_t at, std::string_view bytes) {
        const FuzzTarget& target = fuzz_targets().at(name);
        return target.accepts(std::string(target.samples[0]).replace(at, bytes.size(), bytes));
    };
    EXPECT_FALSE(accepts("checkpoint", 32, "\x01"));      // The base.
    EXPECT_FALSE(accepts("checkpoint", 54, "\xff\xff"));  // The seconds are not a number.
    EXPECT_FALSE(accepts("sieve", 37, "\x80"));           // Base 120, of a range that ends at 111.
    EXPECT_FAILS(InputError, "no work takes -1 seconds",
                 GfnReport::from_json(R"({"n":1,"b":6,"verdict":"prime","seconds":-1})"));
}

}  // namespace
}  // namespace ringmill::test
