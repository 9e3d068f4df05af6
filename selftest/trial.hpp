// Random operations, which are run on two devices and compared.
#pragma once

#include <fmt/format.h>

#include <random>
#include <string>
#include <vector>

#include "ringmill/ringmill.hpp"
#include "support/integers.hpp"

namespace ringmill::selftest {

/// One run of one operation. What it draws depends on the seed alone, never on the device or the compiler: so no two
/// draws are arguments of one call, whose order C++ leaves open.
class Trial {
public:
    /// Draws an operation, and runs it.
    Trial(u64 seed, Stream on);

    /// The operation and what was drawn for it.
    [[nodiscard]] const std::string& description() const { return description_; }

    /// Empty if this run gave what the other did, and neither threw.
    [[nodiscard]] std::string difference_from(const Trial& reference) const;

    /// Both ends are included.
    u64 between(u64 low, u64 high);
    bool one_in(u64 count) { return between(1, count) == 1; }

    /// From 1 to `most`, with every number of bits as likely.
    u64 any_size(u64 most);

    template <typename T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[between(0, choices.size() - 1)];
    }

    /// A prime of 17 to `max_bits` bits with roots of unity of order 2^log_order. Most are those that provers use.
    Field field(unsigned max_bits, unsigned log_order);

    /// Integers on the device: random, or as bad for arithmetic modulo p as they can be.
    template <typename T>
    Buffer<T> data(size_t count, u64 p) {
        const size_t misalignment = one_in(4) ? between(1, 3) : 0;
        const std::vector<u64> wide = words(misalignment + count, p);
        return stream.upload(std::vector<T>(wide.begin(), wide.end())).slice(misalignment);
    }

    /// Adds a choice to the description, and returns it.
    template <typename T>
    T note(std::string_view name, T value) {
        description_ += fmt::format(", {} {}", name, value);
        return value;
    }

    /// These keep a result for the comparison.
    template <typename T>
    void keep(std::string name, const std::vector<T>& values) {
        const std::span bytes = std::as_bytes(std::span(values));
        results_.push_back({std::move(name), sizeof(T), {bytes.begin(), bytes.end()}});
    }
    template <typename T>
    void keep(std::string name, const Buffer<T>& values) {
        keep(std::move(name), stream.download(values));
    }

    const Stream stream;
    const Device device = stream.device();

private:
    struct Result {
        std::string name;
        size_t unit;
        std::vector<std::byte> bytes;
    };

    std::vector<u64> words(size_t count, u64 p);

    std::mt19937_64 random_;
    std::string description_;
    std::string error_;
    std::vector<Result> results_;
};

void try_ntt(Trial& trial);
void try_bit_reversal(Trial& trial);
void try_extension(Trial& trial);
void try_evaluation(Trial& trial);
void try_vectors(Trial& trial);
void try_merkle_tree(Trial& trial);
void try_fri(Trial& trial);
void try_quotient(Trial& trial);
void try_ring(Trial& trial);
void try_lattice_steps(Trial& trial);
void try_rns(Trial& trial);
void try_hash(Trial& trial);
void try_commitment(Trial& trial);
void try_gfn_arithmetic(Trial& trial);
void try_gfn_batch(Trial& trial);
void try_sieve(Trial& trial);

}  // namespace ringmill::selftest
