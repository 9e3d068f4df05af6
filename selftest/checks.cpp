#include "selftest/checks.hpp"

#include <atomic>
#include <future>
#include <mutex>

#include "selftest/known_answers.hpp"
#include "selftest/trial.hpp"
#include "support/fail.hpp"
#include "support/parallel.hpp"
#include "support/stopwatch.hpp"

namespace ringmill::selftest {
namespace {

/// A device keeps the kernels that it has compiled, so a long campaign opens it anew.
constexpr u64 trials_per_opening = 100;

/// Each takes up to about 1 GiB, on the host and on the device.
constexpr size_t bytes_per_worker = 2 * GiB;
constexpr size_t max_workers = 16;

Outcome check(const KnownAnswer& known, const Device& device) try {
    const std::string answer = known.compute(Stream(device));
    return {known.name, answer == known.expected ? "" : fmt::format("expected {}, but got {}", known.expected, answer)};
} catch (const Error& error) {
    return {known.name, error.what()};
}

}  // namespace

void check_known_answers(const Device& device, const Report& report) {
    // Most of the time goes to compiling kernels, which threads do side by side.
    const std::launch policy = device.info().runs_kernels ? std::launch::async : std::launch::deferred;
    std::vector<std::future<Outcome>> outcomes;
    for (const KnownAnswer& known : known_answers()) outcomes.push_back(std::async(policy, check, known, device));
    for (std::future<Outcome>& outcome : outcomes) report(outcome.get());
}

void check_at_random(const Device& device, const DeviceOptions& options, const Campaign& campaign,
                     const Report& report) {
    const DeviceInfo& info = device.info();
    const bool is_vector_cpu = !info.runs_kernels && info.id != "cpu:scalar";
    const Device reference = Device::open(is_vector_cpu ? "cpu:scalar" : "cpu", {.threads = 1});
    if (reference.info().id == info.id)
        fail("selftest: {} is the only code for this CPU, so nothing can check it", info.id);
    const size_t threads = options.threads != 0 ? options.threads : default_thread_count();
    const size_t room = std::min(info.memory_bytes, reference.info().memory_bytes) / bytes_per_worker;

    // A trial on the CPU takes all threads itself. One on a GPU leaves them to compile kernels side by side.
    const size_t workers = info.runs_kernels ? std::clamp<size_t>(std::min(threads, room), 1, max_workers) : 1;
    const Stopwatch clock;
    std::atomic<u64> next = 0;
    std::atomic<bool> broken = false;
    std::mutex reporting;
    const auto is_due = [&](u64 index) {
        return index == 0 || (index < campaign.trials && clock.seconds() < campaign.seconds && !broken);
    };
    const auto work = [&] {
        try {
            std::optional<Device> opened;
            for (u64 own = 0, index = next++; is_due(index); index = next++) {
                if (own++ % trials_per_opening == 0) opened = Device::open(info.id, options);
                const u64 seed = campaign.seed + index;
                const Trial trial(seed, Stream(*opened));
                const Outcome outcome{trial.description(), trial.difference_from(Trial(seed, Stream(reference))), seed};
                const std::lock_guard lock(reporting);
                report(outcome);
            }
        } catch (...) {
            broken = true;
            throw;
        }
    };
    std::vector<std::future<void>> running(workers);
    for (std::future<void>& worker : running) worker = std::async(std::launch::async, work);
    for (std::future<void>& worker : running) worker.get();
}

}  // namespace ringmill::selftest
