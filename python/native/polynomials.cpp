// Fields, transforms, evaluation and vectors.
#include "module.hpp"

namespace ringmill::python {
namespace {

using namespace nb::literals;

/// On the device, or one element's coefficients.
using Given = std::variant<Array, std::vector<u64>>;

Values values(const Array& array) { return Values(array.batch()); }

Operand operand(const Given& given) {
    if (const auto* array = std::get_if<Array>(&given)) return values(*array);
    return Element::of(std::get<std::vector<u64>>(given));
}

Order order(bool bit_reversed) { return bit_reversed ? Order::bit_reversed : Order::natural; }

void bind_fields(nb::module_& module) {
    nb::class_<Field>(module, "Field")
        .def_static("parse", [](const std::string& text) { return Field::parse(text); })
        .def_static("named", &Field::named)
        .def_prop_ro("name", &Field::name)
        .def_prop_ro("modulus", [](const Field& field) { return field.modulus().to_u64(); })
        .def_prop_ro("generator", [](const Field& field) { return field.generator().to_u64(); })
        .def_prop_ro("two_adicity", &Field::two_adicity)
        .def("root_of_unity",
             [](const Field& field, unsigned log_order) { return field.root_of_unity(log_order).to_u64(); });
    nb::class_<Extension>(module, "Extension")
        .def(nb::init<Field>())
        .def(nb::init<Field, unsigned, u64>())
        .def_static("standard", &Extension::standard)
        .def_prop_ro("degree", &Extension::degree)
        .def_prop_ro("constant", [](const Extension& field) { return field.constant().to_u64(); });
}

template <bool inverse, auto batch>
void transform(const Ntt& plan, const Stream& stream, const Array& in, const Array& out) {
    inverse ? plan.inverse(stream, (in.*batch)(), (out.*batch)()) : plan.forward(stream, (in.*batch)(), (out.*batch)());
}

void bind_transforms(nb::module_& module) {
    nb::class_<Ntt>(module, "Ntt")
        .def("__init__",
             [](Ntt* self, const Device& device, const std::vector<Field>& primes, bool is_list, unsigned log_size,
                bool reversed_in, bool reversed_out, u64 shift, const std::vector<u64>& roots, bool negacyclic,
                unsigned log_block) {
                 const NttOptions options{log_size,   order(reversed_in), order(reversed_out),         shift, {},
                                          negacyclic, log_block,          {roots.begin(), roots.end()}};
                 new (self) Ntt(is_list ? Ntt(device, primes, options) : Ntt(device, primes.at(0), options));
             })
        .def("forward", transform<false, &Array::batch>, WithoutGil())
        .def("inverse", transform<true, &Array::batch>, WithoutGil())
        .def("forward_rows", transform<false, &Array::words>, WithoutGil())
        .def("inverse_rows", transform<true, &Array::words>, WithoutGil())
        .def(
            "multiply",
            [](const Ntt& plan, const Stream& stream, const Array& a, const Array& b, const Array& out) {
                plan.multiply(stream, a.words(), b.words(), out.words());
            },
            WithoutGil());
    nb::class_<BitReversal>(module, "BitReversal")
        .def(nb::init<const Device&, const Field&, unsigned>())
        .def(
            "apply",
            [](const BitReversal& plan, const Stream& stream, const Array& in, const Array& out) {
                plan.apply(stream, in.batch(), out.batch());
            },
            WithoutGil());

    using Lde = LowDegreeExtension;
    nb::class_<Lde>(module, "LowDegreeExtension")
        .def(
            "__init__",
            [](Lde* self, const Device& device, const Field& field, unsigned log_size, unsigned log_factor,
               bool reversed_in, bool reversed_out, std::optional<u64> shift, std::optional<u64> root,
               bool from_coefficients) {
                new (self) Lde(
                    device, field,
                    {log_size, log_factor, order(reversed_in), order(reversed_out), shift, root, from_coefficients});
            },
            "device"_a, "field"_a, "log_size"_a, "log_factor"_a, "reversed_in"_a, "reversed_out"_a, "shift"_a.none(),
            "root"_a.none(), "from_coefficients"_a)
        .def(
            "extend",
            [](const Lde& plan, const Stream& stream, const Array& in, const Array& out) {
                plan.extend(stream, in.batch(), out.batch());
            },
            WithoutGil())
        .def(
            "extend_coset",
            [](const Lde& plan, std::size_t coset, const Stream& stream, const Array& in, const Array& out) {
                plan.extend_coset(stream, in.batch(), coset, out.batch());
            },
            WithoutGil());
}

void bind_evaluation(nb::module_& module) {
    using Plan = Barycentric;
    nb::class_<Plan>(module, "Barycentric")
        .def(
            "__init__",
            [](Plan* self, const Device& device, const Extension& field, unsigned log_size, bool reversed, u64 shift,
               std::optional<u64> root, bool montgomery) {
                new (self) Plan(device, field, {log_size, order(reversed), shift, root, form(montgomery)});
            },
            "device"_a, "field"_a, "log_size"_a, "reversed"_a, "shift"_a, "root"_a.none(), "montgomery"_a)
        .def(
            "weights",
            [](const Plan& plan, const Stream& stream, const Given& point, const Array& out) {
                plan.weights(stream, operand(point), out.batch());
            },
            WithoutGil())
        .def(
            "evaluate",
            [](const Plan& plan, const Stream& stream, const Array& in, const Given& point, const Array& out) {
                plan.evaluate(stream, in.batch(), operand(point), values(out));
            },
            WithoutGil())
        .def(
            "evaluate_with",
            [](const Plan& plan, const Stream& stream, const Array& in, const Array& weights, const Array& out) {
                plan.evaluate_with(stream, in.batch(), weights.batch(), values(out));
            },
            WithoutGil())
        .def(
            "quotient",
            [](const Plan& plan, const Stream& stream, const Array& in, const Given& z, const Given& at_z,
               const Array& out) { plan.quotient(stream, values(in), operand(z), operand(at_z), values(out)); },
            WithoutGil());
}

template <auto operation>
void binary(const VectorOps& plan, const Stream& stream, const Given& a, const Given& b, const Array& out) {
    (plan.*operation)(stream, operand(a), operand(b), values(out));
}

template <auto operation>
void unary(const VectorOps& plan, const Stream& stream, const Given& a, const Array& out) {
    (plan.*operation)(stream, operand(a), values(out));
}

void bind_vectors(nb::module_& module) {
    nb::class_<VectorOps>(module, "VectorOps")
        .def("__init__", [](VectorOps* self, const Device& device, const Extension& field,
                            bool montgomery) { new (self) VectorOps(device, field, form(montgomery)); })
        .def("add", binary<&VectorOps::add>, WithoutGil())
        .def("subtract", binary<&VectorOps::subtract>, WithoutGil())
        .def("multiply", binary<&VectorOps::multiply>, WithoutGil())
        .def("invert", unary<&VectorOps::invert>, WithoutGil())
        .def("powers", unary<&VectorOps::powers>, WithoutGil())
        .def(
            "sum",
            [](const VectorOps& plan, const Stream& stream, const Array& a, const Array& out) {
                plan.sum(stream, values(a), values(out));
            },
            WithoutGil())
        .def(
            "dot",
            [](const VectorOps& plan, const Stream& stream, const Array& a, const Array& b, const Array& out) {
                plan.dot(stream, values(a), values(b), values(out));
            },
            WithoutGil())
        .def(
            "evaluate",
            [](const VectorOps& plan, const Stream& stream, const Array& in, std::size_t length, const Given& point,
               const Array& out) { plan.evaluate(stream, in.batch(), length, operand(point), values(out)); },
            WithoutGil());
}

}  // namespace

void bind_polynomials(nb::module_& module) {
    for (const auto bind : {bind_fields, bind_transforms, bind_evaluation, bind_vectors}) bind(module);
}

}  // namespace ringmill::python
