#include "gfn/operation.hpp"

#include <algorithm>
#include <cmath>

#include "gfn/digits.hpp"
#include "gfn/gerbicz_li.hpp"

namespace ringmill::gfn {

Operation::Operation(GfnRing ring, const GfnJobOptions& options, const std::string& name, u64 identity)
    : ring_(std::move(ring)),
      options_(options),
      checkpoints_(name.empty() ? "" : options.stem, name, ring_.number(), identity,
                   [this](const std::string& message) { notify(message); }) {}

void Operation::notify(const std::string& message) const {
    if (options_.on_notice) options_.on_notice(message);
}

void Operation::require_nonzero(const GfnDigits& result) {
    if (is_zero(result)) fail<DeviceError>("gfn: a result came out as zero: {}", faulty_device);
}

void Operation::report(u64 position, u64 total) const {
    if (options_.on_progress) options_.on_progress(total - position, total);
}

Checkpoint Operation::resume(Checkpoint fresh, u64 point_spacing) {
    std::optional<Checkpoint> saved = checkpoints_.load();
    if (saved && saved->position > fresh.position) {
        fail("gfn: the checkpoint has {} steps left, but there are only {}", saved->position, fresh.position);
    }
    if (saved && point_spacing != 0) {
        saved = checkpoints_.back_to_whole_points(*std::move(saved), fresh.position - point_spacing, point_spacing);
    }
    if (!saved) return fresh;
    notify(fmt::format("Resuming from a checkpoint, with {} of {} steps left", saved->position, fresh.position));
    earlier_seconds_ = saved->seconds;
    return *std::move(saved);
}

bool Operation::save(Checkpoint& state) {
    state.seconds = seconds();
    const bool saved = checkpoints_.save(state);
    since_saved_ = {};
    return saved;
}

GfnDigits Operation::power(Checkpoint state, const mpz_class& exponent, u64 total, u64 point_spacing) {
    report(state.position, total);
    for (int failures = 0; state.position > 0;) {
        // After a failure segments are shorter, so that a device with rare faults still gets on.
        const double until_save = options_.checkpoint_seconds - since_saved_.seconds();
        const double duration = std::min(until_save, check_seconds / std::pow(4, failures));
        if (run_segment(state, exponent, total, point_spacing, duration)) {
            failures = 0;
        } else if (++failures < max_failures) {
            notify(fmt::format("The error check failed. Rolling back to step {} of {}", total - state.position, total));
        } else {
            save(state);
            fail<DeviceError>("gfn: the error check failed {} times in a row after step {} of {}: {}", failures,
                              total - state.position, total, faulty_device);
        }
        if (state.position > 0 && should_stop()) {
            fail<Interrupted>("Stopped at step {} of {}{}", total - state.position, total,
                              save(state) ? ", and saved a checkpoint" : "");
        }
        if (since_saved_.seconds() >= options_.checkpoint_seconds) save(state);
    }
    return std::move(state.digits);
}

// Blocks end at multiples of their length, so the last one ends with the exponent. From any other position, a segment
// of short blocks leads to a multiple of 4 G^2, and the next can take blocks that long. That also measures the speed.
bool Operation::run_segment(Checkpoint& state, const mpz_class& exponent, u64 total, u64 point_spacing,
                            double duration) {
    const double interval = std::min(check_seconds, options_.checkpoint_seconds);
    const u64 wanted = best_block(std::min(steps_per_second_ * interval, static_cast<double>(state.position)));
    const u64 block = std::min(wanted, pow2(std::countr_zero(state.position)));
    const u64 alignment = block < wanted ? std::min(wanted, 4 * block * block) : 4 * block * block;

    const Stopwatch clock;
    GerbiczLi run(ring_, state.base, exponent, state.digits, state.position, block);
    std::map<u64, GfnDigits> points;
    do {
        for (const u64 end = run.position() - block; run.position() > end;) {
            const u64 point = point_spacing == 0 ? 0 : (run.position() - 1) / point_spacing * point_spacing;
            run.advance_to(std::max(point, end));
            if (point != 0 && run.position() == point) points[point] = run.snapshot();
        }
        report(run.position(), total);
    } while (run.position() % alignment != 0 && clock.seconds() < duration && !should_stop());

    std::optional<GfnDigits> end = run.verify();
    if (!end) return false;
    steps_per_second_ = static_cast<double>(state.position - run.position() + block) / clock.seconds();
    for (auto& [position, digits] : points) checkpoints_.add_point(position, std::move(digits));
    state.position = run.position();
    state.digits = *std::move(end);
    return true;
}

}  // namespace ringmill::gfn
