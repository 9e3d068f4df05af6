#include "tests/common/cuda_compile.hpp"

#include "gfn/arithmetic/gpu/plan.hpp"

namespace ringmill::test {
namespace {

RINGMILL_CARD_SUITE(CudaGfn);

TEST_P(CudaGfn, AStepDoesNotSpill) {
    const std::vector<std::pair<Gfn, size_t>> cases{
        {{17, 514400002}, 1}, {{20, 6000000}, 1}, {{21, 3000000}, 1}, {{23, 150000}, 1}, {{16, 550000000}, 33}};
    for (const auto& [number, members] : std::span(cases).first(full() ? cases.size() : 1)) {
        const gfn::GpuPlan plan(card, gfn::PackedBase(number), members, gfn::Reach::likely);
        expect_no_spills(plan.strip_kernel("fused_strips"));
        expect_no_spills(plan.row_kernel(true));
    }
}

TEST_P(CudaGfn, TheOtherKernelsCompile) {
    card.max_group_size = 64;
    const gfn::GpuPlan plan(card, gfn::PackedBase(Gfn(17, 3000000)));
    for (const runtime::KernelSpec& kernel :
         {plan.strip_kernel("split_strips"), plan.strip_kernel("merge_strips"), plan.row_kernel(false),
          plan.division_kernel(plan.divisions.at(0), ntt::Direction::merge)}) {
        expect_compiles(kernel);
    }
    for (const char* file : {"gfn/arithmetic/gpu/kernels/flush.cl", "gfn/arithmetic/kernels/schoolbook.cl",
                             "gfn/sieve/kernels/pick_divisors.cl", "gfn/sieve/kernels/try_bases.cl",
                             "gfn/sieve/kernels/find_roots.cl", "runtime/memory/kernels/put_bytes.cl"}) {
        expect_compiles({file, runtime::Defines().set("PIECE_BYTES", 256), 1});
    }
    for (const unsigned limbs : {3, 4, 5})
        expect_compiles({"gfn/sieve/kernels/strike.cl", runtime::Defines().set("LIMBS", limbs), 256});
}

}  // namespace
}  // namespace ringmill::test
