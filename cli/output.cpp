#include "cli/output.hpp"

#include <cstdio>
#include <iostream>
#include <nlohmann/json.hpp>

#include "support/descriptor.hpp"

namespace ringmill::cli {

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        fail_system("write", "standard output");
    }
}

void print_json(const nlohmann::ordered_json& object) {
    print(object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

void deliver(std::initializer_list<std::function<void()>> writes) {
    std::exception_ptr first;
    for (const std::function<void()>& write : writes) {
        try {
            write();
        } catch (const InputError& error) {
            if (first) complain(error.what());
            if (!first) first = std::current_exception();
        }
    }
    if (first) std::rethrow_exception(first);
}

void complain(std::string_view message) { std::cerr << "ringmill: " << message << '\n'; }

std::string line_with_name(std::string_view before, std::string_view name, std::string_view after) {
    std::string escaped;
    for (const char c : name) {
        escaped += c == '\\' ? "\\\\" : c == '\n' ? "\\n" : c == '\r' ? "\\r" : std::string(1, c);
    }
    return fmt::format("{}{}{}{}\n", escaped == name ? "" : "\\", before, escaped, after);
}

}  // namespace ringmill::cli
