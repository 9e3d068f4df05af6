// Blurs an image with a Metal kernel, through textures and a sampler, and prints it before and after.
#include <cstdint>
#include <iostream>
#include <ringmill/ringmill.hpp>
#include <vector>

namespace {

constexpr ringmill::Size size{24, 8};

// A linear sample at a pixel's corner is the mean of four pixels. Four such samples make a 3 x 3 Gaussian filter.
constexpr const char* source = R"(
    #include <metal_stdlib>
    using namespace metal;

    kernel void blur(texture2d<half> sharp [[texture(0)]], texture2d<half, access::write> blurred [[texture(1)]],
                     sampler how [[sampler(0)]], uint2 at [[thread_position_in_grid]]) {
        half4 sum = 0;
        for (uint corner = 0; corner < 4; ++corner) sum += sharp.sample(how, float2(at + uint2(corner % 2, corner / 2)));
        blurred.write(sum / 4, at);
    })";

void show(const std::vector<std::uint8_t>& pixels) {
    for (std::size_t i = 0; i < pixels.size(); ++i)
        std::cout << " .:-=+*#%@"[pixels[i] * 9 / 255] << (i % size.x == size.x - 1 ? "\n" : "");
}

}  // namespace

int main() try {
    const ringmill::Kernel blur(source, "blur");
    const ringmill::Stream stream(blur.device());
    std::vector<std::uint8_t> board(size.x * size.y);
    for (std::size_t i = 0; i < board.size(); ++i) board[i] = (i % size.x / 6 + i / size.x / 4) % 2 == 0 ? 240 : 0;

    const ringmill::Buffer<std::uint8_t> result(stream.device(), board.size());
    blur.run(stream, {.threads = size},
             {ringmill::Texture(stream.upload(board), "r8unorm", size), ringmill::Texture(result, "r8unorm", size),
              ringmill::Sampler{.filter = ringmill::Sampler::Filter::linear, .normalized = false}});
    const std::vector<std::uint8_t> blurred = stream.download(result);
    show(board);
    std::cout << '\n';
    show(blurred);
    return blurred[5] == 180 && blurred[6] == 60 ? 0 : 1;
} catch (const ringmill::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
