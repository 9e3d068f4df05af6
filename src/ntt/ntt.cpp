#include "ringmill/ntt.hpp"

#include "ntt/block_products.hpp"
#include "ntt/reversal.hpp"
#include "ntt/transform.hpp"
#include "ringmill/host_batch.hpp"
#include "runtime/checks.hpp"
#include "support/fail.hpp"

namespace ringmill {
namespace {

std::pair<View, View> checked_pair(std::string_view what, const Device& device, const Stream& stream,
                                   const ConstBatch& in, const Batch& out, size_t length, size_t word_bytes) {
    runtime::require_on_device(what, device, stream);
    std::pair views{View::of(what, device, in, length, word_bytes), View::of(what, device, out, length, word_bytes)};
    require_matching(what, views.first, views.second);
    require_same_or_apart(what, views.first, views.second);
    return views;
}

}  // namespace

struct Ntt::State {
    State(const Device& on, std::span<const Field> list, bool is_list, const NttOptions& options)
        : device(on),
          primes(list.begin(), list.end()),
          definition("ntt", list, is_list, options),
          forward(on, definition, ntt::Way::forward),
          inverse(on, definition, ntt::Way::inverse),
          length(pow2(options.log_size)),
          word_bytes(definition.points[0].modulus.word_bytes()) {}

    void require_whole_lists(std::string_view what, const BatchShape& shape) const {
        if (shape.count % primes.size() != 0)
            fail("{}: {} polynomials are not a multiple of the {} primes", what, shape.count, primes.size());
        if (primes.size() > 1 && shape.degree != 1) fail("{}: a list of primes has no extension fields", what);
    }

    void run(const ntt::Transform& transform, const Stream& stream, const ConstBatch& in, const Batch& out) const {
        const auto [from, to] = checked_pair("ntt", device, stream, in, out, length, word_bytes);
        require_whole_lists("ntt", to);
        transform.run(stream, from, to);
    }

    template <typename Word>
    void run(const ntt::Transform& transform, const Stream& stream, std::span<Word> data, Layout layout) const {
        runtime::require_on_device("ntt", device, stream);
        require_word_size("ntt", sizeof(Word), word_bytes);
        const BatchShape shape = BatchShape::of("ntt", layout, length, data.size());
        require_whole_lists("ntt", shape);
        // A part must have whole lists, so each list goes as one long polynomial.
        const bool is_list = primes.size() > 1;
        if (is_list && (layout.stride || layout.arrangement != Arrangement::contiguous))
            fail("ntt: with a list of primes, polynomials in host memory must lie one after the other");
        if (is_list && layout.count) layout.count = shape.count / primes.size();
        map_on_host(stream, {}, {std::as_writable_bytes(data), word_bytes, length * primes.size(), layout},
                    [&](const Stream& on, std::span<const BatchPart> /*none*/, const BatchPart& part) {
                        const Batch batch(part.bytes.as<Word>(), is_list ? Layout() : part.layout);
                        run(transform, on, batch, batch);
                    });
    }

    Device device;
    std::vector<Field> primes;
    ntt::Definition definition;
    ntt::Transform forward, inverse;
    Lazy<ntt::BlockMultiplier> multiplier;
    size_t length;
    size_t word_bytes;
};

Ntt::Ntt(const Device& device, const Field& field, const NttOptions& options)
    : state_(std::make_shared<State>(device, std::span(&field, 1), false, options)) {}

Ntt::Ntt(const Device& device, std::span<const Field> primes, const NttOptions& options)
    : state_(std::make_shared<State>(device, primes, true, options)) {}

void Ntt::multiply(const Stream& stream, const ConstBatch& a, const ConstBatch& b, const Batch& out) const {
    constexpr std::string_view what = "ntt product";
    const State& state = *state_;
    const auto [left, to] = checked_pair(what, state.device, stream, a, out, state.length, state.word_bytes);
    const View right = View::of(what, state.device, b, state.length, state.word_bytes);
    if (to.degree != 1 || right.degree != 1) fail("{}: the polynomials must be over the base field", what);
    const NttOptions& options = state.definition.options;
    if (options.log_block != 0 && options.input_order == Order::bit_reversed &&
        options.output_order == Order::natural) {
        fail(
            "{}: the order of the blocks is ambiguous for a plan from bit-reversed to natural order. Use the plan that "
            "makes them from coefficients in natural order",
            what);
    }
    state.require_whole_lists(what, right);
    if (to.count == 0) return;
    if (right.count == 0 || to.count % right.count != 0)
        fail("{}: {} polynomials do not repeat to fill the output's {}", what, right.count, to.count);
    require_same_or_apart(what, right, to);
    state.multiplier
        .get([&] { return std::make_unique<ntt::BlockMultiplier>(state.device, state.primes, state.definition); })
        .run(stream, left, right, to);
}

void Ntt::forward(const Stream& stream, const ConstBatch& in, const Batch& out) const {
    state_->run(state_->forward, stream, in, out);
}

void Ntt::inverse(const Stream& stream, const ConstBatch& in, const Batch& out) const {
    state_->run(state_->inverse, stream, in, out);
}

void Ntt::forward_on_host(const Stream& stream, std::span<u32> data, const Layout& layout) const {
    state_->run(state_->forward, stream, data, layout);
}

void Ntt::forward_on_host(const Stream& stream, std::span<u64> data, const Layout& layout) const {
    state_->run(state_->forward, stream, data, layout);
}

void Ntt::inverse_on_host(const Stream& stream, std::span<u32> data, const Layout& layout) const {
    state_->run(state_->inverse, stream, data, layout);
}

void Ntt::inverse_on_host(const Stream& stream, std::span<u64> data, const Layout& layout) const {
    state_->run(state_->inverse, stream, data, layout);
}

size_t Ntt::table_bytes() const { return state_->forward.table_bytes() + state_->inverse.table_bytes(); }

struct BitReversal::State {
    /// A modulus of 0 stands for no field.
    State(const Device& on, unsigned log_size, u64 modulus, size_t field_bytes)
        : device(on), word_bytes(field_bytes), narrow(on, sizeof(u32), modulus), wide(on, sizeof(u64), modulus) {
        if (log_size > 56) fail("bit reversal: length 2^{} is beyond the limit of 2^56", log_size);
        length = pow2(log_size);
    }

    Device device;
    size_t length = 0;
    size_t word_bytes;  ///< 0 if either size will do.
    ntt::Reversal narrow, wide;
};

BitReversal::BitReversal(const Device& device, const Field& field, unsigned log_size)
    : state_(std::make_shared<State>(device, log_size, modulus_of(field).value(), field.element_bytes())) {}

BitReversal::BitReversal(const Device& device, unsigned log_size)
    : state_(std::make_shared<State>(device, log_size, 0, 0)) {}

void BitReversal::apply(const Stream& stream, const ConstBatch& in, const Batch& out) const {
    const size_t word_bytes = state_->word_bytes != 0 ? state_->word_bytes : in.word_bytes;
    const auto [source, target] =
        checked_pair("bit reversal", state_->device, stream, in, out, state_->length, word_bytes);
    (word_bytes == sizeof(u32) ? state_->narrow : state_->wide).run(stream, source, target);
}

}  // namespace ringmill
