// Commits to a message in host memory and in device memory with one key, and verifies it.
#include <iostream>
#include <ringmill/ringmill.hpp>
#include <vector>

int main() try {
    const ringmill::Device device = ringmill::Device::open();
    const ringmill::Stream stream(device);
    const ringmill::CommitKey key(device);

    std::vector<std::byte> message(10'000'000, std::byte{42});
    const ringmill::Commitment commitment = key.commit(stream, message);
    std::cout << commitment.digest() << " on " << device.info().name << '\n';

    const ringmill::Buffer<std::byte> on_device = stream.upload(message);
    const bool accepts_message = key.commit(stream, on_device) == commitment;

    message[1234567] = std::byte{43};
    const bool rejects_change = key.commit(stream, message) != commitment;
    return accepts_message && rejects_change ? 0 : 1;
} catch (const ringmill::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
