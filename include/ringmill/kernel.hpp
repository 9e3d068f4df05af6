// Compiling and running users' own compute kernels, in Metal, CUDA C++ or OpenCL C.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "ringmill/export.h"
#include "ringmill/field.hpp"
#include "ringmill/stream.hpp"
#include "ringmill/texture.hpp"

namespace ringmill {

/// The language of a kernel's source.
enum class Language {
    /// The Metal Shading Language, which runs on CUDA, on Metal and on the CPU.
    metal,
    /// CUDA C++, which runs on CUDA.
    cuda,
    opencl,  ///< OpenCL C 1.2, which runs on OpenCL.
};

/// The value of a Metal function constant. A bool is 0 or 1.
using ConstantValue = std::variant<std::int64_t, double>;

/// How a kernel's source is compiled.
struct KernelOptions {
    /// Sets a macro from text of the form "NAME=TEXT", as a compiler's -D does. A bare "NAME" has the value 1.
    RINGMILL_API void add_define(const std::string& setting);
    /// Sets a function constant from text of the form "NAME=VALUE", where the value is a number, "true" or "false".
    RINGMILL_API void add_constant(const std::string& setting);
    /// Adds an entry to `fields` from text of the form "NAME=PRIME".
    RINGMILL_API void add_field(const std::string& setting);

    Language language = Language::metal;

    /// The file that the source came from. Error messages give this name, and a quoted include is looked for beside it
    /// first.
    std::filesystem::path file;
    /// The macros to define, by name.
    std::map<std::string, std::string> defines;
    /// The folders in which included files are looked for.
    std::vector<std::filesystem::path> include_folders;

    /// The values of Metal's function constants, by name, or by the index as the source writes it.
    std::map<std::string, ConstantValue> constants;

    /// Prime fields whose arithmetic the source can include as `<ringmill/NAME.h>`. It can always include goldilocks,
    /// babybear and koalabear.
    std::map<std::string, Field> fields;

    /// Other source files, which define functions that this one only declares. They get the same macros and folders.
    std::vector<std::filesystem::path> linked_files;
};

/// The threads that run a kernel, and how they are grouped.
struct Grid {
    /// The number of threads in each dimension. Exactly these run: the groups at the grid's edges are trimmed.
    Size threads;
    /// The size of a threadgroup, which CUDA calls a block. The default has up to 256 threads.
    std::optional<Size> group;

    /// The size in bytes of each `threadgroup` or `__local` argument, in the order of their slots. CUDA C++ takes at
    /// most one entry, which is the size of its dynamic shared memory.
    std::vector<std::size_t> threadgroup_bytes;
};

namespace detail {

struct KernelState;
struct CallState;

struct Argument {
    std::variant<Bytes, std::string, Texture, Sampler, std::vector<Argument>> contents;
    bool is_integer = false;
    bool is_real = false;
};

template <typename T>
concept HostAddress = std::is_pointer_v<T> || std::is_null_pointer_v<T> || std::ranges::view<T> ||
                      std::input_or_output_iterator<T> || !std::is_same_v<T, std::unwrap_reference_t<T>> ||
                      std::is_same_v<T, std::initializer_list<typename T::value_type>>;

}  // namespace detail

/// An argument of a kernel: a buffer, a texture, a sampler, a list for an argument buffer, or a scalar or a plain
/// struct, which is copied. A kernel may take a copied value by pointer or by reference, as it would a small buffer.
class KernelArgument {
public:
    /// The size of the largest value that can be copied.
    static constexpr std::size_t max_value_bytes = 4096;

    template <typename T>
    KernelArgument(const Buffer<T>& buffer) : argument_{detail::bytes_of(buffer)} {}

    KernelArgument(const Texture& texture) : argument_{texture} {}
    KernelArgument(const Sampler& sampler) : argument_{sampler} {}

    /// The argument for a type that holds pointers, textures or samplers: a struct's members in their order, or the
    /// first elements of an array. A pointer to such structs takes a list of them. An empty buffer gives a null pointer
    /// or a null texture, and so does an element that is left out.
    RINGMILL_API static KernelArgument list(std::vector<KernelArgument> parts);

    /// A pointer or a view, such as a std::span, is refused, because it holds an address in host memory. Upload the
    /// data to a Buffer, and pass that.
    template <detail::HostAddress T>
    KernelArgument(const T& address) = delete;

    template <typename T>
    KernelArgument(const T& value) requires std::is_trivially_copyable_v<T> &&(!detail::HostAddress<T>)
        : argument_{std::string(reinterpret_cast<const char*>(&value), sizeof value), std::is_integral_v<T>,
                    std::is_floating_point_v<T>} {
        static_assert(sizeof(T) <= max_value_bytes, "a value this large must be passed in a buffer");
    }

    /// What a copied value is, so that an integer is not passed for a floating-point parameter by mistake.
    enum class Kind { integer, real, other };

    /// Copies a value whose type is known only at run time.
    RINGMILL_API static KernelArgument from_bytes(std::span<const std::byte> value, Kind kind = Kind::other);

private:
    friend class Kernel;
    detail::Argument argument_;
};

/// A parameter of a kernel, as its source declares it.
struct KernelParameter {
    std::string name;
    /// The parameter's type, as the source spells it.
    std::string type;
    /// The n of the parameter's `[[buffer(n)]]`, `[[texture(n)]]` or the like, whether it is written or implied.
    unsigned slot;

    /// What it takes: a buffer or a value, a texture, a sampler, or a KernelArgument::list of members or of elements.
    enum class Takes { data, texture, sampler, members, elements };
    Takes takes = Takes::data;
    /// For a list: each member, or the one type of the elements.
    std::vector<KernelParameter> members;
    /// For a texture: its dimensions, of which an array's layers or a cube's faces are one.
    unsigned dimensions = 0;
    /// Whether it is a texture that the kernel may write.
    bool is_written_texture = false;
};

/// A kernel together with a grid and arguments that have been checked, as Kernel::bind returns it. It keeps its buffers
/// alive, and `submit` can run it many times.
class KernelCall {
public:
    KernelCall() = default;

private:
    friend class Kernel;
    friend struct detail::Access;
    [[nodiscard]] const detail::CallState* inside() const { return state_.get(); }

    std::shared_ptr<const detail::CallState> state_;
};

/// A compute kernel that has been compiled from source for one device. Copies are the same kernel, and any number of
/// threads may run it at once.
class RINGMILL_API Kernel {
public:
    /// The longest source that is accepted, both before and after preprocessing.
    static constexpr std::size_t max_source_bytes = 16 << 20;

    /// Compiles the kernel called `name` for the default device of its language.
    Kernel(std::string_view source, const std::string& name, const KernelOptions& options = {});
    /// Compiles the kernel called `name` for a device. Throws with the compiler's messages if it does not compile.
    Kernel(const Device& device, std::string_view source, const std::string& name, const KernelOptions& options = {});

    /// Opens $RINGMILL_DEVICE, or else the best device that can run the language.
    static Device default_device(Language language = Language::metal);

    /// The names of the kernels in a source, in the source's order.
    static std::vector<std::string> names_in(std::string_view source, const KernelOptions& options = {});

    /// Compiles a kernel without running it, and throws as the constructor would.
    ///
    /// The targets "cpu" and "cuda" need no GPU, and take a function constant that has no value as 1. Any other target
    /// is the name of a device.
    static void check(std::string_view target, std::string_view source, const std::string& name,
                      const KernelOptions& options = {});

    [[nodiscard]] const std::string& name() const;
    [[nodiscard]] const Device& device() const;
    /// The most threads that one group of this kernel can have on its device.
    [[nodiscard]] std::size_t max_group_size() const;

    /// The parameters in the order in which arguments are given: buffers and values, then textures, and then samplers,
    /// each in the order of their slots.
    [[nodiscard]] const std::vector<KernelParameter>& parameters() const;
    /// The threadgroup parameters in the order of their slots, which is the order of Grid::threadgroup_bytes.
    [[nodiscard]] const std::vector<KernelParameter>& threadgroup_parameters() const;

    /// Checks a grid and arguments once, for a call that `submit` can then run many times.
    [[nodiscard]] KernelCall bind(const Grid& grid, std::vector<KernelArgument> arguments) const;

    /// Queues a run of the kernel on the stream, and does not wait.
    void launch(const Stream& stream, const Grid& grid, std::vector<KernelArgument> arguments) const;

    /// Runs the kernel after the stream's earlier work, waits for it, and returns the seconds that the device took.
    double run(const Stream& stream, const Grid& grid, std::vector<KernelArgument> arguments) const;

private:
    friend struct detail::Access;
    [[nodiscard]] const detail::KernelState& inside() const { return *state_; }

    std::shared_ptr<const detail::KernelState> state_;
};

/// Queues the calls, to run one after the other, and returns an event after the last.
RINGMILL_API Event submit(const Stream& stream, const std::vector<KernelCall>& calls);

}  // namespace ringmill
