#include "commit/key.hpp"

#include <algorithm>

#include "runtime/backend.hpp"
#include "support/fail.hpp"
#include "support/parallel.hpp"
#include "support/shake.hpp"

namespace ringmill::commit {
namespace {

ntt::Domain ring_of(const CommitParameters& parameters) {
    const Field field(parameters.modulus);
    const unsigned log_degree = floor_log2(parameters.degree);
    if (log_degree + 1 > field.two_adicity()) {
        fail("commit: modulus {} is not supported at degree {}: {} must divide the modulus minus 1, and only {} does",
             parameters.modulus, parameters.degree, 2 * parameters.degree, pow2(field.two_adicity()));
    }
    return ntt::Domain::standard(field, log_degree, true);
}

/// Draws key elements from SHAKE256 by rejection.
class Sampler {
public:
    explicit Sampler(const CommitParameters& parameters)
        : parameters_(parameters), mask_(pow2(std::bit_width(parameters.modulus)) - 1) {}

    void draw(u32 level, u32 row, u32 index, std::span<u32> element) {
        // SHAKE cannot be squeezed twice, so the rare element that needs more than expected starts again.
        const size_t expected = element.size() * (u64{mask_} + 1) / parameters_.modulus;
        for (size_t count = expected + (expected - element.size()) / 8 + 16;; count *= 2) {
            words_.resize(count);
            shake_.absorb("ringmill-key-v1")
                .absorb_words(parameters_.seed)
                .absorb_words(std::array{parameters_.modulus, parameters_.degree, level, row, index})
                .squeeze(std::as_writable_bytes(std::span(words_)));
            size_t kept = 0;
            for (const u32 word : words_) {
                element[kept] = word & mask_;
                kept += element[kept] < parameters_.modulus ? 1 : 0;
                if (kept == element.size()) return;
            }
        }
    }

private:
    CommitParameters parameters_;
    u32 mask_;
    Shake shake_;
    std::vector<u32> words_;
};

}  // namespace

Key::Key(const Device& device, const CommitParameters& parameters)
    : parameters_(parameters),
      stream_(device),
      hasher_(
          (device.info().runs_kernels ? make_gpu_hasher : make_cpu_hasher)(device, parameters, ring_of(parameters))) {}

Buffer<const u32> Key::first_indices(size_t level, size_t count) {
    const size_t index_words = hash_words(parameters_);
    const std::lock_guard lock(mutex_);
    if (level >= levels_.size()) levels_.resize(level + 1);
    Level& known = levels_[level];
    reserve(known, count);
    while (known.count < count) {
        const size_t batch = std::min(count - known.count, 16 * MiB / sizeof(u32) / index_words);
        derive(level, known.count, known.words.slice(known.count * index_words, batch * index_words));
        known.count += batch;
    }
    return known.words.slice(0, count * index_words);
}

size_t Key::size_bytes() const {
    const std::lock_guard lock(mutex_);
    size_t bytes = 0;
    for (const Level& level : levels_) bytes += level.words.size_bytes();
    return bytes;
}

// Growing moves the key to a new buffer. Work that is reading the old one keeps it alive.
void Key::reserve(Level& level, size_t count) const {
    const size_t index_words = hash_words(parameters_);
    if (count * index_words <= level.words.size()) return;
    const size_t capacity = std::clamp<size_t>(2 * level.count, count, parameters_.block_elements);
    const Buffer<u32> larger(device(), capacity * index_words);
    stream_.copy(larger.slice(0, level.count * index_words), level.words.slice(0, level.count * index_words));
    stream_.synchronize();
    level.words = larger;
}

void Key::derive(size_t level, size_t first_index, const Buffer<u32>& words) const {
    constexpr size_t task_words = 16 * KiB;
    const size_t degree = parameters_.degree;
    std::vector<u32> coefficients(words.size());
    parallel_for(device().backend().host_threads(), ceil_div(words.size(), task_words), [&](size_t task, unsigned) {
        Sampler sampler(parameters_);
        for (size_t at = task * task_words; at < std::min((task + 1) * task_words, words.size()); at += degree) {
            const size_t element = at / degree;
            sampler.draw(level, element % parameters_.rank, first_index + element / parameters_.rank,
                         std::span(coefficients).subspan(at, degree));
        }
    });
    stream_.upload(words, coefficients);
    hasher_->prepare_key(stream_, words);
    stream_.synchronize();
}

}  // namespace ringmill::commit
