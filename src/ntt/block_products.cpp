#include "ntt/block_products.hpp"

#include "runtime/checks.hpp"
#include "runtime/launch_cutter.hpp"

namespace ringmill::ntt {

BlockMultiplier::BlockMultiplier(const Device& device, std::span<const Field> primes, const Definition& definition)
    : log_size_(definition.options.log_size),
      log_block_(definition.options.log_block),
      primes_(upload_primes(device, primes)),
      kernel_(device, "ntt/kernels/multiply_blocks.cl") {
    if (log_block_ == 0) return;
    const unsigned log_points = definition.log_points();
    const bool is_natural = definition.options.output_order == Order::natural;
    std::vector<u64> constants(primes.size() << log_points);
    for (size_t prime = 0; prime < primes.size(); ++prime) {
        auto [modulus, root, point] = definition.points[prime];
        for (size_t i = 0; i < pow2(log_points); ++i, point = modulus.multiply(point, root))
            constants[(prime << log_points) + (is_natural ? i : reverse_bits(i, log_points))] = point;
    }
    constants_ = Stream(device).upload(constants);
}

void BlockMultiplier::run(const Stream& stream, const View& a, const View& b, const View& out) const {
    // Every coefficient of a block reads the whole block, so an input that is written is read from a copy.
    const auto kept = [&](View view) {
        if (log_block_ == 0 || !runtime::overlap(detail::bytes_of(view.words), detail::bytes_of(out.words)))
            return view;
        const Buffer<std::byte> copy = stream.scratch<std::byte>(view.words.size());
        stream.copy(copy, view.words);
        view.words = copy;
        return view;
    };
    const View left = kept(a);
    const View right = kept(b);
    const bool repeats = b.count != out.count;
    const size_t at_once = round_up(ceil_div(runtime::max_products_in_launch, out.length << log_block_),
                                    repeats ? b.count : primes_.size());
    for (size_t first = 0; first < out.count; first += at_once) {
        const size_t count = std::min(at_once, out.count - first);
        const BlockProducts job{a.strides,
                                b.strides,
                                out.strides,
                                b.count,
                                static_cast<u32>(primes_.size()),
                                static_cast<u32>(8 * out.word_bytes),
                                log_size_,
                                log_block_};
        kernel_.launch(stream, count * out.length, pow2(log_block_), left.polynomials(first, count).words.as<u8>(),
                       (repeats ? right : right.polynomials(first, count)).words.as<u8>(), job, primes_, constants_,
                       out.polynomials(first, count).words.as<u8>());
    }
}

}  // namespace ringmill::ntt
