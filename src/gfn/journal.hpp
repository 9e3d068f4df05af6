#pragma once

#include <map>

#include "ringmill/gfn_search.hpp"
#include "support/file_lock.hpp"
#include "support/integers.hpp"

namespace ringmill::gfn {

/// What a search has done. Results go here first, then to the results file, and then their checkpoints are removed.
/// After a crash only the last batch can be half way through that. docs/search.md has the format.
class Journal {
public:
    /// Takes the lock, reads what is there, and finishes the last batch. The mode must be what it was. The options
    /// must outlive it.
    explicit Journal(const GfnSearchOptions& options);

    /// Nothing unless an earlier run tested it.
    [[nodiscard]] std::optional<bool> is_prime(const Gfn& number) const;

    void add_results(const std::vector<GfnReport>& reports) const;

private:
    struct Entry {
        Gfn number;
        std::string line;  ///< Without its end.
    };

    void read(const std::string& first_line);
    void read_entry(std::string_view line);
    void append(std::string_view lines) const;

    /// Writes those of the entries' lines that are given, and marks all as recorded.
    void finish(const std::vector<Entry>& entries, std::string_view lines) const;
    [[nodiscard]] std::string missing_lines() const;

    const GfnSearchOptions& options_;
    std::optional<FileLock> lock_;
    std::map<Gfn, bool> is_prime_;
    std::vector<Entry> unrecorded_;
};

}  // namespace ringmill::gfn
