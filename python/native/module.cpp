// Errors, devices, streams and arrays.
#include <nanobind/stl/tuple.h>

#include "module.hpp"

namespace ringmill::python {
namespace {

using namespace nb::literals;
using AnyArray = nb::ndarray<nb::ro>;

void bind_errors(nb::module_& module) {
    const nb::exception<Error> error(module, "Error");
    const auto also = [](nb::handle own, PyObject* standard) { return nb::make_tuple(own, nb::handle(standard)); };
    const nb::exception<InputError> input_error(module, "InputError", also(error, PyExc_ValueError));
    const nb::exception<Rejected> rejected(module, "Rejected", error);
    const nb::exception<DeviceError> device_error(module, "DeviceError", also(error, PyExc_RuntimeError));
    const nb::exception<OutOfMemory> out_of_memory(module, "OutOfMemory", also(device_error, PyExc_MemoryError));
}

void bind_devices(nb::module_& module) {
    nb::class_<DeviceInfo>(module, "DeviceInfo", "A processor. Its id is what a `device` argument takes.")
        .def_ro("id", &DeviceInfo::id)
        .def_ro("name", &DeviceInfo::name)
        .def_ro("is_gpu", &DeviceInfo::is_gpu)
        .def_ro("compute_units", &DeviceInfo::compute_units)
        .def_ro("memory_bytes", &DeviceInfo::memory_bytes)
        .def("__repr__", [](const DeviceInfo& info) { return "<" + info.id + ", " + info.name + ">"; });
    module.def(
        "devices",
        [] {
            std::vector<DeviceInfo> all;
            for (const BackendReport& report : survey_devices())
                all.insert(all.end(), report.devices.begin(), report.devices.end());
            return all;
        },
        WithoutGil());
    nb::class_<Device>(module, "Device")
        .def_static(
            "open", [](const std::string& name) { return Device::open(name); }, WithoutGil())
        .def_prop_ro("info", &Device::info)
        .def("idle_memory_bytes", &Device::idle_memory_bytes)
        .def("release_idle_memory", &Device::release_idle_memory, WithoutGil());
}

std::span<std::byte> bytes_of(const AnyArray& array) {
    for (std::size_t axis = array.ndim(), step = 1; axis-- > 0 && array.size() != 0; step *= array.shape(axis)) {
        if (array.shape(axis) != 1 && array.stride(axis) != static_cast<std::int64_t>(step)) {
            throw InputError("the array is not contiguous in row-major order");
        }
    }
    return {static_cast<std::byte*>(const_cast<void*>(array.data())), array.nbytes()};
}

Array like(const AnyArray& array, Buffer<std::byte> bytes) {
    return {std::move(bytes), array.itemsize(),
            array.dtype().code == static_cast<std::uint8_t>(nb::dlpack::dtype_code::Int)};
}

Array view(const Stream& stream, const AnyArray& array) {
    const std::span<std::byte> bytes = bytes_of(array);
    Array viewed = like(array, Buffer<std::byte>::wrap(stream.device(), bytes.data(), bytes.size()));
    viewed.owner = array;
    return viewed;
}

/// For another library to take by DLPack. It keeps the memory alive.
nb::ndarray<nb::array_api> lend(const Array& array, const std::vector<std::size_t>& shape, int gpu) {
    const auto code = array.is_signed ? nb::dlpack::dtype_code::Int : nb::dlpack::dtype_code::UInt;
    const nb::capsule owner(new Array(array), [](void* held) noexcept { delete static_cast<Array*>(held); });
    return {array.bytes.data(),
            shape.size(),
            shape.data(),
            owner,
            nullptr,
            {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * array.item_bytes), 1},
            nb::device::cuda::value,
            gpu};
}

/// A host array as a batch: its items' length and degree, and whether they are columns.
using HostItems = std::tuple<AnyArray, std::size_t, unsigned, bool>;

template <typename Byte>
BasicHostBatch<Byte> host_batch(const HostItems& items) {
    const auto& [array, length, degree, row_major] = items;
    return {bytes_of(array),
            array.itemsize(),
            length,
            {.arrangement = row_major ? Arrangement::row_major : Arrangement::contiguous, .degree = degree}};
}

/// Calls run(stream, inputs..., output) for each part. Python sees Ctrl-C in that call.
void map(const Stream& stream, const std::vector<HostItems>& inputs, const HostItems& output, nb::handle run) {
    std::vector<ConstHostBatch> batches;
    for (const HostItems& each : inputs) batches.push_back(host_batch<const std::byte>(each));
    const auto array_of = [](const HostItems& items, const BatchPart& part) {
        Array array = like(std::get<0>(items), part.bytes);
        array.layout = part.layout;
        return array;
    };
    const GilRelease release;
    map_on_host(stream, batches, host_batch<std::byte>(output),
                [&](const Stream& on, std::span<const BatchPart> in, const BatchPart& out) {
                    std::vector<Array> arrays;
                    for (std::size_t i = 0; i < in.size(); ++i) arrays.push_back(array_of(inputs[i], in[i]));
                    arrays.push_back(array_of(output, out));
                    try {
                        Callback{run}(on, arrays);
                    } catch (const nb::python_error& error) {
                        const nb::gil_scoped_acquire gil;
                        if (error.matches(PyExc_MemoryError)) throw OutOfMemory(nb::str(error.value()).c_str());
                        throw;
                    }
                });
}

void bind_memory(nb::module_& module) {
    nb::class_<Array>(module, "Array")
        .def("arrange",
             [](Array& array, bool row_major, unsigned degree) {
                 array.layout = {.arrangement = row_major ? Arrangement::row_major : Arrangement::contiguous,
                                 .degree = degree};
             })
        .def("lend", lend);
    nb::class_<Stream>(module, "Stream")
        .def(nb::init<const Device&>())
        .def_static("wrap",
                    [](const Device& device, std::uintptr_t native) {
                        return Stream::wrap(device,
                                            reinterpret_cast<void*>(native));  // NOLINT(performance-no-int-to-ptr)
                    })
        .def("synchronize", &Stream::synchronize, WithoutGil())
        .def("wait_for", [](const Stream& stream, const Stream& other) { stream.wait_for(other.record()); })
        .def("map", map, "inputs"_a.noconvert(), "output"_a.noconvert(), "run"_a)
        .def("view", view, "array"_a.noconvert())
        .def("allocate",
             [](const Stream& stream, std::size_t count, std::size_t item_bytes, bool is_signed, bool lasting) {
                 const std::size_t bytes = count * item_bytes;
                 return Array{lasting ? Buffer<std::byte>(stream.device(), bytes) : stream.scratch<std::byte>(bytes),
                              item_bytes, is_signed};
             })
        .def(
            "upload",
            [](const Stream& stream, const AnyArray& from) {
                Array to = like(from, stream.scratch<std::byte>(from.nbytes()));
                stream.upload(to.bytes, bytes_of(from));
                return to;
            },
            "array"_a.noconvert(), WithoutGil())
        .def(
            "keep",
            [](const Stream& stream, const AnyArray& from) {
                Array to = like(from, Buffer<std::byte>(stream.device(), from.nbytes()));
                stream.upload(to.bytes, bytes_of(from));
                return to;
            },
            "array"_a.noconvert(), WithoutGil())
        .def(
            "download",
            [](const Stream& stream, const nb::ndarray<nb::device::cpu>& to, const Array& from) {
                stream.download(bytes_of(AnyArray(to)), from.bytes);
            },
            "to"_a.noconvert(), "array"_a, WithoutGil());
}

}  // namespace
}  // namespace ringmill::python

NB_MODULE(_core, module) {
    using namespace ringmill::python;
    // Cached plans and streams live until the interpreter has ended.
    nb::set_leak_warnings(false);
    module.attr("version") = std::string(ringmill::version());
    for (const auto bind : {bind_errors, bind_devices, bind_memory, bind_polynomials, bind_proving, bind_lattices,
                            bind_rings, bind_gfn, bind_kernels})
        bind(module);
}
