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

/// A listed prime's table starts with the prime, its inverse and its negative, and then the roots that are otherwise
/// constants.
template <typename Word>
std::vector<Word> twiddle_table(const Network& network, const PassPlan& plan, Direction direction) {
    const Modulus& modulus = network.modulus;
    const Domain domain = domain_of(network, plan.pass);
    std::vector<Factor<Word>> table;
    if (modulus.is_listed()) {
        table.push_back({static_cast<Word>(modulus.value()), static_cast<Word>(modulus.word_inverse())});
        table.push_back({static_cast<Word>(-modulus.value()), 0});
        const unsigned log_roots = plan.shape.log_roots(domain);
        for (u64 i = 0; i < pow2(log_roots); ++i)
            table.push_back(modulus.factor<Word>(modulus.power(domain.root_of_order(log_roots), i)));
    }
    const std::vector<Factor<Word>> rounds = round_twiddles<Word>(domain, direction, plan.shape.log_points);
    table.insert(table.end(), rounds.begin(), rounds.end());
    return words_for_gpu(modulus, table);
}

/// The tables of the networks, one after the other. `make` is given a network and a word of its size.
template <typename Key, typename Make>
Buffer<const std::byte> share(const Device& device, std::span<const Network> networks, const Key& key_of, Make make) {
    std::string key;
    for (const Network& network : networks) key += key_of(network) + ";";
    const auto table = [&](auto word) {
        const auto join = [&] {
            auto all = make(networks[0], word);
            for (const Network& network : networks.subspan(1))
                std::ranges::copy(make(network, word), std::back_inserter(all));
            return all;
        };
        return runtime::shared_table(device, key, join).template as<std::byte>();
    };
    return networks[0].modulus.word_bits() == 32 ? table(u32{}) : table(u64{});
}

Buffer<const std::byte> share_twiddles(const Device& device, std::span<const Network> networks, const PassPlan& plan,
                                       Direction direction) {
    return share(
        device, networks,
        [&](const Network& network) {
            return fmt::format("rounds {} {} {} {}", network.modulus.key(), domain_of(network, plan.pass).root,
                               static_cast<int>(direction), plan.shape.log_points);
        },
        [&]<typename Word>(const Network& network, Word) { return twiddle_table<Word>(network, plan, direction); });
}

/// For the tables that table_key determines.
auto keyed(std::string name, const Pass& pass) {
    return [name = std::move(name), pass](const Network& network) { return name + " " + table_key(network, pass); };
}

}  // namespace

GpuPass::GpuPass(const Device& device, std::span<const Network> networks, const PassPlan& plan)
    : pass_(plan.pass),
      primes_(networks.size()),
      log_blocks_(networks[0].log_blocks),
      reorders_(plan.reorders),
      lines_per_group_(pow2(plan.shape.log_tile - pass_.log_length)),
      kernel_(device, plan.kernel),
      twiddles_(share_twiddles(device, networks, plan, networks[0].direction)) {
    if (has_twists(networks[0], pass_)) {
        twists_ = share(device, networks, keyed(fmt::format("thread twists {}", plan.shape.log_points), pass_),
                        [&]<typename Word>(const Network& network, Word) { return twist_table<Word>(network, plan); });
    }
    if (has_scales(networks[0], pass_)) {
        scales_ = share(device, networks, keyed("scales", pass_),
                        [&]<typename Word>(const Network& network, Word) { return scales_of<Word>(network, pass_); });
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
                      .scaled = scales_.empty() ? 0U : 1U,
                      .primes = primes_,
                      .twiddle_words = static_cast<u32>(twiddles_.size() / out.word_bytes / primes_),
                      .twist_words = static_cast<u32>(twists_.size() / out.word_bytes / primes_)};
    kernel_.launch(stream, ceil_div(job.lines, lines_per_group_), in.words, out.words, job, twiddles_, twists_,
                   scales_);
}

GpuTurn::GpuTurn(const Device& device, const Network& split, const PassPlan& plan)
    : pass_(plan.pass),
      lines_per_group_(pow2(plan.shape.log_columns)),
      kernel_(device, plan.kernel),
      merge_twiddles_(share_twiddles(device, {&split, 1}, plan, Direction::merge)),
      split_twiddles_(share_twiddles(device, {&split, 1}, plan, Direction::split)),
      twists_(share(device, {&split, 1}, keyed("turn twists", pass_),
                    [&]<typename Word>(const Network& network, Word) { return turn_twists<Word>(network, pass_); })) {}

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
