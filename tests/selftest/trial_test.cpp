#include "selftest/trial.hpp"

#include "tests/common/testing.hpp"

namespace ringmill::test {
namespace {

TEST(Selftest, FindsOneWrongWord) {
    const Stream stream(Device::open("cpu"));
    selftest::Trial ours(3, stream);
    selftest::Trial theirs(3, stream);
    EXPECT_EQ(ours.difference_from(theirs), "");
    ours.keep("planted", std::vector<u32>{5, 6, 1U << 31, 8});
    theirs.keep("planted", std::vector<u32>{5, 6, 0, 8});
    EXPECT_EQ(ours.difference_from(theirs),
              "'planted' differs from that of " + stream.device().info().id + " at word 2 of 4");
}

}  // namespace
}  // namespace ringmill::test
