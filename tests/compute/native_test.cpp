// CUDA C++ and OpenCL C as users' languages, and the fields' headers in all three.
#include <algorithm>

#include "tests/compute/devices.hpp"

namespace ringmill::test {
namespace {

std::vector<std::string> native_devices() {
    std::vector<std::string> devices = kernel_devices();
    std::erase_if(devices, [](const std::string& id) { return id.starts_with("metal"); });
    return devices;
}

class ComputeNative : public OnDevice {
protected:
    bool is_cuda = GetParam().starts_with("cuda");
    KernelOptions options{.language = is_cuda ? Language::cuda : Language::opencl,
                          .file = kernel_file(is_cuda ? "native.cu" : "native.opencl")};

    Kernel kernel(const std::string& name) { return {device, contents_of(options.file), name, options}; }
};
RINGMILL_SUITE(ComputeNative, native_devices());

TEST_P(ComputeNative, SmallCallsTakeViewsValuesAndStructs) {
    const Kernel scale = kernel("scale");
    ASSERT_EQ(scale.parameters().size(), 5);
    EXPECT_EQ(scale.parameters()[3].name, "factor");
    const Buffer<float> data = stream.upload(std::vector<float>{0, 0, 0, 0, 1, 2, 3});
    scale.run(stream, {{3}}, {data.slice(3), data, Step{0.5F, 1}, 10.0F, 100});
    EXPECT_EQ(stream.download(data.slice(0, 4)), (std::vector{110.5F, 120.5F, 130.5F, 0.0F}));

    EXPECT_FAILS(InputError, "factor: it was given an integer", scale.bind({}, {data, data, Step{}, 10, 100}));
    EXPECT_FAILS(InputError, "factor: it takes a value", scale.bind({}, {data, data, Step{}, data, 100}));
    EXPECT_FAILS(InputError, "step: it has 8 bytes, but the value has 16",
                 scale.bind({}, {data, data, std::array<Step, 2>{}, 1.0F, 100}));
    EXPECT_FAILS(InputError, "multiple of 4", scale.bind({}, {data.as<u8>().slice(1), data, Step{}, 1.0F, 100}));
    EXPECT_FAILS(InputError, "It has scale, count, reverse", kernel("absent"));
}

TEST_P(ComputeNative, ExactlyTheGridRuns) {
    const Kernel count = kernel("count");
    for (const Size size : {Size{0}, Size{1009}, Size{37, 11, 5}}) {
        const Buffer<u32> total = stream.upload(std::vector<u32>(1));
        count.run(stream, {size}, {total});
        EXPECT_EQ(stream.download(total)[0], size.x * size.y * size.z);
    }
    if (!is_cuda) {
        EXPECT_FAILS(InputError, "does not divide the grid", count.bind({{10}, Size{4}}, {0U}));
    }
}

TEST_P(ComputeNative, SmallGroupsShareMemoryOfAGivenSize) {
    const Kernel reverse = kernel("reverse");
    const Buffer<i32> data = stream.upload(std::vector{1, 2, 3, 4, 5, 6, 7, 8});
    reverse.run(stream, {{8}, is_cuda ? std::optional(Size{4}) : std::nullopt, {16}}, {data});
    EXPECT_EQ(stream.download(data), (std::vector{4, 3, 2, 1, 8, 7, 6, 5}));
    EXPECT_FAILS(InputError, is_cuda ? "1 to 4 threads" : "4 x 1 x 1 that it requires",
                 reverse.bind({{8}, Size{8}, {32}}, {data}));
    EXPECT_FAILS(InputError, "too large", reverse.bind({{8}, Size{4}, {pow2(30)}}, {data}));
}

TEST_P(ComputeNative, ErrorsNameTheFileOrTheRightBackEnd) {
    options.defines["BROKEN"] = "missing";
    EXPECT_FAILS(InputError, "missing", kernel("count"));
    EXPECT_FAILS(InputError, is_cuda ? "it can on cuda" : "it can on opencl",
                 Kernel(Device::open("cpu"), "", "k", options));
    options.constants["x"] = 1;
    EXPECT_FAILS(InputError, "only Metal has function constants", kernel("count"));
}

class MetalFields : public OnDevice {};
RINGMILL_SUITE(MetalFields, all_devices());

TEST_P(MetalFields, HeadersGiveExactArithmeticInEveryLanguage) {
    std::vector<Language> languages;
    if (std::ranges::count(metal_devices(), GetParam()) != 0) languages.push_back(Language::metal);
    if (GetParam().starts_with("cuda")) languages.push_back(Language::cuda);
    if (GetParam().starts_with("opencl")) languages.push_back(Language::opencl);
    if (languages.empty()) GTEST_SKIP();

    const std::vector<u64> moduli{Field::goldilocks().modulus().to_u64(), 2013265921, 4294967291, 0x0ffffffffffc0001};
    constexpr size_t pairs = 64;
    constexpr size_t results = 6;
    std::vector<u64> operands = Random(1).vector<u64>(2 * pairs);
    std::fill_n(operands.begin(), 3, 0);
    std::fill_n(operands.begin() + 3, 3, moduli[0] - 1);
    std::vector<u64> expected;
    for (size_t i = 0; i < pairs; ++i) {
        for (const u64 p : moduli) {
            const u64 mask = p < pow2(32) ? pow2(32) - 1 : ~u64{0};
            const u128 a = (operands[2 * i] & mask) % p;
            const u128 b = (operands[2 * i + 1] & mask) % p;
            for (const u128 x : {a + b, a + p - b, a * b, a * b, a * a % p * a, u128{a != 0}})
                expected.push_back(x % p);
        }
    }
    for (const Language language : languages) {
        const KernelOptions options{.language = language,
                                    .file = kernel_file("fields.h"),
                                    .fields = {{"wide", Field(moduli[2])}, {"p60", Field(moduli[3])}}};
        const Buffer<u64> out(device, pairs * moduli.size() * results);
        Kernel(device, contents_of(options.file), "compute", options)
            .run(stream, {{pairs}}, {stream.upload(operands), out});
        EXPECT_EQ(stream.download(out), expected);
    }
}

}  // namespace
}  // namespace ringmill::test
