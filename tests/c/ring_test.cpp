// The C API gives what C++ does for wide primes, trinomials and lists of primes.
#include "tests/c/fixture.hpp"

namespace ringmill::test {
namespace {

TEST_F(CApi, TheStepsAroundTheHashOverGoldilocks) {
    Owned<ringmill_field> wide;
    Owned<ringmill_ring> ring;
    ASSERT_OK(ringmill_field_new("goldilocks", &wide.handle));
    ASSERT_OK(ringmill_ring_new_trinomial(stream, wide, 32, -1, &ring.handle));
    const Ring own_ring(own.device(), Field::goldilocks(), 32, MiddleTerm::minus);
    const Buffer<u64> in = own_x.as<u64>();
    const Buffer<u64> out = own_y.as<u64>();
    const ringmill_digits digits{sizeof digits, data_of(x).buffer, 64};
    const ringmill_buffer* result = data_of(y).buffer;
    const auto seed = std::as_bytes(std::span(x));

    ASSERT_OK(ringmill_ring_automorphism(ring, stream, &digits, -1, result));
    own_ring.automorphism(own, in, -1, out);
    EXPECT_EQ(y, own.download(own_y));
    for (const u32 transposed : {0, 1}) {
        ASSERT_OK(ringmill_ring_project(ring, stream, seed.data(), seed.size(), &digits, result, transposed));
        transposed != 0 ? own_ring.project_transposed(own, seed, in, out) : own_ring.project(own, seed, in, out);
        EXPECT_EQ(y, own.download(own_y));
    }
    const ringmill_challenge_set set{sizeof set, 9, 2, 7};
    Owned<ringmill_bytes> drawn;
    ASSERT_OK(ringmill_ring_challenges(ring, seed.data(), seed.size(), 3, &set, &drawn.handle));
    const std::vector<std::int8_t> challenges = own_ring.challenges(seed, 3, {9, 2, 7});
    EXPECT_EQ(text_of(drawn), std::string(challenges.begin(), challenges.end()));
    ringmill_norms norms{sizeof norms};
    ASSERT_OK(ringmill_ring_norms(ring, stream, &digits, &norms));
    EXPECT_EQ(norms.squared_top, own_ring.norms(own, in).squared_top);
    EXPECT_NE(norms.squared_top, 0);

    const ringmill_ajtai_shape shape{.size = sizeof shape, .degree = 32, .digit_bits = 64, .middle = -1};
    Owned<ringmill_ajtai> hash;
    EXPECT_STATUS(RINGMILL_BAD_INPUT, "64", ringmill_ajtai_new(stream, wide, &shape, x.data(), 32, &hash.handle));
    ASSERT_OK(ringmill_ajtai_new64(stream, wide, &shape, in.data(), 32, &hash.handle));
    ASSERT_OK(ringmill_ajtai_hash(hash, stream, &digits, result));
    own_ring.multiply(own, in, in, out);
    EXPECT_EQ(y, own.download(own_y));

    const ringmill_sis_problem falcon{sizeof falcon, 12289, 512, 1024, 0, 5833.9072};
    double infinity = 0;
    double euclidean = 0;
    ASSERT_OK(ringmill_sis_security(&falcon, &infinity, &euclidean));
    EXPECT_EQ(static_cast<int>(euclidean), 121);
}

TEST_F(CApi, ListsOfPrimes) {
    const std::array<u64, 2> primes{97, 113};
    const std::array<u64, 2> roots{19, 35};
    const std::vector<Field> fields(primes.begin(), primes.end());
    const ringmill_data in = data_of(x);
    const ringmill_data out = data_of(y);
    const ringmill_ntt_options options{.size = sizeof options, .negacyclic = 1, .log_block = 1};
    Owned<ringmill_ntt> ntt;
    ASSERT_OK(ringmill_ntt_new_rns(stream, {primes.data(), 2}, {roots.data(), 2}, 4, &options, &ntt.handle));
    ASSERT_OK(ringmill_ntt_forward(ntt, stream, &in, &out));
    ASSERT_OK(ringmill_ntt_multiply(ntt, stream, &out, &in, &out));
    const Ntt own_ntt(own.device(), fields, {.log_size = 4, .negacyclic = true, .log_block = 1, .roots = {19, 35}});
    own_ntt.forward(own, own_x, own_y);
    own_ntt.multiply(own, own_y, own_x, own_y);
    EXPECT_EQ(y, own.download(own_y));

    Owned<ringmill_rns_ops> ops;
    ASSERT_OK(ringmill_rns_ops_new(stream, {primes.data(), 2}, 1, &ops.handle));
    const RnsOps own_ops(own.device(), fields, Form::montgomery);
    for (const auto& [theirs, ours] :
         {std::pair(&ringmill_rns_add, &RnsOps::add), std::pair(&ringmill_rns_subtract, &RnsOps::subtract),
          std::pair(&ringmill_rns_multiply, &RnsOps::multiply)}) {
        ASSERT_OK(theirs(ops, stream, 16, out.buffer, in.buffer, out.buffer));
        (own_ops.*ours)(own, 16, own_y, own_x, own_y);
        EXPECT_EQ(y, own.download(own_y));
    }
    for (const auto& [theirs, ours] :
         {std::pair(&ringmill_rns_invert, &RnsOps::invert), std::pair(&ringmill_rns_powers, &RnsOps::powers),
          std::pair(&ringmill_rns_sum, &RnsOps::sum)}) {
        ASSERT_OK(theirs(ops, stream, 1, in.buffer, out.buffer));
        (own_ops.*ours)(own, 1, own_x, own_y);
        EXPECT_EQ(y, own.download(own_y));
    }
}

}  // namespace
}  // namespace ringmill::test
