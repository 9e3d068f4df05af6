#include "runtime/cpu/fibers.hpp"

#include <algorithm>
#include <array>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>
#include <vector>

#include "runtime/cpu/context.hpp"
#include "support/fail.hpp"
#include "support/fork.hpp"
#include "support/integers.hpp"
#include "support/text.hpp"

namespace ringmill::runtime::cpu {
namespace {

namespace context = boost::context;

/// For the frames of this file and of the C library.
constexpr size_t spare_stack_bytes = 64 * KiB;

struct StackOverflow {};

/// Only the pages that are touched take memory.
class Stack {
public:
    explicit Stack(size_t bytes) : allocator_(bytes + spare_stack_bytes) {}
    Stack(const Stack&) = delete;
    Stack& operator=(const Stack&) = delete;
    ~Stack() { allocator_.deallocate(memory_); }

    /// It starts so many bytes below the top.
    [[nodiscard]] StackLoan lend(size_t skipped = 0) const {
        StackLoan loan{memory_};
        loan.memory.sp = static_cast<char*>(memory_.sp) - skipped;
        loan.memory.size -= skipped;
        return loan;
    }

    [[nodiscard]] const char* top() const { return static_cast<const char*>(memory_.sp); }

private:
    context::protected_fixedsize_stack allocator_;
    context::stack_context memory_ = allocator_.allocate();
};

class Team;

struct Fiber : abi::Thread {
    // The last call of a recursion starts within the limit, and its frames may be twice the limit.
    Stack stack{3 * max_fiber_stack_bytes};
    Team* team = nullptr;
};

/// The fibers of one group. Each SIMD-group in turn runs to its next barrier. A fiber that waits picks the next one
/// itself, so a turn costs one switch.
class Team {
public:
    void run(const abi::Entry& entry, const abi::Group& group) {
        size_ = size_t{group.size[0]} * group.size[1] * group.size[2];
        while (fibers_.size() < size_) fibers_.emplace_back();
        waits_.assign(round_up(size_, abi::simd_width), {.key = ended});
        contexts_.resize(size_);
        entry_ = &entry;
        group_ = &group;
        has_overflowed_ = false;
        for (unsigned i = 0; i < size_; ++i) start(i);

        first_ = waits_.size() - abi::simd_width;
        choose_simd_group();
        pass_on(caller_);
        if (has_overflowed_) {
            fail<DeviceError>("cpu: a kernel's recursion went past the limit of {} of stack for each thread",
                              format_bytes(max_fiber_stack_bytes));
        }
    }

private:
    struct Wait {
        u64 key;
        unsigned value = 0;
        bool is_at_barrier = false;
    };
    static constexpr u64 ended = ~u64{0};

    void start(unsigned index) {
        Fiber& fiber = fibers_[index];
        waits_[index].key = 0;
        fiber.team = this;
        fiber.index = index;
        fiber.barrier = [](abi::Thread* self, unsigned key) { wait(self, {.key = key, .is_at_barrier = true}); };
        fiber.exchange = [](abi::Thread* self, unsigned key, unsigned value) { return wait(self, {key, value}); };
        fiber.values = values_.data();
        // The lanes' newest frames must not all fall into one set of the cache.
        const size_t skipped = size_t{index} % abi::simd_width * 128;
        fiber.stack_floor = fiber.stack.top() - skipped - max_fiber_stack_bytes;
        fiber.overflow = [] { throw StackOverflow(); };
        contexts_[index].prepare(fiber.stack.lend(skipped), run_to_end, &fiber);
    }

    static Context& run_to_end(void* argument) {
        auto& fiber = *static_cast<Fiber*>(argument);
        Team& team = *fiber.team;
        try {
            team.entry_->run_thread(team.group_, &fiber);
        } catch (const StackOverflow&) {
            team.has_overflowed_ = true;
        }
        team.waits_[fiber.index].key = ended;
        return team.next();
    }

    /// Returns the mask of the lanes that go on with this one.
    [[gnu::always_inline]] static unsigned wait(abi::Thread* self, Wait how) {
        Team& team = *static_cast<Fiber*>(self)->team;
        team.waits_[self->index] = how;
        team.pass_on(team.contexts_[self->index]);
        return team.partners_;
    }

    /// Keeps the running context in `own` until its next turn.
    [[gnu::always_inline]] void pass_on(Context& own) {
        if (Context& following = next(); &following != &own) own.switch_to(following);
    }

    /// It is the caller's once every fiber has ended.
    Context& next() {
        if (left_ == 0) {
            choose_lanes();
            if (left_ == 0 || waits_[first_ + std::countr_zero(left_)].is_at_barrier) choose_simd_group();
            if (left_ == 0) return caller_;
        }
        return contexts_[first_ + std::countr_zero(std::exchange(left_, left_ & (left_ - 1)))];
    }

    /// The next that has not ended, which passes the barrier that it may be at.
    void choose_simd_group() {
        left_ = 0;
        for (size_t tried = 0; tried < size_ && left_ == 0; tried += abi::simd_width) {
            first_ = (first_ + abi::simd_width) % waits_.size();
            choose_lanes();
        }
    }

    /// Those of the present SIMD-group that have the least key, and have not ended.
    void choose_lanes() {
        const Wait* lanes = &waits_[first_];
        u64 least = ended;
        for (size_t i = 0; i < abi::simd_width; ++i) least = std::min(least, lanes[i].key);
        partners_ = 0;
        for (size_t i = 0; i < abi::simd_width && least != ended; ++i) {
            partners_ |= u32{lanes[i].key == least} << i;
            values_[i] = lanes[i].value;
        }
        left_ = partners_;
    }

    std::deque<Fiber> fibers_;
    std::vector<Context> contexts_;
    std::vector<Wait> waits_;  // For whole SIMD-groups.
    size_t size_ = 0;
    size_t first_ = 0;  // The present SIMD-group's first thread.
    u32 partners_ = 0;  // Its lanes that go on together.
    u32 left_ = 0;      // Those of them whose turn is still to come.
    std::array<unsigned, abi::simd_width> values_{};
    Context caller_;
    const abi::Entry* entry_ = nullptr;
    const abi::Group* group_ = nullptr;
    bool has_overflowed_ = false;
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
    per_process<TeamPool>().with_team([&](Team& team) { team.run(entry, group); });
}

void run_on_own_stack(const std::function<void()>& work) {
    thread_local const Stack stack(2 * max_stack_bytes);
    context::fiber(std::allocator_arg, stack.lend(), [&](context::fiber&& caller) {
        work();
        return std::move(caller);
    }).resume();
}

}  // namespace ringmill::runtime::cpu
