#include "poly/gpu_kernels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "field/defines.hpp"

namespace ringmill::poly {

using runtime::KernelSpec;

namespace {

/// More would leave too few registers for the loads that keep memory busy.
size_t sums_per_thread(const Modulus& modulus) { return modulus.word_bits() == 32 ? 32 : 8; }

}  // namespace

GpuKernels::GpuKernels(const DeviceInfo& device, const Arithmetic& arithmetic)
    : device_(device), arithmetic_(arithmetic) {}

KernelSpec GpuKernels::spec(const std::string& name) const {
    const Modulus& modulus = arithmetic_.modulus;
    runtime::Defines defines = field_defines(modulus);
    defines.set("DEGREE", arithmetic_.degree)
        .set("EXTENSION_CONSTANT", factor_literal(modulus, arithmetic_.constant))
        .set("INTO_MONTGOMERY", word_literal(modulus, arithmetic_.into()))
        .set("STORED_ONE", word_literal(modulus, arithmetic_.stored_one()))
        .set("STEPS", steps);
    return {fmt::format("poly/kernels/{}.cl", name), defines,
            std::bit_floor(std::min<size_t>(device_.max_group_size, 256))};
}

KernelSpec GpuKernels::with_local_words(KernelSpec kernel, size_t words) const {
    const size_t bytes = words * arithmetic_.modulus.word_bytes();
    kernel.group_size = std::clamp<size_t>(std::bit_floor(device_.local_memory_bytes / bytes), 1, kernel.group_size);
    kernel.local_bytes = kernel.group_size * bytes;
    return kernel;
}

unsigned GpuKernels::log_span(const Coset& coset) const {
    const size_t element_bytes = arithmetic_.degree * arithmetic_.modulus.word_bytes();
    return std::min({max_log_span, floor_log2(256 / element_bytes), coset.log_size});
}

KernelSpec GpuKernels::weights(const Coset& coset) const {
    const Modulus& modulus = arithmetic_.modulus;
    const unsigned bits = log_span(coset);
    const u64 root = modulus.power(coset.inverse_root, pow2(coset.log_size - bits));
    std::string roots;
    for (u64 j = 0; 2 * j < pow2(bits); ++j) roots += factor_literal(modulus, modulus.power(root, j)) + ",";

    KernelSpec kernel = spec("weights");
    kernel.group_size = std::min<size_t>(kernel.group_size, 128);
    kernel.defines.set("LOG_SPAN", bits)
        .set("SPAN_ROOTS", roots)
        .set("REVERSED", coset.order == Order::natural ? 0 : 1);
    return coset.order == Order::natural ? kernel : with_local_words(kernel, pow2(bits) + 1);
}

size_t GpuKernels::dot_columns(unsigned log_rows) const {
    return std::clamp<size_t>(sums_per_thread(arithmetic_.modulus) >> log_rows, 1, 4);
}

KernelSpec GpuKernels::dot_slices(unsigned log_rows) const {
    KernelSpec kernel = spec("dot_slices");
    const bool is_narrow = arithmetic_.modulus.word_bits() == 32;
    kernel.defines = field_defines(arithmetic_.modulus);
    kernel.defines.set("ROWS", pow2(log_rows)).set("COLUMNS", dot_columns(log_rows)).set("TOGETHER", is_narrow ? 4 : 2);
    kernel = with_local_words(kernel, dot_columns(log_rows) << log_rows);
    kernel.want_resident(device_, log_rows < (is_narrow ? 3 : 2) ? 512 : 256);
    return kernel;
}

KernelSpec GpuKernels::dot_finish() const { return with_local_words(spec("dot_finish"), arithmetic_.degree); }

}  // namespace ringmill::poly
