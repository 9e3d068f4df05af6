#include "tests/commit/oracle.hpp"

#include <openssl/evp.h>

#include <bit>
#include <string>

namespace ringmill::oracle {
namespace {

using Words = std::vector<std::uint32_t>;

std::string bytes_of(const Words& words) { return {reinterpret_cast<const char*>(words.data()), 4 * words.size()}; }

Words key_element(const CommitParameters& p, std::uint32_t level, std::uint32_t row, std::uint32_t index) {
    const std::string input = "ringmill-key-v1" + std::string(p.seed.begin(), p.seed.end()) +
                              bytes_of({p.modulus, p.degree, level, row, index});
    Words words(std::size_t{4} * p.degree + 200);
    EVP_MD_CTX* context = EVP_MD_CTX_new();
    EVP_DigestInit(context, EVP_shake256());
    EVP_DigestUpdate(context, input.data(), input.size());
    EVP_DigestFinalXOF(context, reinterpret_cast<unsigned char*>(words.data()), 4 * words.size());
    EVP_MD_CTX_free(context);
    for (std::uint32_t& word : words) word &= ~0U >> std::countl_zero(p.modulus);
    std::erase_if(words, [&](std::uint32_t word) { return word >= p.modulus; });
    words.resize(p.degree);
    return words;
}

Words hash_block(const CommitParameters& p, std::uint32_t level, const std::string& block) {
    const std::size_t d = p.degree;
    const std::size_t step = p.digit_bits / 8;
    Words digits((block.size() + d * step - 1) / (d * step) * d);
    for (std::size_t i = 0; i < block.size(); ++i) {
        digits[i / step] += static_cast<unsigned char>(block[i]) << 8 * (i % step);
    }
    Words hash(p.rank * d);
    for (std::uint32_t row = 0; row < p.rank; ++row) {
        for (std::uint32_t index = 0; index < digits.size() / d; ++index) {
            const Words key = key_element(p, level, row, index);
            std::vector<std::uint64_t> product(2 * d);
            for (std::size_t i = 0; i < d; ++i) {
                for (std::size_t j = 0; j < d; ++j) product[i + j] += std::uint64_t{key[j]} * digits[index * d + i];
            }
            for (std::size_t i = 0; i < d; ++i) {
                hash[row * d + i] =
                    (hash[row * d + i] + product[i] + p.modulus - product[d + i] % p.modulus) % p.modulus;
            }
        }
    }
    return hash;
}

Words value(const CommitParameters& p, std::uint32_t level, const std::string& message) {
    const std::size_t size = std::size_t{p.block_elements} * p.degree * p.digit_bits / 8;
    if (message.size() <= size) return hash_block(p, level, message);
    std::string hashes;
    for (std::size_t at = 0; at < message.size(); at += size) {
        hashes += bytes_of(hash_block(p, level, message.substr(at, size)));
    }
    return value(p, level + 1, hashes);
}

}  // namespace

Commitment commit(const CommitParameters& parameters, const std::vector<std::byte>& message) {
    return {parameters, message.size(),
            value(parameters, 0, {reinterpret_cast<const char*>(message.data()), message.size()})};
}

}  // namespace ringmill::oracle
