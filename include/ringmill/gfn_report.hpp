// What was found of a number, as genefer's line and as JSON.
#pragma once

#include "ringmill/export.h"
#include "ringmill/gfn_job.hpp"

namespace ringmill {

/// GfnJob's `test`, `test_with_proof` and `prove_prime`, which batches take too; and its `verify_proof`, `certify` and
/// `check_certificate`.
enum class GfnMode { test, proof, prove, verify, certify, check };

struct RINGMILL_API GfnReport {
    enum class Verdict { probable_prime, prime, composite, checked };

    static GfnReport of(const Gfn& number, const GfnResult& result);

    /// Does what the mode names. A file that it has no use for is not touched.
    static GfnReport run(GfnJob& job, GfnMode mode, const std::filesystem::path& proof,
                         const std::filesystem::path& certificate);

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
