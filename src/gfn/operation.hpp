// One operation of a job, and the two ways in which its arithmetic is protected from faults.
#pragma once

#include <gmpxx.h>

#include "gfn/checkpoints.hpp"
#include "ringmill/gfn_job.hpp"
#include "support/stopwatch.hpp"

namespace ringmill::gfn {

/// The most time between checks.
constexpr double check_seconds = 600;

/// What an exponentiation works through.
struct Exponent {
    const mpz_class& bits;
    u64 steps;              ///< In all. Bits above these are ignored.
    u64 point_spacing = 0;  ///< If not 0, the checkpoints get a point at each of its multiples but 0.
};

class Operation {
public:
    /// `name` and `identity` are its checkpoints'.
    Operation(std::function<GfnRing()> make_ring, const GfnJobOptions& options, std::string name, u64 identity);

    /// A fault may have been in the ring's tables, so it is replaced after each. Residues must not be kept across that.
    [[nodiscard]] const GfnRing& ring() const { return *ring_; }

    [[nodiscard]] Checkpoints& checkpoints() { return checkpoints_; }
    [[nodiscard]] double seconds() const { return earlier_seconds_ + clock_.seconds(); }

    /// The state to go on from: the newest checkpoint, or `fresh`.
    Checkpoint resume(Checkpoint fresh, const Exponent& exponent);

    /// Takes the state's remaining steps, with Gerbicz and Li's check.
    void power(Checkpoint& state, const Exponent& exponent);

    /// False if there is no stem, or if writing failed.
    bool save(Checkpoint& state);

    /// For short work: what `compute` gives twice. A lasting fault would spoil both runs alike, so the ring must then
    /// pass a short checked run too.
    template <typename Compute>
    auto agreed(Compute compute) {
        for (int failures = 1;; ++failures) {
            auto result = compute();
            if (compute() == result && ring_is_sound()) return result;
            recover(failures, "A repeated computation failed its check", "Doing it again");
        }
    }

    /// For a product of units that came out as zero. Two runs that both lose a register would agree on that.
    [[noreturn]] static void fail_wiped();

private:
    void notify(const std::string& message) const;
    [[nodiscard]] bool should_stop() const { return options_.should_stop && options_.should_stop(); }
    void report(u64 position, const Exponent& exponent) const;
    [[nodiscard]] bool ring_is_sound() const;

    /// Tells the user and makes a new ring, or throws if there have been too many failures in a row.
    void recover(int failures, std::string_view what, std::string_view remedy);

    /// Steps until a check is due, and the check. The state moves on only if that passes.
    bool run_segment(Checkpoint& state, const Exponent& exponent, u64 exponent_seal);

    std::function<GfnRing()> make_ring_;
    std::optional<GfnRing> ring_;
    const GfnJobOptions& options_;
    Checkpoints checkpoints_;
    Stopwatch clock_;
    Stopwatch since_saved_;
    double earlier_seconds_ = 0;
    double steps_per_second_ = 0;             // In the last segment.
    double segment_seconds_ = check_seconds;  // Less after faults, so that a device with many still gets on.
};

}  // namespace ringmill::gfn
