// The mathematics of a long NTT, which knows no back end. It is a radix-2 NTT in one of two orders:
//
//   split   natural in, bit-reversed out (NR). It follows X^2m - c^2 = (X^m - c)(X^m + c) down the factor tree, with
//           the Cooley-Tukey butterfly (a, b) -> (a + c b, a - c b).
//   merge   bit-reversed in, natural out (RN), with inverse roots. It undoes a split, but for a factor n.
//
// A forward or an inverse NTT can be either: the order of its input decides. The array in natural order is called the
// *natural side*, and the one in bit-reversed order the *reversed side*.
//
// A long NTT takes several *passes* through memory, as in the four-step method. A pass divides the index:
//
//   | above: the node | log_length: position in the line | below |
//
// Fixing the polynomial, `above` and `below` gives a *line*. The bits above name the line's *node* in the factor tree,
// which holds the polynomial modulo X^m - z^m. Element j of the line is multiplied by first * ratio^j, the twiddle
// between passes, which is called a *twist* here. That turns the node's modulus into Y^(2^log_length) - 1, so the line
// then gets a plain cyclic NTT. A merge takes the same steps in reverse.
//
// Example: 2^20 points as passes (0, 10, 10) and (10, 10, 0) are the columns, and then the rows, of a 1024 x 1024
// matrix.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ntt/core/domain.hpp"

namespace ringmill::ntt {

/// A split or a merge, with a geometric scaling of either side. The scalings carry a coset's shift and the factor 1/n.
struct Network {
    Modulus modulus;
    Direction direction;
    unsigned log_size;

    /// Log2 of an LDE's blowup. The first stages of splitting a polynomial that is padded with zeros only copy it, so
    /// this many stages are skipped. The input has 2^log_size elements, and the output has a *block* of that size for
    /// each coset.
    unsigned log_blocks = 0;

    /// The root of unity, of order 2^(log_size + log_blocks).
    u64 root;
    /// Element i of the natural side is multiplied by natural_shift^i.
    u64 natural_shift = 1;
    /// Element i of the reversed side, which is at position reverse(i), is multiplied by reversed_shift^i.
    u64 reversed_shift = 1;
    /// Every element is multiplied by this.
    u64 scale = 1;

    /// The networks of a list of primes share their kernels, so all multiply by the shifts that any of them has.
    bool has_natural_shift = natural_shift != 1;
    bool has_reversed_shift = reversed_shift != 1;
};

/// The merge that takes an LDE's input, in bit-reversed order, to the coefficients that this split takes.
Network interpolation_for(const Network& split);

/// The stages for `log_length` adjacent bits of the index, done in one trip through memory. The members count bits.
struct Pass {
    unsigned above;
    unsigned log_length;
    unsigned below;
};

/// The passes with these lengths, in the order in which they run. The lengths are given from the index's top bits down.
std::vector<Pass> make_passes(const Network& network, const std::vector<unsigned>& log_lengths);

/// Divides `total` into the fewest parts of at most `longest`, as even as they can be, with the longer ones last.
std::vector<unsigned> even_parts(unsigned total, unsigned longest);

/// The cyclic NTT that each line of a pass gets.
Domain domain_of(const Network& network, const Pass& pass);

/// Element j on the natural side of a line is multiplied by first * ratio^j.
struct Twist {
    u64 first;
    u64 ratio;
};

/// Whether the natural side of a pass's lines is multiplied by twists.
bool has_twists(const Network& network, const Pass& pass);
/// Whether the reversed side of a pass's lines is multiplied by scales.
bool has_scales(const Network& network, const Pass& pass);

/// The twist of each node of a pass, by the node's index.
std::vector<Twist> twists_of(const Network& network, const Pass& pass);

/// The factor for each position on the reversed side of a line. All lines have the same.
template <typename Word>
std::vector<Factor<Word>> scales_of(const Network& network, const Pass& pass);

/// A string that determines a pass's twists and scales, so that equal tables can be shared.
std::string table_key(const Network& network, const Pass& pass);

/// Squares the caller's root, or else the field's, down to the order 2^log_order. An error's message starts with
/// `what`.
u64 choose_root(std::string_view what, const Field& field, const std::optional<Scalar>& given, u64 log_order);

/// The residue of a caller's shift, which must not be zero.
u64 checked_shift(std::string_view what, const Field& field, const Scalar& shift);

}  // namespace ringmill::ntt
