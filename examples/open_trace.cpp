// The polynomial work of a STARK prover: extend a trace, open it at a point of the extension field, and form a
// quotient. The quotient has low degree just when the opening is true.
#include <algorithm>
#include <iostream>
#include <random>
#include <ringmill/ringmill.hpp>
#include <vector>

namespace {

using namespace ringmill;
using Word = std::uint64_t;

constexpr unsigned log_rows = 12;
constexpr unsigned log_blowup = 2;
constexpr std::size_t rows = std::size_t{1} << log_rows;
constexpr std::size_t extended_rows = rows << log_blowup;
constexpr std::size_t columns = 8;

/// Of a polynomial over the quadratic extension, from its interleaved coefficients.
std::size_t degree_of(const std::vector<Word>& coefficients) {
    const auto last = std::find_if(coefficients.rbegin(), coefficients.rend(), [](Word word) { return word != 0; });
    return (coefficients.rend() - last - 1) / 2;
}

}  // namespace

int main() try {
    const Device device = Device::open();
    const Stream stream(device);
    const Field field = Field::goldilocks();
    const Extension extension = Extension::standard(field);

    std::mt19937_64 random(1);
    std::vector<Word> words(columns * rows);
    std::generate(words.begin(), words.end(), std::ref(random));
    const Buffer<Word> trace = stream.upload(words);

    // Each column's values on a coset that is four times as large, in the order in which a prover commits to them.
    const Buffer<Word> extended(device, columns * extended_rows);
    LowDegreeExtension(device, field,
                       {.log_size = log_rows, .log_factor = log_blowup, .output_order = Order::bit_reversed})
        .extend(stream, trace, extended);

    // Every column's value at z.
    const Element z{random(), random()};
    const Buffer<Word> openings(device, 2 * columns);
    Barycentric(device, extension, {.log_size = log_rows}).evaluate(stream, trace, z, {openings, 2});

    // (f(x) - claim) / (x - z) for the first column, and then its coefficients.
    const unsigned log_coset = log_rows + log_blowup;
    const Barycentric coset(device, extension,
                            {.log_size = log_coset, .order = Order::bit_reversed, .shift = field.generator()});
    const Ntt ntt(device, field,
                  {.log_size = log_coset, .input_order = Order::bit_reversed, .shift = field.generator()});
    const Buffer<Word> quotient(device, 2 * extended_rows);
    const auto quotient_degree = [&](const Operand& claim) {
        coset.quotient(stream, extended.slice(0, extended_rows), z, claim, {quotient, 2});
        ntt.inverse(stream, {quotient, {.degree = 2}});
        return degree_of(stream.download(quotient));
    };

    const std::size_t honest = quotient_degree({openings.slice(0, 2), 2});
    const std::size_t dishonest = quotient_degree(Element{1, 2});
    std::cout << "The quotient has degree " << honest << " for the true opening, and " << dishonest
              << " for a false one.\n";
    return honest == rows - 2 && dishonest >= rows ? 0 : 1;
} catch (const Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
