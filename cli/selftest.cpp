#include <fmt/core.h>

#include <future>
#include <nlohmann/json.hpp>

#include "cli/command_line.hpp"
#include "cli/known_answers.hpp"
#include "cli/output.hpp"
#include "ringmill/error.hpp"

namespace ringmill::cli {
namespace {

/// Empty if the device gave the known answer.
std::string problem_with(const KnownAnswer& check, const Device& device) try {
    const std::string answer = check.compute(Stream(device));
    return answer == check.expected ? "" : fmt::format("expected {}, but got {}", check.expected, answer);
} catch (const Error& error) {
    return error.what();
}

class Selftest final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.flag("--json", json_, "Print a line of JSON for each check");
        device_.declare(arguments);
    }

    Exit run() override {
        const Device device = device_.open();
        const DeviceInfo& info = device.info();
        if (!json_) print(fmt::format("{}: {}\n", info.id, info.name));
        const std::vector<KnownAnswer> checks = known_answers();

        // Most of the time goes to compiling kernels, which threads do side by side.
        const std::launch policy = info.runs_kernels ? std::launch::async : std::launch::deferred;
        std::vector<std::future<std::string>> problems;
        problems.reserve(checks.size());
        for (const KnownAnswer& check : checks) problems.push_back(std::async(policy, problem_with, check, device));

        size_t failed = 0;
        for (size_t i = 0; i < checks.size(); ++i) {
            const KnownAnswer& check = checks[i];
            const std::string problem = problems[i].get();
            failed += problem.empty() ? 0 : 1;
            if (json_) {
                print_json(
                    {{"check", check.name}, {"device", info.name}, {"ok", problem.empty()}, {"problem", problem}});
            } else {
                print(problem.empty() ? fmt::format("ok      {}\n", check.name)
                                      : fmt::format("FAILED  {}: {}\n", check.name, problem));
            }
        }
        if (!json_) print(fmt::format("{} of {} checks passed\n", checks.size() - failed, checks.size()));
        return failed == 0 ? Exit::done : Exit::failed;
    }

private:
    bool json_ = false;
    DeviceChoice device_;
};

}  // namespace

NamedCommand selftest_command() {
    return {"selftest", "Check every operation on a device against known answers", std::make_unique<Selftest>()};
}

}  // namespace ringmill::cli
