// One round of folding over Goldilocks. The prover hashes short vectors s_j to t_j = A s_j, projects them, and sends
// z = sum of c_j s_j for short challenges c_j. A verifier checks that A z = sum of c_j t_j, and that z and the
// projection are short. A whole protocol would also prove that the projection is that of the s_j.
#include <cmath>
#include <iostream>
#include <random>
#include <ringmill/ringmill.hpp>
#include <vector>

int main() try {
    using Words = ringmill::Buffer<std::uint64_t>;
    const ringmill::AjtaiShape shape{
        .degree = 64, .rank = 16, .columns = 256, .digits = ringmill::DigitType::of<std::int8_t>()};
    const std::size_t vectors = 32;
    const std::size_t length = shape.degree * shape.columns;
    const ringmill::Device device = ringmill::Device::open();
    const ringmill::Stream stream(device);
    const ringmill::Field field = ringmill::Field::goldilocks();
    const ringmill::Ring ring(device, field, shape.degree);

    // A real key comes from a cryptographic generator.
    std::mt19937_64 random(std::random_device{}());
    std::vector<std::uint64_t> key(shape.rank * length);
    for (std::uint64_t& word : key) word = random();
    std::vector<std::int8_t> digits(vectors * length);
    for (std::int8_t& digit : digits) digit = static_cast<std::int8_t>(random());
    const ringmill::Buffer<std::int8_t> s = stream.upload(digits);
    const Words t(device, vectors * shape.rank * shape.degree);
    ringmill::AjtaiHash(device, field, shape, key).hash(stream, s, t);

    // Each seed is all that the prover has sent so far.
    std::vector<std::uint64_t> transcript = stream.download(t);
    const Words projection(device, 256);
    ring.project(stream, std::as_bytes(std::span(transcript)), s, projection);
    for (const std::uint64_t word : stream.download(projection)) transcript.push_back(word);
    const double operator_norm = 15;
    const ringmill::Buffer<std::int8_t> c = stream.upload(ring.challenges(
        std::as_bytes(std::span(transcript)), vectors, {.ones = 31, .twos = 10, .operator_norm = operator_norm}));
    const Words z(device, length);
    ring.combine(stream, c, s, z);

    const Words left(device, t.size() / vectors);
    const Words right(device, left.size());
    ringmill::AjtaiHash(device, field, {shape.degree, shape.rank, shape.columns, {.bits = 64}}, key)
        .hash(stream, z, left);
    ring.combine(stream, c, t, right);
    const bool hashes_agree = stream.download(left) == stream.download(right);

    // A projection to 256 entries is about sqrt(128) times as long as what was projected.
    const double longest_vector = 128 * std::sqrt(length);
    const double estimate = ring.norms(stream, projection).euclidean / std::sqrt(128);
    const double bound = vectors * operator_norm * longest_vector;
    const double found = ring.norms(stream, z).euclidean;
    const ringmill::SisProblem two_openings{.modulus = static_cast<double>(field.modulus().to_u64()),
                                            .rows = shape.rank * shape.degree,
                                            .columns = length,
                                            .euclidean_bound = 2 * bound};
    std::cout << "A z " << (hashes_agree ? "equals" : "DIFFERS FROM") << " the folded hashes.\n"
              << "The projection shows a length of about " << estimate << ", and the true one is "
              << ring.norms(stream, s).euclidean << ".\nz has a length of " << found << ", where " << bound
              << " is allowed.\nA second z within that bound would cost about 2^"
              << static_cast<int>(ringmill::estimate_security(two_openings).euclidean_bits) << ".\n";
    return hashes_agree && found <= bound && estimate <= longest_vector * std::sqrt(vectors) ? 0 : 1;
} catch (const ringmill::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
