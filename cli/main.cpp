#include <csignal>

#include "cli/io/command_line.hpp"
#include "cli/io/interruption.hpp"
#include "cli/io/output.hpp"

int main(int argc, char** argv) {
    using namespace ringmill::cli;
    distrust_exits(true);
    // A closed pipe and a limit on files are then errors of the write, which leave time to save the work.
    for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL);  // A parent may have left it ignored, and PoCL waits for its linker.
    Exit status = Exit::failed;
    try {
        std::vector<NamedCommand> commands;
        for (const auto make : {commit_command, open_command, verify_command, security_command, gfn_command,
                                kernel_command, devices_command, selftest_command, bench_command, report_command}) {
            commands.push_back(make());
        }
        status = dispatch(commands, argc, argv);
    } catch (const std::exception& error) {
        const Failure failure = Failure::of(error);
        print_error(failure.message);
        status = failure.status;
    }
    end_if_interrupted();
    distrust_exits(false);
    return static_cast<int>(status);
}
