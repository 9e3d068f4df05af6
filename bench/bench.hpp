// The benchmark's cases. docs/performance.md gives the method.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ringmill/stream.hpp"
#include "support/integers.hpp"
#include "support/stopwatch.hpp"

namespace ringmill::bench {

/// Seconds for one run.
struct Timing {
    double median = 0;
    double fastest = 0;
    double slowest = 0;
    size_t samples = 0;
};

struct Result {
    Timing timing;
    bool checked = false;               ///< The timed code's result was compared with an independent one, and agreed.
    double setup_seconds = 0;           ///< For plans, tables and keys, which are made beforehand.
    std::optional<size_t> setup_bytes;  ///< Where the plan reports it.
    std::optional<double> check_cost;   ///< What a test's error check adds to bare squarings, as a fraction.
};

struct Case {
    std::string name;
    std::function<Result(const Stream&)> run;
    std::string device;  ///< Empty for the user's choice, to which only `options.fp64` then applies.
    DeviceOptions options;
};

std::vector<Case> all_cases();
std::vector<Case> commit_cases();
std::vector<Case> copy_cases();
std::vector<Case> gfn_cases();
std::vector<Case> gfn_sieve_cases();
std::vector<Case> hash_cases();
std::vector<Case> metal_cases();
std::vector<Case> ntt_cases();
std::vector<Case> polynomial_cases();
std::vector<Case> ring_cases();

/// Adds "cpu/NAME/SET/N-thread" for each instruction set of this CPU, on 1, 2 and so on by doubling up to
/// `most_threads`, as far as the machine has them. `suits` may leave out some sets.
void add_cpu_cases(std::vector<Case>& cases, const std::string& name, const std::function<Result(const Stream&)>& run,
                   unsigned most_threads = 2, bool (*suits)(const Device&) = nullptr);

using Work = std::function<void()>;

/// Times `work` with the stream's events, after a warm-up. Short work is timed many runs at a time.
Timing measure(const Stream& stream, const Work& work);

/// Times work that ends on the host, by the wall clock, after a warm-up.
Timing measure_wall(const Stream& stream, const Work& work);

/// The median of the time of `work` over that of `baseline`, both warm. They run in turn, so that drift cancels.
double measure_ratio(const Stream& stream, const Work& work, const Work& baseline);

}  // namespace ringmill::bench
