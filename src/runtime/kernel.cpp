#include "runtime/kernel.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "runtime/checks.hpp"
#include "support/fail.hpp"
#include "support/parallel.hpp"

namespace ringmill::runtime {
namespace {

std::string_view embedded(std::string_view file) {
    const auto found = kernel_files().find(file);
    if (found == kernel_files().end()) fail<DeviceError>("kernel: the library has no source file {}", file);
    return found->second;
}

/// OpenCL 1.2 and Metal take one string and no headers. #line keeps compilers' messages pointing into the real files.
void expand(std::string_view file, std::string_view text, std::set<std::string_view>& seen, std::string& output) {
    constexpr std::string_view directive = "#include \"";
    output += fmt::format("#line 1 \"{}\"\n", file);
    for (size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (!line.starts_with(directive)) {
            output.append(line) += '\n';
            continue;
        }
        const std::string_view name = line.substr(directive.size(), line.rfind('"') - directive.size());
        if (seen.insert(name).second) expand(name, embedded(name), seen, output);
        output += fmt::format("#line {} \"{}\"\n", number + 1, file);
    }
}

}  // namespace

Defines& Defines::set(const std::string& name, std::string text) {
    values_[name] = std::move(text);
    return *this;
}

std::string Defines::text() const {
    std::string lines;
    for (const auto& [name, value] : values_) lines += fmt::format("#define {} {}\n", name, value);
    return lines;
}

std::string expand_includes(std::string_view text) {
    std::set<std::string_view> seen;
    std::string output;
    expand("library", text, seen, output);
    return output;
}

KernelSource assemble(const KernelSpec& spec, std::string_view text) {
    constexpr std::string_view dialect = "runtime/kernels/dialect.cl";
    KernelSource source{
        .text = Defines(spec.defines)
                    .set("GROUP_SIZE", spec.group_size)
                    .set("LOCAL_BYTES", spec.local_bytes)
                    .set("CLUSTER_SIZE", spec.cluster_size)
                    .set("RESIDENT_GROUPS", spec.resident_groups)
                    .text(),
        .entry = std::filesystem::path(spec.file).stem(),
        .group_size = spec.group_size,
        .local_bytes = spec.local_bytes,
    };
    std::set<std::string_view> seen;
    expand(dialect, embedded(dialect), seen, source.text);
    std::string own;
    expand(spec.file, text, seen, own);
    source.text += spec.edit != nullptr ? spec.edit(own) : own;
    return source;
}

KernelSource assemble(const KernelSpec& spec) { return assemble(spec, embedded(spec.file)); }

Kernel::Kernel(Device device, KernelSpec spec, std::string_view text) : Kernel(std::move(device), std::move(spec)) {
    program_.get([&] { return compile(assemble(spec_, text)); });
}

void Kernel::prepare(std::span<const Kernel* const> kernels) {
    if (kernels.empty()) return;
    parallel_for(backend_of(kernels[0]->device_).host_threads(), kernels.size(),
                 [&](size_t i, unsigned /*worker*/) { kernels[i]->program(); });
}

const std::shared_ptr<const Program>& Kernel::program() const {
    return program_.get([this] { return compile(assemble(spec_)); });
}

std::unique_ptr<std::shared_ptr<const Program>> Kernel::compile(const KernelSource& source) const {
    const DeviceInfo& info = device_.info();
    if (!info.runs_kernels) fail("kernel {}: {} does not compile the library's kernels", source.entry, info.id);
    if (source.group_size > info.max_group_size || source.local_bytes > info.local_memory_bytes) {
        fail<DeviceError>("kernel {}: it needs groups of {} threads and {} bytes, but {} allows {} and {}",
                          source.entry, source.group_size, source.local_bytes, info.id, info.max_group_size,
                          info.local_memory_bytes);
    }
    return std::make_unique<std::shared_ptr<const Program>>(backend_of(device_).program(source));
}

void Kernel::check(const Stream& stream, size_t groups, std::span<const Argument> arguments) const {
    const size_t max_groups = (pow2(31) - 1) / spec_.cluster_size;
    require_on_device(spec_.file, device_, stream);
    for (const Argument& argument : arguments) {
        if (argument.buffer != nullptr) require_on_device(spec_.file, device_, *argument.buffer);
    }
    if (groups > max_groups) fail("{}: {} groups are too many: the limit is {}", spec_.file, groups, max_groups);
}

void Kernel::launch_with(const Stream& stream, size_t groups, std::span<const Argument> arguments) const {
    check(stream, groups, arguments);
    if (groups != 0) queue_of(stream).launch(*program(), dispatch(groups), arguments);
}

}  // namespace ringmill::runtime
