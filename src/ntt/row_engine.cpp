// A polynomial is a tile of the CPU's core by itself, with one vector in a row. This file adds the top stage, which
// reads or writes the caller's words, and the three stages within a vector.
#include "ntt/row_engine.hpp"

#include <fmt/format.h>

#include "ntt/core/twiddles.hpp"
#include "runtime/backend.hpp"
#include "runtime/memory/shared_table.hpp"
#include "support/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ntt/row_engine.cpp"
#include <hwy/foreach_target.h>

#include "field/lazy_fields-inl.hpp"
#include "ntt/core/tile-inl.hpp"
#include "runtime/cpu/simd_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace ringmill::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_AVX3

/// Two vectors are two *leaves*. Their stages have 2, 4 and 8 twiddles, each of two words.
constexpr size_t pair_table_words = 28;

/// The stages within vectors go for so many pairs at once, whose chains of products overlap.
constexpr size_t pairs = 4;

/// The Factors of the nodes above the leaves, then those of each pair of leaves. A merge has its scale as Factor 0,
/// and in the top node's too.
template <typename F>
std::vector<u64> table_of(const ntt::Network& network) {
    const Modulus& modulus = network.modulus;
    const ntt::Domain domain{modulus, network.log_size, false, network.root};
    std::vector<Factor<u64>> nodes = ntt::butterfly_twiddles<u64>(domain, network.direction);
    nodes[0] = F::factor(modulus, network.scale);
    for (unsigned depth = 0; depth < network.log_size; ++depth) {
        u64 shift = modulus.power(network.natural_shift, domain.size() >> (depth + 1));
        if (depth == 0) shift = modulus.multiply(shift, network.scale);
        for (Factor<u64>& w : std::span(nodes).subspan(pow2(depth), pow2(depth)))
            w = F::factor(modulus, modulus.multiply(w.value, shift));
    }
    const size_t leaves = domain.size() / F::lanes;
    std::vector<u64> table;
    for (const Factor<u64>& w : std::span(nodes).first(leaves)) table.insert(table.end(), {w.value, w.companion});
    for (size_t leaf = leaves; leaf < 2 * leaves; leaf += 2) {
        for (const size_t count : {2, 4, 8}) {
            for (const auto word : {&Factor<u64>::value, &Factor<u64>::companion}) {
                for (size_t i = 0; i < count; ++i) table.push_back(nodes[leaf * count / 2 + i].*word);
            }
        }
    }
    return table;
}

/// The transform of one polynomial.
template <typename F>
class Row {
public:
    Row(const ntt::Network& network, const u64* table)
        : field_(network.modulus),
          modulus_(network.modulus),
          log_rows_(network.log_size - floor_log2(F::lanes)),
          half_(pow2(network.log_size - 1)),
          nodes_(reinterpret_cast<const Factor<u64>*>(table)),
          leaf_table_(table + pow2(log_rows_ + 1)) {}

    HWY_NOINLINE void split(const u64* in, u64* out, const u64* next) const {
        const F field = field_;
        const auto w = F::constant(nodes_[1]);
        const V64 p = splat<u64>(modulus_.value());
        for (size_t i = 0, half = half_; i < half; i += F::lanes) {
            V64 a = load(in + i);
            V64 b = load(in + half + i);
            admit(a, b, p);
            field.split(a, b, w);
            store(a, out + i);
            store(b, out + half + i);
        }
        for (const size_t side : {0, 1}) {
            TileTransform(field, nodes_).split(out + side * half_, log_rows_ - 1, 2 + side);
            transform_leaves<ntt::Direction::split>(out, out, side * half_, next);
        }
    }

    HWY_NOINLINE void merge(const u64* in, u64* out) const {
        const F field = field_;
        for (const size_t side : {0, 1}) {
            transform_leaves<ntt::Direction::merge>(in, out, side * half_, nullptr);
            TileTransform(field, nodes_).merge(out + side * half_, log_rows_ - 1, 2 + side);
        }
        const auto scale = F::constant(nodes_[0]);
        const auto w = F::constant(nodes_[1]);
        for (size_t i = 0, half = half_; i < half; i += F::lanes) {
            const V64 a = load(out + i);
            const V64 b = load(out + half + i);
            store(field.scale(hn::Add(a, b), scale), out + i);
            store(field.scale(field.minus(a, b), w), out + half + i);
        }
    }

private:
    /// Any word stands for its residue, but nearly all are canonical already.
    HWY_INLINE void admit(V64& a, V64& b, V64 p) const {
        if (HWY_LIKELY(hn::AllTrue(Tag<u64>(), hn::Lt(hn::Max(a, b), p)))) return;
        a = reduce(a);
        b = reduce(b);
    }

    [[nodiscard]] HWY_INLINE V64 reduce(V64 x) const { return any_.reduce(x); }

    /// Rotates the bits of (vector, lane) left by one, which brings the next stage's bit to the top.
    static HWY_INLINE void zip(V64& a, V64& b) {
        const V64 low{_mm512_permutex2var_epi64(a.raw, _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11), b.raw)};
        b = V64{_mm512_permutex2var_epi64(a.raw, _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15), b.raw)};
        a = low;
    }

    static HWY_INLINE void unzip(V64& a, V64& b) {
        const V64 even = hn::ConcatEven(Tag<u64>(), b, a);
        b = hn::ConcatOdd(Tag<u64>(), b, a);
        a = even;
    }

    /// So many words, repeated through the lanes.
    static HWY_INLINE V64 repeated(const u64* words, size_t count) {
        if (count == 2) return hn::LoadDup128(Tag<u64>(), words);
        if (count == 8) return load(words);
        return V64{_mm512_maskz_broadcast_i64x4(0xff, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(words)))};
    }

    /// For the half of the polynomial that starts at `first`. A split meanwhile fetches the `next` polynomial, since
    /// its top stage has too little work to hide that.
    template <ntt::Direction direction>
    HWY_NOINLINE void transform_leaves(const u64* in, u64* out, size_t first, const u64* next) const {
        constexpr bool splitting = direction == ntt::Direction::split;
        constexpr size_t lanes = F::lanes;
        const F field = field_;
        const V64 p = splat<u64>(modulus_.value());
        const u64* table = leaf_table_ + first / (2 * lanes) * pair_table_words;
        for (size_t at = first, end = first + half_; at < end;
             at += 2 * pairs * lanes, table += pairs * pair_table_words) {
            std::array<V64, 2 * pairs> v;
#pragma GCC unroll 4
            for (size_t i = 0; i < 2 * pairs; i += 2) {
                v[i] = load(in + at + i * lanes);
                v[i + 1] = load(in + at + (i + 1) * lanes);
                if (!splitting) admit(v[i], v[i + 1], p);
                if (splitting) __builtin_prefetch(next + at + i * lanes, 0, 2);
                if (splitting) __builtin_prefetch(next + at + (i + 1) * lanes, 0, 2);
            }
#pragma GCC unroll 3
            for (size_t stage = 0; stage < 3; ++stage) {
                const size_t count = splitting ? 2 << stage : 8 >> stage;
#pragma GCC unroll 4
                for (size_t i = 0; i < pairs; ++i) {
                    const u64* own = table + i * pair_table_words + 2 * count - 4;
                    splitting ? zip(v[2 * i], v[2 * i + 1]) : unzip(v[2 * i], v[2 * i + 1]);
                    butterfly<direction>(field, v[2 * i], v[2 * i + 1],
                                         typename F::SharedFactor{repeated(own, count), repeated(own + count, count)});
                }
            }
#pragma GCC unroll 4
            for (size_t i = 0; i < 2 * pairs; i += 2) {
                splitting ? zip(v[i], v[i + 1]) : unzip(v[i], v[i + 1]);
                store(splitting ? field.settle(v[i]) : v[i], out + at + i * lanes);
                store(splitting ? field.settle(v[i + 1]) : v[i + 1], out + at + (i + 1) * lanes);
            }
        }
    }

    F field_;
    Modulus modulus_;
    SimdField<u64, true> any_{modulus_};
    unsigned log_rows_;
    size_t half_;
    const Factor<u64>* nodes_;
    const u64* leaf_table_;
};

class Rows final : public ntt::RowEngine {
public:
    Rows(const Device& device, std::span<const ntt::Network> networks)
        : threads_(backend_of(device).host_threads()), networks_(networks.begin(), networks.end()) {
        for (const ntt::Network& network : networks) {
            const std::string key = "rows " + ntt::table_key(network, {0, network.log_size, 0});
            tables_.push_back(runtime::shared_table(device, key, [&] {
                return (Field52::suits(network.modulus) ? table_of<Field52> : table_of<Field61>)(network);
            }));
        }
    }

    void run(const View& in, const View& out) const override {
        // Polynomials of one prime follow each other, while its table is in cache.
        const size_t each = out.count / networks_.size();
        const auto row = [&](const View& view, size_t i) {
            return view.data<u64>() + (i % each * networks_.size() + i / each) * view.strides.polynomial;
        };
        const size_t run = ceil_div(16 * KiB, out.length);
        parallel_for(threads_, ceil_div(out.count, run), [&](size_t task, unsigned /*worker*/) {
            for (size_t i = task * run; i < std::min((task + 1) * run, out.count); ++i) {
                const size_t prime = i / each;
                (Field52::suits(networks_[prime].modulus)
                     ? transform<Field52>
                     : transform<Field61>)(networks_[prime], tables_[prime].data(), row(in, i), row(out, i),
                                           row(in, threads_ == 1 && i + 1 < out.count ? i + 1 : i));
            }
        });
    }

    [[nodiscard]] size_t table_bytes() const override { return tables_.size() * tables_[0].size_bytes(); }

private:
    template <typename F>
    static void transform(const ntt::Network& network, const u64* table, const u64* in, u64* out, const u64* next) {
        const Row<F> row(network, table);
        network.direction == ntt::Direction::split ? row.split(in, out, next) : row.merge(in, out);
    }

    unsigned threads_;
    std::vector<ntt::Network> networks_;
    std::vector<Buffer<const u64>> tables_;
};

std::unique_ptr<ntt::RowEngine> make_rows(const Device& device, std::span<const ntt::Network> networks) {
    return std::make_unique<Rows>(device, networks);
}

#else

std::unique_ptr<ntt::RowEngine> make_rows(const Device& /*device*/, std::span<const ntt::Network> /*networks*/) {
    return nullptr;
}

#endif

}  // namespace
}  // namespace ringmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ringmill::ntt {

bool RowEngine::suits(const Device& device, std::span<const Network> networks) {
    if (device.info().runs_kernels || runtime::simd_targets[runtime::simd_target_index(device)].highway_bit != HWY_AVX3)
        return false;
    return std::ranges::all_of(networks, [](const Network& network) {
        return network.modulus.word_bits() == 64 && network.modulus.value() < pow2(61) && network.log_size >= 7 &&
               network.log_size <= 17;
    });
}

std::unique_ptr<RowEngine> RowEngine::make(const Device& device, std::span<const Network> networks) {
    return RINGMILL_SIMD_CHOOSE(device, make_rows)(device, networks);
}

}  // namespace ringmill::ntt
#endif
