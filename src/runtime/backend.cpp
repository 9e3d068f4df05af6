#include "runtime/backend.hpp"

#include <algorithm>

#include "runtime/compile_cache.hpp"
#include "runtime/limits.hpp"
#include "runtime/memory/host_memory.hpp"
#include "runtime/memory/scratch_pool.hpp"
#include "support/fail.hpp"
#include "support/parallel.hpp"
#include "support/shake.hpp"
#include "support/text.hpp"

namespace ringmill::runtime {

void fail_to_compile(const KernelSource& source, std::string_view backend, std::string_view messages) {
    if (!source.users_name.empty()) fail("kernel {} did not compile for {}:\n{}", source.users_name, backend, messages);
    fail<DeviceError>("{}: kernel {} did not compile:\n{}", backend, source.entry, messages);
}

std::function<void()> Queue::make_replay(std::vector<Launch> launches) {
    return [this, launches = std::move(launches)] {
        for (const Launch& each : launches) launch(*each.program, each.dispatch, each.arguments);
    };
}

Backend::Backend(DeviceInfo info, std::string space, const DeviceOptions& options)
    : info_(within_limits(std::move(info), options)),
      space_(std::move(space)),
      host_threads_(options.threads != 0 ? options.threads : default_thread_count()) {
    if (!info_.runs_kernels) info_.compute_units = host_threads_;
}

std::shared_ptr<Memory> Backend::allocate(size_t bytes) {
    const auto attempt = [&] {
        return bytes <= info_.max_buffer_bytes && *allocated_ + bytes <= info_.memory_bytes ? try_allocate(bytes)
                                                                                            : nullptr;
    };
    std::unique_ptr<Memory> memory = attempt();
    if (!memory) {
        release_idle();
        memory = attempt();
    }
    if (!memory) {
        const size_t free = free_bytes();
        const std::string cap = info_.max_buffer_bytes < std::min(bytes, free)
                                    ? ", and one buffer can hold at most " + format_bytes(info_.max_buffer_bytes)
                                    : "";
        fail<OutOfMemory>("out of memory on {}: asked for {}, with {} free of {}{}", info_.id, format_bytes(bytes),
                          format_bytes(free), format_bytes(info_.memory_bytes), cap);
    }
    *allocated_ += bytes;
    return {memory.release(), [allocated = allocated_, bytes](Memory* released) {
                delete released;
                *allocated -= bytes;
            }};
}

std::shared_ptr<void> Backend::allocate_pinned(size_t bytes) {
    std::shared_ptr<void> memory = bytes <= host_memory_bytes() ? try_allocate_pinned(bytes) : nullptr;
    if (!memory) {
        fail<OutOfMemory>("out of pinned host memory for {}: asked for {}, with {} free of {}", info_.id,
                          format_bytes(bytes), format_bytes(free_host_memory_bytes()),
                          format_bytes(host_memory_bytes()));
    }
    return memory;
}

std::shared_ptr<void> Backend::borrow_staging(size_t bytes) {
    std::unique_lock lock(staging_mutex_);
    std::shared_ptr<void> staging = std::move(idle_staging_);
    lock.unlock();
    if (!staging) staging = allocate_pinned(bytes);
    return {staging.get(), [this, staging](void* /*address*/) {
                const std::lock_guard returning(staging_mutex_);
                // After an error, the device may still be copying.
                if (!idle_staging_ && std::uncaught_exceptions() == 0) idle_staging_ = staging;
            }};
}

size_t Backend::idle_bytes() const { return ScratchPool::idle_bytes(*this) + pooled_bytes(); }

void Backend::release_idle() {
    ScratchPool::release_idle(*this);
    release_pooled();
}

size_t Backend::free_bytes() const {
    return std::min(driver_free_bytes() + pooled_bytes(),
                    info_.memory_bytes - std::min<size_t>(*allocated_, info_.memory_bytes));
}

std::shared_ptr<const Program> Backend::program(const KernelSource& source) {
    std::string head =
        fmt::format("{} {} {} {}", source.entry, source.may_contract, source.is_metal, source.runs_in_fibers);
    for (const auto& [name, value] : source.constants) {
        head += fmt::format(" {}={}", name, std::visit([](auto x) { return fmt::format("{:#}", x); }, value));
    }
    const std::string identity = to_hex(Shake().absorb(head + '\n').absorb(source.text).digest());
    const std::shared_ptr<ProgramSlot> slot = slot_for(identity);
    std::unique_lock lock(slot->building);
    std::shared_ptr<const Program> program = slot->program.lock();
    if (!program) slot->program = program = build(source, identity);
    lock.unlock();
    if (source.users_name.empty()) keep_loaded(program);
    return program;
}

std::shared_ptr<Backend::ProgramSlot> Backend::slot_for(const std::string& identity) {
    const std::lock_guard lock(programs_mutex_);
    if (const auto found = programs_.find(identity); found != programs_.end()) return found->second;
    std::erase_if(programs_, [](const auto& entry) {
        if (entry.second.use_count() > 1) return false;
        const std::lock_guard unshared(entry.second->building);
        return entry.second->program.expired();
    });
    return programs_[identity] = std::make_shared<ProgramSlot>();
}

void Backend::keep_loaded(const std::shared_ptr<const Program>& program) {
    constexpr size_t max_kept = 512;
    std::shared_ptr<const Program> dropped;  // Unloading waits for the device, so it comes after the lock.
    const std::lock_guard lock(programs_mutex_);
    std::erase(recent_programs_, program);
    recent_programs_.push_back(program);
    if (recent_programs_.size() <= max_kept) return;
    dropped = std::move(recent_programs_.front());
    recent_programs_.pop_front();
}

std::unique_ptr<Program> Backend::build(const KernelSource& source, const std::string& identity) const {
    const CompileCache cache = CompileCache::for_user();
    const std::string key = identity + compiler_identity();
    if (const std::optional<std::string> binary = cache.find(key)) {
        try {
            return load(source, *binary);
        } catch (const Error&) {
            // Ignored: the driver refuses a binary that it once made. If a new one fails too, that error is reported.
        }
    }
    Compiled compiled = compile(source);
    if (!compiled.program) compiled.program = load(source, compiled.binary);
    cache.store(key, compiled.binary);
    return std::move(compiled.program);
}

std::shared_ptr<Memory> Backend::wrap_memory(void* /*address*/, size_t /*bytes*/) {
    fail("wrap: {} cannot use memory by its address; cuda, metal and cpu can", info_.id);
}

std::unique_ptr<Queue> Backend::wrap_queue(void* /*native*/) {
    fail("wrap: {} cannot use another library's stream; cuda can", info_.id);
}

}  // namespace ringmill::runtime
