// One operation of a job, and the two ways in which its arithmetic is protected from faults.
#pragma once

#include <gmpxx.h>

#include "gfn/checkpoints.hpp"
#include "ringmill/gfn_job.hpp"
#include "support/fail.hpp"
#include "support/stopwatch.hpp"

namespace ringmill::gfn {

/// The most time between checks.
constexpr double check_seconds = 600;

/// So many failures in a row end an operation.
constexpr int max_failures = 3;

class Operation {
public:
    /// `name` and `identity` are its checkpoints'. With no name it has none.
    Operation(GfnRing ring, const GfnJobOptions& options, const std::string& name, u64 identity);

    [[nodiscard]] const GfnRing& ring() const { return ring_; }
    [[nodiscard]] Checkpoints& checkpoints() { return checkpoints_; }
    [[nodiscard]] double seconds() const { return earlier_seconds_ + clock_.seconds(); }

    /// The state to go on from: the newest checkpoint, or `fresh`.
    Checkpoint resume(Checkpoint fresh, u64 point_spacing = 0);

    /// Takes the state's remaining steps, of `total`, with Gerbicz and Li's check, and returns the last state. With a
    /// spacing, the checkpoints get a point at each of its multiples but 0.
    GfnDigits power(Checkpoint state, const mpz_class& exponent, u64 total, u64 point_spacing = 0);

    /// For short work: what `compute` gives twice in a row.
    template <typename Compute>
    auto agreed(Compute compute) const {
        auto last = compute();
        for (int failures = 1;; ++failures) {
            auto again = compute();
            if (again == last) return again;
            if (failures == max_failures) fail<DeviceError>("{}: {}", disagreement, faulty_device);
            notify(fmt::format("{}. Doing it again", disagreement));
            last = std::move(again);
        }
    }

    /// For a product of powers of a base, which is never zero. Two runs on a wiped register would agree.
    static void require_nonzero(const GfnDigits& result);

private:
    static constexpr std::string_view disagreement = "gfn: two runs of one computation gave different results";
    static constexpr std::string_view faulty_device = "the device or its memory is faulty";

    void notify(const std::string& message) const;
    [[nodiscard]] bool should_stop() const { return options_.should_stop && options_.should_stop(); }
    void report(u64 position, u64 total) const;

    /// Steps for about `duration`, and the check. The state moves on only if that passes.
    bool run_segment(Checkpoint& state, const mpz_class& exponent, u64 total, u64 point_spacing, double duration);
    bool save(Checkpoint& state);

    GfnRing ring_;
    const GfnJobOptions& options_;
    Checkpoints checkpoints_;
    Stopwatch clock_;
    Stopwatch since_saved_;
    double earlier_seconds_ = 0;
    double steps_per_second_ = 0;  // In the last segment.
};

}  // namespace ringmill::gfn
