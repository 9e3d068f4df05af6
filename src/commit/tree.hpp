#pragma once

#include <deque>

#include "commit/key.hpp"

namespace ringmill::commit {

/// The tree over a message that arrives in pieces. Each level keeps a bounded run of hashes, and hands them to the
/// level above when that is full. Hashes are linear, so a block may arrive in parts and is never buffered.
class Tree {
public:
    Tree(Key& key, Stream stream);

    /// Queues the hashing of a piece. Every piece but the last is a whole number of elements.
    void absorb(const Buffer<const std::byte>& piece) { absorb(0, piece); }

    /// Waits for the result. Nothing may be absorbed after it.
    Commitment finish();

private:
    struct Level {
        u64 length = 0;      ///< The bytes of this level's message so far.
        Buffer<u32> hashes;  ///< Those not yet handed up. The last may be of an unfinished block.
        size_t count = 0;
    };

    void absorb(size_t level, Buffer<const std::byte> piece);
    void hand_up(size_t level);

    Key& key_;
    Stream stream_;
    std::deque<Level> levels_;  // A deque, so that a new level leaves references to the others valid.
};

}  // namespace ringmill::commit
