#include "selftest/trial.hpp"

#include <algorithm>

namespace ringmill::selftest {
namespace {

struct Operation {
    const char* name;
    void (*run)(Trial&);
};

}  // namespace

Trial::Trial(u64 seed, Stream on) : stream(std::move(on)), random_(seed) {
    // Those with more variants come more often.
    const Operation ntt{"ntt", try_ntt};
    const Operation commit{"commit", try_commitment};
    const Operation gfn{"gfn", try_gfn_arithmetic};
    const auto operation = one_of<Operation>({ntt,
                                              ntt,
                                              ntt,
                                              commit,
                                              commit,
                                              gfn,
                                              gfn,
                                              {"reverse", try_bit_reversal},
                                              {"extend", try_extension},
                                              {"evaluate", try_evaluation},
                                              {"vectors", try_vectors},
                                              {"merkle", try_merkle_tree},
                                              {"fri", try_fri},
                                              {"quotient", try_quotient},
                                              {"ring", try_ring},
                                              {"lattice-steps", try_lattice_steps},
                                              {"rns", try_rns},
                                              {"hash", try_hash},
                                              {"gfn-batch", try_gfn_batch},
                                              {"sieve", try_sieve}});
    description_ = operation.name;
    try {
        operation.run(*this);
    } catch (const Error& error) {
        error_ = error.what();
    }
}

std::string Trial::difference_from(const Trial& reference) const {
    if (!error_.empty()) return error_;
    const std::string& other = reference.device.info().id;
    if (!reference.error_.empty()) return fmt::format("on {}: {}", other, reference.error_);
    for (size_t i = 0; i < results_.size(); ++i) {
        const auto& [name, unit, ours] = results_[i];
        const std::vector<std::byte>& theirs = reference.results_.at(i).bytes;
        if (ours == theirs) continue;
        const size_t same = std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end()).first - ours.begin();
        return fmt::format("'{}' differs from that of {} at word {} of {}", name, other, same / unit,
                           theirs.size() / unit);
    }
    return {};
}

u64 Trial::between(u64 low, u64 high) { return low + static_cast<u64>(random_() * (u128{high - low} + 1) >> 64); }

u64 Trial::any_size(u64 most) {
    const u64 least = pow2(between(0, floor_log2(most)));
    return between(least, std::min(2 * least - 1, most));
}

Field Trial::field(unsigned max_bits, unsigned log_order) {
    if (!one_in(3)) {
        std::vector<Field> named = Field::named();
        std::erase_if(named, [&](const Field& each) {
            return floor_log2(each.modulus().to_u64()) >= max_bits || each.two_adicity() < log_order;
        });
        const Field& field = named.at(between(0, named.size() - 1));
        note("field", field.name());
        return field;
    }
    // The arithmetic changes at these sizes.
    const auto edge = one_of<u64>({30, 31, 32, 33, 62, 63, 64, between(17, max_bits)});
    const u64 bits = std::clamp<u64>(edge, std::min(log_order + 8, max_bits), max_bits);
    while (true) {
        try {
            const u64 multiple = between(pow2(bits - 1), ~u64{0} >> (64 - bits)) >> log_order << log_order;
            Field field(multiple | 1);
            note("field", field.name());
            return field;
        } catch (const InputError&) {
            // Ignored: the number is composite, so the next is tried.
        }
    }
}

std::vector<u64> Trial::words(size_t count, u64 p) {
    enum Kind { reduced, unreduced, extreme, largest, all_ones };
    const Kind kind = one_of({reduced, reduced, reduced, unreduced, unreduced, extreme, largest, all_ones});
    std::vector<u64> result(count, kind == largest ? p - 1 : ~u64{0});
    for (u64& word : result) {
        if (kind == reduced) word = between(0, p - 1);
        if (kind == unreduced) word = random_();
        if (kind == extreme) word = one_of<u64>({0, 1, p / 2, p / 2 + 1, p - 1, p, ~u64{0}});
    }
    return result;
}

}  // namespace ringmill::selftest
