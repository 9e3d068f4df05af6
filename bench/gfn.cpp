// One step of a running test. Blocks of the length that the test would choose are timed, each with its product, and
// so is one error check, which is then shared among the steps between two checks. A batch's time is shared
// among its members.
#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "bench/bench.hpp"
#include "gfn/arithmetic/registers.hpp"
#include "gfn/digits.hpp"
#include "gfn/testing/gerbicz_li.hpp"
#include "gfn/testing/powering.hpp"
#include "ringmill/gfn_batch.hpp"

namespace ringmill::bench {
namespace {

struct Number {
    unsigned n;
    u32 b;
    u64 after_40_steps;  ///< 2^(2^40 - 1) modulo F, modulo 2^64: from GMP up to n = 21, and from genefer above.
};

constexpr std::array<Number, 7> numbers{{{17, 514400002, 0x690C0611FBD876C5},
                                         {18, 80000000, 0x823A09855396EA5B},
                                         {19, 20000000, 0x446E00A7FFA74A53},
                                         {20, 6000000, 0x06E1BEC5784D1D12},
                                         {21, 3000000, 0x42A7A70A058F11C3},
                                         {22, 550000, 0xCCBD94B656295779},
                                         {23, 150000, 0x41E7A283FEC9FE95}}};
constexpr Number small{15, 460000000, 0xAD77F7EBDF7B19DA};
constexpr size_t known_steps = 40;

/// The digits after the known steps.
std::vector<gfn::Sealed> first_steps(gfn::Engine& engine) {
    gfn::Register x = gfn::ones(engine);
    engine.square(x, std::vector<u8>(known_steps * engine.count(), 2));
    const std::vector<GfnDigits> digits = gfn::download(engine, x);
    return {digits.begin(), digits.end()};
}

/// `residues` has the known steps' results for the first member and the last.
Result run_tests(const Stream& stream, const gfn::Members& members, std::pair<u64, u64> residues, bool may_be_inexact) {
    const Stopwatch setup;
    const auto exact = gfn::make_engine(stream, members);
    const auto inexact = may_be_inexact ? exact->make_inexact(2) : nullptr;
    const auto engine = inexact ? inexact : exact;
    // The first steps wait for the kernels to be compiled, so they count as set-up.
    const std::vector<gfn::Sealed> digits = first_steps(*engine);
    Result result{.setup_seconds = setup.seconds(),
                  .setup_bytes = exact->size_bytes() + (inexact ? inexact->size_bytes() : 0)};
    result.checked = residues == std::pair(gfn::low_64_bits(digits.front().open(), members.front().b()),
                                           gfn::low_64_bits(digits.back().open(), members.back().b()));

    // Bare squarings give the speed, from which the test chooses its blocks.
    const bool is_gpu = stream.device().info().is_gpu;
    gfn::Register x = gfn::upload(*engine, [&](size_t member) { return std::span(digits[member].open()); });
    const auto bare_steps = [&](size_t steps) {
        return [&, multipliers = std::vector<u8>(steps * members.size(), 2)] { engine->square(x, multipliers); };
    };
    const double bare = measure(stream, bare_steps(is_gpu ? 1025 : 17)).median / (is_gpu ? 1025 : 17);
    const u64 length = gfn_steps(members[0]);
    const double checked_steps = std::min(gfn::check_seconds / bare, static_cast<double>(length));
    const u64 block = gfn::best_block(checked_steps);

    std::deque<mpz_class> exponents;
    std::vector<gfn::RunStart> starts;
    for (size_t i = 0; i < members.size(); ++i)
        starts.push_back({2, exponents.emplace_back(gfn::exponent_of(members[i])), digits[i]});
    std::optional<gfn::GerbiczLi> run;
    const auto advance = [&] {
        if (!run || run->position() == 0) run.emplace(*exact, starts, length / block * block, block, inexact.get());
        run->advance_to(run->position() - block);
    };
    const Timing blocks = measure(stream, advance);
    if (is_gpu) result.check_cost = measure_ratio(stream, advance, bare_steps(block)) - 1;
    const Stopwatch checking;
    for (const std::optional<gfn::Sealed>& end : run.value().verify()) result.checked &= end.has_value();
    const double check_share = checking.seconds() / checked_steps;

    const auto per_step = [&](double seconds) {
        return (seconds / static_cast<double>(block) + check_share) / static_cast<double>(members.size());
    };
    result.timing = {per_step(blocks.median), per_step(blocks.fastest), per_step(blocks.slowest), blocks.samples};
    if (result.check_cost) *result.check_cost += check_share / bare;
    return result;
}

auto running_test(Number known, bool may_be_inexact = true) {
    return [=](const Stream& stream) {
        return run_tests(stream, {{known.n, known.b}}, {known.after_40_steps, known.after_40_steps}, may_be_inexact);
    };
}

u64 known_steps_by_gmp(const Gfn& number) {
    const mpz_class f = gfn::exponent_of(number) + 1;
    mpz_class x = 1;
    for (size_t i = 0; i < known_steps; ++i) x = x * x * 2 % f;
    return x.get_ui();
}

/// As many even bases as the device takes, from this one down.
auto running_batch(Gfn largest, bool may_be_inexact = true) {
    return [=](const Stream& stream) {
        gfn::Members members;
        for (size_t i = 0; i < gfn_batch_size(stream.device(), largest); ++i)
            members.emplace_back(largest.n(), largest.b() - 2 * i);
        return run_tests(stream, members, {known_steps_by_gmp(members.front()), known_steps_by_gmp(members.back())},
                         may_be_inexact);
    };
}

/// What the CPU is compared with: GMP's square, doubling and remainder.
auto gmp_step(Number known) {
    return [=](const Stream& stream) {
        const mpz_class f = gfn::exponent_of(Gfn(known.n, known.b)) + 1;
        mpz_class x = 1;
        const auto step = [&] { x = x * x * 2 % f; };
        for (size_t i = 0; i < known_steps; ++i) step();
        const bool checked = x.get_ui() == known.after_40_steps;
        return Result{measure(stream, step), checked};
    };
}

std::string name_of(const Number& number) { return fmt::format("gfn/{}/b{}", number.n, number.b); }

}  // namespace

std::vector<Case> gfn_cases() {
    std::vector<Case> cases;
    cases.reserve(numbers.size());
    for (const Number& number : numbers) cases.push_back({name_of(number), running_test(number)});
    for (const Number& number : {numbers[0], numbers[3], numbers[6]}) {
        cases.push_back({name_of(number) + "/opencl", running_test(number), "opencl"});
    }
    for (const Number& number : {small, numbers[0]}) {
        add_cpu_cases(cases, name_of(number), running_test(number));
        add_cpu_cases(cases, name_of(number) + "/exact", running_test(number, false));
        cases.push_back({fmt::format("cpu/{}/gmp", name_of(number)), gmp_step(number), "cpu"});
    }
    // Without the FFT, this size would take many minutes.
    add_cpu_cases(cases, name_of(numbers[3]), running_test(numbers[3]), 4, gfn::has_fft);
    for (const Gfn& number :
         {Gfn(10, 1000000000), Gfn(12, 1000000000), Gfn(15, 460000000), Gfn(16, 550000000), Gfn(17, 514400002)}) {
        const std::string name = fmt::format("gfn-batch/{}/b{}", number.n(), number.b());
        cases.push_back({name, running_batch(number)});
        if (number.n() > 12) continue;
        add_cpu_cases(cases, name, running_batch(number));
        add_cpu_cases(cases, name + "/exact", running_batch(number, false));
    }
    return cases;
}

}  // namespace ringmill::bench
