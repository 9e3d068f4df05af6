#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>

#include "support/fail.hpp"

namespace ringmill {

/// Throws the error of the system call that has just failed: "cannot open x: No such file or directory".
[[noreturn]] inline void fail_system(std::string_view action, std::string_view name, int code = errno) {
    fail("cannot {} {}: {}", action, name, std::generic_category().message(code));
}

/// Owns what `open` returned, which is negative if it failed.
class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (is_open()) ::close(number_);
    }

    [[nodiscard]] bool is_open() const { return number_ >= 0; }
    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};

}  // namespace ringmill
