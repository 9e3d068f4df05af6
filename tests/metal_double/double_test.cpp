// That the double sees planted faults, and what only it can show of the back end.
#include <sys/mman.h>

#include <cstdlib>

#include "ringmill/ringmill.hpp"
#include "runtime/kernel.hpp"
#include "runtime/metal/objects.hpp"
#include "tests/common/testing.hpp"
#include "tests/metal_double/command_buffers.hpp"
#include "tests/metal_double/resources.hpp"

namespace ringmill::test {
namespace {

class Double : public testing::Test {
protected:
    Double() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

    [[nodiscard]] runtime::Kernel with_body(const std::string& body) const {
        return {device, {"planted.cl", {}, 1}, "KERNEL void planted(BUFFER(u32, x)) {" + body + "}"};
    }

    Device device = Device::open("metal");
    Stream stream{device};
};

void use_a_buffer(int releases) {
    MTL::Device* gpu = MTL::CreateSystemDefaultDevice();
    MTL::Buffer* buffer = gpu->newBuffer(4, MTL::ResourceStorageModeShared);
    gpu->release();
    for (int i = 0; i < releases; ++i) buffer->release();
    std::exit(0);
}

TEST(DoubleDeathTest, APlantedMissingOrExtraReleaseFails) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(use_a_buffer(1), testing::ExitedWithCode(0), "");
    EXPECT_DEATH(use_a_buffer(0), "every object is released, but not a .*MetalBuffer");
    EXPECT_DEATH(use_a_buffer(2), "after its last release");
    EXPECT_DEATH(NS::String::string("text", NS::UTF8StringEncoding), "has a pool");
}

TEST_F(Double, APlantedNilBufferFails) {
    const runtime::Kernel kernel = with_body("");
    kernel.launch(stream, 1, Buffer<u32>());
    stream.synchronize();

    const runtime::Launch launch = kernel.bind(stream, 1, Buffer<u32>());
    const auto bind_nil = [&] {
        const runtime::metal::Pool pool;
        MTL::CommandBuffer* commands = MTL::CreateSystemDefaultDevice()->newCommandQueue()->commandBuffer();
        MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
        encoder->setComputePipelineState(
            static_cast<const runtime::metal::MetalProgram&>(*launch.program).pipeline.get());
        encoder->setBuffer(nullptr, 0, 0);
        encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
        encoder->endEncoding();
        commands->commit();
        while (commands->status() != MTL::CommandBufferStatusCompleted) metal_double::await_gpu();
    };
    EXPECT_DEATH(bind_nil(), "missing buffer binding at index 0 for x");
}

TEST_F(Double, WhatApplesCompilerRefusesFails) {
    EXPECT_NO_THROW((void)with_body("LOCAL_ARRAY(u32, none); PRIVATE u32* p = nullptr;"));
    EXPECT_FAILS(DeviceError, "zero size arrays", with_body("LOCAL u32 none[LOCAL_BYTES];"));
    EXPECT_FAILS(DeviceError, "no address space", with_body("const u32* p = x;"));
    EXPECT_FAILS(DeviceError, "cannot initialize", with_body("PRIVATE u32* p = x;"));
    EXPECT_FAILS(DeviceError, "address space", with_body("LOCAL u32* p = (LOCAL u32*)x;"));
    EXPECT_FAILS(DeviceError, "ambiguous", with_body("x[0] = min(x[0], (u64)1);"));
    EXPECT_FAILS(DeviceError, "narrowed", with_body("u8 bytes[] = {x[0]};"));
}

// The double has the rule.
TEST_F(Double, LargeLaunchesGetCommandBuffersOfTheirOwn) {
    const Kernel count(device, "kernel void k(device uint& n, uint i [[thread_position_in_grid]]) { if (i == 0) ++n; }",
                       "k");
    const Buffer<u32> n = stream.upload(std::vector<u32>{0});
    for (int i = 0; i < 200; ++i) count.launch(stream, {{pow2(19) + 1}}, {n});
    EXPECT_EQ(stream.download(n)[0], 200);
}

TEST_F(Double, AFailedCommandBufferIsAnError) {
    const Buffer<u32> x(device, 4);
    stream.clear(x);
    metal_double::fail_next_command_buffer();
    EXPECT_FAILS(DeviceError, "Impacting Interactivity", stream.synchronize());
    EXPECT_FAILS(DeviceError, "Impacting Interactivity", stream.download(x));
}

TEST_F(Double, AlignedHostMemoryIsNotCopied) {
    constexpr size_t count = 4096;
    const std::shared_ptr<void> pages(
        ::mmap(nullptr, 8 * count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
        [](void* at) { ::munmap(at, 8 * count); });
    const Field field = Field::babybear();
    for (const size_t first : {0, 1}) {
        const std::span words(static_cast<u32*>(pages.get()) + first, count);
        std::ranges::copy(Random(1).vector<u8>(count), words.begin());
        std::vector<u32> expected(words.begin(), words.end());
        Ntt(Device::open("cpu"), field, {.log_size = 4})
            .forward_on_host(Stream(Device::open("cpu")), std::span(expected));

        const size_t before = metal_double::shared_bytes();
        Ntt(device, field, {.log_size = 4}).forward_on_host(stream, words);
        EXPECT_TRUE(std::ranges::equal(words, expected));
        const Stream cpu(Device::open("cpu"));
        EXPECT_EQ(CommitKey(device).commit(stream, std::as_bytes(words)),
                  CommitKey(cpu.device()).commit(cpu, std::as_bytes(words)));
        EXPECT_EQ(metal_double::shared_bytes() - before, first == 0 ? 2 * words.size_bytes() : 0);
    }
}

}  // namespace
}  // namespace ringmill::test
