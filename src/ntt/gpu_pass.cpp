#include "ntt/gpu_pass.hpp"

#include <fmt/format.h>

#include "ntt/core/twiddles.hpp"
#include "runtime/memory/shared_table.hpp"

namespace ringmill::ntt {
namespace {

#include "ntt/kernels/pass_job.cl"

unsigned fine_bits(const Pass& pass) { return pass.above / 2; }

/// As twist_line in kernels/pass.cl reads them. A node's low bits are the high bits of its exponent.
template <typename Word>
std::vector<Word> twist_table(const Network& network, const PassPlan& plan) {
    const Modulus& modulus = network.modulus;
    const unsigned log_high = plan.pass.log_length - plan.shape.log_points - plan.log_low;
    std::vector<Word> table;
    const auto append_powers = [&](u64 first, u64 ratio, unsigned log_count) {
        u64 power = modulus.to_montgomery(first);
        for (u64 i = 0; i < pow2(log_count); ++i, power = modulus.multiply(power, ratio)) table.push_back(power);
    };
    const auto append_rows = [&](const Network& part, unsigned node_bits) {
        for (const auto [first, ratio] : twists_of(part, {node_bits, plan.pass.log_length, plan.pass.below})) {
            const u64 high_ratio = modulus.power(ratio, pow2(plan.log_low));
            table.push_back(modulus.to_montgomery(modulus.power(high_ratio, pow2(log_high))));
            append_powers(1, ratio, plan.log_low);
            append_powers(first, high_ratio, log_high);
        }
    };
    const unsigned coarse_bits = plan.pass.above - fine_bits(plan.pass);
    append_rows({.modulus = modulus,
                 .direction = network.direction,
                 .root = modulus.power(network.root, pow2(coarse_bits)),
                 .reversed_shift = modulus.power(network.reversed_shift, pow2(coarse_bits))},
                fine_bits(plan.pass));
    append_rows(network, coarse_bits);
    return table;
}

/// As kernels/turn.cl reads them.
template <typename Word>
std::vector<Factor<Word>> turn_twists(const Network& split, const Pass& pass) {
    std::vector<Factor<Word>> table;
    for (auto [factor, ratio] : twists_of(split, pass)) {
        for (size_t j = 0; j < pow2(pass.log_length); ++j, factor = split.modulus.multiply(factor, ratio))
            table.push_back(split.modulus.factor<Word>(factor));
    }
    return table;
}

/// `make` is given a word of the network's size.
template <typename Make>
Buffer<const std::byte> share(const Device& device, const Network& network, const std::string& key, Make make) {
    const auto table = [&](auto word) {
        return runtime::shared_table(device, key, [&] { return make(word); }).template as<std::byte>();
    };
    return network.modulus.word_bits() == 32 ? table(u32{}) : table(u64{});
}

Buffer<const std::byte> share_twiddles(const Device& device, const Network& network, const PassPlan& plan,
                                       Direction direction) {
    const Domain domain = domain_of(network, plan.pass);
    const unsigned log_points = plan.shape.log_points;
    return share(
        device, network,
        fmt::format("rounds {} {} {} {}", domain.modulus.value(), domain.root, static_cast<int>(direction), log_points),
        [&]<typename Word>(Word) {
            return words_for_gpu(domain.modulus, round_twiddles<Word>(domain, direction, log_points));
        });
}

}  // namespace

GpuPass::GpuPass(const Device& device, const Network& network, const PassPlan& plan)
    : pass_(plan.pass),
      log_blocks_(network.log_blocks),
      reorders_(plan.reorders),
      lines_per_group_(pow2(plan.shape.log_tile - pass_.log_length)),
      kernel_(device, plan.kernel),
      twiddles_(share_twiddles(device, network, plan, network.direction)) {
    if (has_twists(network, pass_)) {
        twists_ =
            share(device, network, fmt::format("thread twists {} {}", plan.shape.log_points, table_key(network, pass_)),
                  [&]<typename Word>(Word) { return twist_table<Word>(network, plan); });
    }
    if (has_scales(network, pass_)) {
        scales_ = share(device, network, "scales " + table_key(network, pass_),
                        [&]<typename Word>(Word) { return scales_of<Word>(network, pass_); });
    }
}

void GpuPass::run(const Stream& stream, const View& in, const View& out, size_t first_block) const {
    const PassJob job{.in = in.strides,
                      .out = out.strides,
                      .lines = out.count * out.length >> pass_.log_length,
                      .count = (reorders_ ? in : out).is_row_major() ? out.count : 0,
                      .in_mask = in.length - 1,
                      .first_node = first_block << (pass_.above - log_blocks_),
                      .above = floor_log2(out.length) - pass_.log_length - pass_.below,
                      .below = pass_.below,
                      .fine = fine_bits(pass_),
                      .twisted = twists_.empty() ? 0U : 1U,
                      .scaled = scales_.empty() ? 0U : 1U};
    kernel_.launch(stream, ceil_div(job.lines, lines_per_group_), in.words, out.words, job, twiddles_, twists_,
                   scales_);
}

GpuTurn::GpuTurn(const Device& device, const Network& split, const PassPlan& plan)
    : pass_(plan.pass),
      lines_per_group_(pow2(plan.shape.log_columns)),
      kernel_(device, plan.kernel),
      merge_twiddles_(share_twiddles(device, split, plan, Direction::merge)),
      split_twiddles_(share_twiddles(device, split, plan, Direction::split)),
      twists_(share(device, split, "turn twists " + table_key(split, pass_),
                    [&]<typename Word>(Word) { return turn_twists<Word>(split, pass_); })) {}

void GpuTurn::run(const Stream& stream, const View& out, size_t first_block) const {
    const PassJob job{.out = out.strides,
                      .lines = out.count << pass_.below,
                      .count = out.is_row_major() ? out.count : 0,
                      .first_node = first_block,
                      .below = pass_.below};
    const auto blocks = static_cast<u32>(out.length >> (pass_.log_length + pass_.below));
    kernel_.launch(stream, ceil_div(job.lines, lines_per_group_), out.words, job, blocks, merge_twiddles_,
                   split_twiddles_, twists_);
}

}  // namespace ringmill::ntt
