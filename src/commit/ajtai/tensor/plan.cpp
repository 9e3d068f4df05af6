#include "commit/ajtai/tensor/plan.hpp"

#include "field/defines.hpp"

namespace ringmill::commit {
namespace {

// Two limbs reach from -0x8080 to 0x7f7f, which leaves out one residue modulo this prime. That one is a power of the
// square root of 2, but with the scale no entry is.
constexpr u64 fermat_prime = 65537;
constexpr u64 matrix_scale = 3;

constexpr u64 zpu_prime = (pow2(40) + 1) / 257;

constexpr size_t group_size = 256;  // One group has all of a multiprocessor's registers.
constexpr size_t stages = 3;

/// One thread's constants, in their order.
class ThreadConstants {
public:
    ThreadConstants(const Shape& shape, const MatrixPlan& plan, size_t thread)
        : ring_(plan.ring),
          cosets_(plan.cosets),
          node_size_(cosets_ == 1 ? 16 : 1),
          digit_bytes_(shape.digits.bits / 8),
          steps_(element_bytes(shape) / KiB),
          pair_(thread / 4),
          t_(thread % 4) {}

    [[nodiscard]] std::vector<u32> all() const {
        std::vector<u32> words;
        // In the order of Constants::first.
        for (const size_t parity : {0, 1})
            for (size_t step = 0; step < steps_; ++step)
                for (const size_t half : {0, 1})
                    for (const size_t word : {0, 1})
                        for (const size_t limb : {2 * half, 2 * half + 1})
                            words.push_back(first_round(parity, step, limb, word));

        // In the order of Constants::twiddles.
        for (const size_t parity : {0, 1})
            for (const size_t word : {0, 1})
                for (const size_t node : {0, 1})
                    for (const size_t part : {0, 1}) words.push_back(twiddle(column(parity, word), node, part));

        // In the order of Constants::second.
        for (size_t coset = 0; coset < cosets_; ++coset)
            for (const size_t parity : {0, 1})
                for (const size_t limb : {0, 1, 2, 3})
                    for (const size_t word : {0, 1}) words.push_back(second_round(coset, column(parity, word), limb));
        return words;
    }

private:
    [[nodiscard]] size_t column(size_t parity, size_t word) const {
        return parity + (digit_bytes_ == 1 ? 4 * t_ + 2 * word : 2 * t_ + 8 * word);
    }

    /// The point at a place of the bit-reversed order, to a power.
    [[nodiscard]] u64 point(size_t place, u64 power) const {
        return ring_.modulus.power(ring_.root, ring_.exponent_of_node(ring_.log_size, place) * power);
    }

    [[nodiscard]] size_t first_place(size_t node) const { return node_size_ * (2 * pair_ + (node ^ pair_ % 2)); }

    /// A matrix's entry: x 2^shift times the scale, between about -q/2 and q/2.
    [[nodiscard]] u32 centred(u64 x, size_t shift) const {
        const u64 q = ring_.modulus.value();
        x = ring_.modulus.multiply(x, (matrix_scale << shift) % q);
        return x > (q == fermat_prime ? 0x7f7f : std::min<u64>(q / 2, 0x7f7f7f7f)) ? x - q : x;
    }

    /// Adding 128 to every limb makes them all unsigned, with no borrows.
    static u32 limb_of(u32 x, size_t limb) { return ((x + 0x80808080) ^ 0x80808080) >> 8 * limb & 0xff; }

    [[nodiscard]] u32 first_round(size_t parity, size_t step, size_t limb, size_t word) const {
        u32 bytes = 0;
        for (size_t y = 0; y < 4; ++y) {
            const size_t of_parity = digit_bytes_ == 1 ? 32 * step + 16 * word + 8 * (y / 2) + 2 * t_ + y % 2
                                                       : 16 * step + 8 * word + 2 * t_ + y / 2;
            u64 power = point(first_place(0), node_size_ * (2 * of_parity + parity));
            if (cosets_ > 1) power = ring_.modulus.multiply(power, unscale());
            bytes |= limb_of(centred(power, 8 * (y % digit_bytes_)), limb) << 8 * y;
        }
        return bytes;
    }

    /// Undoes each round's scale, and the last division by 2^32.
    [[nodiscard]] u64 unscale() const {
        return ring_.modulus.to_montgomery(ring_.modulus.inverse(matrix_scale * matrix_scale));
    }

    /// One word of the Factor. It also unscales, and undoes each round's division by 2^16.
    [[nodiscard]] u32 twiddle(size_t column, size_t node, size_t word) const {
        const Modulus& q = ring_.modulus;
        const u64 w = q.multiply(q.to_montgomery(unscale()), point(first_place(node), column));
        if (q.value() != fermat_prime) return word == 0 ? q.factor<u32>(w).value : q.factor<u32>(w).companion;
        // There 2^32 is 1, and `twiddled` has its own form.
        const i64 negated = (w > q.value() / 2 ? static_cast<i64>(fermat_prime) : 0) - static_cast<i64>(w);
        return static_cast<u32>(word == 0 ? negated : (0x8000 + negated / 4) * static_cast<i64>(fermat_prime));
    }

    /// Here the lane's g chooses a pair of points, the same in every node.
    [[nodiscard]] u32 second_round(size_t coset, size_t column, size_t limb) const {
        const u64 root =
            ring_.modulus.power(ring_.root_of_order(5), reverse_bits(16 * coset + 2 * (pair_ % 8), 5) * column);
        u32 bytes = 0;
        for (size_t y = 0; y < 4; ++y) bytes |= limb_of(centred(root, 8 * y), limb) << 8 * y;
        return bytes;
    }

    const ntt::Domain& ring_;
    size_t cosets_;
    size_t node_size_;  // Its points in `ring_`.
    size_t digit_bytes_, steps_, pair_, t_;
};

}  // namespace

std::optional<MatrixPlan> MatrixPlan::find(const DeviceInfo& device, const Shape& shape, const Field& field) {
    const size_t element = element_bytes(shape);
    const bool padded = field.modulus() == zpu_prime && shape.degree == 1024 && shape.digits.bits == 8;
    const bool whole = modulus_of(field).has_spare_bit() && floor_log2(shape.degree) < field.two_adicity() &&
                       shape.digits.bits <= 16 && (element == KiB || element == 2 * KiB);
    if (!device.has_matrix_units || shape.digits.is_signed || !(padded || whole)) return std::nullopt;

    const ntt::Domain ring = padded ? ntt::Domain::standard(field, 6, true) : ring_of(shape, field);
    const size_t cosets = padded ? 2 : 1;
    const size_t parts = element == KiB && !padded ? 2 : 1;
    const size_t teams = group_size / (shape.degree / 8 / parts);
    for (const size_t stage : {8, 4, 2}) {
        const size_t local_bytes = stages * stage * (cosets * shape.degree * sizeof(u32) + teams * element);
        if (group_size > device.max_group_size || local_bytes > device.local_memory_bytes) continue;
        runtime::Defines defines = field_defines(ring.modulus);
        defines.set("DEGREE", shape.degree).set("DIGIT_BYTES", shape.digits.bits / 8).set("RANK", shape.rank);
        defines.set("HALVES", ring.modulus.value() == fermat_prime ? 1 : 2).set("PARTS", parts).set("TEAMS", teams);
        defines.set("STAGE", stage).set("STAGES", stages).set("COSETS", cosets).set("ALIGNED", 1);
        return MatrixPlan{ring,
                          cosets,
                          teams,
                          stage,
                          {"commit/ajtai/tensor/kernels/accumulate_matrices.cl", defines, group_size, local_bytes}};
    }
    return std::nullopt;
}

std::vector<u32> MatrixPlan::table(const Shape& shape) const {
    const size_t threads = shape.degree / 8;
    std::vector<u32> table;
    for (size_t thread = 0; thread < threads; ++thread) {
        const std::vector<u32> words = ThreadConstants(shape, *this, thread).all();
        table.resize(words.size() * threads);
        for (size_t i = 0; i < words.size(); ++i) table[i * threads + thread] = words[i];
    }
    return table;
}

}  // namespace ringmill::commit
