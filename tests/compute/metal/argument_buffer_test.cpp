#include "compute/state.hpp"
#include "tests/compute/devices.hpp"

namespace ringmill::test {
namespace {

using List = std::vector<KernelArgument>;

constexpr std::string_view jobs = R"(
    #include <metal_stdlib>
    using namespace metal;
    struct Term { const device float* from; char sign; };
    template <typename T>
    struct Job {
        short first [[id(0)]];
        array<device T*, 3> outputs [[id(1)]];
        Term terms[2];
        float2 scale;
        texture2d<float> image;
        sampler how;
        constant uint* count;
    };
    kernel void run(constant Job<float>& job) {
        for (uint i = 0; i < *job.count; ++i) {
            float sum = job.first + (is_null_texture(job.image) ? 0 : job.image.sample(job.how, 0.5).x);
            for (int k = 0; k < 2; ++k) sum += job.terms[k].sign * job.terms[k].from[i];
            for (int k = 0; k < 3; ++k)
                if (job.outputs[k] != nullptr) job.outputs[k][i] = sum * job.scale[k % 2];
        }
    }
    kernel void many(constant Term* terms, device float& sum, array<texture2d<float>, 2> images [[texture(1)]],
                     texture2d<float> first, texture2d<float> last) {
        sum = terms[1].sign * terms[1].from[0] + images[1].read(uint2(0)).x + last.read(uint2(1, 0)).x;
    }
    struct Odd { device float* p; int a : 3; };
    kernel void odd(constant Odd& odd) {})";

class MetalArgumentBuffers : public OnDevice {
protected:
    void SetUp() override {
        if (!is_virtual(device)) return;
        const Kernel many(device, jobs, "many");
        EXPECT_FAILS(InputError, "cannot hold addresses", many.run(stream, {}, {list({}), x, image, list({}), image}));
        GTEST_SKIP() << "its argument buffers are of the first tier";
    }

    static KernelArgument list(List parts) { return KernelArgument::list(std::move(parts)); }
    static KernelArgument term(const Buffer<float>& from, std::int8_t sign) { return list({from, sign}); }

    Buffer<float> x = stream.upload(std::vector<float>{1, 2, 30, 40});
    Texture image{x.slice(2), "r32float", {2}};
};
RINGMILL_SUITE(MetalArgumentBuffers, metal_devices());

TEST_P(MetalArgumentBuffers, MembersArriveInTheirPlaces) {
    const Kernel kernel(device, jobs, "run");
    const KernelParameter& job = kernel.parameters().at(0);
    ASSERT_EQ(job.members.size(), 7);
    EXPECT_EQ(job.members[2].members.at(0).members.at(1).name, "sign");

    const Buffer<float> out = stream.upload(std::vector<float>(4));
    List members{short{100},
                 list({out.slice(0, 2), out.slice(2)}),
                 list({term(x, -1), term(x.slice(2), 2)}),
                 std::array{1.0F, 0.5F},
                 image,
                 Sampler{Sampler::Filter::linear},
                 stream.upload(std::vector<u32>{2})};
    const KernelCall call = kernel.bind({}, {list(members)});
    members[6] = stream.upload(std::vector<u32>{1});  // The call keeps the other alive.
    submit(stream, {call});
    EXPECT_EQ(stream.download(out), (std::vector<float>{194, 213, 97, 106.5}));

    members[4] = Buffer<float>();
    kernel.run(stream, {}, {list(members)});
    EXPECT_EQ(stream.download(out), (std::vector<float>{159, 213, 79.5, 106.5}));

    const auto with = [&](size_t i, const KernelArgument& other) {
        List changed = members;
        changed[i] = other;
        return kernel.bind({}, {list(changed)});
    };
    EXPECT_FAILS(InputError, "job: it takes a list of its members, not a buffer", kernel.bind({}, {x}));
    EXPECT_FAILS(InputError, "it has 7 members, but was given 1", kernel.bind({}, {list({x})}));
    EXPECT_FAILS(InputError, "job.first: it has 2 bytes, but the value has 4", with(0, 100));
    EXPECT_FAILS(InputError, "job.outputs: it has 3 elements, but was given 4", with(1, list({x, x, x, x})));
    EXPECT_FAILS(InputError, "job.terms[0].from: it takes a buffer, not a value", with(2, list({list({1, 1})})));
    EXPECT_FAILS(InputError, "job.count: the buffer must start at a multiple of 4",
                 with(6, Buffer<u8>(device, 8).slice(1)));
}

TEST(MetalArgumentLayout, OnAMacEachResourceIsAHandleOfEightBytes) {
    const Kernel kernel(Device::open("cpu"), jobs, "run");
    compute::Layout layout = detail::Access::inside(kernel).buffers.slots[0].layout;
    EXPECT_EQ(compute::lay_out_for_metal(layout), 8);
    std::vector<unsigned> offsets;
    for (const compute::Layout& member : layout.members) offsets.push_back(member.node.offset);
    EXPECT_EQ(offsets, (std::vector<unsigned>{0, 8, 32, 64, 72, 80, 88}));
    EXPECT_EQ(layout.node.bytes, 96);
}

TEST_P(MetalArgumentBuffers, PointersToStructsAndArraysOfTextures) {
    const Kernel kernel(device, jobs, "many");
    std::vector<std::pair<std::string, unsigned>> slots;
    for (const KernelParameter& each : kernel.parameters()) slots.emplace_back(each.name, each.slot);
    EXPECT_EQ(slots, (decltype(slots){{"terms", 0}, {"sum", 1}, {"first", 0}, {"images", 1}, {"last", 3}}));
    const Buffer<float> sum(device, 1);
    const Texture whole(x, "r32float", {4});
    kernel.run(stream, {}, {list({term(x, 1), term(x.slice(1), -3)}), sum, whole, list({whole, image}), image});
    EXPECT_EQ(stream.download(sum)[0], 64);
    EXPECT_FAILS(InputError, "no bases, unions, bit-fields", Kernel(device, jobs, "odd"));
}

TEST(MetalArgumentLayout, FieldsThatWouldBeMisplacedAreRefused) {
    for (const std::string record :
         {"enum M { x }; struct A { enum M m; float s; device float* p; };",
          "struct A { device float (*rows)[4]; device float* p; };",
          "#pragma pack(4)\nstruct A { float s; device float* p; };",
          "typedef float F __attribute__((aligned(16))); struct A { char c; F s; device float* p; };"}) {
        EXPECT_FAILS(InputError, "an argument buffer must be",
                     Kernel::check("cpu", record + "kernel void k(constant A& a) { *a.p = 1; }", "k"));
    }
}

}  // namespace
}  // namespace ringmill::test
