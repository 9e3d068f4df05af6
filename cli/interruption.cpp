#include "cli/interruption.hpp"

#include <atomic>
#include <csignal>

namespace ringmill::cli {
namespace {

std::atomic<int> noted_signal = 0;

}  // namespace

void catch_interruptions() {
    struct sigaction action {};
    action.sa_handler = [](int number) { noted_signal = number; };
    action.sa_flags = SA_RESTART | SA_RESETHAND;
    for (const int number : {SIGINT, SIGTERM}) ::sigaction(number, &action, nullptr);
}

bool interrupted() { return noted_signal != 0; }

void end_if_interrupted() {
    if (!interrupted()) return;
    std::signal(noted_signal, SIG_DFL);
    std::raise(noted_signal);
}

}  // namespace ringmill::cli
