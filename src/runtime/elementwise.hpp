// Simple kernels, written once for every device. A subject includes their files in its C++, after this one, whose
// spellings make each a function over a range of indices. See kernels/elementwise.cl.
#pragma once

#include "runtime/kernel.hpp"
#include "support/parallel.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types and names.
#define KERNEL inline
#define INLINE [[gnu::always_inline]] inline
#define GLOBAL
#define PRIVATE
#define ARGUMENT
#define UNROLL
#define UNROLL_BY(count)
#define BUFFER(type, name) type* name
#define BIND(name)
#define VALUE(type, name) const type name
#define ATOMIC_ADD(address, value) __atomic_fetch_add(address, value, __ATOMIC_RELAXED)
#define RANGE const u64 range_first, const u64 range_end
#define FOR_EACH(i) for (u64 i = range_first; i < range_end; ++i)
// NOLINTEND(bugprone-macro-parentheses)

namespace ringmill {

inline u64 mul_hi64(u64 a, u64 b) { return u128{a} * b >> 64; }

namespace runtime {

/// `function` is the kernel of the file, as the host has compiled it.
template <auto function>
class ElementwiseKernel {
public:
    /// The host's copy is compiled without the macros.
    ElementwiseKernel(const Device& device, std::string file, Defines defines = {})
        : kernel_(device, {.file = std::move(file),
                           .defines = std::move(defines),
                           .group_size = std::min<size_t>(256, device.info().max_group_size)}) {}

    /// `cost` is about how many words one index reads, so that a thread of the host gets enough work.
    template <typename... Args>
    void launch(const Stream& stream, u64 count, u64 cost, const Args&... arguments) const {
        if (stream.device().info().runs_kernels) {
            return kernel_.launch(stream, ceil_div(count, kernel_.group_size()), count, arguments...);
        }
        const u64 run = std::max<u64>(64 * KiB / std::max<u64>(cost, 1), 16);
        parallel_for(backend_of(stream.device()).host_threads(), ceil_div(count, run),
                     [&](size_t part, unsigned /*worker*/) {
                         function(part * run, std::min(count, (part + 1) * run), on_host(arguments)...);
                     });
    }

private:
    template <typename T>
    static T* on_host(const Buffer<T>& buffer) {
        return buffer.data();
    }
    template <typename T>
    static const T& on_host(const T& value) {
        return value;
    }

    Kernel kernel_;
};

}  // namespace runtime
}  // namespace ringmill
