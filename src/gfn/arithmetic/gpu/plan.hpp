// Which kernels make a product on a GPU, and in what shapes.
#pragma once

#include <vector>

#include "gfn/arithmetic/engine.hpp"
#include "ntt/core/group.hpp"
#include "ntt/core/twiddles.hpp"

namespace ringmill::gfn {

/// The stages of the transforms that one kernel does, and how its groups hold them.
struct GpuPass {
    ntt::Subtrees subtrees;
    ntt::GroupShape shape;
};

struct GpuPlan {
    GpuPlan(const DeviceInfo& info, const PackedBase& packing, size_t member_count = 1, Reach reach = Reach::all);

    [[nodiscard]] DigitOrder layout() const { return {strips.subtrees.stages, strips.shape.log_columns}; }

    /// The groups of a launch. A group of `strips` takes all primes, and any other takes one.
    [[nodiscard]] size_t strip_count() const { return members << (log_size - strips.shape.log_tile); }
    [[nodiscard]] size_t group_count(const GpuPass& pass) const {
        return members * domains.size() << (log_size - pass.shape.log_tile);
    }

    /// Whether it has fewer primes than another plan for the same members, or shorter ones.
    [[nodiscard]] bool is_faster_than(const GpuPlan& other) const {
        return std::pair(domains.size(), domains[0].modulus.value()) <
               std::pair(other.domains.size(), other.domains[0].modulus.value());
    }

    /// `name` is split_strips, merge_strips or fused_strips.
    [[nodiscard]] runtime::KernelSpec strip_kernel(std::string_view name) const;
    [[nodiscard]] runtime::KernelSpec division_kernel(const GpuPass& division, ntt::Direction direction) const;
    [[nodiscard]] runtime::KernelSpec row_kernel(bool squaring) const;

    DeviceInfo device;
    unsigned log_size;
    size_t members;
    std::vector<ntt::Domain> domains;
    GpuPass strips{};
    std::vector<GpuPass> divisions;  ///< None, unless the device's groups are too small for the rows.
    GpuPass rows{};

private:
    [[nodiscard]] runtime::KernelSpec kernel(std::string_view name, const GpuPass& pass) const;
};

}  // namespace ringmill::gfn
