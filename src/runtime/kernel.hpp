#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "ringmill/stream.hpp"
#include "runtime/backend.hpp"

namespace ringmill::runtime {

/// The compile-time constants of a kernel.
class Defines {
public:
    Defines& set(const std::string& name, std::string text);
    Defines& set(const std::string& name, u64 number) { return set(name, std::to_string(number)); }

    /// One #define a line.
    [[nodiscard]] std::string text() const;

private:
    std::map<std::string, std::string> values_;
};

/// One variant of one of the library's kernels.
struct KernelSpec {
    std::string file;  ///< From src/, such as "commit/ajtai/kernels/accumulate.cl". Its stem is the entry point's name.
    Defines defines;
    size_t group_size = 0;                            ///< The kernel sees it as GROUP_SIZE.
    size_t local_bytes = 0;                           ///< The kernel sees it as LOCAL_BYTES.
    size_t cluster_size = 1;                          ///< CLUSTER_SIZE. A launch then counts clusters, not groups.
    size_t resident_groups = 1;                       ///< RESIDENT_GROUPS.
    std::string (*edit)(std::string_view) = nullptr;  ///< Applied to the file's text, with all that it includes.

    /// Asks for few enough registers that so many threads, or as many as it allows, fit one of the device's units.
    void want_resident(const DeviceInfo& device, size_t threads) {
        resident_groups = std::clamp<size_t>(std::min(threads, device.threads_per_unit) / group_size, 1, 16);
    }
};

/// The files under kernels/ folders, by path from src/. The build embeds them.
const std::map<std::string_view, std::string_view>& kernel_files();

/// Replaces the #include lines of `text` by embedded files, each once.
std::string expand_includes(std::string_view text);

/// Puts the defines and the dialect before `text`, and expands its includes.
KernelSource assemble(const KernelSpec& spec, std::string_view text);
KernelSource assemble(const KernelSpec& spec);

/// A kernel that is compiled when it is first launched. Any thread may launch it.
class Kernel {
public:
    Kernel(Device device, KernelSpec spec) : device_(std::move(device)), spec_(std::move(spec)) {}

    /// For source that is not embedded.
    Kernel(Device device, KernelSpec spec, std::string_view text);

    [[nodiscard]] size_t group_size() const { return spec_.group_size; }

    /// Compiles now what their first launches would. Each takes a second or two, so they are compiled side by side.
    static void prepare(std::span<const Kernel* const> kernels);

    /// Arguments are Buffers, and values of exactly the kernel's types.
    template <typename... Args>
    void launch(const Stream& stream, size_t groups, const Args&... arguments) const {
        launch_with(stream, groups, std::array<Argument, sizeof...(Args)>{argument(arguments)...});
    }

    /// The same launch, for the stream's Queue::make_replay.
    template <typename... Args>
    [[nodiscard]] Launch bind(const Stream& stream, size_t groups, const Args&... arguments) const {
        const auto copies = std::make_shared<const std::tuple<Args...>>(arguments...);
        auto bound = std::apply([](const Args&... copy) { return std::vector<Argument>{argument(copy)...}; }, *copies);
        check(stream, groups, bound);
        return {program(), dispatch(groups), std::move(bound), copies};
    }

private:
    template <typename T>
    static Argument argument(const Buffer<T>& buffer) {
        return {.buffer = &detail::bytes_of(buffer)};
    }
    template <typename T>
    static Argument argument(const T& value) requires std::is_trivially_copyable_v<T> {
        return {.value = std::as_bytes(std::span(&value, 1))};
    }

    [[nodiscard]] Dispatch dispatch(size_t groups) const {
        return {{groups * spec_.cluster_size, 1, 1}, {spec_.group_size, 1, 1}, spec_.local_bytes};
    }

    const std::shared_ptr<const Program>& program() const;
    [[nodiscard]] std::unique_ptr<std::shared_ptr<const Program>> compile(const KernelSource& source) const;
    void check(const Stream& stream, size_t groups, std::span<const Argument> arguments) const;
    void launch_with(const Stream& stream, size_t groups, std::span<const Argument> arguments) const;

    Device device_;
    KernelSpec spec_;
    Lazy<std::shared_ptr<const Program>> program_;
};

}  // namespace ringmill::runtime
