// Devices, buffers, streams and events.
#include <algorithm>
#include <cstring>
#include <thread>

#include "runtime/memory/host_feed.hpp"
#include "support/wait.hpp"
#include "tests/common/testing.hpp"

namespace ringmill::test {
namespace {

TEST(RuntimeDevices, AutoIsTheFirstGpuOrElseTheCpu) {
    std::string expected;
    for (const BackendReport& report : survey_devices()) {
        EXPECT_NE(report.devices.empty(), report.why_absent.empty()) << report.backend;
        for (const DeviceInfo& info : report.devices) {
            if (expected.empty() && (info.is_gpu || report.backend == "cpu")) expected = info.id;
        }
    }
    EXPECT_EQ(Device::open("auto").info().id, expected);
}

TEST(RuntimeDevices, NamesAreChecked) {
    EXPECT_EQ(Device::open("CPU:Scalar").info().id, "cpu:scalar");
    EXPECT_EQ(Device::open("cpu", {.threads = 7}).info().compute_units, 7);
    EXPECT_FAILS(InputError, "unknown device 'tpu'", Device::open("tpu"));
    EXPECT_FAILS(InputError, "cpu:scalar", Device::open("cpu:z80"));
    EXPECT_FAILS(InputError, "cuda:999", Device::open("cuda:999"));
    EXPECT_FAILS(InputError, "the limit is 1024", Device::open("cpu", {.threads = 1025}));
}

TEST(RuntimeWait, ALongWaitSleeps) {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    int late_polls = 0;
    wait_until([&] {
        const auto waited = std::chrono::steady_clock::now() - start;
        late_polls += waited > 50ms ? 1 : 0;
        return waited > 150ms;
    });
    EXPECT_LE(late_polls, 130);
}

class RuntimeMemory : public OnDevice {};
RINGMILL_SUITE(RuntimeMemory, all_devices());

TEST_P(RuntimeMemory, SmallSlicesShareTheirBuffer) {
    const Buffer<u32> buffer = stream.upload(std::vector<u32>{0, 1, 2, 3, 4, 5, 6, 7});
    stream.copy(buffer.slice(5, 2), buffer.slice(1, 2));
    stream.clear(buffer.slice(3, 1));
    stream.upload(buffer.slice(7).as<u8>().slice(1, 1), std::vector<u8>{1});
    EXPECT_EQ(stream.download(buffer.slice(1)), (std::vector<u32>{1, 2, 0, 4, 1, 2, 263}));
}

TEST_P(RuntimeMemory, EmptyBuffersWork) {
    const Buffer<u64> empty = stream.upload(std::vector<u64>{});
    stream.clear(empty);
    stream.copy(empty, Buffer<u64>());
    EXPECT_TRUE(stream.download(empty).empty());
    EXPECT_TRUE(stream.scratch<u8>(0).empty());
    EXPECT_TRUE(PinnedBuffer<u8>(device, 0).span().empty());
}

TEST_P(RuntimeMemory, BadRangesAreRefused) {
    const Buffer<u32> buffer(device, 8);
    EXPECT_FAILS(InputError, "5 elements from index 4 do not fit a buffer of 8", buffer.slice(4, 5));
    EXPECT_FAILS(InputError, "do not fit", buffer.slice(9));
    EXPECT_FAILS(InputError, "do not fit", buffer.slice(1, ~size_t{0}));
    EXPECT_FAILS(InputError, "whole number of 8-byte", buffer.slice(0, 3).as<u64>());
    EXPECT_FAILS(InputError, "not aligned", buffer.slice(1, 2).as<u64>());
    EXPECT_FAILS(InputError, "overlap", stream.copy(buffer.slice(0, 4), buffer.slice(3, 4)));
    EXPECT_FAILS(InputError, "12 bytes, but the destination has 32", stream.upload(buffer, std::vector<u32>(3)));
    EXPECT_FAILS(InputError, "more than 2^64 bytes", Buffer<u64>(device, pow2(61)));
}

TEST_P(RuntimeMemory, HandlesToOneDeviceShareMemoryAndOthersDoNot) {
    const Stream other(Device::open(GetParam(), {.threads = 1}));
    EXPECT_EQ(other.download(stream.upload(std::vector<u8>{7})), std::vector<u8>{7});
    if (!device.info().runs_kernels) return;
    const Stream host(Device::open("cpu"));
    EXPECT_FAILS(InputError, "the buffer is on cpu", stream.clear(Buffer<u8>(host.device(), 1)));
    EXPECT_FAILS(InputError, "recorded on cpu", stream.wait_for(host.record()));
}

TEST_P(RuntimeMemory, RunningOutSaysHowMuchAndIsSurvived) {
    EXPECT_FAILS(OutOfMemory, "asked for 1.0 PiB, with ", Buffer<u8>(device, pow2(50)));
    EXPECT_FAILS(OutOfMemory, "asked for 1.0 PiB, with ", PinnedBuffer<u8>(device, pow2(50)));

    const Device limited = Device::open(GetParam(), {.memory_limit = 4 * MiB});
    Buffer<u8> held(limited, 3 * MiB);
    EXPECT_FAILS(OutOfMemory, "asked for 2.0 MiB, with 1.0 MiB free of 4.0 MiB", Buffer<u8>(limited, 2 * MiB));
    held = {};
    EXPECT_EQ(Buffer<u8>(limited, 4 * MiB).size(), 4 * MiB);
}

TEST_P(RuntimeMemory, AGpuThatOthersHaveFilledRunsOutCleanly) {
    if (!device.info().is_gpu || !full()) GTEST_SKIP() << "fills a GPU, so it is in the full suite";
    std::vector<Buffer<u8>> held;
    const auto fill = [&] {
        while (true) held.emplace_back(Device::open(GetParam()), device.info().memory_bytes / 8);
    };
    EXPECT_FAILS(OutOfMemory, " free of ", fill());
    held.clear();
    EXPECT_EQ(stream.download(stream.upload(std::vector<u8>{7})), std::vector<u8>{7});
}

TEST_P(RuntimeMemory, RangesOfOverFourBillionBytesAreWhole) {
    if (!device.info().is_gpu || !full() || device.info().max_buffer_bytes < 10 * GiB)
        GTEST_SKIP() << "needs a large GPU";
    std::vector<u8> host(4 * GiB + 99, 7);
    const auto count_of = [&](u8 value) { return static_cast<size_t>(std::count(host.begin(), host.end(), value)); };
    const Buffer<u8> both(device, 2 * host.size());
    const Buffer<u8> low = both.slice(0, host.size());
    const Buffer<u8> high = both.slice(host.size());
    stream.upload(high, host);
    stream.copy(low, high);
    stream.clear(high);
    stream.download(std::span(host), high);
    EXPECT_EQ(count_of(0), host.size());
    stream.download(std::span(host), low);
    EXPECT_EQ(count_of(7), host.size());
}

TEST_P(RuntimeMemory, ScratchIsReusedButNeverLentTwice) {
    const Stream tight(Device::open(GetParam(), {.memory_limit = 100 * KiB}));
    for (size_t size = 1; size <= 50; ++size) {
        const Buffer<u8> a = tight.scratch<u8>(size * KiB);
        const Buffer<u8> b = tight.scratch<u8>(size * KiB);
        tight.upload(a, std::vector<u8>(a.size(), 1));
        tight.clear(b);
        ASSERT_EQ(tight.download(a), std::vector<u8>(a.size(), 1));
    }
    EXPECT_EQ(tight.scratch<u8>(100 * KiB).size(), 100 * KiB);
}

TEST_P(RuntimeMemory, EventsOrderStreamsAndMeasureTime) {
    const PinnedBuffer<u64> host(device, 2 * MiB);
    const std::vector<u64> values = Random(2).vector<u64>(host.span().size());
    std::copy(values.begin(), values.end(), host.span().begin());
    const Buffer<u64> buffer(device, values.size());
    const Stream second(device);

    const Event before = stream.record();
    stream.upload_async(buffer, host.span());
    const Event after = stream.record();
    second.wait_for(after);
    EXPECT_TRUE(second.download(buffer) == values);
    EXPECT_GT(after.seconds_since(before), 0);
    EXPECT_TRUE(after.done());
}

TEST_P(RuntimeMemory, CallersMemoryIsWrappedWithoutACopy) {
    const Buffer<u32> owner = stream.upload(std::vector<u32>{1, 2, 3});
    std::array<u32, 3> on_host{};
    if (GetParam().starts_with("opencl")) {
        EXPECT_FAILS(InputError, "has no address", owner.data());
        EXPECT_FAILS(InputError, "cuda, metal and cpu can", Buffer<u32>::wrap(device, on_host.data(), 3));
        return;
    }
    if (GetParam().starts_with("metal")) {
        const PinnedBuffer<u32> pages(device, 3);
        std::ranges::fill(pages.span(), 7);
        stream.clear(Buffer<u32>::wrap(device, pages.span().data(), 2));
        stream.synchronize();
        EXPECT_TRUE(std::ranges::equal(pages.span(), std::array{0, 0, 7}));
        EXPECT_FAILS(InputError, "must start at a multiple", Buffer<u32>::wrap(device, &pages.span()[1], 2));
        return;
    }
    const Buffer<u32> view = Buffer<u32>::wrap(device, owner.data() + 1, 2);
    stream.clear(view);
    EXPECT_EQ(stream.download(owner), (std::vector<u32>{1, 0, 0}));
    EXPECT_FAILS(InputError, "overlap", stream.copy(view, owner.slice(0, 2)));
    EXPECT_FAILS(InputError, "null", Buffer<u32>::wrap(device, nullptr, 1));
    if (!device.info().is_gpu) return;
    EXPECT_FAILS(InputError, "not memory of cuda", Buffer<u32>::wrap(device, on_host.data(), 3));
    const Stream legacy = Stream::wrap(device, nullptr);
    EXPECT_EQ(legacy.download(view), (std::vector<u32>{0, 0}));
}

TEST_P(RuntimeMemory, LongCopiesOfOrdinaryMemoryAreWholeAndInOrder) {
    for (const size_t size : {4 * MiB, 9 * MiB + 1, 73 * MiB + 5}) {
        const std::vector<u8> data = Random(size).vector<u8>(size);
        const Buffer<u8> first = stream.upload(data);
        const Buffer<u8> second = Buffer<u8>(device, size + 3).slice(3);
        std::vector<u8> between(size);
        stream.download_async(std::span(between), first);
        stream.upload_async(second, between);
        EXPECT_TRUE(stream.download(second) == data) << size;
    }
}

TEST_P(RuntimeMemory, AFeedDeliversEveryByteInOrder) {
    const std::vector<std::byte> data = Random(3).vector<std::byte>(70 * MiB + 5);
    const Buffer<std::byte> copy(device, data.size());
    size_t delivered = 0;
    const auto consume = [&](const Buffer<const std::byte>& piece) {
        EXPECT_EQ(delivered % runtime::piece_unit, 0);
        stream.copy(copy.slice(delivered, piece.size()), piece);
        delivered += piece.size();
    };
    const auto check = [&] {
        EXPECT_EQ(std::exchange(delivered, 0), data.size());
        EXPECT_TRUE(stream.download(copy) == data);
        stream.clear(copy);
    };
    runtime::feed(stream, data, consume);
    check();

    Random random(4);
    size_t position = 0;
    const auto read_unevenly = [&](std::span<std::byte> into) {
        const size_t count = std::min<u64>({into.size(), data.size() - position, 1 + random.below(MiB)});
        std::memcpy(into.data(), data.data() + std::exchange(position, position + count), count);
        return count;
    };
    runtime::feed(stream, ByteSource{read_unevenly, 100}, consume);
    check();
}

TEST_P(RuntimeMemory, ManyThreadsShareAStream) {
    std::vector<std::thread> threads;
    for (u32 id = 0; id < 8; ++id) {
        threads.emplace_back([this, id] {
            for (u32 round = 0; round < 20; ++round) {
                const std::vector<u32> values(1000 + id, id * 100 + round);
                const Buffer<u32> scratch = stream.scratch<u32>(values.size());
                stream.copy(scratch, Stream(device).upload(values));
                EXPECT_EQ(stream.download(scratch), values);
            }
        });
    }
    for (std::thread& thread : threads) thread.join();
}

}  // namespace
}  // namespace ringmill::test
