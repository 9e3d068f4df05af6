// Between the CPU back end and the kernels that it loads. Both sides include this file, so it includes nothing.
#ifndef RINGMILL_CPU_ABI
#define RINGMILL_CPU_ABI

namespace ringmill::runtime::abi {

constexpr unsigned simd_width = 32;

/// One group of a launch.
struct Group {
    unsigned index[3];
    unsigned size[3];
    void* const* arguments;  ///< The address of each buffer or value.
    char* local_memory;
};

/// One thread of a group whose threads wait for each other.
struct Thread {
    static constexpr unsigned max_depth = 128;

    unsigned index;  ///< In the group, with x counting fastest.

    /// Waits for every thread of the group that has not ended.
    void (*barrier)(Thread* self);

    /// Waits for the lanes of its SIMD group that are on the same path, and returns their mask. `values` then has each
    /// one's value, until this thread waits again.
    unsigned (*exchange)(Thread* self, unsigned value);
    const unsigned* values;

    /// How far it has come, as a place and an iteration for each call and loop that it is in. Lanes that have branched
    /// apart go on in the order of their paths, so that they meet again where a GPU's would.
    unsigned depth;
    unsigned path[max_depth];
};

/// What a kernel's library exports under the kernel's name. It has one of the two functions.
struct Entry {
    void (*run_group)(const Group* group);
    void (*run_thread)(const Group* group, Thread* self);
};

}  // namespace ringmill::runtime::abi

#endif
