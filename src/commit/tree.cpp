#include "commit/tree.hpp"

#include <algorithm>

#include "runtime/checks.hpp"

namespace ringmill::commit {
namespace {

// Enough that even the shortest blocks give the device megabytes to hash at once.
constexpr size_t words_per_level = 4 * MiB / sizeof(u32);

}  // namespace

Tree::Tree(Key& key, Stream stream) : key_(key), stream_(std::move(stream)) {
    runtime::require_on_device("commit", key.device(), stream_);
}

void Tree::absorb(size_t level, Buffer<const std::byte> piece) {
    const CommitParameters& parameters = key_.parameters();
    const size_t block = block_bytes(parameters);
    const size_t words = hash_words(parameters);
    const size_t capacity = words_per_level / words;
    while (!piece.empty()) {
        if (level == levels_.size()) levels_.push_back({.hashes = stream_.scratch<u32>(capacity * words)});
        Level& state = levels_[level];
        const size_t begun = state.length % block;
        if (begun == 0 && state.count == capacity) hand_up(level);

        // Either the rest of a block that was begun, or new blocks.
        const size_t first = begun != 0 ? state.count - 1 : state.count;
        const size_t bytes = std::min(piece.size(), begun != 0 ? block - begun : (capacity - first) * block);
        const size_t blocks = ceil_div(bytes, block);
        const size_t end_index = ceil_div(std::min(begun + bytes, block), element_bytes(parameters));
        key_.hasher().hash(
            stream_, {.message = piece.slice(0, bytes),
                      .key = key_.first_indices(level, end_index).slice(begun / element_bytes(parameters) * words),
                      .hashes = state.hashes.slice(first * words, blocks * words),
                      .add = begun != 0});
        state.count = first + blocks;
        state.length += bytes;
        piece = piece.slice(bytes);
    }
}

void Tree::hand_up(size_t level) {
    Level& state = levels_[level];
    absorb(level + 1, state.hashes.slice(0, state.count * hash_words(key_.parameters())).as<std::byte>());
    state.count = 0;
}

Commitment Tree::finish() {
    const CommitParameters& parameters = key_.parameters();
    const size_t words = hash_words(parameters);
    if (levels_.empty()) return {parameters, 0, std::vector<u32>(words)};
    size_t top = 0;
    for (; levels_[top].length > block_bytes(parameters); ++top) hand_up(top);
    return {parameters, levels_[0].length, stream_.download(levels_[top].hashes.slice(0, words))};
}

}  // namespace ringmill::commit
