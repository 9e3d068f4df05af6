#include "field/prime_list.hpp"
#include "layout/view.hpp"
#include "ringmill/rns.hpp"
#include "runtime/checks.hpp"

namespace ringmill {
namespace poly {
#include "poly/kernels/apply_rns.cl"
}

struct RnsOps::State {
    State(const Device& on, std::span<const Field> list, Form stored)
        : device(on),
          word_bytes(largest_of("rns", list).word_bytes()),
          form(stored),
          primes(upload_primes(on, list)),
          kernel(on, "poly/kernels/apply_rns.cl") {}

    [[nodiscard]] View rows(std::string_view what, const ConstBatch& batch, size_t length) const {
        if (length == 0) fail("{}: a row has at least one word", what);
        View view = View::of(what, device, batch, length, word_bytes);
        if (view.degree != 1 || view.extent() != view.count * length || (length > 1 && view.strides.element != 1))
            fail("{}: with a list of primes, rows of the base field must lie one after the other", what);
        if (view.count % primes.size() != 0)
            fail("{}: {} rows are not a multiple of the {} primes", what, view.count, primes.size());
        return view;
    }

    void apply(std::string_view what, poly::RnsOp operation, const Stream& stream, size_t length, const ConstBatch& a,
               const ConstBatch& b, const Batch& out) const {
        runtime::require_on_device(what, device, stream);
        const View to = rows(what, out, length);
        const size_t input_length = operation == poly::rns_powers ? 1 : length;
        const std::array inputs{rows(what, a, input_length), rows(what, b, input_length)};
        if (to.count == 0) return;
        for (const View& input : inputs) {
            if (input.count == 0 || to.count % input.count != 0)
                fail("{}: an input of {} rows does not repeat to fill the output's {}", what, input.count, to.count);
            require_same_or_apart(what, input, to);
        }
        // A GPU's neighbouring threads take neighbouring words, and a CPU's thread takes a run.
        const size_t run = operation == poly::rns_invert || device.info().is_gpu ? RNS_INVERTED : KiB;
        launch(stream, operation, length, run, to.count, inputs[0], inputs[1], to.words);
    }

    void launch(const Stream& stream, poly::RnsOp operation, size_t length, size_t run, size_t count, const View& a,
                const View& b, const Buffer<std::byte>& out) const {
        const u64 parts = ceil_div(length, run);
        const bool interleave = device.info().is_gpu;
        const poly::RnsJob job{length,
                               parts,
                               run,
                               interleave ? parts : 1,
                               interleave ? 1 : run,
                               a.count,
                               b.count,
                               operation,
                               static_cast<u32>(primes.size()),
                               static_cast<u32>(8 * word_bytes),
                               u32{form == Form::montgomery}};
        kernel.launch(stream, count * parts, run, a.words.as<u8>(), b.words.as<u8>(), job, primes, out.as<u8>());
    }

    Device device;
    size_t word_bytes;
    Form form;
    Buffer<Prime> primes;
    runtime::ElementwiseKernel<poly::apply_rns> kernel;
};

RnsOps::RnsOps(const Device& device, std::span<const Field> primes, Form form)
    : state_(std::make_shared<State>(device, primes, form)) {}

void RnsOps::add(const Stream& stream, size_t length, const ConstBatch& a, const ConstBatch& b,
                 const Batch& out) const {
    state_->apply("add", poly::rns_add, stream, length, a, b, out);
}

void RnsOps::subtract(const Stream& stream, size_t length, const ConstBatch& a, const ConstBatch& b,
                      const Batch& out) const {
    state_->apply("subtract", poly::rns_subtract, stream, length, a, b, out);
}

void RnsOps::multiply(const Stream& stream, size_t length, const ConstBatch& a, const ConstBatch& b,
                      const Batch& out) const {
    state_->apply("multiply", poly::rns_multiply, stream, length, a, b, out);
}

void RnsOps::invert(const Stream& stream, size_t length, const ConstBatch& a, const Batch& out) const {
    state_->apply("invert", poly::rns_invert, stream, length, a, a, out);
}

void RnsOps::powers(const Stream& stream, size_t length, const ConstBatch& bases, const Batch& out) const {
    state_->apply("powers", poly::rns_powers, stream, length, bases, bases, out);
}

void RnsOps::sum(const Stream& stream, size_t length, const ConstBatch& a, const Batch& out) const {
    constexpr size_t run = 256;
    runtime::require_on_device("sum", state_->device, stream);
    View terms = state_->rows("sum", a, length);
    const View sums = state_->rows("sum", out, 1);
    require_matching("sum", terms, sums);
    require_same_or_apart("sum", terms, sums);
    if (sums.count == 0) return;
    do {
        const size_t parts = ceil_div(terms.length, run);
        View next = sums;
        next.length = parts;
        if (parts > 1) next.words = stream.scratch<std::byte>(parts * sums.words.size());
        state_->launch(stream, poly::rns_sum, terms.length, run, sums.count, terms, terms, next.words);
        terms = next;
    } while (terms.length > 1);
}

}  // namespace ringmill
