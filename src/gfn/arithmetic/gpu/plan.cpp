#include "gfn/arithmetic/gpu/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "support/fail.hpp"

namespace ringmill::gfn {
namespace {

/// Each spare bit saves reductions in the core's rounds. With four, hardly any are left.
constexpr unsigned least_prime_bits = 28;

/// All as logarithms. The last round of a row must have room for a leaf: see WHOLE_ROWS in the core's group.cl.
struct Shape {
    unsigned from_size, row, row_points, leaf, strip_points;
    unsigned strip = 3;
};

/// From 2^17 digits up, the fastest on an H100.
constexpr std::array<Shape, 8> shapes{{{22, 14, 5, 3, 5},
                                       {21, 13, 5, 2, 5, 4},
                                       {20, 12, 4, 3, 5, 4},
                                       {19, 12, 4, 2, 4, 4},
                                       {16, 11, 4, 2, 3},
                                       {13, 9, 3, 2, 3},
                                       {9, 6, 3, 2, 3},
                                       {6, 3, 3, 2, 3}}};

/// The same for members that fill the device, where it is the work that counts and not the time that it takes a thread.
/// Larger ones take the shapes above.
constexpr std::array<Shape, 8> batch_shapes{{{18, 12, 4, 3, 5, 4},
                                             {17, 11, 4, 2, 5, 4},
                                             {16, 10, 5, 3, 5, 4},
                                             {15, 10, 5, 3, 4, 4},
                                             {14, 8, 4, 3, 5, 4},
                                             {13, 8, 4, 3, 4, 4},
                                             {11, 6, 3, 2, 4, 4},
                                             {10, 6, 3, 2, 3, 4}}};

/// Strips stage their digits there even when their transform needs no exchange.
size_t local_bytes(const ntt::GroupShape& shape) { return shape.padded_words() * sizeof(u32); }

bool fits(const DeviceInfo& device, const ntt::GroupShape& shape, size_t teams = 1) {
    return teams * shape.group_size() <= device.max_group_size &&
           teams * local_bytes(shape) <= device.local_memory_bytes;
}

/// The shape for the size, or for a smaller one if the device cannot hold its rows.
Shape choose_shape(const DeviceInfo& device, unsigned log_size) {
    return *std::find_if(shapes.begin(), shapes.end() - 1, [&](const Shape& shape) {
        return shape.from_size <= log_size && fits(device, {shape.row, shape.row_points});
    });
}

/// Nothing unless the members fill the device, and it can hold the rows and the strips of three primes.
std::optional<Shape> batch_shape(const DeviceInfo& device, unsigned log_size, size_t members) {
    if (members == 1 || members << log_size < device.compute_units * pow2(11) || log_size > batch_shapes[0].from_size)
        return {};
    for (const Shape& shape : batch_shapes) {
        if (shape.from_size > log_size) continue;
        const ntt::GroupShape strip{log_size - shape.row + shape.strip, shape.strip_points};
        return fits(device, {shape.row, shape.row_points}) && fits(device, strip, 3) ? std::optional(shape)
                                                                                     : std::nullopt;
    }
    return {};
}

/// 32 points do best with 80 registers, unless that leaves a multiprocessor only one group.
void limit_registers(runtime::KernelSpec& kernel, const DeviceInfo& device, const ntt::GroupShape& shape) {
    kernel.want_resident(device, shape.log_points == 5 && kernel.group_size < 512 ? 768 : 1024);
}

/// A pass over 2^log_columns columns, with as many stages as fit, up to `subtrees.stages`.
GpuPass column_pass(const DeviceInfo& device, ntt::Subtrees subtrees, unsigned log_columns, unsigned log_points,
                    size_t teams) {
    for (; subtrees.stages > 0; --subtrees.stages) {
        const ntt::GroupShape shape{subtrees.stages + log_columns, std::min(log_points, subtrees.stages), log_columns};
        if (fits(device, shape, teams)) return {subtrees, shape};
    }
    fail<DeviceError>("gfn: groups of {} threads and {} bytes are too small", device.max_group_size,
                      device.local_memory_bytes);
}

/// It takes at least 128 bytes of each row, and more where few stages would leave a group few threads.
GpuPass division_pass(const DeviceInfo& device, ntt::Subtrees subtrees, unsigned log_row) {
    GpuPass pass = column_pass(device, subtrees, std::min({log_row, 5U, floor_log2(device.max_group_size)}), 4, 1);
    while (pass.shape.group_size() < 256 && pass.shape.log_columns < log_row) {
        const ntt::GroupShape wider{pass.shape.log_tile + 1, pass.shape.log_points, pass.shape.log_columns + 1};
        if (!fits(device, wider)) break;
        pass.shape = wider;
    }
    return pass;
}

/// A residue between -p/2 and p/2.
i64 centred(const Modulus& modulus, u64 x) {
    return static_cast<i64>(x) - static_cast<i64>(x > modulus.value() / 2 ? modulus.value() : 0);
}

void define_garner(runtime::Defines& defines, const std::vector<ntt::Domain>& domains) {
    const auto scaled_inverse = [&](size_t of, u64 x) {
        const Modulus& modulus = domains[of].modulus;
        return modulus.to_montgomery(modulus.inverse(x % modulus.value()));
    };
    const u64 p0 = domains[0].modulus.value();
    const u64 p1 = domains[1].modulus.value();
    if (domains.size() == 2) {
        defines.set("GARNER_1", fmt::format("{}u", scaled_inverse(1, p0)));
        return;
    }
    defines.set("GARNER_1", fmt::format("({})", centred(domains[1].modulus, scaled_inverse(1, p0))))
        .set("GARNER_2_0", fmt::format("({})", centred(domains[2].modulus, scaled_inverse(2, p0 * p1))))
        .set("GARNER_2_1", fmt::format("({})", -centred(domains[2].modulus, scaled_inverse(2, p1))));
}

}  // namespace

GpuPlan::GpuPlan(const DeviceInfo& info, const PackedBase& packing, size_t member_count, Reach reach)
    : device(info), log_size(packing.log_size), members(member_count) {
    const std::optional<Shape> for_batch = batch_shape(device, log_size, members);
    const Shape shape = for_batch.value_or(choose_shape(device, log_size));
    domains = choose_domains(packing, shape.leaf, least_prime_bits, reach);

    const unsigned row_depth = log_size - shape.row;
    // Narrower strips cost less than the two more launches of a division. A carry reaches four columns.
    for (unsigned log_columns = shape.strip; log_columns >= 2; --log_columns) {
        const GpuPass pass = column_pass(device, {0, row_depth}, log_columns, shape.strip_points, domains.size());
        if (log_columns == shape.strip || pass.subtrees.stages == row_depth) strips = pass;
        if (pass.subtrees.stages == row_depth) break;
    }
    for (unsigned depth = strips.subtrees.stages; depth < row_depth; depth += divisions.back().subtrees.stages) {
        divisions.push_back(division_pass(device, {depth, row_depth - depth}, shape.row));
    }

    // Short rows share a group.
    ntt::GroupShape group{shape.row, shape.row_points, shape.leaf};
    while (group.group_size() < std::min<size_t>(for_batch ? 128 : 64, device.max_group_size) &&
           group.log_tile < log_size) {
        ++group.log_tile;
    }
    rows = {{row_depth, shape.row - shape.leaf}, group};
}

runtime::KernelSpec GpuPlan::kernel(std::string_view name, const GpuPass& pass) const {
    std::vector<ntt::Domain> parts;
    for (const ntt::Domain& domain : domains) parts.push_back(domain.part(pass.subtrees.depth, pass.subtrees.stages));
    runtime::KernelSpec spec =
        ntt::group_kernel(fmt::format("gfn/arithmetic/gpu/kernels/{}.cl", name), parts, pass.shape);
    spec.defines.set("LOG_SIZE", log_size).set("LOG_ROW", log_size - pass.subtrees.depth - pass.subtrees.stages);
    spec.defines.set("PRIMES", domains.size());
    spec.local_bytes = local_bytes(pass.shape);
    return spec;
}

runtime::KernelSpec GpuPlan::strip_kernel(std::string_view name) const {
    runtime::KernelSpec spec = kernel(name, strips);
    spec.group_size *= domains.size();
    spec.local_bytes *= domains.size();
    define_garner(spec.defines, domains);
    limit_registers(spec, device, strips.shape);
    return spec;
}

runtime::KernelSpec GpuPlan::division_kernel(const GpuPass& division, ntt::Direction direction) const {
    runtime::KernelSpec spec = kernel("divide_rows", division);
    spec.defines.set("MERGING", direction == ntt::Direction::merge ? 1 : 0);
    return spec;
}

runtime::KernelSpec GpuPlan::row_kernel(bool squaring) const {
    runtime::KernelSpec spec = kernel("multiply_rows", rows);
    spec.defines.set("SQUARING", squaring ? 1 : 0);
    if (!squaring) return spec;
    limit_registers(spec, device, rows.shape);
    // Rows that leave the device partly idle wait for their twiddles, and with more registers they load them sooner. A
    // batch that fills it several times gains more from threads.
    const size_t threads = group_count(rows) * spec.group_size;
    if (threads <= size_t{256} * device.compute_units) spec.want_resident(device, 512);
    if (threads > size_t{2048} * device.compute_units && members > 1 && rows.shape.log_points == 4)
        spec.want_resident(device, 1280);
    return spec;
}

}  // namespace ringmill::gfn
