#include <exception>
#include <new>

#include "cli/command_line.hpp"
#include "cli/output.hpp"
#include "ringmill/error.hpp"

int main(int argc, char** argv) {
    using namespace ringmill::cli;
    Exit status = Exit::failed;
    try {
        std::vector<NamedCommand> commands;
        for (const auto make : {commit_command, verify_command, devices_command, selftest_command, bench_command}) {
            commands.push_back(make());
        }
        status = dispatch(commands, argc, argv);
    } catch (const ringmill::InputError& error) {
        complain(error.what());
        status = Exit::bad_input;
    } catch (const std::bad_alloc&) {
        complain("out of host memory");
    } catch (const std::exception& error) {
        complain(error.what());
    }
    return static_cast<int>(status);
}
