#include "ntt/core/group.hpp"

#include <algorithm>
#include <vector>

#include "field/defines.hpp"
#include "field/kernel_text.hpp"

namespace ringmill::ntt {

runtime::KernelSpec group_kernel(std::string file, const Domain& domain, const GroupShape& shape) {
    return group_kernel(std::move(file), std::span(&domain, 1), shape);
}

runtime::KernelSpec group_kernel(std::string file, std::span<const Domain> domains, const GroupShape& shape) {
    const Domain& domain = domains.front();
    const unsigned log_roots = shape.log_roots(domain);
    std::vector<Modulus> moduli;
    std::string roots;
    for (const Domain& each : domains) {
        const Modulus& modulus = moduli.emplace_back(each.modulus);
        const u64 root = each.root_of_order(log_roots);
        roots += "{";
        for (u64 i = 0; i < pow2(log_roots); ++i) roots += factor_literal(modulus, modulus.power(root, i)) + ",";
        roots += "},";
    }

    const bool is_listed = domain.modulus.is_listed();
    runtime::Defines defines = is_listed ? field_defines(domain.modulus) : field_defines(moduli).set("ROOTS", roots);
    defines.set("LOG_LENGTH", domain.log_size)
        .set("NEGACYCLIC", domain.negacyclic ? 1 : 0)
        .set("LOG_TILE", shape.log_tile)
        .set("LOG_POINTS", shape.log_points)
        .set("LOG_COLUMNS", shape.log_columns)
        .set("PADDED", shape.padded ? 1 : 0)
        .set("LOG_ROOTS", log_roots);
    if (domain.modulus.is_goldilocks()) {
        // 2 has order 192, so its powers include every root of order up to 64.
        const u64 round_root = domain.root_of_order(std::min(domain.log_size, shape.log_points));
        u64 shift = 0;
        while (domain.modulus.power(2, shift) != round_root) ++shift;
        defines.set("ROOT_SHIFT", shift);
    }
    runtime::KernelSpec spec{std::move(file), defines, shape.group_size(), shape.local_bytes(domain),
                             pow2(shape.log_cluster)};
    if (is_listed) spec.edit = pass_prime_along;
    return spec;
}

}  // namespace ringmill::ntt
