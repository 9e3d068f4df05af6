#include <algorithm>
#include <cstring>
#include <fstream>

#include "tests/common/testing.hpp"
#include "tests/fri/sampled.hpp"

namespace ringmill::test {
namespace {

class FriVerifier : public testing::Test, protected SampledOpening {
protected:
    [[nodiscard]] bool is_rejected(std::span<const std::byte> bytes) const try {
        verify(pcs.from_bytes(bytes));
        return false;
    } catch (const Rejected&) {
        return true;
    }

    FriProof proof = open();
};

TEST_F(FriVerifier, TheSampleOfVersion1StillHolds) {
    const std::string sample = contents_of(samples / "fri-v1.proof");
    const std::span bytes = std::as_bytes(std::span(sample));
    verify(pcs.from_bytes(bytes));
    EXPECT_TRUE(std::ranges::equal(pcs.to_bytes(proof), bytes));
}

TEST_F(FriVerifier, AnyChangedWordOrLengthIsRejected) {
    std::vector<std::byte> bytes = pcs.to_bytes(proof);
    ASSERT_FALSE(is_rejected(bytes));
    for (size_t at = 0; at < bytes.size(); at += sizeof(u32)) {
        u32 original = 0;
        std::memcpy(&original, &bytes[at], sizeof original);
        for (const u32 changed : {original + 1, original - 1, original + 0x7f000001, original}) {
            std::memcpy(&bytes[at], &changed, sizeof changed);
            EXPECT_TRUE(changed == original || is_rejected(bytes)) << at;
        }
        EXPECT_TRUE(is_rejected(std::span(bytes).first(at))) << at;
    }
    bytes.emplace_back();
    EXPECT_TRUE(is_rejected(bytes));
}

TEST_F(FriVerifier, AnyListOfAnotherLengthIsRejected) {
    const auto resize = [&](auto& list) {
        const auto original = list;
        list.emplace_back();
        EXPECT_THROW(verify(proof), Rejected);
        list.resize(original.size() - (original.empty() ? 0 : 1));
        if (!original.empty()) {
            EXPECT_THROW(verify(proof), Rejected);
        }
        list = original;
    };
    const auto resize_all = [&](auto& lists) {
        resize(lists);
        std::ranges::for_each(lists, resize);
    };
    resize(proof.values);
    std::ranges::for_each(proof.values, resize_all);
    resize_all(proof.round_caps);
    resize(proof.round_witnesses);
    resize(proof.final_polynomial);
    resize(proof.queries);
    for (std::vector<MerkleOpening>* openings : {&proof.queries[1].inputs, &proof.queries[1].rounds}) {
        resize(*openings);
        for (MerkleOpening& opening : *openings) {
            resize_all(opening.rows);
            resize(opening.path);
        }
    }
    verify(proof);
}

TEST_F(FriVerifier, OtherClaimsAreRejected) {
    const std::vector<OpeningClaim> original = claims;
    const auto expect_rejected = [&](const char* reason) {
        EXPECT_FAILS(Rejected, reason, verify(proof));
        claims = original;
    };
    claims[0].points[1][0] = Element{1, 2, 3, 5};
    expect_rejected("does not lead");
    claims[0].points[0][1] = Field::koalabear().generator();
    expect_rejected("lies on the coset");
    claims[0].points[0][1] = Element{1, 2};
    expect_rejected("2 coefficients");
    claims[0].shapes[0].height = pow2(60);
    expect_rejected("a power of two up to 2^23");
    claims[0].shapes[0].width = pow2(63);
    expect_rejected("2^24 columns");
    claims[1].points.clear();
    expect_rejected("points for 0");
    claims.clear();
    expect_rejected("at least one");
}

// These provers follow the protocol, so that only the check of the degree can catch them.
TEST_F(FriVerifier, AnExtensionOfTooHighADegreeIsRejected) {
    Random random(1);
    for (const auto& [height, reason] : {std::pair{size_t{32}, "final polynomial"}, {2, "one row has a false value"}}) {
        const Matrix noise{stream.upload(random.vector<u32>(height)), height};
        requests[1].committed = pcs.commit(stream, {TraceMatrix::extended(noise)});
        claims[1] = {requests[1].committed.cap(stream), requests[1].committed.shapes(), requests[1].points};
        EXPECT_FAILS(Rejected, reason, verify(open()));
    }
}

TEST_F(FriVerifier, TheProversMistakesAreNamed) {
    const Buffer<u32> words(stream.device(), 48);
    EXPECT_FAILS(InputError, "power of two", pcs.commit(stream, {Matrix{words, 12}}));
    EXPECT_FAILS(InputError, "at least one matrix", pcs.commit(stream, {}));
    EXPECT_FAILS(InputError, "shift is zero", pcs.commit(stream, {{Matrix{words, 16}, 0}}));
    EXPECT_FAILS(InputError, "overlap", pcs.commit(stream, {TraceMatrix::in_place(words, 8), Matrix{words, 16}}));
    EXPECT_FAILS(InputError, "more than the final polynomial's 4",
                 FriPcs(pcs.hash(), {.log_final_poly_len = 2}).commit(stream, {Matrix{words, 4}}));
    EXPECT_FAILS(InputError, "another hash, blowup or cap",
                 FriProver(FriPcs(pcs.hash(), {.log_blowup = 2}), stream, requests));
    Challenger other(Poseidon2(stream.device(), Field::babybear()));
    EXPECT_FAILS(InputError, "challenger is over babybear", pcs.open(stream, requests, other));

    FriProver prover(pcs, stream, requests);
    EXPECT_FAILS(InputError, "next step is evaluate, not fold", prover.fold(1));
    EXPECT_EQ(prover.evaluate(), proof.values);
    prover.reduce(7);
    EXPECT_FAILS(InputError, "next step is commit_round, not answer", prover.answer({}));
}

TEST_F(FriVerifier, SecurityIsReportedAndWeakParametersNeedLeave) {
    const FriSecurity defaults = FriPcs(pcs.hash()).security({{pow2(20), 128}});
    EXPECT_NEAR(defaults.conjectured_bits, 113.2, 0.05);
    EXPECT_NEAR(defaults.proven_bits, 57.5, 0.05);
    EXPECT_NEAR(defaults.challenge_bits, 95.0, 0.05);
    // With few rows and a large blowup, the Johnson regime proves more than unique decoding's 53.6 bits.
    EXPECT_NEAR(FriPcs(pcs.hash(), {.log_blowup = 4, .queries = 41}).security({{256, 4}}).proven_bits, 78, 4);
    EXPECT_FAILS(InputError, "99.5 bits of conjectured security", FriPcs(pcs.hash(), {.queries = 86}));
    EXPECT_FAILS(InputError, "under 100 needs allow_weak", FriPcs({permutation, permutation, {.digest = 6}}));
    EXPECT_FAILS(InputError, "under 100 needs allow_weak", FriPcs({permutation, permutation, {.rate = 12}}));
    EXPECT_FAILS(InputError, "log_blowup is 0", FriPcs(pcs.hash(), {.log_blowup = 0, .allow_weak = true}));
}

}  // namespace
}  // namespace ringmill::test
