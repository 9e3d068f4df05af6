#include "commit/ajtai/hasher.hpp"

#include "ring/crt_primes.hpp"
#include "runtime/launch_cutter.hpp"

namespace ringmill::commit {
namespace {

std::unique_ptr<BlockHasher> make_fastest(const Device& device, const Shape& shape, const Field& field) {
    if (!device.info().runs_kernels) return make_cpu_hasher(device, shape, ring_of(shape, field));
    if (std::unique_ptr<BlockHasher> hasher = make_matrix_hasher(device, shape, field)) return hasher;
    return make_gpu_hasher(device, shape, ring_of(shape, field));
}

}  // namespace

PreparedKey PreparedKey::slice(size_t first_word, size_t words) const {
    PreparedKey part{.growth = growth};
    for (const Buffer<u32>& channel : channels)
        part.channels.push_back(channel.slice(growth * first_word, growth * words));
    return part;
}

Hasher::Hasher(const Device& device, const Field& field, const Shape& shape) : shape_(shape) {
    if (ring::has_own_channel(field, shape.degree)) {
        hashers_.push_back(make_fastest(device, shape, field));
    } else if (field.element_bytes() == sizeof(u32)) {
        if (std::unique_ptr<BlockHasher> padded = make_matrix_hasher(device, shape, field))
            hashers_.push_back(std::move(padded));
    }
    if (!hashers_.empty()) return;

    channels_ = std::make_shared<ring::CrtPrimes>(device, field, shape.degree);
    // The key is centred, and a coefficient of a hash has one product for each digit of the block.
    const u128 bound =
        u128{modulus_of(field).value() / 2} * ring::largest_digit(shape.digits) * shape.degree * shape.columns;
    for (size_t i = 0; i < channels_->needed_for(static_cast<double>(bound)); ++i)
        hashers_.push_back(make_fastest(device, shape, channels_->prime(i)));
}

PreparedKey Hasher::allocate_key(const Device& device, size_t words) const {
    PreparedKey key{.growth = hashers_[0]->key_growth()};
    for (size_t i = 0; i < hashers_.size(); ++i) key.channels.emplace_back(device, key.growth * words);
    return key;
}

void Hasher::prepare_key(const Stream& stream, std::span<const u32> coefficients, const PreparedKey& key) const {
    for (size_t i = 0; i < hashers_.size(); ++i) {
        stream.upload(key.channels[i].slice(0, coefficients.size()), coefficients);
        if (channels_) channels_->lift(stream, key.channels[i], i, key.channels[i]);
        hashers_[i]->prepare_key(stream, key.channels[i]);
    }
    stream.synchronize();
}

void Hasher::prepare_key(const Stream& stream, std::span<const u64> coefficients, const PreparedKey& key) const {
    constexpr size_t at_once = 8 * MiB;
    const Buffer<u64> part = stream.scratch<u64>(std::min(coefficients.size(), at_once));
    for (size_t first = 0; first < coefficients.size(); first += at_once) {
        const size_t count = std::min(at_once, coefficients.size() - first);
        stream.upload(part.slice(0, count), coefficients.subspan(first, count));
        for (size_t i = 0; i < hashers_.size(); ++i)
            channels_->lift(stream, part.slice(0, count), i, key.channels[i].slice(first, count));
    }
    for (size_t i = 0; i < hashers_.size(); ++i) hashers_[i]->prepare_key(stream, key.channels[i]);
    stream.synchronize();
}

void Hasher::hash(const Stream& stream, const Buffer<const std::byte>& message, const PreparedKey& key,
                  const Digits& hashes, bool add) const {
    const size_t words = hash_words(shape_);
    const size_t block = block_bytes(shape_);
    const size_t blocks = hashes.size() / words;
    const size_t at_once = std::max<size_t>(runtime::max_products_in_launch / (words * shape_.columns), 1);
    for (size_t first = 0; first < blocks; first += at_once) {
        const size_t some = std::min(at_once, blocks - first);
        hash_at_once(stream, message.slice(first * block, std::min(some * block, message.size() - first * block)), key,
                     ring::slice(hashes, first * words, some * words), add);
    }
}

void Hasher::hash_at_once(const Stream& stream, const Buffer<const std::byte>& message, const PreparedKey& key,
                          const Digits& hashes, bool add) const {
    if (!channels_) return hashers_[0]->hash(stream, {message, key.channels[0], ring::bytes_of(hashes).as<u32>(), add});
    const Buffer<u32> residues = stream.scratch<u32>(hashers_.size() * hashes.size());
    for (size_t i = 0; i < hashers_.size(); ++i) {
        hashers_[i]->hash(stream, {message, key.channels[i], residues.slice(i * hashes.size(), hashes.size())});
    }
    channels_->recombine(stream, residues, hashes, add);
}

}  // namespace ringmill::commit
