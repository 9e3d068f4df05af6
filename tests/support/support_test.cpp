#include <sys/resource.h>
#include <sys/stat.h>

#include <atomic>
#include <csignal>
#include <fstream>

#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/shake.hpp"
#include "support/text.hpp"
#include "tests/common/oracle.hpp"
#include "tests/common/testing.hpp"

namespace ringmill::test {
namespace {

namespace fs = std::filesystem;

TEST(Integers, ReverseBitsMatchesTheOracle) {
    Random random(1);
    for (unsigned bits = 0; bits <= 64; ++bits) {
        const u64 x = random.next();
        EXPECT_EQ(reverse_bits(x, bits), oracle::reversed(x, bits));
    }
}

TEST(Text, NumbersAreDecimalOrHexadecimal) {
    EXPECT_EQ(parse_number("n", "010", 99), 10);
    EXPECT_EQ(parse_number("n", "0xFf", 255), 255);
    EXPECT_EQ(parse_number("n", "18446744073709551615", ~u64{0}), ~u64{0});
    EXPECT_FAILS(InputError, "n 256 is too large: the limit is 255", parse_number("n", "256", 255));
    EXPECT_FAILS(InputError, "too large", parse_number("n", "18446744073709551616", ~u64{0}));
    for (const char* bad : {"", "-1", "+1", " 1", "1 ", "1e3", "1.0", "0x", "0x-1", "2^5"}) {
        EXPECT_FAILS(InputError, "must be a whole number", parse_number("n", bad, 9999)) << bad;
    }
}

TEST(Text, HexadecimalRoundTrips) {
    std::array<u8, 3> bytes{};
    parse_hex("x", "00aBff", bytes);
    EXPECT_EQ(to_hex(bytes), "00abff");
    EXPECT_FAILS(InputError, "6 hexadecimal digits, but has 5", parse_hex("x", "00abf", bytes));
    EXPECT_FAILS(InputError, "contains 'ag'", parse_hex("x", "00agff", bytes));
    EXPECT_FAILS(InputError, "contains '-1'", parse_hex("x", "00-1ff", bytes));
}

TEST(Text, SizesUseBinaryUnits) {
    EXPECT_EQ(format_bytes(1023), "1023 B");
    EXPECT_EQ(format_bytes(3 * GiB / 2), "1.5 GiB");
    EXPECT_EQ(format_bytes(~u64{0}), "16.0 EiB");
}

TEST(Shake, GivesTheStandardsAnswersAndStartsAgain) {
    Shake shake;
    EXPECT_NE(shake.absorb("abc").digest(), Shake().digest());
    EXPECT_EQ(to_hex(shake.digest()), "46b9dd2b0ba88d13233b3feb743eeb243fcd52ea62b81b82b50c27646ed5762f");
    EXPECT_EQ(to_hex(Shake(Shake::Strength::bits128).digest()),
              "7f9c2ba4e88f827d616045507605853ed73b8093f6efbc88eb1a6eacfa66ef26");
}

TEST(Parallel, RunsEachTaskOnceWithWorkersApart) {
    std::vector<int> runs(1000);
    std::array<std::atomic<int>, 5> busy{};
    parallel_for(busy.size(), runs.size(), [&](size_t task, unsigned worker) {
        EXPECT_EQ(busy.at(worker)++, 0);
        ++runs[task];
        --busy.at(worker);
    });
    EXPECT_EQ(runs, std::vector<int>(1000, 1));
}

TEST(Parallel, PassesAnErrorOn) {
    EXPECT_FAILS(InputError, "seventh", parallel_for(3, 100, [](size_t task, unsigned) {
                     if (task == 7) throw InputError("seventh");
                 }));
}

TEST(Files, ReadingNamesTheCause) {
    const TemporaryFolder folder;
    EXPECT_FAILS(InputError, "missing: No such file", ByteSource::file(folder / "missing"));
    EXPECT_FAILS(InputError, "is a directory", ByteSource::file(folder.path()));
}

TEST(Files, ReadingStopsAtTheLimit) {
    const TemporaryFolder folder;
    const std::string text(128 * KiB, 'x');
    write_atomically(folder / "a", text);
    EXPECT_EQ(read_all(ByteSource::file(folder / "a"), text.size()), text);
    EXPECT_FALSE(read_all(ByteSource::file(folder / "a"), text.size() - 1));
    EXPECT_FALSE(read_all(ByteSource::file("/dev/zero"), MiB));
}

TEST(Files, AChangeDuringReadingIsAnError) {
    const TemporaryFolder folder;
    write_atomically(folder / "a", "first");
    const ByteSource source = ByteSource::file(folder / "a");
    std::ofstream(folder / "a", std::ios::app) << "second";
    EXPECT_FAILS(InputError, "changed while it was being read", read_all(source, MiB));
}

TEST(Files, WritingKeepsLinksAndPermissions) {
    const TemporaryFolder folder;
    write_atomically(folder / "real", "old");
    fs::permissions(folder / "real", fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("real", folder / "link");
    write_atomically(folder / "link", "new");
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(contents_of(folder / "real"), "new");
    EXPECT_EQ(fs::status(folder / "real").permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_EQ(folder.files().size(), 2);
}

TEST(Files, WritingReplacesOnlyRegularFiles) {
    const TemporaryFolder folder;
    ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);
    EXPECT_FAILS(InputError, "not a regular file", write_atomically(folder / "pipe", "x"));
    EXPECT_FAILS(InputError, "not a regular file", require_writable(folder.path()));
    EXPECT_FAILS(InputError, "No such file", require_writable(folder / "missing/a"));
    fs::create_symlink("nowhere", folder / "link");
    EXPECT_FAILS(InputError, "link to nothing", require_writable(folder / "link"));
    EXPECT_FAILS(InputError, "no file name", require_writable(""));
}

TEST(Files, AFailedWriteLeavesTheOldContents) {
    const TemporaryFolder folder;
    write_atomically(folder / "a", "old");
    rlimit before{};
    ::getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{10, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ::setrlimit(RLIMIT_FSIZE, &small);
    const std::string message = message_of<InputError>([&] { write_atomically(folder / "a", std::string(99, 'x')); });
    ::setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);

    EXPECT_PRED_FORMAT2(testing::IsSubstring, "File too large", message);
    EXPECT_EQ(contents_of(folder / "a"), "old");
    EXPECT_EQ(folder.files().size(), 1);
}

}  // namespace
}  // namespace ringmill::test
