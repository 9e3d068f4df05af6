// ringmill report: a self-test and a short benchmark on each back end, as text for a bug report.
#include <fmt/format.h>
#include <sys/utsname.h>

#include "bench/bench.hpp"
#include "cli/io/command_line.hpp"
#include "cli/io/output.hpp"
#include "ringmill/ringmill.hpp"
#include "selftest/checks.hpp"
#include "support/text.hpp"

namespace ringmill::cli {
namespace {

/// Each fits a small GPU, and takes seconds on a CPU.
constexpr std::array short_cases{"ntt/goldilocks/2^20x1/nr", "ntt/babybear/2^20x1/nr",
                                 "extend/koalabear/2^20x4/by-2/row-major", "weights/goldilocks/2^20/ext",
                                 "gfn/17/b514400002"};

class Report final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.repeated("--device", "NAME",
                           "Report only on that one (default: the first of each back end, and every GPU)",
                           [this](const std::string& name) { devices_.push_back(name); });
        arguments.flag("--no-bench", skips_bench_, "Leave out the benchmark");
    }

    /// Each line is printed when it is known, so that a driver that ends the process leaves the rest.
    Exit run() override {
        for (std::string& name : devices_) name = Device::open(name).info().id;
        utsname system{};
        ::uname(&system);
        print(fmt::format("## Ringmill {} on {} {}, {}\n", version(), system.sysname, system.release, system.machine));
        std::vector<BackendReport> backends = survey_devices();
        // The CPU is first, since it is the least likely to fail.
        std::ranges::stable_partition(backends, [](const BackendReport& each) { return each.backend == "cpu"; });
        for (const BackendReport& backend : backends) {
            if (backend.devices.empty())
                print(fmt::format("\n### {}: none\n\n{}\n", backend.backend, backend.why_absent));
            for (const DeviceInfo& device : backend.devices) {
                const bool is_default = device.is_gpu || &device == backend.devices.data();
                if (devices_.empty() ? is_default : std::ranges::count(devices_, device.id) != 0) report_on(device);
            }
        }
        print(fmt::format("\n{}\n", failures_ == 0 ? "Everything passed." : fmt::format("{} FAILED.", failures_)));
        return failures_ == 0 ? Exit::done : Exit::failed;
    }

private:
    void report_on(const DeviceInfo& info) {
        print(fmt::format("\n### {}: {}\n\n", info.id, info.name));
        if (info.runs_kernels) {
            print(fmt::format("- {} units, {} of memory, groups of {} threads with {}\n", info.compute_units,
                              format_bytes(info.memory_bytes), info.max_group_size,
                              format_bytes(info.local_memory_bytes)));
        }
        attempt("self-test", [&] { return self_test(Device::open(info.id)); });
        for (const bench::Case& each : skips_bench_ ? std::vector<bench::Case>() : bench::all_cases()) {
            if (std::ranges::count(short_cases, each.name) == 0) continue;
            attempt(each.name, [&] {
                const bench::Result result = each.run(Stream(Device::open(info.id)));
                if (!result.checked) throw DeviceError("the result is wrong");
                return fmt::format("{:.1f} us", result.timing.median * 1e6);
            });
        }
    }

    std::string self_test(const Device& device) {
        size_t checks = 0;
        size_t passed = 0;
        selftest::check_known_answers(device, [&](const selftest::Outcome& outcome) {
            ++checks;
            outcome.problem.empty() ? void(++passed) : note_failure(outcome.check, outcome.problem);
        });
        return fmt::format("{} of {} checks passed", passed, checks);
    }

    void attempt(const std::string& what, const std::function<std::string()>& step) try {
        print(fmt::format("- `{}`: {}\n", what, step()));
    } catch (const Error& error) {
        note_failure(what, error.what());
    }

    void note_failure(const std::string& what, std::string_view problem) {
        ++failures_;
        print(fmt::format("- `{}` FAILED:\n\n````\n{}\n````\n\n", what, problem));
    }

    std::vector<std::string> devices_;
    bool skips_bench_ = false;
    size_t failures_ = 0;
};

}  // namespace

NamedCommand report_command() {
    return {"report", "Test and time each back end, and print a report to send with a bug", std::make_unique<Report>()};
}

}  // namespace ringmill::cli
