// The host's side of kernels/group.cl.
#pragma once

#include <span>
#include <string>

#include "ntt/core/domain.hpp"
#include "runtime/kernel.hpp"

namespace ringmill::ntt {

/// How a group of threads holds a tile of 2^log_tile elements. From the top, the bits of an element's index choose a
/// transform, a position in it, and one of 2^log_columns transforms that are interleaved.
struct GroupShape {
    unsigned log_tile;
    unsigned log_points;  ///< A thread holds 2^log_points elements, and a round does as many stages. At most 6.
    unsigned log_columns = 0;
    unsigned log_cluster = 0;  ///< The tile is shared by so many groups of a cluster.
    bool padded = true;        ///< Whether local memory has a spare word for each thread, against bank conflicts.

    [[nodiscard]] size_t group_size() const { return pow2(log_tile - log_points - log_cluster); }

    /// Log2 of the order of the roots that a round needs as constants. A negacyclic first round needs twice its length.
    [[nodiscard]] unsigned log_roots(const Domain& domain) const {
        return std::min(domain.log_root_order(), log_points + (domain.negacyclic ? 1 : 0));
    }

    /// A group's part of the tile, and the padding.
    [[nodiscard]] size_t padded_words() const { return (pow2(log_points) + (padded ? 1 : 0)) * group_size(); }

    /// For the exchanges between rounds, if there are any.
    [[nodiscard]] size_t local_bytes(const Domain& domain) const {
        return domain.log_size <= log_points ? 0 : padded_words() * domain.modulus.word_bytes();
    }

    [[nodiscard]] bool fits(const Domain& domain, const DeviceInfo& device, size_t more_local_bytes = 0) const {
        return group_size() <= device.max_group_size && pow2(log_cluster) <= device.max_cluster_size &&
               local_bytes(domain) + more_local_bytes <= device.local_memory_bytes;
    }
};

/// A kernel that includes group.cl, with the field's and the transform's constants.
runtime::KernelSpec group_kernel(std::string file, const Domain& domain, const GroupShape& shape);

/// The same for domains that differ only in their primes, which are of one kind.
runtime::KernelSpec group_kernel(std::string file, std::span<const Domain> domains, const GroupShape& shape);

}  // namespace ringmill::ntt
