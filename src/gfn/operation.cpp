#include "gfn/operation.hpp"

#include <algorithm>

#include "gfn/digits.hpp"
#include "gfn/gerbicz_li.hpp"

namespace ringmill::gfn {
namespace {

/// So many failures in a row end an operation.
constexpr int max_failures = 3;

/// Blocks end at multiples of their length, so that the last one ends with the exponent. A position may therefore not
/// allow the length that is wanted, and a segment of shorter blocks then leads to one that does.
struct Blocking {
    Blocking(u64 position, u64 wanted) : block(std::min(wanted, pow2(std::countr_zero(position)))) {
        // Past 4 G^2 steps a longer block is cheaper.
        alignment = block < wanted ? std::min(wanted, 4 * block * block) : 4 * block * block;
    }

    u64 block;
    u64 alignment;  ///< The segment ends at a multiple of this, if not before.
};

}  // namespace

Operation::Operation(std::function<GfnRing()> make_ring, const GfnJobOptions& options, std::string name, u64 identity)
    : make_ring_(std::move(make_ring)),
      ring_(make_ring_()),
      options_(options),
      checkpoints_(options.stem, std::move(name), ring_->number(), identity,
                   [this](const std::string& message) { notify(message); }) {}

void Operation::notify(const std::string& message) const {
    if (options_.on_notice) options_.on_notice(message);
}

void Operation::fail_wiped() {
    fail<DeviceError>("gfn: a result came out as zero: the device or its memory is faulty");
}

void Operation::report(u64 position, const Exponent& exponent) const {
    if (options_.on_progress) options_.on_progress(exponent.steps - position, exponent.steps);
}

bool Operation::ring_is_sound() const {
    // After half of these steps the residue has filled every digit of the largest number.
    const mpz_class exponent = ~u64{0};
    const Sealed start = digits_of_one(ring().number());
    GerbiczLi run(ring(), 2, exponent, start, 64, 8);
    while (run.position() > 0) run.advance_to(run.position() - 8);
    return run.verify().has_value();
}

void Operation::recover(int failures, std::string_view what, std::string_view remedy) {
    if (failures == max_failures) {
        fail<DeviceError>("gfn: {} {} times in a row: the device or its memory is faulty", what, failures);
    }
    notify(fmt::format("{}. {}", what, remedy));
    ring_.reset();
    ring_ = make_ring_();
}

Checkpoint Operation::resume(Checkpoint fresh, const Exponent& exponent) {
    std::optional<Checkpoint> saved = checkpoints_.load();
    if (saved && saved->position > exponent.steps) {
        fail("gfn: the checkpoint has {} steps left, but there are only {}", saved->position, exponent.steps);
    }
    if (saved && exponent.point_spacing != 0) {
        saved = checkpoints_.back_to_whole_points(*std::move(saved), exponent.steps, exponent.point_spacing);
    }
    if (!saved) return fresh;
    notify(
        fmt::format("Resuming from a checkpoint at step {} of {}", exponent.steps - saved->position, exponent.steps));
    earlier_seconds_ = saved->seconds;
    return *std::move(saved);
}

bool Operation::save(Checkpoint& state) {
    state.seconds = seconds();
    const bool saved = checkpoints_.save(state);
    since_saved_ = {};
    return saved;
}

void Operation::power(Checkpoint& state, const Exponent& exponent) {
    const u64 exponent_seal = fingerprint(exponent.bits);
    const auto place = [&] { return fmt::format("step {} of {}", exponent.steps - state.position, exponent.steps); };
    report(state.position, exponent);
    for (int failures = 0; state.position > 0;) {
        if (run_segment(state, exponent, exponent_seal)) {
            failures = 0;
            segment_seconds_ = std::min(1.25 * segment_seconds_, check_seconds);
        } else {
            save(state);
            recover(++failures, "The error check failed", fmt::format("Rolling back to {}", place()));
            segment_seconds_ /= 4;
        }
        if (state.position > 0 && should_stop()) {
            fail<Interrupted>("Stopped at {}{}", place(), save(state) ? ", and saved a checkpoint" : "");
        }
        if (since_saved_.seconds() >= options_.checkpoint_seconds) save(state);
    }
}

bool Operation::run_segment(Checkpoint& state, const Exponent& exponent, u64 exponent_seal) {
    // The first segments are short, since the speed is not known yet.
    const double steps = steps_per_second_ * std::min(segment_seconds_, options_.checkpoint_seconds);
    const auto [block, alignment] = Blocking(state.position, best_block(std::min<double>(steps, state.position)));
    const double duration = std::min(segment_seconds_, options_.checkpoint_seconds - since_saved_.seconds());
    const u64 spacing = exponent.point_spacing;

    const Stopwatch clock;
    GerbiczLi run(ring(), state.base, exponent.bits, state.digits, state.position, block);
    std::map<u64, Sealed> points;
    do {
        for (const u64 end = run.position() - block; run.position() > end;) {
            const u64 point = spacing == 0 ? 0 : (run.position() - 1) / spacing * spacing;
            run.advance_to(std::max(point, end));
            if (point != 0 && run.position() == point) points[point] = run.snapshot();
        }
        report(run.position(), exponent);
    } while (run.position() % alignment != 0 && clock.seconds() < duration && !should_stop());

    // The steps and the check read the same exponent, so they would agree on a wrong one.
    if (fingerprint(exponent.bits) != exponent_seal) Sealed::fail_host_memory("the exponent");
    std::optional<Sealed> end = run.verify();
    if (!end) return false;
    steps_per_second_ = static_cast<double>(state.position - run.position() + block) / clock.seconds();
    for (auto& [position, digits] : points) checkpoints_.add_point(position, std::move(digits));
    state.position = run.position();
    state.digits = *std::move(end);
    return true;
}

}  // namespace ringmill::gfn
