// The one interface that every back end implements. Sizes, overlap and ownership are checked before it is called.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ringmill/buffer.hpp"
#include "ringmill/device.hpp"
#include "ringmill/stream.hpp"
#include "runtime/kernels/texture_info.hpp"
#include "support/fork.hpp"
#include "support/integers.hpp"
#include "support/lazy.hpp"

namespace ringmill::runtime {

using detail::Bytes;

/// One allocation. After its destructor it is not reused until the queued work that uses it has finished.
class Memory {
public:
    /// `space` names the device. Handles to one device share a space, whatever their options.
    explicit Memory(std::string space) : space_(std::move(space)) {}
    virtual ~Memory() = default;

    [[nodiscard]] const std::string& space() const { return space_; }

    /// Null where the back end has no addresses.
    [[nodiscard]] virtual void* address() const = 0;

private:
    std::string space_;
};

/// The back end's side of an Event.
class Marker {
public:
    virtual ~Marker() = default;
    [[nodiscard]] virtual bool done() const = 0;

    /// Both markers are done.
    [[nodiscard]] virtual double seconds_since(const Marker& earlier) const = 0;
};

/// The form in which a back end takes kernels: C++ for the host, or a GPU's language.
enum class Toolchain { cpu, cuda, opencl, metal };

/// One entry point, with its includes and defines in the text.
struct KernelSource {
    struct Parameter {
        std::string name;
        bool is_reference;
    };

    [[nodiscard]] std::string table_name() const { return entry + "_table"; }

    std::string text;
    std::string entry;
    size_t group_size = 0;   ///< Zero if each launch chooses.
    size_t local_bytes = 0;  ///< The most that a launch asks for.

    /// Set if the text is a user's. Its errors are then InputErrors.
    std::string users_name;

    /// The size of the table that kernels/parameter_info.hpp describes. The text defines it as a constant, or for
    /// OpenCL as a kernel that writes it. Metal reads it off these parameters.
    size_t table_bytes = 0;
    std::vector<Parameter> parameters;

    std::map<std::string, std::variant<i64, double>> constants;  ///< Metal's function constants.

    bool may_contract = true;     ///< Whether a product and a sum may be fused, and rounded once.
    bool is_metal = false;        ///< The text is translated Metal, in which a NaN converts to the integer 0.
    bool runs_in_fibers = false;  ///< On the CPU, each of its threads has a short stack of its own.
    bool needs_cpp20 = false;     ///< On the CPU, which otherwise takes it as C++17.
};

[[noreturn]] void fail_to_compile(const KernelSource& source, std::string_view backend, std::string_view messages);

/// A kernel that is ready to launch.
class Program {
public:
    virtual ~Program() = default;

    std::string table;
    size_t max_group_size = SIZE_MAX;  ///< Where the driver says that it is below the device's.
    /// OpenCL's limit for this kernel. NVIDIA's driver runs larger groups than it promises, so those are not refused.
    size_t assured_group_size = SIZE_MAX;
    size_t max_local_bytes = SIZE_MAX;  ///< Beside those that the kernel declares.
};

/// The shape of a launch.
struct Dispatch {
    [[nodiscard]] std::array<size_t, 3> threads() const {
        return {groups[0] * group[0] - trimmed[0], groups[1] * group[1] - trimmed[1],
                groups[2] * group[2] - trimmed[2]};
    }

    std::array<size_t, 3> groups{1, 1, 1};
    std::array<size_t, 3> group{1, 1, 1};
    size_t local_bytes = 0;
    std::array<size_t, 3> trimmed{};  ///< The threads that the last group lacks. Only Metal can leave them out.
};

struct TextureUse {
    Bytes pixels;
    TextureView view;
    TextureKind kind;
};

/// What an argument's bytes lead to from one place in them.
struct Resource {
    static constexpr size_t handle_bytes = 8;  ///< Of each, on Metal.

    size_t offset;
    std::variant<Bytes, TextureUse, SamplerState> what;
};

/// A kernel's argument: a buffer, the bytes of a value, or on OpenCL and Metal an amount of local memory.
struct Argument {
    const Bytes* buffer = nullptr;
    std::span<const std::byte> value;
    size_t local_bytes = 0;
    std::optional<unsigned> slot;  ///< For Metal, where it is not the argument's position.

    /// For Metal: the resources of a value that is an argument buffer, or that is some textures or samplers.
    enum class Table { buffers, argument_buffers, resources };
    Table table = Table::buffers;
    std::span<const Resource> resources;
};

/// A launch that is kept for later, with copies of its arguments.
struct Launch {
    std::shared_ptr<const Program> program;
    Dispatch dispatch;
    std::vector<Argument> arguments;
    std::shared_ptr<const void> storage;  ///< What the arguments point into.
};

/// The back end's side of a Stream. Any thread may call it. Its destructor waits for the work.
class Queue {
public:
    virtual ~Queue() = default;
    virtual void upload(const Bytes& to, const void* from) = 0;
    virtual void download(void* to, const Bytes& from) = 0;
    virtual void copy(const Bytes& to, const Bytes& from) = 0;
    virtual void clear(const Bytes& bytes) = 0;
    virtual void launch(const Program& program, const Dispatch& dispatch, std::span<const Argument> arguments) = 0;
    virtual std::shared_ptr<Marker> record() = 0;
    virtual void wait_for(const Marker& marker) = 0;

    /// Throws if another library's stream cannot take work now. `what` starts the message.
    virtual void require_usable(std::string_view /*what*/) const {}

    /// A function that queues the launches here, in order, for as long as this queue lives. A back end that can hand
    /// them to the device as one does so.
    virtual std::function<void()> make_replay(std::vector<Launch> launches);
};

/// An open device.
class Backend {
public:
    Backend(DeviceInfo info, std::string space, const DeviceOptions& options);
    virtual ~Backend() = default;

    [[nodiscard]] const DeviceInfo& info() const { return info_; }
    [[nodiscard]] const std::string& space() const { return space_; }
    [[nodiscard]] unsigned host_threads() const { return host_threads_; }

    /// These throw OutOfMemory with what was asked for and what is free. `bytes` is not zero.
    std::shared_ptr<Memory> allocate(size_t bytes);
    std::shared_ptr<void> allocate_pinned(size_t bytes);

    /// Pinned memory for one staged copy, which is kept for the next. Every call asks for the same size.
    std::shared_ptr<void> borrow_staging(size_t bytes);

    /// Whether the device reaches this host memory only through pinned memory.
    [[nodiscard]] virtual bool needs_staging(const void* /*host*/) const { return false; }

    /// The memory that is kept for reuse on the whole device, and its release.
    [[nodiscard]] size_t idle_bytes() const;
    void release_idle();

    /// Changes one Reserve's share of the idle memory that a driver's pool may keep.
    virtual void reserve_in_pool(size_t /*old_bytes*/, size_t /*new_bytes*/) noexcept {}

    /// What can still be allocated, as far as the driver and this handle's limit show.
    [[nodiscard]] size_t free_bytes() const;

    /// Finds the kernel in memory or in the disk cache, or compiles it. A user's kernel is unloaded after its last
    /// holder. The library's own stay loaded while they are among those last asked for, since plans come and go.
    std::shared_ptr<const Program> program(const KernelSource& source);

    /// For put_bytes, which is too quick to look its kernel up each time.
    Lazy<std::shared_ptr<const Program>> put_bytes_program;

    [[nodiscard]] virtual Toolchain toolchain() const = 0;

    /// What its compiler predefines, for source that the host preprocesses.
    [[nodiscard]] virtual std::map<std::string, std::string> compiler_macros() const { return {}; }

    virtual std::unique_ptr<Queue> make_queue() = 0;

    /// Whether a GPU can work on this host memory where it is, through `wrap_memory`.
    [[nodiscard]] virtual bool can_share(const void* /*host*/, size_t /*bytes*/) const { return false; }

    /// These throw unless the back end can use another library's objects.
    virtual std::shared_ptr<Memory> wrap_memory(void* address, size_t bytes);
    virtual std::unique_ptr<Queue> wrap_queue(void* native);

protected:
    struct Compiled {
        std::string binary;
        std::unique_ptr<Program> program;  ///< Null if it is to be loaded from the binary.
    };

    /// These return null if there is not enough memory.
    virtual std::unique_ptr<Memory> try_allocate(size_t bytes) = 0;
    virtual std::shared_ptr<void> try_allocate_pinned(size_t bytes) = 0;

    /// What the back end itself keeps of released memory, and its release.
    [[nodiscard]] virtual size_t pooled_bytes() const { return 0; }
    virtual void release_pooled() {}

    /// What the driver reports free, or all memory if it cannot tell.
    [[nodiscard]] virtual size_t driver_free_bytes() const = 0;

    /// Everything besides the source that decides what `compile` returns: compiler, options and device.
    [[nodiscard]] virtual std::string compiler_identity() const = 0;
    [[nodiscard]] virtual Compiled compile(const KernelSource& source) const = 0;
    [[nodiscard]] virtual std::unique_ptr<Program> load(const KernelSource& source,
                                                        const std::string& binary) const = 0;

private:
    struct ProgramSlot {
        Mutex building;
        std::weak_ptr<const Program> program;
    };

    [[nodiscard]] std::shared_ptr<ProgramSlot> slot_for(const std::string& identity);
    void keep_loaded(const std::shared_ptr<const Program>& program);
    [[nodiscard]] std::unique_ptr<Program> build(const KernelSource& source, const std::string& identity) const;

    DeviceInfo info_;
    std::string space_;
    unsigned host_threads_;
    std::shared_ptr<std::atomic<size_t>> allocated_ = std::make_shared<std::atomic<size_t>>(0);
    Mutex staging_mutex_;
    std::shared_ptr<void> idle_staging_;
    Mutex programs_mutex_;
    std::map<std::string, std::shared_ptr<ProgramSlot>> programs_;
    std::deque<std::shared_ptr<const Program>> recent_programs_;  // The newest last.
};

}  // namespace ringmill::runtime

namespace ringmill {

inline runtime::Backend& backend_of(const Device& device) { return detail::Access::inside(device); }
inline runtime::Queue& queue_of(const Stream& stream) { return detail::Access::inside(stream); }

}  // namespace ringmill
