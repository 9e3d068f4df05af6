// The double's command buffers. One runs as late as Metal may run it: when the host has asked twice whether it has
// ended, or when one that is running needs it.
#pragma once

#include <functional>
#include <optional>

#include "tests/metal_double/objects.hpp"

namespace ringmill::metal_double {

struct CommandQueue;

struct CommandBuffer final : Object {
    explicit CommandBuffer(CommandQueue* of);
    ~CommandBuffer() override;

    /// Ends the process unless it can take another command, and no encoder is open.
    void require_open() const;

    Held<CommandQueue> queue;
    std::vector<std::function<void()>> commands;  ///< They hold what they use.
    bool has_encoder = false;
    size_t threads = 0;  ///< Of its dispatches.

    std::atomic<MTL::CommandBufferStatus> status = MTL::CommandBufferStatusNotEnqueued;
    std::atomic<unsigned> questions = 0;
    double end_time = 0;
    bool has_work = false;
    std::vector<std::pair<const Object*, u64>> signals;
};

/// The next command buffer with work fails, as one that a watchdog ends.
void fail_next_command_buffer();

}  // namespace ringmill::metal_double
