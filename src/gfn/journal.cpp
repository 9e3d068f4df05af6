#include "gfn/journal.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

#include "support/fail.hpp"
#include "support/files.hpp"

namespace ringmill::gfn {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view header = "ringmill-search 1";
constexpr std::string_view recorded = "recorded";
constexpr std::array mode_flags{"-q", "-p", "-e"};

}  // namespace

Journal::Journal(const GfnSearchOptions& options) : options_(options) {
    if (!options.results.empty()) require_appendable(options.results);
    const fs::path& path = options.journal;
    if (path.empty()) return;
    lock_.emplace(path.native() + ".lock", "the journal " + path.native());
    const std::string first_line = fmt::format("{} {}", header, mode_flags.at(static_cast<size_t>(options.mode)));
    if (!fs::exists(path)) write_atomically(path, first_line + '\n', Writers::one);
    read(first_line);
    if (!unrecorded_.empty()) finish(unrecorded_, missing_lines());
}

void Journal::read(const std::string& first_line) {
    const fs::path& path = options_.journal;
    std::ifstream file(path);
    std::string line;
    if (!std::getline(file, line) || line != first_line) {
        fail("{} does not start with '{}': it is of another mode or release. Name another journal, as -f does",
             path.native(), first_line);
    }
    if (file.eof()) return write_atomically(path, first_line + '\n', Writers::one);  // The line had no end.
    u64 whole_bytes = line.size() + 1;
    for (size_t number = 2; std::getline(file, line) && !file.eof(); ++number) {
        try {
            read_entry(line);
        } catch (const InputError& error) {
            fail("{}:{}: the journal is damaged: {}", path.native(), number, error.what());
        }
        whole_bytes += line.size() + 1;
    }
    if (file.bad()) fail("cannot read {}", path.native());
    // A crash can leave a line with no end.
    if (!line.empty()) fs::resize_file(path, whole_bytes);
}

void Journal::read_entry(std::string_view line) {
    if (line == recorded) return unrecorded_.clear();
    const Gfn number = Gfn::parse(line.substr(0, line.find(" is ")));
    if (!line.ends_with('.')) fail("the result is cut short");
    is_prime_[number] = line.find(" prime,") != line.npos;
    unrecorded_.push_back({number, std::string(line)});
}

/// It also removes the start of one, which a crash can leave at the end of the results file.
std::string Journal::missing_lines() const {
    std::set<std::string> missing;
    for (const Entry& entry : unrecorded_) missing.insert(entry.line);
    std::ifstream file(options_.results);
    for (std::string line; std::getline(file, line);) {
        const auto next = missing.lower_bound(line);
        if (missing.erase(line) == 0 && file.eof() && next != missing.end() && next->starts_with(line)) {
            fs::resize_file(options_.results, fs::file_size(options_.results) - line.size());
        }
    }
    std::string lines;
    for (const Entry& entry : unrecorded_) lines += missing.contains(entry.line) ? entry.line + '\n' : "";
    return lines;
}

std::optional<bool> Journal::is_prime(const Gfn& number) const {
    const auto found = is_prime_.find(number);
    return found != is_prime_.end() ? std::optional(found->second) : std::nullopt;
}

void Journal::append(std::string_view lines) const {
    if (!options_.journal.empty()) append_line(options_.journal, lines);
}

void Journal::add_results(const std::vector<GfnReport>& reports) const {
    if (reports.empty()) return;
    std::string lines;
    std::vector<Entry> entries;
    for (const GfnReport& report : reports) {
        lines += report.line();
        entries.push_back({report.number});
    }
    append(lines);
    finish(entries, lines);
}

void Journal::finish(const std::vector<Entry>& entries, std::string_view lines) const {
    if (!options_.results.empty() && !lines.empty()) append_line(options_.results, lines);
    for (const Entry& entry : entries) remove_gfn_checkpoints(entry.number, options_.mode, options_.job.stem);
    append(fmt::format("{}\n", recorded));
}

}  // namespace ringmill::gfn
