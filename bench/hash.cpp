// Merkle trees, and the steps of the polynomial commitment.
#include <fmt/format.h>

#include "bench/bench.hpp"
#include "bench/data.hpp"
#include "fri/layers.hpp"
#include "ringmill/error.hpp"
#include "selftest/schoolbook_hash.hpp"

namespace ringmill::bench {
namespace {

/// Words are in Montgomery form for the 31-bit fields, as in Plonky3 and the peers.
struct Hashes {
    Hashes(const Device& device, const Field& of, const Poseidon2Options& for_leaves, unsigned node_width)
        : field(of),
          numbers(Extension::standard(of)),
          form(of.element_bytes() == 4 ? Form::montgomery : Form::canonical),
          leaves(device, of, in_form(for_leaves)),
          nodes(node_width == for_leaves.width ? leaves : Poseidon2(device, of, in_form({node_width}))),
          library(leaves, nodes),
          model{schoolbook::Permutation(leaves), schoolbook::Permutation(nodes),
                for_leaves.width - library.digest_words(), library.digest_words()} {}

    [[nodiscard]] Poseidon2Options in_form(Poseidon2Options options) const {
        options.form = form;
        return options;
    }

    [[nodiscard]] Words plain(Words words) const {
        const u64 inverse = form == Form::montgomery ? numbers.power(pow2(32), numbers.p - 2) : 1;
        for (u64& word : words) word = multiply(word, inverse, numbers.p);
        return words;
    }

    /// Whether the opened row, with its path, leads to the root by the definition.
    [[nodiscard]] bool leads_to_root(const Stream& stream, const MerkleTree& tree, size_t index,
                                     const Words& row) const {
        return model.root(plain(row), index, plain(tree.open(stream, index).path)) == plain(tree.cap(stream));
    }

    Field field;
    schoolbook::Numbers numbers;
    Form form;
    Poseidon2 leaves, nodes;
    MerkleHash library;
    schoolbook::Hash model;
};

template <typename Word>
struct RandomMatrix {
    RandomMatrix(const Stream& stream, const Field& field, const MatrixShape& of, Arrangement arranged)
        : shape(of),
          arrangement(arranged),
          words(random_words<Word>(of.height * of.width, field.modulus().to_u64(), 1)),
          on_device{{stream.upload(words), {arranged}}, of.height} {}

    [[nodiscard]] Words row(size_t index) const {
        Words result;
        for (size_t j = 0; j < shape.width; ++j)
            result.push_back(
                words[arrangement == Arrangement::row_major ? index * shape.width + j : j * shape.height + index]);
        return result;
    }

    [[nodiscard]] std::array<size_t, 3> checked_rows() const { return {0, shape.height / 3, shape.height - 1}; }

    MatrixShape shape;
    Arrangement arrangement;
    std::vector<Word> words;
    Matrix on_device;
};

template <typename Word = u32>
auto time_tree(const Field& field, const Poseidon2Options& leaves, unsigned node_width, MatrixShape shape,
               Arrangement arrangement = Arrangement::contiguous) {
    return [=](const Stream& stream) {
        const RandomMatrix<Word> matrix(stream, field, shape, arrangement);
        const Stopwatch setup;
        const Hashes hashes(stream.device(), field, leaves, node_width);
        MerkleTree tree(hashes.library, stream, {matrix.on_device});
        stream.synchronize();
        Result result{.checked = true, .setup_seconds = setup.seconds()};
        result.timing = measure(stream, [&] { tree = MerkleTree(hashes.library, stream, {matrix.on_device}); });
        for (const size_t index : matrix.checked_rows())
            result.checked &= hashes.leads_to_root(stream, tree, index, matrix.row(index));
        return result;
    };
}

/// The values at z are random, since the time does not depend on their being true.
Result time_reduction(const Stream& stream) {
    const Hashes hashes(stream.device(), Field::babybear(), {16}, 16);
    const schoolbook::Numbers& in = hashes.numbers;
    const RandomMatrix<u32> matrix(stream, hashes.field, {pow2(21), 128}, Arrangement::contiguous);
    const fri::Scheme scheme(hashes.library, {});
    const Words alpha = random_words<u64>(4, in.p, 2), z = random_words<u64>(4, in.p, 3),
                values = random_words<u64>(4 * matrix.shape.width, in.p, 4);
    const Buffer<u32> layer(stream.device(), 4 * matrix.shape.height);
    const View view = view_of("reduce", stream.device(), matrix.on_device, 4);
    Result result{.checked = true};
    result.timing = measure(stream, [&] {
        fri::Reduction(scheme, stream, {alpha[0], alpha[1], alpha[2], alpha[3]}, view.count)
            .add(view, std::array{Element::of(z)}, values, layer.as<std::byte>());
    });
    for (const size_t index : matrix.checked_rows()) {
        const Words row = matrix.row(index);
        Words sum = in.embed(0);
        for (size_t j = row.size(); j-- > 0;)
            sum = in.times_plus(sum, alpha, in.minus({&values[4 * j], &values[4 * j] + 4}, in.embed(row[j])));
        const u64 x = multiply(31, in.power(31, (in.p - 1) / view.length * reverse_bits(index, 21)), in.p);
        const std::vector<u32> actual = stream.download(layer.slice(4 * index, 4));
        result.checked &= in.times({actual.begin(), actual.end()}, in.minus(hashes.plain(z), in.embed(x))) == sum;
    }
    return result;
}

/// A row-major KoalaBear trace, with Plonky3's usual hash and the default parameters.
struct Trace {
    explicit Trace(const Stream& on) : stream(on) {}

    /// The value of the polynomial that has a column as its values on the subgroup, by the barycentric formula.
    [[nodiscard]] u64 extended_value(size_t column, size_t index) const {
        const schoolbook::Numbers& in = hashes.numbers;
        const size_t n = matrix.shape.height;
        const u64 x = multiply(3, in.power(3, (in.p - 1) / (2 * n) * reverse_bits(index, floor_log2(2 * n))), in.p);
        u64 numerator = 0, denominator = 1, point = 1;
        for (size_t i = 0; i < n; ++i, point = multiply(point, root, in.p)) {
            const u64 gap = x + in.p - point;
            numerator = in.times_plus(
                numerator, gap,
                multiply(multiply(point, matrix.words[i * matrix.shape.width + column], in.p), denominator, in.p));
            denominator = multiply(denominator, gap, in.p);
        }
        return multiply(multiply(numerator, in.power(x, n) + in.p - 1, in.p),
                        in.power(multiply(denominator, n, in.p), in.p - 2), in.p);
    }

    const Stream& stream;
    Hashes hashes{stream.device(), Field::koalabear(), {24}, 16};
    RandomMatrix<u32> matrix{stream, hashes.field, {pow2(20), 128}, Arrangement::row_major};
    u64 root = hashes.numbers.power(3, (hashes.numbers.p - 1) / matrix.shape.height);
    FriPcs pcs{hashes.library};
    CommittedMatrices committed = pcs.commit(stream, {matrix.on_device});
};

Result time_commitment(const Stream& stream) {
    Trace trace(stream);
    Result result{measure(stream, [&] { trace.committed = trace.pcs.commit(stream, {trace.matrix.on_device}); }), true};
    for (const size_t index : {size_t{5}, 2 * trace.matrix.shape.height - 3}) {
        const Words row = trace.committed.tree().open(stream, index).rows[0];
        result.checked &= trace.hashes.leads_to_root(stream, trace.committed.tree(), index, row) &&
                          row[index % 128] == trace.extended_value(index % 128, index);
    }
    return result;
}

/// Each sample has another transcript, so that the luck of the grinding is averaged.
Result time_opening_proof(const Stream& stream) {
    const Trace trace(stream);
    const Element z{1, 2, 3, 4};
    const OpeningPoints points{{z, trace.pcs.field().multiply(z, trace.root)}};
    Challenger start(trace.hashes.leaves);
    start.observe(trace.committed.cap(stream));
    FriProof proof;
    const Timing timing = measure_wall(stream, [&] {
        start.observe_number(1);
        Challenger challenger = start;
        proof = trace.pcs.open(stream, {{trace.committed, points}}, challenger);
    });
    try {
        trace.pcs.verify({{trace.committed.cap(stream), trace.committed.shapes(), points}}, proof, start);
    } catch (const Rejected&) {
        return {timing, false};
    }
    return {timing, true};
}

Result time_evaluation(const Stream& stream) {
    const Field field = Field::koalabear();
    const schoolbook::Numbers in(Extension::standard(field));
    const RandomMatrix<u32> coefficients(stream, field, {pow2(20), 128}, Arrangement::row_major);
    const Batch values{Buffer<u32>(stream.device(), coefficients.words.size()), {Arrangement::row_major}};
    Ntt(stream.device(), field, {.log_size = 20}).forward(stream, coefficients.on_device.columns, values);
    const Words z = random_words<u64>(4, in.p, 2);
    const Barycentric plan(stream.device(), Extension::standard(field), {.log_size = 20});
    const Batch weights{Buffer<u32>(stream.device(), 4 * pow2(20)), {.degree = 4}};
    const Buffer<u32> results(stream.device(), size_t{4} * 128);
    plan.weights(stream, Element::of(z), weights);
    Result result{measure(stream, [&] { plan.evaluate_with(stream, values, weights, {results, 4}); }), true};
    for (const size_t j : {0, 127}) {
        Words value = in.embed(0);
        for (size_t i = pow2(20); i-- > 0;) value = in.times_plus(value, z, in.embed(coefficients.words[128 * i + j]));
        result.checked &= std::ranges::equal(stream.download(results.slice(4 * j, 4)), value);
    }
    return result;
}

}  // namespace

std::vector<Case> hash_cases() {
    const Field koalabear = Field::koalabear(), babybear = Field::babybear();
    const MatrixShape wide{pow2(21), 128};
    // boojum's layers. Its round constants differ from these, which has no bearing on the time.
    const Poseidon2Options boojum{.width = 12,
                                  .diagonal = {16, 16384, 2048, 256, 1, 32, 4, 512, 8192, 64, 8, 4096},
                                  .matrix = {5, 7, 1, 3, 4, 6, 1, 1, 1, 3, 5, 7, 1, 1, 4, 6}};
    std::vector<Case> cases{
        {"merkle/koalabear/w16/2^21x128", time_tree(koalabear, {16}, 16, wide)},
        {"merkle/koalabear/w16/2^21x128/row-major", time_tree(koalabear, {16}, 16, wide, Arrangement::row_major)},
        {"merkle/koalabear/w16/2^21x128/no-fp64", time_tree(koalabear, {16}, 16, wide), "", {.fp64 = false}},
        {"merkle/koalabear/w16/2^22x8", time_tree(koalabear, {16}, 16, {pow2(22), 8})},
        {"merkle/babybear/w16/2^21x128", time_tree(babybear, {16}, 16, wide)},
        {"merkle/babybear/w16/2^21x128/no-fp64", time_tree(babybear, {16}, 16, wide), "", {.fp64 = false}},
        {"merkle/babybear/w24/2^21x128", time_tree(babybear, {24}, 24, wide)},
        {"merkle/goldilocks/w12/2^21x128", time_tree<u64>(Field::goldilocks(), boojum, 12, wide)},
        {"reduce/babybear/2^21x128", time_reduction},
        {"evaluate/koalabear/2^20x128/base-at-ext/row-major", time_evaluation},
        {"pcs/koalabear/2^20x128/commit", time_commitment},
        {"pcs/koalabear/2^20x128/open", time_opening_proof}};
    for (const unsigned width : {16, 24}) {
        add_cpu_cases(cases, fmt::format("merkle/koalabear/w{}/2^20x64/row-major", width),
                      time_tree(koalabear, {width}, 16, {pow2(20), 64}, Arrangement::row_major));
    }
    return cases;
}

}  // namespace ringmill::bench
