#include "runtime/cpu/compiler.hpp"

#include <dlfcn.h>
#include <fmt/ranges.h>

#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/temporary_folder.hpp"

namespace ringmill::runtime::cpu {
namespace {

using namespace std::chrono_literals;

constexpr ProcessLimits limits{600s, 16 * MiB};
#ifdef __APPLE__
constexpr const char* no_missing_symbols = "-Wl,-undefined,error";
#else
constexpr const char* no_missing_symbols = "-Wl,--no-undefined";
#endif
#ifdef __aarch64__
constexpr const char* this_processor = "-mcpu=native";
#else
constexpr const char* this_processor = "-march=native";
#endif
constexpr size_t max_library_bytes = 256 * MiB;

/// Kernels read one buffer as several types, and count on signed overflow wrapping around.
std::vector<std::string> command(std::initializer_list<std::string> more) {
    std::vector<std::string> words{host_compiler(),
                                   "-std=c++17",
                                   "-O3",
                                   this_processor,
                                   "-fPIC",
                                   "-fvisibility=hidden",
                                   "-fsigned-char",
                                   "-fwrapv",
                                   "-fno-strict-aliasing",
                                   "-fno-math-errno",
                                   "-fno-trapping-math",
                                   "-fno-exceptions",
                                   "-fno-rtti",
                                   "-fno-threadsafe-statics",
                                   "-fstack-clash-protection",
                                   "-fno-show-column",
                                   "-w",
                                   "-x",
                                   "c++"};
    words.insert(words.end(), more);
    return words;
}

}  // namespace

std::string compiler_identity() {
    const std::vector<std::string> words = command({"-E", "-dM", "/dev/null"});
    return fmt::format("{}\n{}", fmt::join(words, " "), run_process(words, limits).output);
}

std::string compile(const KernelSource& source) {
    const TemporaryFolder folder;
    const ProcessResult result = run_process(
        command({folder.write("kernel.cpp", source.text), "-shared", no_missing_symbols, "-o", folder / "kernel.so"}),
        limits);
    if (!result.succeeded) fail_to_compile(source, "cpu", result.errors);
    std::optional<std::string> binary = read_all(ByteSource::file(folder / "kernel.so"), max_library_bytes);
    if (!binary) fail_to_compile(source, "cpu", "its code is too large");
    return *std::move(binary);
}

std::unique_ptr<Program> load(const KernelSource& source, const std::string& binary) {
    // The loader opens this private copy, never the cache's file, which could be replaced after it was checked.
    const TemporaryFolder folder;
    void* handle = ::dlopen(folder.write("kernel.so", binary).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr) fail<DeviceError>("cpu: cannot load a kernel: {}", ::dlerror());
    auto program = std::make_unique<CpuProgram>();
    program->library.reset(handle, ::dlclose);
    const auto find = [&](const std::string& name) {
        const void* address = ::dlsym(handle, name.c_str());
        if (address == nullptr) fail<DeviceError>("cpu: a kernel's library has no {}", name);
        return address;
    };
    program->entry = static_cast<const abi::Entry*>(find(source.entry));
    if (source.table_bytes != 0)
        program->table.assign(static_cast<const char*>(find(source.table_name())), source.table_bytes);
    return program;
}

}  // namespace ringmill::runtime::cpu
