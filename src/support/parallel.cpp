#include "support/parallel.hpp"

#include <omp.h>
#include <pthread.h>

#include <atomic>
#include <exception>

namespace ringmill {

unsigned default_thread_count() { return omp_get_max_threads(); }

void parallel_for(unsigned threads, size_t tasks, const std::function<void(size_t, unsigned)>& body) {
    std::atomic<size_t> next_task = 0;
    std::atomic<unsigned> next_worker = 0;
    std::atomic_flag failed;
    std::exception_ptr failure;
    const auto work = [&] {
        const unsigned worker = next_worker++;
        try {
            for (size_t task = next_task++; task < tasks; task = next_task++) body(task, worker);
        } catch (...) {
            next_task = tasks;
            if (!failed.test_and_set()) failure = std::current_exception();
        }
    };
    if (threads <= 1 || tasks <= 1) {
        work();
    } else {
        // A forked child would wait for ever for threads that it does not have, so they end before a fork.
        [[maybe_unused]] static const int registered =
            ::pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
        // The team keeps one size, since OpenMP ends and restarts threads when it changes.
#pragma omp parallel num_threads(threads)
        work();
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace ringmill
