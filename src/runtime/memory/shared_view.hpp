#pragma once

#include <optional>
#include <span>

#include "ringmill/error.hpp"
#include "runtime/backend.hpp"

namespace ringmill::runtime {

/// Host memory as a GPU's buffer, with no copy, where the GPU shares the host's memory and takes these pages.
inline std::optional<Buffer<std::byte>> shared_view(const Device& device, std::span<const std::byte> host) try {
    if (!backend_of(device).can_share(host.data(), host.size())) return std::nullopt;
    return Buffer<std::byte>::wrap(device, const_cast<std::byte*>(host.data()), host.size());
} catch (const OutOfMemory&) {
    return std::nullopt;
}

}  // namespace ringmill::runtime
