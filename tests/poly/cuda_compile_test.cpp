#include "tests/common/cuda_compile.hpp"

#include "poly/gpu_kernels.hpp"
#include "tests/poly/oracle.hpp"

namespace ringmill::test {
namespace {

TEST(CudaCompile, VectorsAndEvaluation) {
    for (const Oracle& in : std::span(oracles).first(full() ? oracles.size() : 2)) {
        const poly::GpuKernels kernels(cuda_limits(90), {Modulus(in.p), in.degree, in.constant, in.form});
        const u64 root = Field(in.p).root_of_unity(10).to_u64();
        for (const auto& kernel :
             {kernels.apply(), kernels.powers(), kernels.divide(), kernels.dot_finish(), kernels.dot_slices(0),
              kernels.dot_slices(3), kernels.weights({10, Order::natural, root}),
              kernels.weights({10, Order::bit_reversed, root})}) {
            expect_compiles(kernel, 90);
        }
    }
}

}  // namespace
}  // namespace ringmill::test
