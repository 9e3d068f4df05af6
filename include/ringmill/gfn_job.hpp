// Tests of b^(2^n) + 1 that check their own work and can be resumed, with genefer's proofs and certificates.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "ringmill/export.h"
#include "ringmill/gfn.hpp"

namespace ringmill {

/// What a test says of R = 2^(F - 1) modulo F.
struct GfnResult {
    bool probable_prime = false;        ///< R is 1.
    std::uint64_t res64 = 0;            ///< R modulo 2^64.
    std::uint64_t old64 = 0;            ///< The low bytes of R's top eight digits.
    std::optional<std::uint64_t> pkey;  ///< The hash of a proof.
    std::optional<std::uint64_t> ckey;  ///< What `check_certificate` gives if the proof holds.

    bool operator==(const GfnResult&) const = default;
};

/// The functions are called on the job's thread, and may be empty.
struct GfnJobOptions {
    /// What the names of the checkpoints start with. With none, nothing is saved or resumed.
    std::filesystem::path stem;
    double checkpoint_seconds = 600;

    /// Squarings done, and in all, of the present exponentiation. The first call tells where it starts.
    std::function<void(std::uint64_t done, std::uint64_t total)> on_progress;

    /// A sentence for the user: that work was resumed or redone, or that a checkpoint is damaged or was not saved.
    std::function<void(const std::string&)> on_notice;

    /// When it says so, the job checks its state, saves it and throws Interrupted.
    std::function<bool()> should_stop;

    /// When the first says so, the job checks its state, saves it, calls the second and goes on.
    std::function<bool()> should_checkpoint;
    std::function<void()> on_checkpoint;
};

/// Work on one number, for one thread. Each long operation resumes from its own checkpoints, whichever device wrote
/// them. From its first operation on, the job holds a lock on the stem. Checks that keep failing throw DeviceError.
class RINGMILL_API GfnJob {
public:
    /// b is not a power of two: such numbers pass the test whether they are prime or not.
    GfnJob(const Stream& stream, const Gfn& number, GfnJobOptions options = {});
    GfnJob(GfnJob&& other) noexcept;
    GfnJob& operator=(GfnJob&& other) noexcept;
    ~GfnJob();

    /// The number that a proof or a certificate is for.
    static Gfn number_in(const std::filesystem::path& file);

    [[nodiscard]] const Gfn& number() const;

    GfnResult test();

    /// Tests, and writes a proof that the test was done rightly.
    GfnResult test_with_proof(const std::filesystem::path& proof);

    /// Checks a proof with 1/128 of the test's work, and gives its result. Throws Rejected unless it holds.
    GfnResult verify_proof(const std::filesystem::path& proof);

    /// Writes a blinded certificate, with which another party does that work. The result is only the proof's claim
    /// until that party reports its ckey. These two throw Rejected for a residue of zero, which no honest file has.
    GfnResult certify(const std::filesystem::path& proof, const std::filesystem::path& certificate);
    std::uint64_t check_certificate(const std::filesystem::path& certificate);

    /// Whether the number is prime, by the theorem of Brillhart, Lehmer and Selfridge.
    bool prove_prime();

    /// The time that the last operation took, with its earlier runs.
    [[nodiscard]] double seconds() const;

    /// Removes the last operation's checkpoints. Call it once its result is safe.
    void remove_checkpoints();

    /// For the library's own use.
    GfnJob(gfn::EngineMaker make_engine, const Gfn& number, GfnJobOptions options);

private:
    struct RINGMILL_INTERNAL State;
    std::unique_ptr<State> state_;
};

}  // namespace ringmill
