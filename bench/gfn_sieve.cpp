// Sieves, with the host's share, by the wall clock.
#include "ringmill/gfn_sieve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "bench/bench.hpp"
#include "field/modulus.hpp"
#include "support/parallel.hpp"

namespace ringmill::bench {
namespace {

constexpr unsigned sieved_n = 17;
constexpr u32 low = 514'000'000;
constexpr u32 high = low + 1'000'000;

/// The median of up to five runs, each of which gives its own time.
Timing time_runs(const std::function<double()>& run) {
    std::vector<double> seconds;
    for (const Stopwatch all; seconds.size() < 5 && all.seconds() < 10;) seconds.push_back(run());
    std::sort(seconds.begin(), seconds.end());
    return {seconds[seconds.size() / 2], seconds.front(), seconds.back(), seconds.size()};
}

/// By trial division, of the first few survivors and of the bases between them.
bool starts_rightly(const GfnSurvivors& survivors) {
    const u32 last = survivors.bases.at(2);
    std::vector<u32> standing;
    for (u32 b = low; b <= last; b += 2) standing.push_back(b);
    constexpr u64 step = pow2(sieved_n + 1), span = step << 16;
    const auto depth = static_cast<u64>(survivors.depth);
    std::mutex mutex;
    parallel_for(default_thread_count(), ceil_div(depth, span), [&](size_t part, unsigned /*worker*/) {
        std::unique_lock lock(mutex);
        std::vector<u32> own = standing;
        lock.unlock();
        for (u64 divisor = part * span + step + 1; divisor <= std::min(depth, (part + 1) * span + 1); divisor += step) {
            const auto has_factor = [&](auto... primes) { return ((divisor % primes == 0) || ...); };
            if (has_factor(3U, 5U, 7U, 11U, 13U, 17U, 19U, 23U, 29U, 31U, 37U, 41U, 43U, 47U)) continue;
            const Modulus modulus(divisor);
            std::erase_if(own, [&](u32 b) { return modulus.power(b % divisor, pow2(sieved_n)) == divisor - 1; });
        }
        lock.lock();
        std::erase_if(standing, [&](u32 b) { return !std::ranges::binary_search(own, b); });
    });
    return std::ranges::equal(standing, std::span(survivors.bases).first(3));
}

auto whole_sieve(u64 depth) {
    return [=](const Stream& stream) {
        const Stopwatch setup;
        sieve_gfn(stream, sieved_n, low, high, {.depth = pow2(24)});
        Result result{.setup_seconds = setup.seconds()};
        GfnSurvivors survivors;
        result.timing = time_runs([&] {
            const Stopwatch clock;
            survivors = sieve_gfn(stream, sieved_n, low, high, {.depth = depth});
            return clock.seconds();
        });
        result.checked = starts_rightly(survivors);
        return result;
    };
}

/// A factor just above a round number.
struct Deep {
    unsigned n;
    const char* name;
    u32 b;
    GfnDivisor factor;
};

constexpr GfnDivisor quintillion = 1'000'000'000'000'000'000;

constexpr std::array<Deep, 4> deep_factors{{{17, "1e18", 494400530, quintillion + 16346513409},
                                            {21, "1e18", 926248304, quintillion + 148673134593},
                                            {17, "1e20", 1002399728, 100 * quintillion + 14740114374657},
                                            {21, "1e20", 1169366794, 100 * quintillion + 2428630990849}}};

/// Every base, for an interval of the primes that has the known factor in its middle. The time is for 10^15 of them.
auto deep_sieve(Deep known) {
    return [=](const Stream& stream) {
        const GfnDivisor half = stream.device().info().is_gpu ? pow2(46) : pow2(35);
        bool is_found = false;
        const GfnSieveOptions options{
            .depth = known.factor + half,
            .on_factor = [&](u32 b, GfnDivisor factor) { is_found |= b == known.b && factor == known.factor; },
            .from = known.factor - half};
        const Stopwatch setup;
        GfnSieve(known.n, 2, 1000000).run(stream, {.depth = options.from + pow2(30), .from = options.from});
        Result result{.checked = true, .setup_seconds = setup.seconds()};
        result.timing = time_runs([&] {
            GfnSieve sieve(known.n, 2, Gfn::max_b);
            const Stopwatch clock;
            sieve.run(stream, options);
            result.checked &= std::exchange(is_found, false);
            return clock.seconds() * 1e15 / static_cast<double>(2 * half);
        });
        return result;
    };
}

}  // namespace

std::vector<Case> gfn_sieve_cases() {
    const auto name = [](const char* depth) { return fmt::format("gfn-sieve/{}/b{}+1e6/{}", sieved_n, low, depth); };
    std::vector<Case> cases{{name("1e14"), whole_sieve(100'000'000'000'000)},
                            {"cpu/" + name("1e11"), whole_sieve(100'000'000'000), "cpu", {.threads = 2}}};
    for (const Deep& known : deep_factors)
        cases.push_back({fmt::format("gfn-sieve/{}/all/{}+1P", known.n, known.name), deep_sieve(known)});
    return cases;
}

}  // namespace ringmill::bench
