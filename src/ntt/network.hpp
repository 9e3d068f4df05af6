// The mathematics of a long transform, which knows no back end.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ntt/domain.hpp"

namespace ringmill::ntt {

/// Every transform is one of two networks of butterflies. Splitting takes the *natural* side to the *reversed* side,
/// which is in bit-reversed order, and merging goes back with the inverse root. Either side can be scaled on the way.
struct Network {
    Modulus modulus;
    Direction direction;
    unsigned log_size;

    /// Splitting a polynomial that is padded with zeros only copies it at first. These stages at the top are skipped:
    /// the input has 2^log_size elements, and the output has a *block* of that size for each of the nodes below them.
    unsigned log_blocks = 0;

    u64 root;                ///< Of order 2^(log_size + log_blocks).
    u64 natural_shift = 1;   ///< Element i of the natural side is multiplied by its power i.
    u64 reversed_shift = 1;  ///< The same for the reversed side, where element i is at place reverse(i).
    u64 scale = 1;
};

/// The stages for some adjacent bits of the index, done in one trip through memory. Each choice of a polynomial, of the
/// bits above (a *node*) and of the bits below is a *line*, which gets a cyclic transform of its own.
struct Pass {
    unsigned above;
    unsigned log_length;
    unsigned below;
};

/// Passes of these lengths, which are given from the top, in the order in which they run.
std::vector<Pass> make_passes(const Network& network, const std::vector<unsigned>& log_lengths);

/// `total` as the fewest parts of at most `longest`, as even as they can be, with the longer ones last.
std::vector<unsigned> even_parts(unsigned total, unsigned longest);

Domain domain_of(const Network& network, const Pass& pass);

/// Element j on the natural side of a line is multiplied by first * ratio^j.
struct Twist {
    u64 first;
    u64 ratio;
};

/// Whether a pass has twists, and whether it has weights.
bool has_twists(const Network& network, const Pass& pass);
bool has_weights(const Network& network, const Pass& pass);

/// One for each node.
std::vector<Twist> twists_of(const Network& network, const Pass& pass);

/// What the places on the reversed side of every line are multiplied by.
template <typename Word>
std::vector<Factor<Word>> weights_of(const Network& network, const Pass& pass);

/// Decides the twists and the weights, so that equal tables can be shared.
std::string table_key(const Network& network, const Pass& pass);

/// The root of order 2^log_order that a caller's root, or else the field's, squares down to. `what` starts an error.
u64 choose_root(std::string_view what, const Field& field, const std::optional<Scalar>& given, u64 log_order);

/// The residue of a caller's shift, which must not be zero.
u64 checked_shift(std::string_view what, const Field& field, const Scalar& shift);

}  // namespace ringmill::ntt
