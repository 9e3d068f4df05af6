#include "hash/poseidon2/gpu_kernels.hpp"

#include <fmt/format.h>

#include "field/defines.hpp"

namespace ringmill::hash {
namespace {

/// Each constant between `before` and `after`.
std::string list_of(const Modulus& modulus, const Words& constants, std::string_view before, std::string_view after) {
    std::string text;
    for (const u64 constant : constants) text += fmt::format("{}{}{}", before, word_literal(modulus, constant), after);
    return text;
}

}  // namespace

runtime::KernelSpec GpuKernels::spec(std::string_view name, const StoredForm& stored) const {
    const Modulus& modulus = stored.modulus;
    const Lanes lanes(modulus, instance_.options.diagonal);
    std::string lane_list;
    for (const Lane& lane : std::span(lanes.at).first(lanes.count)) {
        lane_list += fmt::format("{{{}, {}, {}}},", lane.index, lane.partner,
                                 list_of(modulus, {lane.entry, lane.step, lane.lead_in}, "", ","));
    }

    const bool uses_fp64 = modulus.word_bits() == 32 && device_.has_fast_fp64;
    const StoredForm working(modulus, modulus.word_bits() == 32 && !uses_fp64 ? Form::montgomery : Form::canonical);
    const bool has_short_rounds = instance_.sbox_degree() == 3 && instance_.addends.size() <= 128;
    runtime::Defines defines = field_defines(modulus);
    defines.set("WIDTH", instance_.width())
        .set("SBOX_DEGREE", instance_.sbox_degree())
        .set("INITIAL_ROUNDS", instance_.initial_rounds())
        .set("FULL_ROUNDS", instance_.full_rounds())
        .set("PARTIAL_ROUNDS", instance_.next.size())
        .set("FIRST(X)", list_of(modulus, instance_.first, "X(", ")"))
        .set("ADDENDS(X)", list_of(modulus, instance_.addends, "X(", ")"))
        .set("NEXT(X)", list_of(modulus, instance_.next, "X(", ")"))
        .set("EXIT(X)", list_of(modulus, instance_.exit, "X(", ")"))
        .set("FIRST_ENTRY", word_literal(modulus, instance_.options.diagonal[0]))
        .set("LANES", lanes.count)
        .set("LANE_LIST", lane_list)
        .set("MATRIX", list_of(modulus, instance_.options.matrix, "", ","))
        .set("MATRIX_KIND", static_cast<u64>(instance_.matrix_kind()))
        .set("USES_FP64", uses_fp64 ? 1 : 0)
        .set("STORED_ONE", word_literal(modulus, stored.one))
        .set("ENTER_FACTOR", factor_literal(modulus, modulus.multiply(working.one, stored.inverse)))
        .set("LEAVE_FACTOR", factor_literal(modulus, modulus.multiply(stored.one, working.inverse)))
        .set("FULL_UNROLL", !has_short_rounds ? 1
                            : uses_fp64       ? instance_.full_rounds()
                                              : 2);
    runtime::KernelSpec kernel{fmt::format("hash/poseidon2/kernels/{}.cl", name), defines,
                               std::bit_floor(std::min<size_t>(device_.max_group_size, 128))};
    // The S-boxes of a round are independent, so a few threads with many registers keep the units busy.
    size_t threads = modulus.word_bits() == 64 && instance_.width() <= 12 ? 640 : 512;
    if (uses_fp64 && instance_.sbox_degree() == 3 && instance_.width() <= 16) threads = 768;
    if (uses_fp64 && instance_.sbox_degree() > 3 && instance_.width() > 16) threads = 384;
    kernel.want_resident(device_, threads);
    return kernel;
}

runtime::KernelSpec GpuKernels::absorb(unsigned rate, unsigned digest) const {
    runtime::KernelSpec kernel = spec("absorb", instance_.stored);
    kernel.defines.set("RATE", rate).set("DIGEST", digest);
    return kernel;
}

runtime::KernelSpec GpuKernels::compress(unsigned digest) const {
    runtime::KernelSpec kernel = spec("compress", instance_.stored);
    kernel.defines.set("DIGEST", digest);
    return kernel;
}

}  // namespace ringmill::hash
