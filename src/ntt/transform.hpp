#pragma once

#include <deque>

#include "ntt/engine.hpp"
#include "ntt/reversal.hpp"
#include "ntt/row_engine.hpp"
#include "ringmill/ntt.hpp"
#include "support/lazy.hpp"

namespace ringmill::ntt {

enum class Way { forward, inverse };

/// Where an NTT evaluates, modulo one of its primes. In Y = X^(2^log_block), point i is shift * root^i.
struct Points {
    Modulus modulus;
    u64 root, shift;
};

/// The options with `log_block` as the call will use it, and the points for each prime.
struct Definition {
    /// Throws if the options are impossible. `what` starts the message. A list shares its kernels with other
    /// lists, even if it has one prime.
    Definition(std::string_view what, std::span<const Field> primes, bool is_list, NttOptions given);

    [[nodiscard]] unsigned log_points() const { return options.log_size - options.log_block; }

    NttOptions options;
    std::vector<Points> points;
};

/// One way of an Ntt, on views that have been checked.
class Transform {
public:
    Transform(Device device, const Definition& definition, Way way);
    Transform(std::string_view what, Device device, const Field& field, const NttOptions& options, Way way)
        : Transform(std::move(device), Definition(what, std::span(&field, 1), false, options), way) {}

    void run(const Stream& stream, const View& in, const View& out) const;

    [[nodiscard]] size_t table_bytes() const;

private:
    void run_complete(const Stream& stream, const View& in, const View& out) const;
    void run_rows(const Stream& stream, const View& in, const View& out) const;

    Device device_;
    NttOptions options_;
    Way way_;
    std::vector<Network> networks_;      // For each prime.
    std::vector<Network> row_networks_;  // The same with coefficients in natural order, if a RowEngine suits them.
    std::deque<Lazy<Engine>> engines_;   // A GPU has one for all the primes, and the CPU one for each.
    Lazy<RowEngine> row_engine_;
    Lazy<Reversal> reversal_;
};

}  // namespace ringmill::ntt
