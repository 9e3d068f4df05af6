#include "gfn/testing/powering.hpp"

#include <algorithm>

#include "gfn/arithmetic/fft/plan.hpp"
#include "gfn/digits.hpp"
#include "gfn/testing/gerbicz_li.hpp"

namespace ringmill::gfn {
namespace {

/// A slow device's speed, which sizes the blocks until a segment has been timed.
constexpr double guessed_digits_per_second = 1e7;

/// The last block must end with the steps. A distance may therefore not allow the length that is wanted, and a segment
/// of shorter blocks then leads to one that does.
struct Blocking {
    Blocking(u64 distance, u64 wanted) : block(std::min(wanted, pow2(std::countr_zero(distance)))) {
        // Past 4 G^2 steps a longer block is cheaper.
        alignment = block < wanted ? std::min(wanted, 4 * block * block) : 4 * block * block;
    }

    u64 block;
    u64 alignment;  ///< The segment ends where the distance is a multiple of this, if not before.
};

struct Cohort {
    explicit Cohort(const std::vector<Exponentiation*>& all) {
        for (const Exponentiation* each : all) top = std::max(top, each->state.position);
        for (Exponentiation* each : all) {
            const bool at_rest = each->is_at_rest();
            if (each->state.position == top || at_rest) {
                members.push_back(each);
                is_at_rest &= at_rest;
            } else {
                floor = std::max(floor, each->state.position);
            }
        }
    }

    std::vector<Exponentiation*> members;
    u64 top = 0;
    u64 floor = 0;  ///< Where the next of the others waits.
    bool is_at_rest = true;
};

class Powering {
public:
    Powering(const std::vector<Exponentiation*>& all, const EngineMaker& make_engine, const GfnJobOptions& options)
        : all_(all), make_engine_(make_engine), options_(options) {}

    void run() {
        report({}, 0);
        for (Cohort cohort(all_); cohort.top > 0;) {
            recover(run_segment(cohort));
            cohort = Cohort(all_);
            if (cohort.top > 0 && should_stop()) {
                const bool saved = save();
                fail<Interrupted>("Stopped at {}{}", cohort.members[0]->place(),
                                  saved ? ", and saved a checkpoint" : "");
            }
            if (save_was_asked() || since_saved_.seconds() >= options_.checkpoint_seconds) save();
        }
    }

private:
    bool save() {
        bool saved = true;
        for (Exponentiation* each : all_) saved &= each->save();
        since_saved_ = {};
        if (std::exchange(asked_to_save_, false) && options_.on_checkpoint) options_.on_checkpoint();
        return saved;
    }

    [[nodiscard]] bool should_stop() const { return options_.should_stop && options_.should_stop(); }

    bool save_was_asked() {
        return asked_to_save_ = asked_to_save_ || (options_.should_checkpoint && options_.should_checkpoint());
    }

    /// The running ones have come to a position.
    void report(const std::vector<Exponentiation*>& running, u64 position) const {
        if (!options_.on_progress) return;
        u64 total = 0;
        u64 left = 0;
        for (const Exponentiation* each : all_) {
            total += each->steps;
            left += each->state.position;
        }
        for (const Exponentiation* each : running) left -= each->state.position - std::min(position, each->steps);
        options_.on_progress(total - left, total);
    }

    Engine& engine_for(const Cohort& cohort) {
        if (!may_be_inexact_) inexact_.reset();
        Members numbers;
        unsigned max_base = 0;
        for (const Exponentiation* each : cohort.members) {
            numbers.push_back(each->operation.number());
            max_base = std::max(max_base, each->state.base);
        }
        if (!engine_ || engine_->members() != numbers) {
            engine_.reset();
            inexact_.reset();
            engine_ = make_engine_(numbers);
            if (may_be_inexact_) inexact_ = engine_->make_inexact(max_base);
        }
        return *engine_;
    }

    /// Steps until a check is due, and the check. Those that pass it move on, and the others are returned.
    std::vector<Exponentiation*> run_segment(const Cohort& cohort) {
        Engine& engine = engine_for(cohort);
        const auto digits = static_cast<double>(engine.count() * engine.packing().size());
        const double steps = digits_per_second_ / digits * std::min(segment_seconds_, options_.checkpoint_seconds);
        const u64 wanted = best_block(std::min(steps, static_cast<double>(cohort.top - cohort.floor)));
        const u64 distance =
            cohort.is_at_rest ? ceil_div(cohort.top - cohort.floor, wanted) * wanted : cohort.top - cohort.floor;
        const auto [block, alignment] = Blocking(distance, wanted);
        const double duration = std::min(segment_seconds_, options_.checkpoint_seconds - since_saved_.seconds());

        const Stopwatch clock;
        std::vector<RunStart> starts;
        for (const Exponentiation* each : cohort.members) {
            starts.push_back({each->state.base, each->bits, each->state.digits});
        }
        GerbiczLi run(engine, std::move(starts), cohort.floor + distance, block, inexact_.get());
        std::vector<Points> points(cohort.members.size());
        do {
            advance(run, run.position() - block, cohort, points);
            if (inexact_ && inexact_->round_off() > fft::max_round_off) {
                return go_on_exactly(cohort.members,
                                     fmt::format("The round-off reached {:.2f}", inexact_->round_off()));
            }
            report(cohort.members, run.position());
        } while ((run.position() - cohort.floor) % alignment != 0 && clock.seconds() < duration && !should_stop() &&
                 !save_was_asked());

        std::vector<Exponentiation*> failed = verify(run, cohort, points);
        const u64 taken = cohort.floor + distance - run.position() + block;
        digits_per_second_ = static_cast<double>(taken) * digits / clock.seconds();
        return inexact_ && !failed.empty() ? go_on_exactly(failed, "The error check failed") : failed;
    }

    /// Those go back to their verified states, and all go on exactly. It is no sign of a faulty device, so none is
    /// returned as failed.
    std::vector<Exponentiation*> go_on_exactly(const std::vector<Exponentiation*>& behind, std::string_view trouble) {
        may_be_inexact_ = false;
        for (const Exponentiation* each : behind) {
            each->operation.notify(
                fmt::format("{}. Rolling back to {}, and going on with exact arithmetic", trouble, each->place()));
        }
        return {};
    }

    using Points = std::map<u64, Sealed>;

    /// Goes to the end of a block, and stops on the way wherever a member has a point.
    static void advance(GerbiczLi& run, u64 end, const Cohort& cohort, std::vector<Points>& points) {
        while (run.position() > end) {
            const u64 from = run.position();
            u64 next = end;
            for (const Exponentiation* each : cohort.members) next = std::max(next, each->point_below(from));
            run.advance_to(next);
            for (size_t i = 0; i < points.size() && next != 0; ++i) {
                if (cohort.members[i]->point_below(from) == next) points[i][next] = run.snapshot(i);
            }
        }
    }

    static std::vector<Exponentiation*> verify(GerbiczLi& run, const Cohort& cohort, std::vector<Points>& points) {
        for (const Exponentiation* each : cohort.members) {
            // The steps and the check read the same exponent, so they would agree on a wrong one.
            if (fingerprint(each->bits) != each->seal) Sealed::fail_host_memory("the exponent");
        }
        std::vector<std::optional<Sealed>> ends = run.verify();
        std::vector<Exponentiation*> failed;
        for (size_t i = 0; i < ends.size(); ++i) {
            Exponentiation& each = *cohort.members[i];
            if (!ends[i]) {
                failed.push_back(&each);
                continue;
            }
            for (auto& [position, digits] : points[i])
                each.operation.checkpoints().add_point(position, std::move(digits));
            each.state.position = std::min(run.position(), each.steps);
            each.state.digits = std::move(ends[i]).value();
            each.failures = 0;
        }
        return failed;
    }

    void recover(const std::vector<Exponentiation*>& failed) {
        segment_seconds_ = failed.empty() ? std::min(1.25 * segment_seconds_, check_seconds) : segment_seconds_ / 4;
        if (failed.empty()) return;
        engine_.reset();
        save();
        for (Exponentiation* each : failed) {
            each->operation.recover(++each->failures, "The error check failed", "Rolling back to " + each->place());
        }
    }

    const std::vector<Exponentiation*>& all_;
    const EngineMaker& make_engine_;
    const GfnJobOptions& options_;
    std::shared_ptr<Engine> engine_;   // The last cohort's.
    std::shared_ptr<Engine> inexact_;  // For the same, if there is one.
    bool may_be_inexact_ = true;
    Stopwatch since_saved_;
    bool asked_to_save_ = false;
    double digits_per_second_ = guessed_digits_per_second;  // Squared, in the last segment.
    double segment_seconds_ = check_seconds;  // Less after faults, so that a device with many still gets on.
};

}  // namespace

void power_together(const std::vector<Exponentiation*>& all, const EngineMaker& make_engine,
                    const GfnJobOptions& options) {
    Powering(all, make_engine, options).run();
}

void power(Exponentiation& one) {
    const EngineMaker own = [&](const Members& /*members*/) {
        return gfn::engine_of(one.operation.ring()).shared_from_this();
    };
    power_together({&one}, own, one.operation.options());
}

}  // namespace ringmill::gfn
