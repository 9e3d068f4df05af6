#include "gfn/testing/timing.hpp"

#include <algorithm>
#include <cmath>

#include "gfn/arithmetic/registers.hpp"
#include "gfn/testing/gerbicz_li.hpp"
#include "gfn/testing/powering.hpp"
#include "gfn/testing/proof.hpp"
#include "ringmill/gfn_batch.hpp"

namespace ringmill {
namespace gfn {
namespace {

double seconds_per_step(Engine& engine, double duration) {
    Register x = ones(engine);
    const auto time_of = [&](size_t steps) {
        const Stopwatch clock;
        engine.square(x, std::vector<u8>(steps * engine.count(), 2));
        engine.stream().synchronize();
        return clock.seconds();
    };
    // The first run compiles, and on a GPU it is long enough to record a replay.
    size_t steps = engine.stream().device().info().is_gpu ? 129 : 2;
    time_of(steps);
    double seconds = time_of(steps);
    while (seconds < duration / 2) {
        steps = static_cast<size_t>(static_cast<double>(steps) * std::min(duration / seconds, 16.0));
        seconds = time_of(steps);
    }
    return seconds / static_cast<double>(steps * engine.count());
}

}  // namespace

StepTimes::StepTimes(const Stream& stream, const Members& batch, double duration) : members(batch.size()) {
    const auto engine = make_engine(stream, batch);
    const auto inexact = engine->make_inexact(2);
    exact = seconds_per_step(*engine, inexact ? duration / 4 : duration);
    usual = inexact ? seconds_per_step(*inexact, duration * 3 / 4) : exact;
}

double StepTimes::seconds_for(const Gfn& number, GfnMode mode) const {
    const auto whole = static_cast<double>(gfn_steps(number));
    const double steps = mode == GfnMode::certify ? 0
                         : mode > GfnMode::prove  ? whole / static_cast<double>(pow2(proof_depth))
                                                  : whole;
    const double between_checks =
        std::clamp(check_seconds / (usual * static_cast<double>(members)), 1.0, std::max(steps, 1.0));
    const auto block = static_cast<double>(best_block(between_checks));
    // Short work is a number of powers by 32 bits, of about 60 steps each, and is done twice.
    const double powers = mode == GfnMode::proof                                ? pow2(proof_depth) + proof_depth
                          : mode == GfnMode::verify || mode == GfnMode::certify ? 4 * proof_depth + 24
                                                                                : 0;
    return steps * (usual * (1 + 2 / block) + exact * block / between_checks) + 2 * 60 * powers * exact;
}

}  // namespace gfn

double gfn_seconds_per_test(const Stream& stream, const Gfn& number) {
    const gfn::Members batch(gfn_batch_size(stream.device(), number), number);
    return gfn::StepTimes(stream, batch, 0.01).seconds_for(number, GfnMode::test);
}

}  // namespace ringmill
