// NVRTC needs no GPU, so the CUDA form of the kernels is compiled on every machine that has it.
#pragma once

#include "runtime/kernel.hpp"
#include "tests/common/testing.hpp"

namespace ringmill::test {

/// A generation of NVIDIA's GPUs. The quick suite takes the H100's, and the full one all since Turing.
class ForCard : public testing::TestWithParam<int> {
public:
    static std::vector<int> architectures();

protected:
    ForCard();

    void expect_compiles(const runtime::KernelSpec& kernel) const { (void)log_of(kernel); }

    /// For the kernels of the benchmark, which must also keep all but a few words in registers.
    void expect_no_spills(const runtime::KernelSpec& kernel) const;

    DeviceInfo card;

private:
    [[nodiscard]] static std::string log_of(const runtime::KernelSpec& kernel);
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name of a type.
#define RINGMILL_CARD_SUITE(suite) \
    using suite = ForCard;         \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(ForCard::architectures()), testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace ringmill::test
