// The parser, behind an interface small enough that each command declares its own options in its own file.
#pragma once

#include <functional>
#include <limits>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/io/exit.hpp"
#include "support/text.hpp"

namespace CLI {
class App;
}

namespace ringmill::cli {

/// Declares a command's arguments, each bound to the variable that receives it.
class Arguments {
public:
    Arguments(CLI::App& parser, std::vector<char*>& words) : parser_(parser), words_(words) {}

    /// A flag that is also a word after one dash, which the parser would read as a letter and its value.
    void word_flag(const std::string& word, bool& target, const std::string& help);

    /// Where a word starts with that flag and goes on with a digit, the rest is taken out of it, and returned.
    std::optional<std::string> joined_value(const std::string& flag);

    void flag(const std::string& names, bool& target, const std::string& help);
    void option(const std::string& names, const std::string& placeholder, const std::string& help,
                const std::function<void(const std::string&)>& take);
    void repeated(const std::string& names, const std::string& placeholder, const std::string& help,
                  const std::function<void(const std::string&)>& take);
    void positional(const std::string& name, std::string& target, const std::string& help);
    void positionals(const std::string& name, std::vector<std::string>& target, const std::string& help, bool required);

    /// The help shows the target's present value as the default, unless that is zero.
    template <typename Integer>
    void number(const std::string& name, Integer& target, const std::string& help) {
        option(name, "N", target == 0 ? help : help + " (default " + std::to_string(target) + ")",
               [name, &target](const std::string& text) {
                   target = parse_number(name, text, std::numeric_limits<Integer>::max());
               });
    }

private:
    CLI::App& parser_;
    std::vector<char*>& words_;
    std::list<std::string> joined_flags_;
};

class Command {
public:
    virtual ~Command() = default;
    virtual void declare(Arguments& arguments) = 0;
    virtual Exit run() = 0;
};

struct NamedCommand {
    std::string name;
    std::string summary;
    std::unique_ptr<Command> command;
};

/// Parses the arguments and runs the command that they name. Bad usage throws an InputError.
Exit dispatch(const std::vector<NamedCommand>& commands, int argc, char** argv);

NamedCommand commit_command();
NamedCommand open_command();
NamedCommand verify_command();
NamedCommand security_command();
NamedCommand gfn_command();
NamedCommand kernel_command();
NamedCommand devices_command();
NamedCommand selftest_command();
NamedCommand bench_command();
NamedCommand report_command();

}  // namespace ringmill::cli
