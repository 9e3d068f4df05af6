#pragma once

#include <atomic>
#include <future>

#include "ntt/reversal.hpp"
#include "ntt/transform.hpp"
#include "ringmill/polynomial.hpp"

namespace ringmill::poly {

/// Whether each polynomial of `start` is the first elements of the same polynomial of `whole`.
bool is_start_of(const View& whole, const View& start);

/// A LowDegreeExtension, on views that have been checked.
class Extender {
public:
    /// Throws if the options are impossible. `what` starts the message.
    Extender(std::string_view what, const Device& device, const Field& field, const ExtendOptions& options);

    /// The target is whole blocks, from `first_block` on. The source is apart from it, or is its first block.
    void run(const Stream& stream, const View& source, const View& target, size_t first_block = 0) const;

    /// Whether the two transforms run as one. Otherwise a source that is apart needs scratch memory for its
    /// coefficients.
    [[nodiscard]] bool is_fused(const View& source, const View& target) const;

private:
    /// The fused transforms can read natural order only from other memory than they write.
    [[nodiscard]] Order fused_order(const View& source, const View& target) const;

    void run_in_place(const Stream& stream, const View& source, const View& target) const;
    [[nodiscard]] View coefficients_of(const Stream& stream, const View& source) const;
    [[nodiscard]] std::future<void> compile_meanwhile(const View& source, const View& target) const;
    [[nodiscard]] bool reverses() const { return options_.output_order == Order::natural; }

    [[nodiscard]] const ntt::Engine& expansion() const {
        return expansion_.get([this] { return ntt::make_engine(device_, std::span(&network_, 1)); });
    }

    Device device_;
    ExtendOptions options_;
    ntt::Network network_;
    ntt::Transform interpolation_;
    ntt::Reversal reversal_;
    Lazy<ntt::Engine> expansion_;
    mutable std::atomic<bool> has_run_apart_ = false;
};

}  // namespace ringmill::poly
