#pragma once

#include <memory>

#include "layout/view.hpp"
#include "ntt/network.hpp"
#include "ringmill/ntt.hpp"

namespace ringmill::ntt {

/// Runs one network on one device. It is immutable.
class Engine {
public:
    virtual ~Engine() = default;

    /// The views are of the base field, not empty, and the same or apart. `out` is a whole number of the network's
    /// blocks, from `first_block` on. With `reverse`, it is then put in the other order.
    virtual void run(const Stream& stream, const View& in, const View& out, size_t first_block, bool reverse) const = 0;

    /// Whether `extend` is the fastest way to this output of an LDE. If so, it is ready to run.
    [[nodiscard]] virtual bool extends(const View& /*in*/, Order /*order*/, const View& /*out*/,
                                       bool /*reverse*/) const {
        return true;
    }

    /// As `run` for an LDE's split, but from values in that order, and with no memory for their coefficients. `in` may
    /// also be the first block of `out`. If it is all of `out`, it must be in bit-reversed order.
    virtual void extend(const Stream& stream, const View& in, Order order, const View& out, size_t first_block,
                        bool reverse) const = 0;

    /// Compiles what the first such run would.
    virtual void prepare(const View& /*in*/, const View& /*out*/, bool /*reverse*/) const {}

    [[nodiscard]] virtual size_t table_bytes() const = 0;
};

std::unique_ptr<Engine> make_cpu_engine(const Device& device, const Network& network);
std::unique_ptr<Engine> make_gpu_engine(const Device& device, std::span<const Network> networks);

/// A GPU's engine may have a network for each prime of a list, which a batch's polynomials take in turn. It then only
/// runs, and does not extend.
inline std::unique_ptr<Engine> make_engine(const Device& device, std::span<const Network> networks) {
    return device.info().runs_kernels ? make_gpu_engine(device, networks) : make_cpu_engine(device, networks[0]);
}

}  // namespace ringmill::ntt
