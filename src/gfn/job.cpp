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
gfn::Claim reduce(Operation& operation, const fs::path& path, const gfn::Proof& proof, GfnResult& result) {
    const Gfn number = operation.ring().number();
    const mpz_class exponent = gfn::exponent_of(number);
    gfn::Claim claim = operation.agreed([&] { return gfn::reduce_proof(operation.ring(), proof, exponent); });
    reject_zero(path, claim.outcome);
    result = result_of(number, proof.mu[0]);
    result.pkey = gfn::hash64(claim.outcome);
    return claim;
}

/// What a certificate asks for.
GfnDigits evaluate(Operation& operation, const gfn::Certificate& certificate) {
    GfnDigits start = operation.agreed([&] {
        GfnResidue x = operation.ring().from_digits(certificate.start);
        gfn::raise(operation.ring(), x, 0, 2, certificate.exponent >> certificate.steps);
        return operation.ring().digits(x);
    });
    const gfn::Exponent exponent{certificate.exponent, certificate.steps};
    gfn::Checkpoint state = operation.resume({.position = exponent.steps, .digits = std::move(start)}, exponent);
    operation.power(state, exponent);
    return state.digits.open();
}

gfn::Checkpoint from_one(const Operation& operation, const gfn::Exponent& exponent) {
    return {.position = exponent.steps, .digits = gfn::digits_of_one(operation.ring().number())};
}

/// Finishes the test and makes its proof. A point may be damaged while it waits on disk, and is then computed again.
gfn::Proof test_and_prove(Operation& operation, gfn::Checkpoint& state, const gfn::Exponent& exponent) {
    const auto point = [&](u64 i) { return operation.checkpoints().point(i * exponent.point_spacing); };
    const auto attempt = [&] {
        operation.power(state, exponent);
        return operation.agreed([&] { return gfn::make_proof(operation.ring(), state.digits.open(), point); });
    };
    try {
        return attempt();
    } catch (const InputError&) {
        state = operation.checkpoints()
                    .back_to_whole_points(std::move(state), exponent.steps, exponent.point_spacing)
                    .value_or(from_one(operation, exponent));
        return attempt();
    }
}

u64 identity_of(const gfn::Certificate& certificate) {
    return (gfn::hash64(certificate.start) ^ gfn::fingerprint(certificate.exponent)) + certificate.steps;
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
        if (!options.stem.empty() && !lock) {
            lock.emplace(options.stem.native() + ".lock", "the stem " + options.stem.native());
        }
        return operation.emplace(make_ring, options, name, identity);
    }

    [[nodiscard]] Writers writers() const { return lock ? Writers::one : Writers::many; }

    Gfn number;
    GfnJobOptions options;
    std::function<GfnRing()> make_ring;
    std::optional<FileLock> lock;
    std::optional<Operation> operation;
};

GfnJob::GfnJob(const Stream& stream, const Gfn& number, GfnJobOptions options)
    : GfnJob([=] { return GfnRing(stream, number); }, number, std::move(options)) {}

GfnJob::GfnJob(std::function<GfnRing()> make_ring, const Gfn& number, GfnJobOptions options)
    : state_(std::make_unique<State>(number, std::move(options), std::move(make_ring))) {}

GfnJob::GfnJob(GfnJob&& other) noexcept = default;
GfnJob& GfnJob::operator=(GfnJob&& other) noexcept = default;
GfnJob::~GfnJob() = default;

Gfn GfnJob::number_in(const fs::path& file) { return gfn::read_number(file); }

GfnResult GfnJob::test() {
    Operation& operation = state_->begin("test");
    const mpz_class bits = gfn::exponent_of(state_->number);
    const gfn::Exponent exponent{bits, gfn::bit_length(bits)};
    gfn::Checkpoint state = operation.resume(from_one(operation, exponent), exponent);
    operation.power(state, exponent);
    return result_of(state_->number, state.digits.open());
}

GfnResult GfnJob::test_with_proof(const fs::path& proof) {
    require_writable(proof);
    Operation& operation = state_->begin("proof");
    const mpz_class bits = gfn::exponent_of(state_->number);
    const u64 spacing = gfn::proof_spacing(bits, gfn::proof_depth);
    const gfn::Exponent exponent{bits, spacing << gfn::proof_depth, spacing};
    gfn::Checkpoint state = operation.resume(from_one(operation, exponent), exponent);
    const gfn::Proof made = test_and_prove(operation, state, exponent);
    const GfnDigits outcome = operation.agreed([&] { return gfn::proof_outcome(operation.ring(), made); });
    if (gfn::is_zero(outcome)) Operation::fail_wiped();

    GfnResult result = result_of(state_->number, state.digits.open());
    result.pkey = gfn::hash64(outcome);
    try {
        made.save(proof, state_->number, state_->writers());
    } catch (const InputError& error) {
        fail("{}. The test is done{}: {} is {}, res64 = {:016X}", error.what(),
             operation.save(state) ? ", and the next run only writes the proof" : "", state_->number.to_string(),
             result.probable_prime ? "a probable prime" : "composite", result.res64);
    }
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
    Operation& operation = state_->begin("certify");
    GfnResult result;
    const gfn::Claim claim = reduce(operation, proof, loaded, result);
    const gfn::Blinding blinding = gfn::Blinding::draw();
    const gfn::Claim blinded = operation.agreed([&] { return gfn::blind(operation.ring(), claim, blinding); });
    reject_zero(proof, blinded.outcome);
    blinded.certificate.save(certificate, state_->number, state_->writers());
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
