#include "tests/common/cuda_compile.hpp"
#include "commit/gpu_hasher.hpp"

namespace ringmill::test {
namespace {

void compile_plan(const CommitParameters& p, int architecture) {
    const auto ring = ntt::Domain::standard(Field(p.modulus), floor_log2(p.degree), true);
    const commit::GpuPlan plan(cuda_limits(architecture), p, ring);
    for (const auto& kernel : {plan.prepare_key, plan.accumulate, plan.add_slices, plan.finish}) {
        expect_compiles(kernel, architecture);
    }
}

TEST(CudaCompile, TheCommitmentAtEveryDegree) {
    for (u32 degree = 32; degree <= 4096; degree *= 2) {
        compile_plan({.degree = degree}, 90);
        if (full() || degree == 256)
            compile_plan({.modulus = 4293918721, .degree = degree, .rank = 5, .digit_bits = 16}, 75);
    }
}

}  // namespace
}  // namespace ringmill::test
