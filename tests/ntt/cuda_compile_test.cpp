#include "tests/common/cuda_compile.hpp"

#include "ntt/gpu_plan.hpp"
#include "ntt/reversal.hpp"
#include "tests/ntt/batches.hpp"

namespace ringmill::test {
namespace {

using ntt::Direction;

RINGMILL_CARD_SUITE(CudaNtt);

std::vector<ntt::PassPlan> passes_for(const DeviceInfo& card, u64 p, unsigned log_size, Direction direction,
                                      ntt::Lowest lowest = ntt::Lowest::rows) {
    const ntt::Network network{.modulus = Modulus(p),
                               .direction = direction,
                               .log_size = log_size,
                               .root = Field(p).root_of_unity(log_size).to_u64()};
    return ntt::plan_passes(card, network, lowest, ntt::Load::heavy);
}

TEST_P(CudaNtt, LongTransformsDoNotSpill) {
    const std::vector<std::tuple<u64, unsigned, Direction>> cases{
        {goldilocks_prime, 20, Direction::merge}, {babybear_prime, 16, Direction::merge},
        {babybear_prime, 24, Direction::split},   {goldilocks_prime, 20, Direction::split},
        {goldilocks_prime, 24, Direction::split}, {babybear_prime, 20, Direction::split}};
    for (const auto& [p, log_size, direction] : std::span(cases).first(full() ? cases.size() : 3)) {
        for (const ntt::PassPlan& pass : passes_for(card, p, log_size, direction)) expect_no_spills(pass.kernel);
    }
}

TEST_P(CudaNtt, AListOfPrimesHasOneKernelThatDoesNotSpill) {
    const auto kernels_for = [&](u64 p) {
        const ntt::Network network{Modulus(p).listed_with(p), Direction::split, 16, 0,
                                   Field(p).root_of_unity(16).to_u64()};
        return ntt::plan_passes(card, network, ntt::Lowest::rows, ntt::Load::heavy);
    };
    const std::vector<ntt::PassPlan> passes = kernels_for(prime_60);
    for (size_t i = 0; i < passes.size(); ++i) {
        expect_no_spills(passes[i].kernel);
        EXPECT_EQ(runtime::assemble(passes[i].kernel).text,
                  runtime::assemble(kernels_for(1125899903827969)[i].kernel).text);
    }
}

TEST_P(CudaNtt, ListsOfPrimesCompileInEveryShape) {
    const auto check = [&](u64 largest, unsigned log_size, Direction direction) {
        const ntt::Network network{Modulus(65537).listed_with(largest), direction, log_size, 0,
                                   Field(65537).root_of_unity(log_size).to_u64()};
        for (const ntt::PassPlan& pass : ntt::plan_passes(card, network, ntt::Lowest::rows, ntt::Load::heavy))
            expect_compiles(pass.kernel);
    };
    check(prime_60, 10, Direction::split);
    if (!full()) return;
    for (const unsigned bits : {28, 29, 30, 31, 32, 60, 61, 62, 63, 64}) {
        for (const unsigned log_size : {6, 9, 10, 12, 15})
            check(pow2(bits - 1), log_size, static_cast<Direction>((bits + log_size) % 2));
    }
}

TEST_P(CudaNtt, FusedExtensionsDoNotSpill) {
    using enum ntt::Lowest;
    const std::vector<std::tuple<u64, ntt::Lowest, ntt::Lowest>> cases{{koalabear_prime, transposed, rows},
                                                                       {koalabear_prime, reordered, columns},
                                                                       {goldilocks_prime, transposed, rows},
                                                                       {goldilocks_prime, reordered, columns}};
    for (const auto& [p, merging, splitting] : std::span(cases).first(full() ? cases.size() : 1)) {
        const ntt::Network split{Modulus(p), Direction::split, 20, 1, Field(p).root_of_unity(21).to_u64(), 3};
        const auto plan = ntt::plan_extension(card, split, merging, splitting, ntt::Load::heavy);
        if (!plan) FAIL() << "there is no plan";
        expect_no_spills(plan->merges[0].kernel);
        expect_no_spills(plan->turn.kernel);
    }
}

// Beside a driver, NVRTC would answer the second time from a cache of its own, with no report.
TEST_P(CudaNtt, AKernelIsReportedOnEachTimeThatItIsCompiled) {
    for (int time = 0; time < 2; ++time) expect_no_spills(ntt::Reversal::pair_kernel(card, 4));
}

TEST_P(CudaNtt, OtherVariantsCompile) {
    for (const ntt::PassPlan& pass : passes_for(card, prime_60, 14, Direction::split, ntt::Lowest::transposed)) {
        expect_compiles(pass.kernel);
    }
    for (const size_t word_bytes : {4, 8}) {
        expect_compiles(ntt::Reversal::tile_kernel(card, word_bytes));
        expect_compiles(ntt::Reversal::pair_kernel(card, word_bytes));
    }
    for (unsigned variant = 0; full() && GetParam() == 90 && variant < 17 * 4; ++variant) {
        const u64 p = variant / 2 % 2 == 0 ? goldilocks_prime : babybear_prime;
        for (const ntt::PassPlan& pass : passes_for(card, p, variant / 4, static_cast<Direction>(variant % 2))) {
            expect_compiles(pass.kernel);
        }
    }
}

}  // namespace
}  // namespace ringmill::test
