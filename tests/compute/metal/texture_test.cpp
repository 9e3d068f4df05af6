// Textures against the formulas of Metal's specification, worked in doubles.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/compute/devices.hpp"

namespace ringmill::test {
namespace {

using Colour = std::array<float, 4>;

class MetalTextures : public OnDevice {
protected:
    [[nodiscard]] Kernel kernel(const std::string& name, const std::string& component = "float") const {
        const KernelOptions options{.file = kernel_file("textures.metal"), .defines = {{"COMPONENT", component}}};
        return {device, contents_of(options.file), name, options};
    }

    using Pair = std::array<Kernel, 2>;
    [[nodiscard]] Pair pair_for(const std::string& component) const {
        return {kernel("put", component), kernel("get", component)};
    }

    /// Writes the colours to a row of pixels. Returns the stored channels, and the colours as they are read back.
    template <typename Stored, typename T>
    std::pair<std::vector<Stored>, std::vector<T>> round_trip(const Pair& with, std::string_view format,
                                                              size_t channels, const std::vector<T>& colours) {
        const size_t width = colours.size() / 4;
        const Buffer<Stored> pixels(device, width * channels);
        const Buffer<T> values = stream.upload(colours);
        for (const Kernel& each : with) each.run(stream, {{width}}, {values, Texture(pixels, format, {width})});
        return {stream.download(pixels), stream.download(values)};
    }
};
RINGMILL_SUITE(MetalTextures, metal_devices());

TEST_P(MetalTextures, FormatsConvertAsMetalDoes) {
    using Floats = std::vector<float>;
    const Pair floats = pair_for("float");
    const Floats given{0.5F, -2, NAN, 1.5F, 0.2F, -0.5F, 1e-3F, 1};
    EXPECT_EQ(round_trip<u8>(floats, "RGBA8Unorm", 4, given),
              std::pair(std::vector<u8>{128, 0, 0, 255, 51, 0, 0, 255}, Floats{128 / 255.0F, 0, 0, 1, 0.2F, 0, 0, 1}));
    EXPECT_EQ(round_trip<u8>(floats, "bgra8unorm", 4, given).first, (std::vector<u8>{0, 0, 128, 255, 0, 0, 51, 255}));
    EXPECT_EQ(round_trip<u8>(floats, "bgra8unorm", 4, given).second[4], 0.2F);
    EXPECT_EQ(round_trip<std::int8_t>(floats, "rg8snorm", 2, given),
              std::pair(std::vector<std::int8_t>{64, -127, 25, -64},
                        Floats{64 / 127.0F, -1, 0, 1, 25 / 127.0F, -64 / 127.0F, 0, 1}));
    EXPECT_EQ(round_trip<std::uint16_t>(floats, "r16unorm", 1, given).first,
              (std::vector<std::uint16_t>{32768, 13107}));
    EXPECT_EQ(round_trip<std::int16_t>(floats, "rg16snorm", 2, given).first,
              (std::vector<std::int16_t>{16384, -32767, 6553, -16384}));
    EXPECT_EQ(round_trip<std::uint16_t>(floats, "rg16float", 2, given),
              std::pair(std::vector<std::uint16_t>{0x3800, 0xc000, 0x3266, 0xb800},
                        Floats{0.5F, -2, 0, 1, 0.199951171875F, -0.5F, 0, 1}));
    EXPECT_EQ(round_trip<float>(floats, "r32float", 1, given).first, (Floats{0.5F, 0.2F}));
    const auto [encoded, decoded] = round_trip<u8>(floats, "rgba8unorm_srgb", 4, Floats{0.5F, 1e-3F, 1, 0.5F});
    EXPECT_EQ(encoded, (std::vector<u8>{188, 3, 255, 128}));
    EXPECT_NEAR(decoded[0], 0.502886, 1e-6);
    EXPECT_NEAR(decoded[1], 3 / 255.0 / 12.92, 1e-9);

    const Pair whole = pair_for("int");
    const std::vector<i32> wide{-200, 70000, -5, 3};
    EXPECT_EQ(round_trip<u8>(whole, "rgba8sint", 4, wide).second, (std::vector{-128, 127, -5, 3}));
    EXPECT_EQ(round_trip<std::int16_t>(whole, "rg16sint", 2, wide).second, (std::vector{-200, 32767, 0, 1}));
    EXPECT_EQ(round_trip<i32>(whole, "rgba32sint", 4, wide).first, wide);
    const Pair natural = pair_for("uint");
    const std::vector<u32> large{300, ~0U, 200, 0};
    EXPECT_EQ(round_trip<u8>(natural, "rgba8uint", 4, large).second, (std::vector<u32>{255, 255, 200, 0}));
    EXPECT_EQ(round_trip<u32>(natural, "rg32uint", 2, large).second, (std::vector<u32>{300, ~0U, 0, 1}));
}

/// A pixel's number, or nothing for the border.
std::optional<i64> addressed(i64 i, i64 size, Sampler::Address mode) {
    using enum Sampler::Address;
    if (mode == repeat) return (i + 1000 * size) % size;
    while (mode == mirrored_repeat && (i < 0 || i >= size)) i = i < 0 ? -1 - i : 2 * size - 1 - i;
    if (mode == mirror_clamp_to_edge && i < 0) i = -1 - i;
    if ((mode == clamp_to_zero || mode == clamp_to_border) && (i < 0 || i >= size)) return std::nullopt;
    return std::clamp<i64>(i, 0, size - 1);
}

struct Image {
    /// Its first channel. An axis past `axes` is the layer.
    [[nodiscard]] double sample(const Sampler& how, const Colour& point, size_t axes, size_t axis = 0,
                                i64 index = 0) const {
        if (axis == 3) return pixels[index];
        const i64 step = axis == 0 ? 1 : axis == 1 ? size[0] : size[0] * size[1];
        if (axis >= axes) {
            const i64 layer = axis == axes ? std::min(static_cast<i64>(point[3]), size[axis] - 1) : 0;
            return sample(how, point, axes, axis + 1, index + step * layer);
        }
        const auto at = [&](double i) {
            const std::optional<i64> place = addressed(static_cast<i64>(i), size[axis], how.address[axis]);
            if (place) return sample(how, point, axes, axis + 1, index + step * *place);
            return how.address[axis] == Sampler::Address::clamp_to_border && how.border == Sampler::Border::opaque_white
                       ? 1.0
                       : 0.0;
        };
        const double u = point[axis] * (how.normalized ? static_cast<double>(size[axis]) : 1);
        if (how.filter == Sampler::Filter::nearest) return at(std::floor(u));
        const double before = std::floor(u - 0.5);
        return std::lerp(at(before), at(before + 1), u - 0.5 - before);
    }

    std::array<i64, 3> size;
    std::vector<float> pixels;
};

TEST_P(MetalTextures, SamplesFollowEverySampler) {
    Random random(1);
    for (const auto& [name, axes, size] : {std::tuple{"sample_2d", 2, std::array<i64, 3>{5, 3, 1}},
                                           {"sample_2d_array", 2, {1, 6, 3}},
                                           {"sample_3d", 3, {3, 4, 2}}}) {
        const Kernel sample = kernel(name);
        Image image{size, std::vector<float>(size[0] * size[1] * size[2])};
        for (float& pixel : image.pixels) pixel = static_cast<float>(random.below(100));
        const Texture texture(stream.upload(image.pixels), "r32float",
                              {size_t(size[0]), size_t(size[1]), size_t(size[2])});
        for (int trial = 0; trial < 100; ++trial) {
            Sampler how{Sampler::Filter(random.below(2)), {}, random.below(2) == 0, Sampler::Border(random.below(3))};
            for (Sampler::Address& mode : how.address) mode = Sampler::Address(random.below(6));
            const auto is_beyond_apple = [&](Sampler::Address mode) {
                return (!how.normalized && mode >= Sampler::Address::repeat) ||
                       (is_virtual(device) && mode == Sampler::Address::clamp_to_border);
            };
            if (is_apples(device) && std::ranges::any_of(how.address, is_beyond_apple)) {
                EXPECT_FAILS(InputError,
                             "sampler: ", sample.run(stream, {}, {Buffer<Colour>(device, 1), texture, how}));
                continue;
            }
            std::vector<Colour> points(40);
            for (Colour& point : points) {
                for (float& x : point)
                    x = (static_cast<float>(random.below(160)) - 64) / (how.normalized ? 32.0F : 8.0F);
                point[3] = static_cast<float>(random.below(4));
            }
            const Buffer<Colour> values = stream.upload(points);
            sample.run(stream, {{points.size()}}, {values, texture, how});
            const std::vector<Colour> got = stream.download(values);
            for (size_t i = 0; i < points.size(); ++i) {
                ASSERT_NEAR(got[i][0], image.sample(how, points[i], axes), 1e-4) << name << ' ' << trial;
                ASSERT_NEAR(got[i][3], 1, 1e-6) << "a format with no alpha is opaque";
            }
        }
    }
}

TEST_P(MetalTextures, SizesEdgesAndConstantSamplers) {
    std::vector<float> pixels(12);
    std::iota(pixels.begin(), pixels.end(), 0);
    const Buffer<u32> report = stream.upload(std::vector<u32>(2));
    const Buffer<float> written = stream.upload(pixels);
    kernel("shapes").run(stream, {},
                         {report, 1, Texture(stream.upload(pixels), "r32float", {4, 3}),
                          Texture(written, "r32float", {2, 3, 2}), Texture(stream.upload(pixels), "rgba32float", {3})});
    EXPECT_EQ(stream.download(report), (std::vector<u32>{7, 0}));
    pixels[9] = 50;
    kernel("twice").run(stream, {{2}}, {Texture(written, "r32float", {12})});
    pixels[1] = 2;
    EXPECT_EQ(stream.download(written), pixels);
}

TEST_P(MetalTextures, CubesDepthsAndBuffers) {
    std::vector<float> pixels(24);
    std::iota(pixels.begin(), pixels.end(), 0);
    const Buffer<float> x = stream.upload(pixels);
    const Buffer<u32> report = stream.upload(std::vector<u32>(2));
    const Kernel others = kernel("others");
    const Texture flat(x, "r32float", {6, 4});
    const Texture row(x, "rg32float", {12});
    others.run(stream, {}, {report, 1, Texture(x, "r32float", {2, 2, 6}), flat, row});
    EXPECT_EQ(stream.download(report), (std::vector<u32>{6, 0}));
    EXPECT_FAILS(InputError, "six square faces", others.bind({}, {report, 1, flat, flat, row}));
}

TEST_P(MetalTextures, WrongArgumentsAreNamed) {
    const Buffer<float> x(device, 12);
    EXPECT_FAILS(InputError, "'rgb8unorm' is not a pixel format", Texture(x, "rgb8unorm", {16}));
    EXPECT_FAILS(InputError, "'r32unorm' is not a pixel format", Texture(x, "r32unorm", {12}));
    EXPECT_FAILS(InputError, "take 44 bytes, but the buffer has 48", Texture(x, "r32float", {11}));
    EXPECT_FAILS(InputError, "from 1 to 268435456 pixels, not 0", Texture(x, "r32float", {12, 0}));
    const Kernel sample = kernel("sample_2d");
    const Texture flat(x, "r32float", {4, 3});
    const auto bind = [&](const KernelArgument& a, const KernelArgument& b) { return sample.bind({}, {x, a, b}); };
    EXPECT_FAILS(InputError, "image: it takes a texture, not a buffer", bind(x, Sampler{}));
    EXPECT_FAILS(InputError, "how: it takes a sampler, not a texture", bind(flat, flat));
    EXPECT_FAILS(InputError, "cannot be those of r32uint", bind(Texture(x, "r32uint", {12}), Sampler{}));
    EXPECT_FAILS(InputError, "two dimensions, but the texture is 2 x 3 x 2",
                 bind(Texture(x, "r32float", {2, 3, 2}), Sampler{}));
}

}  // namespace
}  // namespace ringmill::test
