// Users' kernels.
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>

#include "module.hpp"

namespace ringmill::python {
namespace {

using Extent = std::array<std::size_t, 3>;
using Value = std::pair<nb::bytes, KernelArgument::Kind>;

Size size_of(const Extent& extent) { return {extent[0], extent[1], extent[2]}; }

void launch(const Kernel& kernel, const Stream& stream, const Extent& threads, const std::optional<Extent>& group,
            const std::vector<std::size_t>& threadgroup_bytes, const std::vector<std::variant<Array, Value>>& given) {
    std::vector<KernelArgument> arguments;
    for (const auto& each : given) {
        const auto* value = std::get_if<Value>(&each);
        arguments.push_back(
            value == nullptr ? std::get<Array>(each).bytes
                             : KernelArgument::from_bytes(
                                   std::as_bytes(std::span(value->first.c_str(), value->first.size())), value->second));
    }
    const GilRelease release;
    kernel.launch(stream, {size_of(threads), group ? std::optional(size_of(*group)) : std::nullopt, threadgroup_bytes},
                  std::move(arguments));
}

}  // namespace

void bind_kernels(nb::module_& module) {
    using namespace nb::literals;
    using Kind = KernelArgument::Kind;
    nb::enum_<Language>(module, "Language")
        .value("metal", Language::metal)
        .value("cuda", Language::cuda)
        .value("opencl", Language::opencl);
    nb::enum_<Kind>(module, "ValueKind")
        .value("integer", Kind::integer)
        .value("real", Kind::real)
        .value("other", Kind::other);
    nb::class_<KernelOptions>(module, "KernelOptions")
        .def(nb::init<Language, std::filesystem::path, std::map<std::string, std::string>,
                      std::vector<std::filesystem::path>, std::map<std::string, ConstantValue>,
                      std::map<std::string, Field>>());
    nb::class_<Kernel>(module, "Kernel")
        .def(nb::init<const Device&, const std::string&, const std::string&, const KernelOptions&>(), WithoutGil())
        .def_static("default_device", [](Language language) { return Kernel::default_device(language).info().id; })
        .def("parameters",
             [](const Kernel& kernel) {
                 std::vector<std::pair<std::string, std::string>> all;
                 for (const KernelParameter& each : kernel.parameters()) all.emplace_back(each.name, each.type);
                 return all;
             })
        .def("launch", launch, "stream"_a, "threads"_a, "group"_a.none(), "threadgroup_bytes"_a, "arguments"_a);
}

}  // namespace ringmill::python
