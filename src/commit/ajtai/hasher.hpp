#pragma once

#include "commit/ajtai/block_hasher.hpp"

namespace ringmill::ring {
class CrtPrimes;
}

namespace ringmill::commit {

/// A key as each channel's BlockHasher has prepared it.
struct PreparedKey {
    /// It counts words as they were before they were prepared.
    [[nodiscard]] PreparedKey slice(size_t first_word, size_t words) const;
    [[nodiscard]] size_t size_bytes() const {
        return channels.empty() ? 0 : channels.size() * channels[0].size_bytes();
    }

    std::vector<Buffer<u32>> channels;
    size_t growth = 1;
};

/// The Ajtai hash of blocks modulo any prime, through a BlockHasher for each of the ring's channels. It is immutable.
class Hasher {
public:
    static constexpr size_t min_degree = 32;
    static constexpr size_t max_degree = 4096;

    Hasher(const Device& device, const Field& field, const Shape& shape);

    [[nodiscard]] PreparedKey allocate_key(const Device& device, size_t words) const;

    /// Takes coefficients, by index and then row, and waits.
    void prepare_key(const Stream& stream, std::span<const u32> coefficients, const PreparedKey& key) const;

    /// The same for a prime above 2^32.
    void prepare_key(const Stream& stream, std::span<const u64> coefficients, const PreparedKey& key) const;

    /// As in a HashJob, with hashes in the field's words.
    void hash(const Stream& stream, const Buffer<const std::byte>& message, const PreparedKey& key,
              const Digits& hashes, bool add) const;

private:
    void hash_at_once(const Stream& stream, const Buffer<const std::byte>& message, const PreparedKey& key,
                      const Digits& hashes, bool add) const;

    Shape shape_;
    std::shared_ptr<const ring::CrtPrimes> channels_;  // Null if one hasher works modulo the prime itself.
    std::vector<std::unique_ptr<BlockHasher>> hashers_;
};

}  // namespace ringmill::commit
