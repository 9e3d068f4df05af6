// Users' kernels.
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>

#include "module.hpp"

namespace ringmill::python {
namespace {

using Extent = std::array<std::size_t, 3>;

Size size_of(const Extent& extent) { return {extent[0], extent[1], extent[2]}; }

void launch(const Kernel& kernel, const Stream& stream, const Extent& threads, const std::optional<Extent>& group,
            const std::vector<std::size_t>& threadgroup_bytes, std::vector<KernelArgument> arguments) {
    const GilRelease release;
    kernel.launch(stream, {size_of(threads), group ? std::optional(size_of(*group)) : std::nullopt, threadgroup_bytes},
                  std::move(arguments));
}

void bind_samplers(nb::module_& module) {
    using enum Sampler::Address;
    nb::enum_<Sampler::Filter>(module, "Filter")
        .value("nearest", Sampler::Filter::nearest)
        .value("linear", Sampler::Filter::linear);
    nb::enum_<Sampler::Address>(module, "Address")
        .value("clamp_to_edge", clamp_to_edge)
        .value("clamp_to_zero", clamp_to_zero)
        .value("clamp_to_border", clamp_to_border)
        .value("repeat", repeat)
        .value("mirrored_repeat", mirrored_repeat)
        .value("mirror_clamp_to_edge", mirror_clamp_to_edge);
    nb::enum_<Sampler::Border>(module, "Border")
        .value("transparent_black", Sampler::Border::transparent_black)
        .value("opaque_black", Sampler::Border::opaque_black)
        .value("opaque_white", Sampler::Border::opaque_white);
    nb::class_<Sampler>(module, "Sampler")
        .def(nb::init<Sampler::Filter, std::array<Sampler::Address, 3>, bool, Sampler::Border>());
}

void bind_arguments(nb::module_& module) {
    using Kind = KernelArgument::Kind;
    using Takes = KernelParameter::Takes;
    nb::enum_<Kind>(module, "ValueKind")
        .value("integer", Kind::integer)
        .value("real", Kind::real)
        .value("other", Kind::other);
    nb::class_<KernelArgument>(module, "Argument")
        .def_static("buffer", [](const Array& array) { return KernelArgument(array.bytes); })
        .def_static("nothing", [] { return KernelArgument(Buffer<std::byte>()); })
        .def_static("value",
                    [](const nb::bytes& value, Kind kind) {
                        return KernelArgument::from_bytes(std::as_bytes(std::span(value.c_str(), value.size())), kind);
                    })
        .def_static("texture",
                    [](const Array& array, const std::string& format, const Extent& size) {
                        return KernelArgument(Texture(array.bytes, format, size_of(size)));
                    })
        .def_static("sampler", [](const Sampler& sampler) { return KernelArgument(sampler); })
        .def_static("of", KernelArgument::list);
    nb::enum_<Takes>(module, "Takes")
        .value("data", Takes::data)
        .value("texture", Takes::texture)
        .value("sampler", Takes::sampler)
        .value("members", Takes::members)
        .value("elements", Takes::elements);
    nb::class_<KernelParameter>(module, "Parameter")
        .def_ro("name", &KernelParameter::name)
        .def_ro("type", &KernelParameter::type)
        .def_ro("takes", &KernelParameter::takes)
        .def_ro("members", &KernelParameter::members)
        .def_ro("is_written_texture", &KernelParameter::is_written_texture)
        .def_ro("dimensions", &KernelParameter::dimensions);
}

}  // namespace

void bind_kernels(nb::module_& module) {
    using namespace nb::literals;
    bind_samplers(module);
    bind_arguments(module);
    nb::enum_<Language>(module, "Language")
        .value("metal", Language::metal)
        .value("cuda", Language::cuda)
        .value("opencl", Language::opencl);
    nb::class_<KernelOptions>(module, "KernelOptions")
        .def(nb::init<Language, std::filesystem::path, std::map<std::string, std::string>,
                      std::vector<std::filesystem::path>, std::map<std::string, ConstantValue>,
                      std::map<std::string, Field>, std::vector<std::filesystem::path>>());
    nb::class_<Kernel>(module, "Kernel")
        .def(nb::init<const Device&, const std::string&, const std::string&, const KernelOptions&>(), WithoutGil())
        .def_static("default_device", [](Language language) { return Kernel::default_device(language).info().id; })
        .def("parameters", &Kernel::parameters)
        .def("launch", launch, "stream"_a, "threads"_a, "group"_a.none(), "threadgroup_bytes"_a, "arguments"_a);
}

}  // namespace ringmill::python
