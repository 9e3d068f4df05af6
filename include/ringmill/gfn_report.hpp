// What was found of a number, as genefer's line and as JSON.
#pragma once

#include "ringmill/gfn_job.hpp"

namespace ringmill {

struct GfnReport {
    enum class Verdict { probable_prime, prime, composite, checked };

    static GfnReport of(const Gfn& number, const GfnResult& result);
    static GfnReport from_json(std::string_view text);

    [[nodiscard]] bool is_prime() const { return verdict == Verdict::probable_prime || verdict == Verdict::prime; }

    /// Each is one line, with its end.
    [[nodiscard]] std::string line() const;
    [[nodiscard]] std::string to_json() const;

    Gfn number;
    Verdict verdict;
    std::optional<std::uint64_t> res64, old64, pkey, ckey;  ///< See GfnResult.
    double seconds = 0;
};

}  // namespace ringmill
