#include "runtime/kernel.hpp"

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <thread>

#include "tests/common/testing.hpp"

namespace ringmill::test {
namespace {

using runtime::Kernel;

constexpr const char* reverse_source = R"(
KERNEL void reverse(BUFFER(u32, values), VALUE(u32, addend)) {
    BIND(values);
    LOCAL_ARRAY(u32, tile);
    values += GROUP_INDEX * GROUP_SIZE;
    tile[THREAD_INDEX] = values[THREAD_INDEX];
    MAYBE_BARRIER;
    values[THREAD_INDEX] = tile[GROUP_SIZE - 1 - THREAD_INDEX] + addend;
})";

class RuntimeKernel : public OnDevice {
protected:
    /// Reverses each run of four words, and adds a number to them.
    [[nodiscard]] Kernel reverse(const std::string& barrier = "BARRIER(GROUP_SIZE)") const {
        return {device, {"reverse.cl", runtime::Defines().set("MAYBE_BARRIER", barrier), 4, 16}, reverse_source};
    }
};
RINGMILL_SUITE(RuntimeKernel, kernel_devices());

TEST_P(RuntimeKernel, SmallLaunchSeesSlicesValuesAndLocalMemory) {
    const Buffer<u32> values = stream.upload(std::vector<u32>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
    reverse().launch(stream, 2, values.slice(1), u32{10});
    reverse().launch(stream, 0, values, u32{10});
    EXPECT_EQ(stream.download(values), (std::vector<u32>{0, 14, 13, 12, 11, 18, 17, 16, 15, 9}));
}

// Run under Oclgrind alone, which must report it.
TEST_P(RuntimeKernel, DISABLED_PlantedRace) {
    const Buffer<u32> values = stream.upload(std::vector<u32>{0, 1, 2, 3});
    reverse("").launch(stream, 1, values, u32{0});
    EXPECT_EQ(stream.download(values).size(), 4);
}

TEST_P(RuntimeKernel, ACompileErrorNamesFileAndLine) {
    const std::string message = message_of<DeviceError>([&] { (void)reverse("no_such_name"); });
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "no_such_name", message);
    if (GetParam().starts_with("opencl") && device.info().is_gpu) return;  // NVIDIA's driver ignores #line.
    EXPECT_TRUE(message.find("reverse.cl:7") != std::string::npos || message.find("reverse.cl(7") != std::string::npos)
        << message;
}

TEST_P(RuntimeKernel, LimitsAndDevicesAreChecked) {
    const Device narrow = Device::open(GetParam(), {.group_size_limit = 2});
    EXPECT_FAILS(DeviceError, "groups of 4 threads", Kernel(narrow, {"reverse.cl", {}, 4, 16}, reverse_source));
    const Stream host(Device::open("cpu"));
    EXPECT_FAILS(InputError, "does not compile the library's kernels",
                 Kernel(host.device(), {"reverse.cl"}, reverse_source));
    const Buffer<u32> values(device, 4);
    EXPECT_FAILS(InputError, "the stream is on cpu", reverse().launch(host, 1, values, u32{0}));
    EXPECT_FAILS(InputError, "the buffer is on cpu",
                 reverse().launch(stream, 1, Buffer<u32>(host.device(), 4), u32{0}));
    EXPECT_FAILS(InputError, "groups are too many", reverse().launch(stream, pow2(31), values, u32{0}));
}

TEST_P(RuntimeKernel, ManyThreadsCompileAndLaunchOneKernel) {
    std::vector<std::thread> threads;
    for (u32 id = 0; id < 16; ++id) {
        threads.emplace_back([this, id] {
            const Stream own(device);
            const Kernel kernel = reverse();
            const Buffer<u32> values = own.upload(std::vector<u32>{0, 1, 2, 3});
            for (int round = 0; round < 50; ++round) kernel.launch(own, 1, values, id);
            EXPECT_EQ(own.download(values), (std::vector<u32>{50 * id, 50 * id + 1, 50 * id + 2, 50 * id + 3}));
        });
    }
    for (std::thread& thread : threads) thread.join();
}

TEST_P(RuntimeKernel, ALongWaitLeavesTheCoreIdleAndTheBuffersAlive) {
    const Kernel churn(device, {"churn.cl", {}, 1}, R"(
        KERNEL void churn(BUFFER(const u32, in), BUFFER(u32, out), VALUE(u32, steps)) {
            BIND(in);
            BIND(out);
            u32 x = 1;
            for (u32 i = 0; i < steps; ++i) x = x * x + 2;
            out[0] = in[0] + (x & 1);
        })");
    const auto cpu_seconds = [] {
        timespec time{};
        ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
    };
    const Buffer<u32> out(device, 1);
    Buffer<u32> in = stream.upload(std::vector<u32>{41});
    churn.launch(stream, 1, in, out, u32{1});
    stream.synchronize();

    const Event start = stream.record();
    const double cpu_start = cpu_seconds();
    churn.launch(stream, 1, in, out, u32{100'000'000});
    churn.launch(stream, 1, in, out, u32{1});
    in = {};
    stream.synchronize();
    EXPECT_LT(cpu_seconds() - cpu_start, stream.record().seconds_since(start) / 4);
    EXPECT_EQ(stream.download(out), std::vector<u32>{42});
}

[[noreturn]] void write_far_out_of_bounds(const Stream& stream) {
    const Kernel stray(stream.device(), {"stray.cl", {}, 1},
                       "KERNEL void stray(BUFFER(u32, out), VALUE(u64, at)) { BIND(out); out[at] = 1; }");
    const Buffer<u32> out(stream.device(), 1);
    std::cerr << message_of<DeviceError>([&] {
        stray.launch(stream, 1, out, pow2(40));
        stream.synchronize();
    });
    std::_Exit(0);
}

/// Khronos's loader cuts this variable short where it lies, so a child process would find only the first driver.
const char* const drivers_variable = std::getenv("OCL_ICD_FILENAMES");
const std::string drivers_at_start = drivers_variable != nullptr ? drivers_variable : "";

// A fault breaks the context for good, so it gets a process of its own.
TEST_P(RuntimeKernel, AFaultIsAnError) {
    if (!device.info().is_gpu) GTEST_SKIP() << "a CPU's OpenCL driver runs kernels in the caller's process";
    if (!drivers_at_start.empty()) ::setenv("OCL_ICD_FILENAMES", drivers_at_start.c_str(), 1);
    testing::FLAGS_gtest_death_test_style = "threadsafe";
    EXPECT_EXIT(write_far_out_of_bounds(stream), testing::ExitedWithCode(0), "illegal memory access|fault");
}

}  // namespace
}  // namespace ringmill::test
