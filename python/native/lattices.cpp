// Lattice commitments, trees and openings.
#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>

#include <algorithm>

#include "module.hpp"

namespace ringmill::python {
namespace {

using Path = std::filesystem::path;
using Message = std::variant<Array, HostBytes, Path>;

/// Long host memory is read a piece at a time, so that it can be interrupted too.
std::variant<Buffer<std::byte>, std::span<const std::byte>, SeekableSource> source_of(const Message& message,
                                                                                      const Stop& stop) {
    if (const auto* array = std::get_if<Array>(&message)) return array->bytes;
    if (const auto* path = std::get_if<Path>(&message)) return SeekableSource::file(*path);
    const auto& host = std::get<HostBytes>(message);
    const auto bytes = std::as_bytes(std::span(host.data(), host.size()));
    if (bytes.size() < 1U << 26) return bytes;
    const auto read = [bytes, &stop](u64 offset, std::span<std::byte> into) {
        if (stop) throw Interrupted("Stopped");
        std::ranges::copy(bytes.subspan(offset, into.size()), into.begin());
    };
    return SeekableSource{read, bytes.size()};
}

MessageView view_of(const Message& message, const Stop& stop) {
    return std::visit([](const auto& source) { return MessageView(source); }, source_of(message, stop));
}

/// Calls `use` with a message that is read once, in order. A path may then be a pipe's.
template <typename Use>
auto read_once(const Message& message, Use use) {
    return interruptibly([&](const Stop& stop) {
        if (const auto* path = std::get_if<Path>(&message)) return use(ByteSource::file(*path));
        return std::visit(
            [&]<typename View>(const View& view) {
                if constexpr (std::is_same_v<View, SeekableSource>) {
                    return use(ByteSource{[&view, done = u64{0}](std::span<std::byte> into) mutable {
                                              const std::size_t count = std::min<u64>(into.size(), view.size - done);
                                              view.read(std::exchange(done, done + count), into.first(count));
                                              return count;
                                          },
                                          view.size});
                } else {
                    return use(view);
                }
            },
            source_of(message, stop));
    });
}

nb::bytes to_bytes(std::span<const std::byte> bytes) { return nb::bytes(bytes.data(), bytes.size()); }

nb::ndarray<nb::numpy, u32, nb::ndim<1>> to_numpy(std::vector<u32> words) {
    auto* held = new std::vector(std::move(words));
    return {held->data(), {held->size()}, nb::capsule(held, [](void* all) noexcept {
                delete static_cast<std::vector<u32>*>(all);
            })};
}

void bind_keys(nb::module_& module) {
    using Parameters = CommitParameters;
    nb::class_<Parameters>(module, "CommitParameters")
        .def_static("preset", [](const std::string& name) { return Parameters::preset(name); })
        .def_rw("modulus", &Parameters::modulus)
        .def_rw("degree", &Parameters::degree)
        .def_rw("rank", &Parameters::rank)
        .def_rw("digit_bits", &Parameters::digit_bits)
        .def_rw("block_elements", &Parameters::block_elements)
        .def_rw("seed", &Parameters::seed)
        .def(
            "security",
            [](const Parameters& parameters) {
                const Security security = estimate_security(parameters);
                return std::pair(security.infinity_bits, security.euclidean_bits);
            },
            WithoutGil())
        .def(
            "require_acceptable",
            [](const Parameters& parameters, bool allow_weak) {
                CommitKey::require_acceptable(parameters, {allow_weak});
            },
            WithoutGil());
    nb::class_<Commitment>(module, "Commitment")
        .def_ro("parameters", &Commitment::parameters)
        .def_ro("length", &Commitment::length)
        .def("value", [](const Commitment& commitment) { return to_numpy(commitment.value); })
        .def("digest", &Commitment::digest)
        .def("to_json", &Commitment::to_json)
        .def_static("from_json", [](const std::string& text) { return Commitment::from_json(text); })
        .def("save", &Commitment::save, WithoutGil())
        .def_static("load", [](const Path& path) {
            return interruptibly([&](const Stop& /*stop*/) { return Commitment::load(path); });
        });
    nb::class_<CommitKey>(module, "CommitKey")
        .def(
            "__init__",
            [](CommitKey* self, const Device& device, const Parameters& parameters, bool allow_weak) {
                new (self) CommitKey(device, parameters, {allow_weak});
            },
            WithoutGil())
        .def("matrix", [](const CommitKey& key, std::size_t columns) { return to_numpy(key.matrix(columns)); })
        .def("commit",
             [](const CommitKey& key, const Stream& stream, const Message& message) {
                 return read_once(message, [&](const auto& any) { return key.commit(stream, any); });
             })
        .def("tree",
             [](const CommitKey& key, const Stream& stream, const Message& message) {
                 return read_once(message, [&](const auto& any) { return CommitTree(key, stream, any); });
             })
        .def("verify",
             [](const CommitKey& key, const Stream& stream, const Commitment& commitment, const HostBytes& given) {
                 const auto bytes = std::as_bytes(std::span(given.data(), given.size()));
                 const Opening opening({bytes.begin(), bytes.end()});
                 const auto opened =
                     interruptibly([&](const Stop& /*stop*/) { return opening.verify(key, stream, commitment); });
                 return std::pair(opening.range().offset, to_bytes(opened));
             });
}

void bind_trees(nb::module_& module) {
    nb::class_<CommitTree>(module, "CommitTree")
        .def_static("load", &CommitTree::load, WithoutGil())
        .def("save", &CommitTree::save, WithoutGil())
        .def("commitment", &CommitTree::commitment)
        .def("block_hashes", [](const CommitTree& tree) { return to_numpy(tree.block_hashes()); })
        .def("open",
             [](const CommitTree& tree, const CommitKey& key, const Stream& stream, const Message& message, u64 offset,
                u64 length) {
                 return to_bytes(interruptibly([&](const Stop& stop) {
                                     return tree.open(key, stream, view_of(message, stop), {offset, length});
                                 }).bytes());
             })
        .def(
            "update",
            [](CommitTree& tree, const CommitKey& key, const Stream& stream, const Message& message, u64 offset,
               std::optional<u64> length) {
                interruptibly([&](const Stop& stop) {
                    const MessageView view = view_of(message, stop);
                    tree.update(key, stream, view,
                                {offset, length.value_or(view.size() - std::min(offset, view.size()))});
                });
            },
            nb::arg("key"), nb::arg("stream"), nb::arg("message"), nb::arg("offset"), nb::arg("length").none());
}

}  // namespace

void bind_lattices(nb::module_& module) {
    for (const auto bind : {bind_keys, bind_trees}) bind(module);
}

}  // namespace ringmill::python
