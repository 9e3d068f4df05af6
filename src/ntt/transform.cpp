#include "ntt/transform.hpp"

#include "field/prime_list.hpp"

namespace ringmill::ntt {
namespace {

// Natural input is split and bit-reversed input is merged. The root is inverted where that direction's own would not
// give the way that is wanted, and the coset's shift goes to the side that holds the coefficients.
Network network_for(const Points& points, unsigned log_size, Order input_order, Way way) {
    const Modulus& modulus = points.modulus;
    const bool splits = input_order == Order::natural;
    const bool coefficients_are_natural = splits == (way == Way::forward);
    const u64 shift = way == Way::inverse ? modulus.inverse(points.shift) : points.shift;
    return {.modulus = modulus,
            .direction = splits ? Direction::split : Direction::merge,
            .log_size = log_size,
            .root = coefficients_are_natural ? points.root : modulus.inverse(points.root),
            .natural_shift = coefficients_are_natural ? shift : 1,
            .reversed_shift = coefficients_are_natural ? 1 : shift,
            .scale = way == Way::inverse ? modulus.inverse_of_pow2(log_size) : 1};
}

/// A caller who gives a root of the field's largest order, where that is too small, means as many stages as it allows.
unsigned implied_log_block(const Field& field, const Scalar& root, unsigned log_size) {
    const unsigned most = field.two_adicity();
    const bool is_largest = field.power(root, pow2(most - 1)) == field.subtract(0, 1);
    return is_largest && log_size >= most ? log_size + 1 - most : 0;
}

/// Every `step`-th element of each polynomial, from `first` on.
View decimated(const View& view, size_t first, size_t step) {
    View part = view.rows(first, view.length - step + 1);
    part.length = view.length / step;
    part.strides.element *= step;
    return part;
}

/// Every `step`-th polynomial, from `first` on.
View interleaved(const View& view, size_t first, size_t step) {
    View part = view.polynomials(first, view.count - step + 1);
    part.count = view.count / step;
    part.strides.polynomial *= step;
    return part;
}

}  // namespace

Definition::Definition(std::string_view what, std::span<const Field> primes, bool is_list, NttOptions given)
    : options(std::move(given)) {
    const Modulus largest = largest_of(what, primes);
    if (options.root && (primes.size() > 1 || !options.roots.empty()))
        fail("{}: give one root with one prime, or a list of roots with a list of primes", what);
    if (options.root) options.roots = {*options.root};
    if (!options.roots.empty() && options.roots.size() != primes.size())
        fail("{}: there are {} primes, but {} roots", what, primes.size(), options.roots.size());
    if (options.log_block == 0 && options.negacyclic) {
        for (size_t i = 0; i < options.roots.size(); ++i)
            options.log_block =
                std::max(options.log_block, implied_log_block(primes[i], options.roots[i], options.log_size));
    }
    if (options.log_block > std::min(options.log_size, NttOptions::max_log_block)) {
        fail("{}: blocks of 2^{} coefficients exceed the length, 2^{}, or the limit, 2^{}", what, options.log_block,
             options.log_size, NttOptions::max_log_block);
    }

    for (const Field& field : primes) {
        if (options.negacyclic && log_points() >= field.two_adicity()) {
            fail(
                "{}: length 2^{} is too long for a negacyclic NTT in {}, whose largest power-of-two subgroup has 2^{} "
                "elements. An incomplete one needs blocks of 2^{} coefficients, and those may have up to 2^{}",
                what, options.log_size, field.name(), field.two_adicity(), options.log_size + 1 - field.two_adicity(),
                NttOptions::max_log_block);
        }
        const Modulus& own = modulus_of(field);
        const std::optional<Scalar> root = options.roots.empty() ? options.root : options.roots[points.size()];
        Points each{is_list ? own.listed_with(largest.value()) : own,
                    choose_root(what, field, root, u64{log_points()} + (options.negacyclic ? 1 : 0)),
                    own.power(checked_shift(what, field, options.shift), pow2(options.log_block))};
        if (options.negacyclic) {
            each.shift = own.multiply(each.shift, each.root);
            each.root = own.multiply(each.root, each.root);
        }
        points.push_back(each);
    }
}

Transform::Transform(Device device, const Definition& definition, Way way)
    : device_(std::move(device)),
      options_(definition.options),
      way_(way),
      engines_(device_.info().runs_kernels ? 1 : definition.points.size()) {
    const Order row_input = way == Way::forward ? Order::natural : Order::bit_reversed;
    for (Points points : definition.points) {
        // On the CPU a prime needs only the list's words, and may have more spare bits than the largest.
        if (engines_.size() > 1)
            points.modulus = points.modulus.listed_with(
                std::max(points.modulus.value(), points.modulus.word_bits() == 64 ? pow2(32) : 0));
        networks_.push_back(network_for(points, definition.log_points(), options_.input_order, way));
        row_networks_.push_back(network_for(points, definition.log_points(), row_input, way));
    }
    if (!RowEngine::suits(device_, row_networks_)) row_networks_.clear();
}

void Transform::run(const Stream& stream, const View& in, const View& out) const {
    // With k coefficients in a block, f is the sum of X^r f_r(X^k), and block i holds each f_r at point i.
    const size_t block = pow2(options_.log_block);
    for (const auto& [from, to] : base_field_parts(in, out)) {
        if (block == 1) run_complete(stream, from, to);
        for (size_t r = 0; block > 1 && r < block; ++r)
            run_complete(stream, decimated(from, r, block), decimated(to, r, block));
    }
}

void Transform::run_complete(const Stream& stream, const View& in, const View& out) const {
    if (!row_networks_.empty() && in.strides.element == 1 && out.strides.element == 1) return run_rows(stream, in, out);
    const bool reverse = options_.input_order == options_.output_order;
    const size_t count = engines_.size();
    if (count == 1) {
        return engines_[0].get([this] { return make_engine(device_, networks_); }).run(stream, in, out, 0, reverse);
    }
    for (size_t i = 0; i < count; ++i) {
        engines_[i]
            .get([&] { return make_cpu_engine(device_, networks_[i]); })
            .run(stream, interleaved(in, i, count), interleaved(out, i, count), 0, reverse);
    }
}

void Transform::run_rows(const Stream& stream, const View& in, const View& out) const {
    const RowEngine& engine = row_engine_.get([this] { return RowEngine::make(device_, row_networks_); });
    const Reversal& reversal = reversal_.get([&] { return std::make_unique<Reversal>(device_, out.word_bytes); });
    const bool splits = way_ == Way::forward;
    const bool reverse_first = (options_.input_order == Order::natural) != splits;
    if (reverse_first) reversal.run(stream, in, out);
    engine.run(reverse_first ? out : in, out);
    if ((options_.output_order == Order::natural) == splits) reversal.run(stream, out, out);
}

size_t Transform::table_bytes() const {
    size_t bytes = row_engine_.peek() != nullptr ? row_engine_.peek()->table_bytes() : 0;
    for (const Lazy<Engine>& engine : engines_) bytes += engine.peek() != nullptr ? engine.peek()->table_bytes() : 0;
    return bytes;
}

}  // namespace ringmill::ntt
