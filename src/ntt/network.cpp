#include "ntt/network.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace ringmill::ntt {

Network interpolation_for(const Network& split) {
    return {.modulus = split.modulus,
            .direction = Direction::merge,
            .log_size = split.log_size,
            .root = split.modulus.power(split.root, pow2(split.log_blocks)),
            .scale = split.modulus.inverse_of_pow2(split.log_size)};
}

std::vector<Pass> make_passes(const Network& network, const std::vector<unsigned>& log_lengths) {
    std::vector<Pass> passes;
    unsigned done = 0;
    for (const unsigned log_length : log_lengths) {
        passes.push_back({network.log_blocks + done, log_length, network.log_size - done - log_length});
        done += log_length;
    }
    if (network.direction == Direction::merge) std::reverse(passes.begin(), passes.end());
    return passes;
}

std::vector<unsigned> even_parts(unsigned total, unsigned longest) {
    std::vector<unsigned> parts(std::max<u64>(ceil_div(total, longest), 1));
    for (size_t i = 0; i < parts.size(); ++i) parts[i] = (total + i) / parts.size();
    return parts;
}

Domain domain_of(const Network& network, const Pass& pass) {
    return {network.modulus, pass.log_length, false,
            network.modulus.power(network.root, pow2(pass.above + pass.below))};
}

bool has_twists(const Network& network, const Pass& pass) { return pass.above > 0 || network.has_natural_shift; }

bool has_scales(const Network& network, const Pass& pass) {
    return pass.below == 0 && (network.has_reversed_shift || (network.scale != 1 && !has_twists(network, pass)));
}

// Node k holds the polynomial modulo X^m - z^m, with z = natural_shift * root^reverse(k). In Y = X^(2^below), scaling
// Y by z^(2^below) makes that modulus cyclic. The lowest pass also takes the scale, and the part of the reversed
// side's shift that is the same for a whole node.
std::vector<Twist> twists_of(const Network& network, const Pass& pass) {
    const Modulus& modulus = network.modulus;
    const bool lowest = pass.below == 0;
    const u64 root = network.direction == Direction::split ? network.root : modulus.inverse(network.root);
    const Twist step{lowest ? network.reversed_shift : 1, modulus.power(root, pow2(pass.below))};
    Twist twist{lowest ? network.scale : 1, modulus.power(network.natural_shift, pow2(pass.below))};
    std::vector<Twist> twists(pow2(pass.above));
    for (u64 k = 0; k < twists.size(); ++k) {
        twists[reverse_bits(k, pass.above)] = twist;
        twist = {modulus.multiply(twist.first, step.first), modulus.multiply(twist.ratio, step.ratio)};
    }
    return twists;
}

template <typename Word>
std::vector<Factor<Word>> scales_of(const Network& network, const Pass& pass) {
    const Modulus& modulus = network.modulus;
    const u64 ratio = modulus.power(network.reversed_shift, pow2(pass.above));
    u64 weight = has_twists(network, pass) ? 1 : network.scale;
    std::vector<Factor<Word>> scales(pow2(pass.log_length));
    for (u64 j = 0; j < scales.size(); ++j, weight = modulus.multiply(weight, ratio)) {
        scales[reverse_bits(j, pass.log_length)] = modulus.factor<Word>(weight);
    }
    return scales;
}

template std::vector<Factor<u32>> scales_of(const Network&, const Pass&);
template std::vector<Factor<u64>> scales_of(const Network&, const Pass&);

std::string table_key(const Network& network, const Pass& pass) {
    return fmt::format("{} {} {} {} {} {} {} {} {} {}", network.modulus.key(), network.has_natural_shift,
                       static_cast<int>(network.direction), network.root, network.natural_shift, network.reversed_shift,
                       network.scale, pass.above, pass.log_length, pass.below);
}

u64 choose_root(std::string_view what, const Field& field, const std::optional<Scalar>& given, u64 log_order) {
    if (log_order > field.two_adicity()) {
        fail("{}: length 2^{} is too long for {}, whose largest power-of-two subgroup has 2^{} elements", what,
             log_order, field.name(), field.two_adicity());
    }
    if (!given) return field.root_of_unity(log_order).to_u64();

    const Modulus& modulus = modulus_of(field);
    const u64 root = field.reduce(*given).to_u64();
    unsigned log_given = 0;
    for (u64 power = root; power != 1; power = modulus.multiply(power, power)) {
        if (++log_given > field.two_adicity()) {
            fail("{}: the order of root {} in {} is not a power of two", what, root, field.name());
        }
    }
    if (log_given < log_order) {
        fail("{}: root {} has order 2^{}, but at least 2^{} is needed", what, root, log_given, log_order);
    }
    return modulus.power(root, pow2(log_given - log_order));
}

u64 checked_shift(std::string_view what, const Field& field, const Scalar& shift) {
    const u64 residue = field.reduce(shift).to_u64();
    if (residue == 0) fail("{}: the shift is zero in {}", what, field.name());
    return residue;
}

}  // namespace ringmill::ntt
