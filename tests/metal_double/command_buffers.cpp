#include "tests/metal_double/command_buffers.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>
#include <thread>

#include "support/stopwatch.hpp"
#include "tests/metal_double/resources.hpp"

namespace ringmill::metal_double {

struct CommandQueue final : Object {
    /// Metal has room for 64, and makes the thread that asks for another wait.
    std::atomic<size_t> unfinished = 0;
};

namespace {

struct MetalEvent final : Object {
    u64 value = 0;
};

std::atomic<bool> fails_next = false;

/// One thread runs everything.
class Scheduler {
public:
    static Scheduler& only() {
        static auto* made = new Scheduler;
        return *made;
    }

    void commit(CommandBuffer& commands) {
        const std::lock_guard lock(mutex_);
        committed_.emplace_back(&commands);
    }

    /// Has the first committed buffer that passes the test run, after those before it in its queue.
    void ask_for(std::function<bool(const CommandBuffer&)> test) {
        const std::lock_guard lock(mutex_);
        std::call_once(started_, [this] { std::thread([this] { work(); }).detach(); });
        asked_.push_back(std::move(test));
        changed_.notify_all();
    }

    bool has_committed() {
        const std::lock_guard lock(mutex_);
        return !committed_.empty();
    }

    void await_idle() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return asked_.empty(); });
    }

    /// On the GPU's thread. Returns whether there was one.
    bool run_up_to(const std::function<bool(const CommandBuffer&)>& test) {
        const Held<CommandBuffer> last = first_that(test);
        while (last != nullptr && last->status == MTL::CommandBufferStatusCommitted)
            run(first_that([&](const CommandBuffer& each) { return each.queue == last->queue; }));
        return last != nullptr;
    }

private:
    Held<CommandBuffer> first_that(const std::function<bool(const CommandBuffer&)>& test) {
        const std::lock_guard lock(mutex_);
        const auto found = std::ranges::find_if(committed_, [&](const CommandBuffer* each) { return test(*each); });
        return found != committed_.end() ? *found : nullptr;
    }

    // A command buffer with no work has no time, and neither has any of a virtual machine.
    void run(const Held<CommandBuffer>& commands) {
        require(commands->questions.exchange(running) < running, "no command buffer waits for itself");
        const bool fails = commands->has_work && fails_next.exchange(false);
        for (const std::function<void()>& each : std::exchange(commands->commands, {})) {
            if (!fails) each();
        }
        if (commands->has_work && !is_virtual()) commands->end_time = 1 + clock_.seconds();
        --commands->queue->unfinished;
        {
            const std::lock_guard lock(mutex_);
            committed_.remove(commands);
        }
        commands->status = fails ? MTL::CommandBufferStatusError : MTL::CommandBufferStatusCompleted;
    }

    [[noreturn]] void work() {
        for (std::unique_lock lock(mutex_);; changed_.notify_all()) {
            changed_.wait(lock, [this] { return !asked_.empty(); });
            const auto test = asked_.front();
            lock.unlock();
            run_up_to(test);
            lock.lock();
            asked_.pop_front();
        }
    }

    static constexpr unsigned running = 1U << 30;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::once_flag started_;
    std::list<Held<CommandBuffer>> committed_;
    std::deque<std::function<bool(const CommandBuffer&)>> asked_;
    Stopwatch clock_;
};

CommandBuffer* new_command_buffer(CommandQueue& queue) {
    while (queue.unfinished >= 64) {
        Scheduler::only().ask_for([&](const CommandBuffer& each) { return each.queue == &queue; });
        Scheduler::only().await_idle();
    }
    return autoreleased<CommandBuffer>(&queue);
}

void define_events() {
    method("newEvent", [](Gpu& /*gpu*/) { return new MetalEvent; });
    method("encodeSignalEvent:value:", [](CommandBuffer& self, MetalEvent* event, u64 value) {
        self.require_open();
        self.signals.emplace_back(event, value);
        self.commands.emplace_back([event = Held(event), value] {
            require(value > event->value, "an event's value only rises");
            event->value = value;
        });
    });
    method("encodeWaitForEvent:value:", [](CommandBuffer& self, MetalEvent* event, u64 value) {
        self.require_open();
        self.commands.emplace_back([event = Held(event), value] {
            const auto signals = [&](const CommandBuffer& each) {
                return std::ranges::any_of(
                    each.signals, [&](const auto& signal) { return signal.first == event && signal.second >= value; });
            };
            require(event->value >= value || Scheduler::only().run_up_to(signals),
                    "what is waited for has been committed");
        });
    });
}

}  // namespace

CommandBuffer::CommandBuffer(CommandQueue* of) : queue(of) { ++queue->unfinished; }

CommandBuffer::~CommandBuffer() {
    require(status != MTL::CommandBufferStatusNotEnqueued || commands.empty(),
            "a command buffer with commands is committed");
}

void CommandBuffer::require_open() const {
    require(status == MTL::CommandBufferStatusNotEnqueued, "nothing is added to a command buffer after its commit");
    require(!has_encoder, "an encoder ends before its command buffer goes on");
}

void fail_next_command_buffer() { fails_next = true; }

void await_gpu() {
    while (Scheduler::only().has_committed()) {
        Scheduler::only().ask_for([](const CommandBuffer& /*any*/) { return true; });
        Scheduler::only().await_idle();
    }
    Scheduler::only().await_idle();
}

void define_command_buffers() {
    method("newCommandQueue", [](Gpu& /*gpu*/) { return new CommandQueue; });
    method("commandBuffer", [](CommandQueue& self) { return new_command_buffer(self); });
    method("commit", [](CommandBuffer& self) {
        self.require_open();
        self.status = MTL::CommandBufferStatusCommitted;
        Scheduler::only().commit(self);
    });
    method("status", [](CommandBuffer& self) {
        const MTL::CommandBufferStatus status = self.status;
        if (status == MTL::CommandBufferStatusCommitted && ++self.questions == 2)
            Scheduler::only().ask_for([wanted = &self](const CommandBuffer& each) { return &each == wanted; });
        return status;
    });
    method("error", [](CommandBuffer& /*self*/) { return autoreleased<ErrorObject>("Impacting Interactivity"); });
    method("GPUEndTime", [](CommandBuffer& self) { return self.end_time; });
    define_events();
}

}  // namespace ringmill::metal_double
