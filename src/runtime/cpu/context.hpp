// A switch from one stack to another. Boost's also saves the floating-point control words, which kernels never change,
// and on x86-64 that is three quarters of its time.
#pragma once

#include <boost/context/fiber.hpp>
#include <utility>

namespace ringmill::runtime::cpu {

/// Lends Boost a stack that outlives its fibers.
struct StackLoan {
    [[nodiscard]] boost::context::stack_context allocate() const { return memory; }
    void deallocate(boost::context::stack_context& /*memory*/) const {}
    boost::context::stack_context memory;
};

/// Where a suspended fiber, or the thread that runs the fibers, goes on. It must not move while it is in use.
class Context {
public:
    /// A fiber's work. It must not throw, and returns the context that follows it.
    using Body = Context& (*)(void* argument);

    /// The body starts on that stack when this context is first switched to.
    void prepare(StackLoan stack, Body body, void* argument);

    /// Suspends the caller in this context.
    [[gnu::always_inline]] inline void switch_to(Context& next);

private:
#if defined(__x86_64__)
    /// `switch_to` leaves its two contexts in the registers of these arguments.
    [[noreturn]] static void enter(Context* /*last*/, Context* own) {
        own->switch_to(own->body_(own->argument_));
        __builtin_unreachable();
    }

    void** top_ = nullptr;  // It is the first member, and points to the address at which the context goes on.
    Body body_ = nullptr;
    void* argument_ = nullptr;
#else
    boost::context::fiber fiber_;
    Context* last_ = nullptr;  // The one that has switched to this.
#endif
};

#if defined(__x86_64__)

inline void Context::prepare(StackLoan stack, Body body, void* argument) {
    body_ = body;
    argument_ = argument;
    top_ = static_cast<void**>(stack.memory.sp) - 2;
    top_[0] = reinterpret_cast<void*>(&enter);
    top_[1] = nullptr;  // The return address, which ends a backtrace.
}

// It steps over the red zone, and leaves the compiler to save whichever registers are in use.
void Context::switch_to(Context& next) {
    Context* from = this;
    Context* to = &next;
    asm volatile(
        "lea -128(%%rsp), %%rsp; push %%rbp; lea 1f(%%rip), %%rax; push %%rax;"
        "mov %%rsp, (%0); mov (%1), %%rsp; pop %%rax; jmp *%%rax;"
        "1: pop %%rbp; lea 128(%%rsp), %%rsp"
        : "+D"(from), "+S"(to)
        :
        : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0", "xmm1", "xmm2",
          "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
#if defined(__AVX512F__)
          "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25", "xmm26", "xmm27",
          "xmm28", "xmm29", "xmm30", "xmm31", "k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7",
#endif
          "cc", "memory");
}

#else

inline void Context::prepare(StackLoan stack, Body body, void* argument) {
    fiber_ = {std::allocator_arg, stack, [=, this](boost::context::fiber&& last) {
                  last_->fiber_ = std::move(last);
                  Context& next = body(argument);
                  next.last_ = this;
                  return std::move(next.fiber_);
              }};
}

void Context::switch_to(Context& next) {
    next.last_ = this;
    boost::context::fiber last = std::move(next.fiber_).resume();
    last_->fiber_ = std::move(last);
}

#endif

}  // namespace ringmill::runtime::cpu
