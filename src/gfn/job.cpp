#include <algorithm>

#include "gfn/digits.hpp"
#include "gfn/gerbicz_li.hpp"
#include "gfn/operation.hpp"
#include "gfn/primality.hpp"
#include "gfn/proof.hpp"
#include "support/file_lock.hpp"
#include "support/files.hpp"

namespace ringmill {
namespace {

namespace fs = std::filesystem;
using gfn::Operation;

GfnResult result_of(const Gfn& number, const GfnDigits& residue) {
    return {gfn::is_one(residue), gfn::low_64_bits(residue, number.b()), gfn::old_residue(residue)};
}

/// Zero satisfies every identity that a proof rests on, and no power of 2 is zero.
void reject_zero(const fs::path& file, const GfnDigits& residue) {
    if (gfn::is_zero(residue)) fail<Rejected>("{} is false: it has or leads to a residue of zero", file.native());
}

gfn::Proof load_proof(const fs::path& path, const Gfn& number) {
    gfn::Proof proof = gfn::Proof::load(path, number);
    for (const GfnDigits& mu : proof.mu) reject_zero(path, mu);
    return proof;
}

/// The proof's last claim. `result` gets what the proof says of the number.
gfn::Claim reduce(const Operation& operation, const fs::path& path, const gfn::Proof& proof, GfnResult& result) {
    const Gfn& number = operation.ring().number();
    const mpz_class exponent = gfn::exponent_of(number);
    gfn::Claim claim = operation.agreed([&] { return gfn::reduce_proof(operation.ring(), proof, exponent); });
    reject_zero(path, claim.outcome);
    result = result_of(number, proof.mu[0]);
    result.pkey = gfn::hash64(claim.outcome);
    return claim;
}

/// What a certificate asks for.
GfnDigits evaluate(Operation& operation, const gfn::Certificate& certificate) {
    const GfnRing& ring = operation.ring();
    GfnDigits start = operation.agreed([&] {
        GfnResidue x = ring.from_digits(certificate.start);
        gfn::raise(ring, x, 0, 2, certificate.exponent >> certificate.steps);
        return ring.digits(x);
    });
    return operation.power(operation.resume({.position = certificate.steps, .digits = std::move(start)}),
                           certificate.exponent, certificate.steps);
}

u64 identity_of(const gfn::Certificate& certificate) {
    constexpr u64 largest_prime = 0xffffffffffffffc5;
    return (gfn::hash64(certificate.start) ^ mpz_fdiv_ui(certificate.exponent.get_mpz_t(), largest_prime)) +
           certificate.steps;
}

u64 identity_of(const gfn::Proof& proof) {
    u64 identity = 0;
    for (const GfnDigits& mu : proof.mu) identity = std::rotl(identity, 7) + gfn::hash64(mu);
    return identity;
}

}  // namespace

struct GfnJob::State {
    State(const Gfn& f, GfnJobOptions chosen, std::function<GfnRing()> ring_maker)
        : number(f), options(std::move(chosen)), make_ring(std::move(ring_maker)) {
        if (std::has_single_bit(number.b())) {
            fail("gfn: b = {} is a power of two, so the test would call b^N + 1 a probable prime whatever it is",
                 number.b());
        }
        if (!(options.checkpoint_seconds > 0)) {
            fail("gfn: the time between checkpoints must be above 0, not {}", options.checkpoint_seconds);
        }
    }

    /// The ring takes seconds to make, so it waits until the files are known to be usable.
    Operation& begin(const std::string& name, u64 identity = 0) {
        if (!name.empty() && !options.stem.empty() && !lock) {
            lock.emplace(options.stem.native() + ".lock", "the stem " + options.stem.native());
        }
        if (!ring) ring = make_ring();
        return operation.emplace(*ring, options, name, identity);
    }

    /// 2^(F - 1), in so many steps.
    GfnDigits power_of_two(const mpz_class& exponent, u64 steps, u64 point_spacing) {
        gfn::Checkpoint fresh{.position = steps, .digits = gfn::digits_of_one(number)};
        return operation->power(operation->resume(std::move(fresh), point_spacing), exponent, steps, point_spacing);
    }

    Gfn number;
    GfnJobOptions options;
    std::function<GfnRing()> make_ring;
    std::optional<FileLock> lock;
    std::optional<GfnRing> ring;
    std::optional<Operation> operation;
};

GfnJob::GfnJob(const Stream& stream, const Gfn& number, GfnJobOptions options)
    : state_(std::make_unique<State>(number, std::move(options), [=] { return GfnRing(stream, number); })) {}

GfnJob::GfnJob(const GfnRing& ring, GfnJobOptions options)
    : state_(std::make_unique<State>(ring.number(), std::move(options), [=] { return ring; })) {}

GfnJob::GfnJob(GfnJob&& other) noexcept = default;
GfnJob& GfnJob::operator=(GfnJob&& other) noexcept = default;
GfnJob::~GfnJob() = default;

Gfn GfnJob::number_in(const fs::path& file) { return gfn::read_number(file); }

GfnResult GfnJob::test() {
    state_->begin("test");
    const mpz_class exponent = gfn::exponent_of(state_->number);
    return result_of(state_->number, state_->power_of_two(exponent, gfn::bit_length(exponent), 0));
}

GfnResult GfnJob::test_with_proof(const fs::path& proof) {
    require_writable(proof);
    Operation& operation = state_->begin("proof");
    const mpz_class exponent = gfn::exponent_of(state_->number);
    const u64 spacing = gfn::proof_spacing(exponent, gfn::proof_depth);
    const GfnDigits residue = state_->power_of_two(exponent, spacing << gfn::proof_depth, spacing);

    const auto point = [&](u64 i) { return operation.checkpoints().point(i * spacing); };
    const gfn::Proof made = operation.agreed([&] { return gfn::make_proof(operation.ring(), residue, point); });
    const GfnDigits outcome = operation.agreed([&] { return gfn::proof_outcome(operation.ring(), made); });
    Operation::require_nonzero(outcome);
    made.save(proof, state_->number);

    GfnResult result = result_of(state_->number, residue);
    result.pkey = gfn::hash64(outcome);
    return result;
}

GfnResult GfnJob::verify_proof(const fs::path& proof) {
    const gfn::Proof loaded = load_proof(proof, state_->number);
    Operation& operation = state_->begin("verify", identity_of(loaded));
    GfnResult result;
    const gfn::Claim claim = reduce(operation, proof, loaded, result);
    if (evaluate(operation, claim.certificate) != claim.outcome) {
        remove_checkpoints();
        fail<Rejected>("{} is false: the test that it comes from went wrong", proof.native());
    }
    return result;
}

GfnResult GfnJob::certify(const fs::path& proof, const fs::path& certificate) {
    const gfn::Proof loaded = load_proof(proof, state_->number);
    require_writable(certificate);
    const Operation& operation = state_->begin("");
    GfnResult result;
    const gfn::Claim claim = reduce(operation, proof, loaded, result);
    const gfn::Blinding blinding = gfn::Blinding::draw();
    const gfn::Claim blinded = operation.agreed([&] { return gfn::blind(operation.ring(), claim, blinding); });
    reject_zero(proof, blinded.outcome);
    blinded.certificate.save(certificate, state_->number);
    result.ckey = gfn::hash64(blinded.outcome);
    return result;
}

u64 GfnJob::check_certificate(const fs::path& certificate) {
    const gfn::Certificate loaded = gfn::Certificate::load(certificate, state_->number);
    reject_zero(certificate, loaded.start);
    return gfn::hash64(evaluate(state_->begin("check", identity_of(loaded)), loaded));
}

bool GfnJob::prove_prime() { return gfn::prove_prime(state_->begin("prime")); }

double GfnJob::seconds() const { return state_->operation ? state_->operation->seconds() : 0; }

void GfnJob::remove_checkpoints() {
    if (state_->operation) state_->operation->checkpoints().remove();
}

}  // namespace ringmill
