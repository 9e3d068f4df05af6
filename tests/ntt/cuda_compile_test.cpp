#include "tests/common/cuda_compile.hpp"

#include "ntt/gpu_plan.hpp"
#include "ntt/reversal.hpp"
#include "tests/ntt/batches.hpp"

namespace ringmill::test {
namespace {

void compile_plan(u64 p, unsigned log_size, ntt::Direction direction, ntt::Lowest lowest, int architecture) {
    const ntt::Network network{.modulus = Modulus(p),
                               .direction = direction,
                               .log_size = log_size,
                               .root = Field(p).root_of_unity(log_size).to_u64()};
    for (const ntt::PassPlan& plan : ntt::plan_passes(cuda_limits(architecture), network, lowest, ntt::Load::heavy))
        expect_compiles(plan.kernel, architecture);
}

TEST(CudaCompile, TheTransformsPasses) {
    using ntt::Direction;
    using ntt::Lowest;
    compile_plan(goldilocks_prime, 20, Direction::merge, Lowest::rows, 90);
    compile_plan(babybear_prime, 24, Direction::split, Lowest::rows, 90);
    compile_plan(babybear_prime, 16, Direction::merge, Lowest::rows, 90);
    compile_plan(prime_60, 14, Direction::split, Lowest::transposed, 75);
    for (const size_t word_bytes : {4, 8}) {
        expect_compiles(ntt::Reversal::tile_kernel(cuda_limits(90), word_bytes), 90);
        expect_compiles(ntt::Reversal::pair_kernel(cuda_limits(90), word_bytes), 90);
    }
    for (unsigned variant = 0; full() && variant < 17 * 4; ++variant) {
        compile_plan(variant / 2 % 2 == 0 ? goldilocks_prime : babybear_prime, variant / 4,
                     static_cast<Direction>(variant % 2), Lowest::rows, 90);
    }
}

}  // namespace
}  // namespace ringmill::test
