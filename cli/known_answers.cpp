// The answers come from plain-integer models in Python, which share no code with the library.
#include "cli/known_answers.hpp"

#include "ringmill/commit.hpp"
#include "support/shake.hpp"
#include "support/text.hpp"

namespace ringmill::cli {
namespace {

std::vector<std::byte> sample_message(std::string_view word, size_t length) {
    std::vector<std::byte> message(length);
    Shake(Shake::Strength::bits128).absorb(word).squeeze(message);
    return message;
}

std::string shuffle_memory(const Stream& stream) {
    const std::vector<std::byte> message = sample_message("b", 100001);
    const Buffer<std::byte> original = stream.upload(message);
    const Buffer<std::byte> changed = stream.upload(message);
    stream.copy(changed.slice(0, 50000), original.slice(1, 50000));
    stream.clear(changed.slice(50000, 7));
    return to_hex(Shake().absorb(stream.download(changed)).digest());
}

auto commit_on_device(const CommitParameters& parameters) {
    return [parameters](const Stream& stream) {
        const Buffer<std::byte> message = stream.upload(sample_message("b", 100001));
        return CommitKey(stream.device(), parameters).commit(stream, message).digest();
    };
}

std::string commit_from_host(const Stream& stream) {
    return CommitKey(stream.device()).commit(stream, sample_message("a", 4194305)).digest();
}

}  // namespace

std::vector<KnownAnswer> known_answers() {
    return {
        {"memory: upload, copy, clear, download", "58a661538e46a50f9ac6069b5b0c6e38d9cc2130401964e864da3dd008a4a002",
         shuffle_memory},
        {"commit: default parameters, from host memory",
         "e3caae6d789557d642765ed64676322111f6d4fad82cd34e3e5f504bc7e3e5bb", commit_from_host},
        {"commit: a tree of five levels", "a5c0ccd2fdbe6e8212afcdbdc064a27dcf90a4eb8568f1180fd6e9591f0db442",
         commit_on_device({.block_elements = 8})},
        {"commit: a 32-bit prime, rank 3, 16-bit digits",
         "65d322ca8a8e313a454cf087a71497642e0e153a632c1088f98b38958aa36fad",
         commit_on_device({.modulus = 4293918721, .degree = 512, .rank = 3, .digit_bits = 16, .block_elements = 16})},
        {"commit: a 17-bit prime", "95e2b379ea029b1d26a35ef4ba50b217f0bfc0437e05673e7894e9a5c4d19b87",
         commit_on_device({.modulus = 65537, .block_elements = 32})},
    };
}

}  // namespace ringmill::cli
