#include "bench/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace ringmill::bench {
namespace {

double sample(const Stream& stream, const Work& work, size_t runs = 1) {
    const Event start = stream.record();
    for (size_t run = 0; run < runs; ++run) work();
    return stream.record().seconds_since(start) / static_cast<double>(runs);
}

/// Takes from 5 to 101 samples, as many as fit the time.
Timing summarise(double seconds, const std::function<double()>& take_sample) {
    std::vector<double> samples;
    for (const Stopwatch clock; samples.size() < 5 || (samples.size() < 101 && clock.seconds() < seconds);) {
        samples.push_back(take_sample());
    }
    std::sort(samples.begin(), samples.end());
    return {samples[samples.size() / 2], samples.front(), samples.back(), samples.size()};
}

}  // namespace

std::vector<Case> all_cases() {
    std::vector<Case> cases;
    for (const auto subject : {commit_cases, ntt_cases, ring_cases, polynomial_cases, hash_cases, gfn_cases,
                               gfn_sieve_cases, metal_cases, copy_cases}) {
        for (Case& each : subject()) cases.push_back(std::move(each));
    }
    return cases;
}

void add_cpu_cases(std::vector<Case>& cases, const std::string& name, const std::function<Result(const Stream&)>& run,
                   unsigned most_threads, bool (*suits)(const Device&)) {
    most_threads = std::min(most_threads, std::thread::hardware_concurrency());
    const std::vector<BackendReport> reports = survey_devices();
    for (const DeviceInfo& cpu : reports.back().devices) {
        if (suits != nullptr && !suits(Device::open(cpu.id))) continue;
        for (unsigned threads = 1; threads <= most_threads; threads *= 2) {
            cases.push_back({fmt::format("cpu/{}/{}/{}-thread", name, cpu.id.substr(cpu.id.find(':') + 1), threads),
                             run,
                             cpu.id,
                             {.threads = threads}});
        }
    }
}

Timing measure(const Stream& stream, const Work& work) {
    // The first run compiles, and the rest raise the clocks.
    double estimate = sample(stream, work);
    for (const Stopwatch warming; warming.seconds() < 0.1 && estimate < 2;) estimate = sample(stream, work);
    return summarise(1, [&] { return sample(stream, work, estimate < 100e-6 ? 100 : 1); });
}

Timing measure_wall(const Stream& stream, const Work& work) {
    sample(stream, work, 2);
    return summarise(1, [&] {
        const Stopwatch clock;
        work();
        return clock.seconds();
    });
}

double measure_ratio(const Stream& stream, const Work& work, const Work& baseline) {
    return summarise(4, [&] { return sample(stream, work) / sample(stream, baseline); }).median;
}

}  // namespace ringmill::bench
