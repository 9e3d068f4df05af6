// Tests of many numbers at once, which fill a device that one small number leaves idle.
#pragma once

#include "ringmill/export.h"
#include "ringmill/gfn_report.hpp"

namespace ringmill {

/// The numbers of a batch, and their digits in all.
constexpr std::size_t gfn_max_batch_size = 4096;
constexpr std::size_t gfn_max_batch_digits = std::size_t{1} << 28;

/// How many numbers like this one to test at once. It is at most 512, since each holds a file open.
RINGMILL_API std::size_t gfn_batch_size(const Device& device, const Gfn& number);

/// Measures a test's share of the time of such a batch.
RINGMILL_API double gfn_seconds_per_test(const Stream& stream, const Gfn& number);

/// The squarings of a test, to within one.
RINGMILL_API std::uint64_t gfn_steps(const Gfn& number);

/// The prefix and "<n>_<b>", which is genefer's stem.
RINGMILL_API std::filesystem::path gfn_stem(const Gfn& number, const std::filesystem::path& prefix = "g");

/// Tests different numbers, and reports on them in their order. Those of one size take their steps together, and
/// progress is their sum. Each has its own error check, and its own files at `gfn_stem(number, options.stem)`, which a
/// GfnJob can resume too. A notice starts with its number.
RINGMILL_API std::vector<GfnReport> test_gfn_batch(const Stream& stream, const std::vector<Gfn>& numbers, GfnMode mode,
                                                   const GfnJobOptions& options = {});

/// Call it once the number's result is safe. It leaves the files of a run that is still going.
RINGMILL_API void remove_gfn_checkpoints(const Gfn& number, GfnMode mode, const std::filesystem::path& prefix);

}  // namespace ringmill
