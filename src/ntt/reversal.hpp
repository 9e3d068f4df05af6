// Bit reversal of matching views that are the same or apart.
#pragma once

#include "ntt/view.hpp"
#include "runtime/kernel.hpp"

namespace ringmill::ntt {

class Reversal {
public:
    Reversal(const Device& device, size_t word_bytes)
        : device_(device),
          tiles_(device, tile_kernel(device.info(), word_bytes)),
          pairs_(device, pair_kernel(device.info(), word_bytes)) {}

    void run(const Stream& stream, const View& in, const View& out) const;

    static runtime::KernelSpec tile_kernel(const DeviceInfo& device, size_t word_bytes);
    static runtime::KernelSpec pair_kernel(const DeviceInfo& device, size_t word_bytes);

private:
    void launch(const Stream& stream, const View& in, const View& out) const;

    Device device_;
    runtime::Kernel tiles_, pairs_;
};

}  // namespace ringmill::ntt
