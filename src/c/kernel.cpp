// The C API's users' kernels.
#include "c/boundary.hpp"

using namespace ringmill;
using namespace ringmill::c;

RINGMILL_HANDLE(ringmill_kernel, Kernel);
RINGMILL_HANDLE(ringmill_resource, KernelArgument);

namespace {

std::vector<std::string> strings_of(const char* const* list) {
    std::vector<std::string> all;
    for (; list != nullptr && *list != nullptr; ++list) all.emplace_back(*list);
    return all;
}

Size size_of(std::span<const size_t, 3> extent) {
    return {extent[0], std::max<size_t>(extent[1], 1), std::max<size_t>(extent[2], 1)};
}

/// An argument with this many bytes has a resource for its value.
constexpr size_t is_resource = SIZE_MAX;

std::vector<KernelArgument> arguments_of(const ringmill_argument* arguments, size_t count) {
    std::vector<KernelArgument> all;
    for (const ringmill_argument& each : array_of(arguments, count, "the arguments")) {
        if (each.buffer != nullptr) {
            all.emplace_back(of(each.buffer));
        } else if (each.value_bytes != is_resource) {
            all.push_back(KernelArgument::from_bytes(bytes_at(each.value, each.value_bytes, "a value")));
        } else {
            all.push_back(each.value != nullptr ? of(static_cast<const ringmill_resource*>(each.value))
                                                : Buffer<std::byte>());
        }
    }
    return all;
}

}  // namespace

ringmill_status ringmill_texture_new(const ringmill_buffer* pixels, const char* format, size_t width, size_t height,
                                     size_t depth, ringmill_resource** texture) {
    return create(texture, [&] {
        return KernelArgument(
            Texture(of(pixels), &required(format, "the format"), size_of(std::array{width, height, depth})));
    });
}

ringmill_status ringmill_sampler_new(const ringmill_sampler_options* options, ringmill_resource** sampler) {
    return create(sampler, [&] {
        const ringmill_sampler_options given = read(options);
        if (given.border > static_cast<u64>(Sampler::Border::opaque_white))
            fail("sampler: there is no border {}", given.border);
        Sampler made{given.linear != 0 ? Sampler::Filter::linear : Sampler::Filter::nearest,
                     {},
                     given.in_pixels == 0,
                     static_cast<Sampler::Border>(given.border)};
        for (size_t i = 0; i < made.address.size(); ++i) {
            if (given.address[i] > RINGMILL_MIRROR_CLAMP_TO_EDGE)
                fail("sampler: there is no address mode {}", given.address[i]);
            made.address[i] = static_cast<Sampler::Address>(given.address[i]);
        }
        return KernelArgument(made);
    });
}

ringmill_status ringmill_argument_list_new(const ringmill_argument* parts, size_t count, ringmill_resource** list) {
    return create(list, [&] { return KernelArgument::list(arguments_of(parts, count)); });
}

ringmill_argument ringmill_resource_argument(const ringmill_resource* resource) {
    return {nullptr, resource, is_resource};
}

ringmill_status ringmill_kernel_new(const ringmill_stream* stream, const char* source, const char* name,
                                    const ringmill_kernel_options* options, ringmill_kernel** kernel) {
    return create(kernel, [&] {
        const ringmill_kernel_options given = read(options);
        if (given.language > RINGMILL_OPENCL) fail("kernel: there is no language {}", given.language);
        KernelOptions all{.language = static_cast<Language>(given.language), .file = text_or(given.file)};
        for (const std::string& folder : strings_of(given.include_folders)) all.include_folders.emplace_back(folder);
        for (const std::string& file : strings_of(given.linked_files)) all.linked_files.emplace_back(file);
        for (const std::string& setting : strings_of(given.defines)) all.add_define(setting);
        for (const std::string& setting : strings_of(given.constants)) all.add_constant(setting);
        for (const std::string& setting : strings_of(given.fields)) all.add_field(setting);
        return Kernel(of(stream).device(), &required(source, "the source"), &required(name, "the kernel's name"), all);
    });
}

ringmill_status ringmill_kernel_launch(const ringmill_kernel* kernel, const ringmill_stream* stream,
                                       const ringmill_grid* grid, const ringmill_argument* arguments, size_t count) {
    return guard([&] {
        const ringmill_grid given = read(&required(grid, "ringmill_grid"));
        const auto sizes = array_of(given.threadgroup_bytes, given.threadgroup_count, "threadgroup_bytes");
        Grid whole{size_of(given.threads), std::nullopt, {sizes.begin(), sizes.end()}};
        if (given.group[0] != 0) whole.group = size_of(given.group);
        of(kernel).launch(of(stream), whole, arguments_of(arguments, count));
    });
}
