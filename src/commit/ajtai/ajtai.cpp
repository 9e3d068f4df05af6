#include "ringmill/ajtai.hpp"

#include "commit/ajtai/hasher.hpp"
#include "layout/view.hpp"
#include "ring/state.hpp"
#include "runtime/checks.hpp"
#include "support/fail.hpp"

namespace ringmill {
namespace {

/// Of hashes in one job, which bounds the scratch memory. Messages that are copied may have four times as many digits.
constexpr size_t job_words = 16 * MiB;

void validate(const Field& field, const AjtaiShape& shape, size_t key_size, size_t word_bytes) {
    const ring::Cyclotomic polynomial("hash", shape.degree, shape.middle);
    require_word_size("hash", word_bytes, field.element_bytes());
    const unsigned bits = shape.digits.bits;
    if (!std::has_single_bit(bits) || bits < 8 || bits > 64)
        fail("hash: digits have 8, 16, 32 or 64 bits, not {}", bits);
    const size_t max_elements = AjtaiHash::max_key_bytes / word_bytes / polynomial.degree;
    if (shape.rank == 0 || shape.columns == 0 || u128{shape.rank} * shape.columns > max_elements) {
        fail("hash: a key of {} by {} elements is not possible: it must have 1 to {} at degree {}", shape.rank,
             shape.columns, max_elements, shape.degree);
    }
    if (key_size != commit::hash_words(shape) * shape.columns) {
        fail("hash: the key has {} coefficients, but rank times columns times degree is {}", key_size,
             commit::hash_words(shape) * shape.columns);
    }
}

std::string describe(DigitType type) {
    return fmt::format("{} {}-bit", type.is_signed ? "signed" : "unsigned", type.bits);
}

}  // namespace

/// The usual degrees and digits have a Hasher, which takes a trinomial's elements padded with zeros. The others take
/// the ring's general products, which transform the key each time.
struct AjtaiHash::State {
    template <typename Word>
    State(const Device& on, const Field& of, const AjtaiShape& given, std::span<const Word> matrix)
        : device(on), field(of), shape(given), padded(given) {
        validate(field, shape, matrix.size(), sizeof(Word));
        const Stream stream(device);
        const ring::Cyclotomic polynomial("hash", shape.degree, shape.middle);
        padded.degree = polynomial.padded();
        const bool is_usual = padded.degree >= commit::Hasher::min_degree &&
                              padded.degree <= commit::Hasher::max_degree && shape.digits.bits < 64;
        if (!is_usual || polynomial.is_trinomial()) ring.emplace(device, field, shape.degree, shape.middle);
        if (!is_usual) {
            const Buffer<Word> words(device, matrix.size());
            stream.upload(words, matrix);
            plain_key.emplace(words);
            return;
        }
        std::vector<Word> by_column(shape.rank * shape.columns * padded.degree);
        for (size_t i = 0; i < shape.rank * shape.columns; ++i) {
            const size_t place = i % shape.columns * shape.rank + i / shape.columns;
            std::ranges::transform(matrix.subspan(i * shape.degree, shape.degree), &by_column[place * padded.degree],
                                   [q = modulus_of(field)](Word x) { return q.reduce(x); });
        }
        hasher.emplace(device, field, padded);
        key = hasher->allocate_key(device, by_column.size());
        hasher->prepare_key(stream, std::span<const Word>(by_column), key);
    }

    void hash(const Stream& stream, const ConstDigits& messages, const Digits& hashes) const {
        const size_t count = hashes.size() / commit::hash_words(shape);
        const auto run = [&](const ConstDigits& digits, const Digits& out) {
            hasher.value().hash(stream, detail::buffer_of<const std::byte>(digits.bytes), key, out, false);
        };
        if (!ring) return run(messages, hashes);
        const detail::RingState& general = state_of(*ring);
        if (plain_key) {
            return general.sum_products(stream, *plain_key, messages, count * shape.columns,
                                        {shape.rank, shape.columns, 0, shape.columns, 1}, hashes);
        }
        const Digits products = ring::scratch_words(stream, field, count * commit::hash_words(padded));
        run(general.pad(stream, messages, padded.degree), products);
        general.fold(stream, products, padded.degree, hashes);
    }

    Device device;
    Field field;
    AjtaiShape shape, padded;
    std::optional<commit::Hasher> hasher;
    commit::PreparedKey key;
    std::optional<Ring> ring;
    std::optional<ConstDigits> plain_key;
};

AjtaiHash::AjtaiHash(const Device& device, const Field& field, const AjtaiShape& shape, std::span<const u32> key)
    : state_(std::make_shared<State>(device, field, shape, key)) {}

AjtaiHash::AjtaiHash(const Device& device, const Field& field, const AjtaiShape& shape, std::span<const u64> key)
    : state_(std::make_shared<State>(device, field, shape, key)) {}

void AjtaiHash::hash(const Stream& stream, const ConstDigits& messages, const Digits& hashes) const {
    const AjtaiShape& shape = state_->shape;
    runtime::require_on_device("hash", state_->device, stream);
    runtime::require_on_device("hash", state_->device, messages.bytes);
    ring::require_words("hash", state_->device, state_->field, hashes);
    if (messages.type != shape.digits) {
        fail("hash: the key is for {} digits, but these are {}", describe(shape.digits), describe(messages.type));
    }
    const size_t block = commit::block_bytes(shape);
    const size_t words = commit::hash_words(shape);
    const size_t count = ceil_div(messages.bytes.size, block);
    if (hashes.size() != count * words) {
        fail("hash: {} messages have hashes of {} coefficients in all, not {}", count, count * words, hashes.size());
    }
    if (runtime::overlap(messages.bytes, hashes.bytes)) fail("hash: the messages and the hashes overlap");

    const auto bytes = detail::buffer_of<u8>(messages.bytes);
    size_t at_once = ceil_div(job_words, words);
    if (state_->ring)
        at_once = std::min<size_t>(at_once, ceil_div(4 * job_words, state_->padded.degree * shape.columns));
    for (size_t first = 0; first < count; first += at_once) {
        const size_t some = std::min(at_once, count - first);
        const Buffer<u8> part = bytes.slice(first * block, std::min(some * block, bytes.size() - first * block));
        state_->hash(stream, ring::digits_in(part, messages.type), ring::slice(hashes, first * words, some * words));
    }
}

}  // namespace ringmill
