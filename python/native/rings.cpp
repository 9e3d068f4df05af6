// Rings, the bare hash, and vectors with a prime for each row.
#include <nanobind/stl/tuple.h>

#include <algorithm>

#include "module.hpp"

namespace ringmill::python {
namespace {

using namespace nb::literals;

std::span<const std::byte> bytes_in(const HostBytes& given) {
    return std::as_bytes(std::span(given.data(), given.size()));
}

template <typename Result = ConstDigits>
Result digits(const Array& array) {
    Result result = array.bytes;
    result.type = {static_cast<unsigned>(8 * array.item_bytes), array.is_signed};
    return result;
}

Decomposition decomposition(unsigned bits) { return {bits, Decomposition::Layout::by_element}; }

void bind_ring(nb::module_& module) {
    nb::class_<Ring>(module, "Ring")
        .def("__init__", [](Ring* self, const Device& device, const Field& field, std::size_t degree,
                            int middle) { new (self) Ring(device, field, degree, static_cast<MiddleTerm>(middle)); })
        .def_ro_static("max_projection_rows", &Ring::max_projection_rows)
        .def("digit_count", &Ring::digit_count)
        .def(
            "multiply",
            [](const Ring& ring, const Stream& stream, const Array& a, const Array& b, const Array& out) {
                ring.multiply(stream, digits(a), digits(b), digits<Digits>(out));
            },
            WithoutGil())
        .def(
            "combine",
            [](const Ring& ring, const Stream& stream, const Array& factors, const Array& vectors, const Array& out) {
                ring.combine(stream, digits(factors), digits(vectors), digits<Digits>(out));
            },
            WithoutGil())
        .def(
            "decompose",
            [](const Ring& ring, const Stream& stream, const Array& in, const Array& out, unsigned bits) {
                ring.decompose(stream, digits(in), digits<Digits>(out), decomposition(bits));
            },
            WithoutGil())
        .def(
            "recompose",
            [](const Ring& ring, const Stream& stream, const Array& in, const Array& out, unsigned bits) {
                ring.recompose(stream, digits(in), digits<Digits>(out), decomposition(bits));
            },
            WithoutGil())
        .def(
            "automorphism",
            [](const Ring& ring, std::int64_t k, const Stream& stream, const Array& in, const Array& out) {
                ring.automorphism(stream, digits(in), k, digits<Digits>(out));
            },
            WithoutGil())
        .def(
            "challenges",
            [](const Ring& ring, const HostBytes& seed, std::size_t ones, std::size_t twos, std::optional<double> bound,
               const nb::ndarray<std::int8_t, nb::ndim<2>, nb::c_contig, nb::device::cpu>& out) {
                std::ranges::copy(ring.challenges(bytes_in(seed), out.shape(0), {ones, twos, bound}), out.data());
            },
            "seed"_a, "ones"_a, "twos"_a, "bound"_a.none(), "out"_a.noconvert(), WithoutGil())
        .def(
            "project",
            [](const Ring& ring, const Stream& stream, const HostBytes& seed, const Array& in, const Array& out,
               bool transposed) {
                (ring.*(transposed ? &Ring::project_transposed : &Ring::project))(stream, bytes_in(seed), digits(in),
                                                                                  digits<Digits>(out));
            },
            WithoutGil())
        .def(
            "norms",
            [](const Ring& ring, const Stream& stream, const Array& in) {
                const Norms norms = ring.norms(stream, digits(in));
                return std::tuple(norms.infinity, norms.squared[0], norms.squared[1], norms.squared_top,
                                  norms.euclidean);
            },
            WithoutGil());
}

template <typename Word>
void make_hash(AjtaiHash* self, const Device& device, const Field& field,
               const nb::ndarray<const Word, nb::ndim<3>, nb::c_contig, nb::device::cpu>& key, unsigned bits,
               bool is_signed, int middle) {
    const AjtaiShape shape{
        key.shape(2), key.shape(0), key.shape(1), {bits, is_signed}, static_cast<MiddleTerm>(middle)};
    new (self) AjtaiHash(device, field, shape, std::span(key.data(), key.size()));
}

void bind_hash(nb::module_& module) {
    nb::class_<AjtaiHash>(module, "AjtaiHash")
        .def("__init__", make_hash<u32>, WithoutGil())
        .def("__init__", make_hash<u64>, WithoutGil())
        .def(
            "hash",
            [](const AjtaiHash& hash, const Stream& stream, const Array& messages, const Array& out) {
                hash.hash(stream, digits(messages), digits<Digits>(out));
            },
            WithoutGil());
    module.def(
        "sis_security",
        [](double modulus, u64 rows, u64 columns, std::optional<double> infinity, std::optional<double> euclidean) {
            const Security security = estimate_security(SisProblem{modulus, rows, columns, infinity, euclidean});
            return std::tuple(security.infinity_bits, security.euclidean_bits);
        },
        "modulus"_a, "rows"_a, "columns"_a, "infinity"_a.none(), "euclidean"_a.none(), WithoutGil());
}

template <auto operation, typename... Arrays>
void on_rows(const RnsOps& plan, std::size_t length, const Stream& stream, const Arrays&... arrays) {
    (plan.*operation)(stream, length, arrays.words()...);
}

void bind_rns(nb::module_& module) {
    nb::class_<RnsOps>(module, "RnsOps")
        .def("__init__", [](RnsOps* self, const Device& device, const std::vector<Field>& primes,
                            bool montgomery) { new (self) RnsOps(device, primes, form(montgomery)); })
        .def("add", on_rows<&RnsOps::add, Array, Array, Array>, WithoutGil())
        .def("subtract", on_rows<&RnsOps::subtract, Array, Array, Array>, WithoutGil())
        .def("multiply", on_rows<&RnsOps::multiply, Array, Array, Array>, WithoutGil())
        .def("invert", on_rows<&RnsOps::invert, Array, Array>, WithoutGil())
        .def("powers", on_rows<&RnsOps::powers, Array, Array>, WithoutGil())
        .def("sum", on_rows<&RnsOps::sum, Array, Array>, WithoutGil());
}

}  // namespace

void bind_rings(nb::module_& module) {
    for (const auto bind : {bind_ring, bind_hash, bind_rns}) bind(module);
}

}  // namespace ringmill::python
