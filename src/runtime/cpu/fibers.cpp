#include "runtime/cpu/fibers.hpp"

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "support/integers.hpp"

namespace ringmill::runtime::cpu {
namespace {

namespace context = boost::context;

/// Only the pages that a kernel touches take memory, and one below them stops an overflow.
constexpr size_t stack_bytes = 256 * KiB;

/// Lends Boost a stack that outlives its fibers.
class Stack {
public:
    Stack() = default;
    Stack(const Stack&) = delete;
    Stack& operator=(const Stack&) = delete;
    ~Stack() { allocator_.deallocate(memory_); }

    struct Loan {
        [[nodiscard]] context::stack_context allocate() const { return memory; }
        void deallocate(context::stack_context& /*memory*/) const {}
        context::stack_context memory;
    };

    [[nodiscard]] Loan lend() const { return {memory_}; }

private:
    context::protected_fixedsize_stack allocator_{stack_bytes};
    context::stack_context memory_ = allocator_.allocate();
};

struct Fiber : abi::Thread {
    enum class State { ready, at_exchange, at_barrier, ended };

    void wait(State where) {
        state = where;
        scheduler = std::move(scheduler).resume();
    }

    void resume() { own = std::move(own).resume(); }

    [[nodiscard]] bool is_before(const Fiber& other) const {
        return std::lexicographical_compare(path, path + std::min(depth, max_depth), other.path,
                                            other.path + std::min(other.depth, max_depth));
    }

    Stack stack;
    context::fiber own;
    context::fiber scheduler;
    State state = State::ended;
    unsigned value = 0;
    unsigned partners = 0;
};

class Team {
public:
    void run(const abi::Entry& entry, const abi::Group& group) {
        const size_t size = size_t{group.size[0]} * group.size[1] * group.size[2];
        while (fibers_.size() < size) fibers_.push_back(std::make_unique<Fiber>());
        const std::span threads = std::span(fibers_).first(size);
        for (size_t i = 0; i < size; ++i) start(*threads[i], i, entry, group);

        for (bool any_waits = true; any_waits;) {
            for (size_t first = 0; first < size; first += abi::simd_width) {
                run_to_barrier(threads.subspan(first, std::min<size_t>(abi::simd_width, size - first)));
            }
            any_waits = std::any_of(threads.begin(), threads.end(),
                                    [](const auto& each) { return each->state != Fiber::State::ended; });
        }
    }

private:
    using Lanes = std::span<const std::unique_ptr<Fiber>>;

    void start(Fiber& fiber, unsigned index, const abi::Entry& entry, const abi::Group& group) {
        fiber.index = index;
        fiber.barrier = [](abi::Thread* self) { static_cast<Fiber*>(self)->wait(Fiber::State::at_barrier); };
        fiber.exchange = [](abi::Thread* self, unsigned value) {
            auto& me = static_cast<Fiber&>(*self);
            me.value = value;
            me.wait(Fiber::State::at_exchange);
            return me.partners;
        };
        fiber.values = values_.data();
        fiber.depth = 1;
        fiber.path[0] = 0;
        fiber.state = Fiber::State::ready;
        fiber.own = {std::allocator_arg, fiber.stack.lend(), [&](context::fiber&& scheduler) {
                         fiber.scheduler = std::move(scheduler);
                         entry.run_thread(&group, &fiber);
                         fiber.state = Fiber::State::ended;
                         return std::move(fiber.scheduler);
                     }};
    }

    /// Runs one SIMD-group until each lane has ended or has reached the next barrier.
    void run_to_barrier(Lanes lanes) {
        for (const auto& lane : lanes) {
            if (lane->state != Fiber::State::ended) lane->resume();
        }
        for (u32 partners = furthest_behind(lanes); partners != 0; partners = furthest_behind(lanes)) {
            for (size_t i = 0; i < lanes.size(); ++i) values_[i] = lanes[i]->value;
            for (u32 left = partners; left != 0; left &= left - 1) {
                Fiber& lane = *lanes[std::countr_zero(left)];
                lane.partners = partners;
                lane.resume();
            }
        }
    }

    /// Of the lanes that wait to exchange, the mask of those with the earliest path.
    static u32 furthest_behind(Lanes lanes) {
        u32 mask = 0;
        for (size_t i = 0; i < lanes.size(); ++i) {
            if (lanes[i]->state != Fiber::State::at_exchange) continue;
            if (mask != 0 && lanes[std::countr_zero(mask)]->is_before(*lanes[i])) continue;
            if (mask != 0 && lanes[i]->is_before(*lanes[std::countr_zero(mask)])) mask = 0;
            mask |= 1U << i;
        }
        return mask;
    }

    std::vector<std::unique_ptr<Fiber>> fibers_;
    std::array<unsigned, abi::simd_width> values_{};
};

/// Each stack is two of the 65530 mappings that Linux allows a process, so only so many teams exist, and are kept.
class TeamPool {
public:
    template <typename Use>
    void with_team(Use use) {
        std::unique_lock lock(mutex_);
        returned_.wait(lock, [this] { return !idle_.empty() || all_.size() < max_teams; });
        if (idle_.empty()) idle_.push_back(&all_.emplace_back());
        const std::shared_ptr<Team> team(idle_.back(), [this](Team* used) {
            const std::lock_guard returning(mutex_);
            idle_.push_back(used);
            returned_.notify_one();
        });
        idle_.pop_back();
        lock.unlock();
        use(*team);
    }

private:
    static constexpr size_t max_teams = 24;

    std::mutex mutex_;
    std::condition_variable returned_;
    std::deque<Team> all_;
    std::vector<Team*> idle_;
};

}  // namespace

void run_as_fibers(const abi::Entry& entry, const abi::Group& group) {
    static TeamPool& pool = *new TeamPool;
    pool.with_team([&](Team& team) { team.run(entry, group); });
}

}  // namespace ringmill::runtime::cpu
