#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "commit/block_hasher.hpp"

namespace ringmill::commit {

/// The key of every level, derived and prepared as far as messages have reached. Any thread may use it.
class Key {
public:
    Key(const Device& device, const CommitParameters& parameters);

    [[nodiscard]] const Device& device() const { return stream_.device(); }
    [[nodiscard]] const CommitParameters& parameters() const { return parameters_; }
    [[nodiscard]] const BlockHasher& hasher() const { return *hasher_; }

    /// A level's key for the indices below `count`, ready for any stream.
    Buffer<const u32> first_indices(size_t level, size_t count);

    [[nodiscard]] size_t size_bytes() const;

private:
    struct Level {
        Buffer<u32> words;
        size_t count = 0;  ///< The indices that are ready.
    };

    void reserve(Level& level, size_t count) const;
    void derive(size_t level, size_t first_index, const Buffer<u32>& words) const;

    CommitParameters parameters_;
    Stream stream_;
    std::unique_ptr<BlockHasher> hasher_;
    mutable std::mutex mutex_;
    std::vector<Level> levels_;
};

}  // namespace ringmill::commit
