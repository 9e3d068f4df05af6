#include "cli/digest_list.hpp"

#include <nlohmann/json.hpp>

#include "cli/input.hpp"
#include "cli/output.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace ringmill::cli {
namespace {

constexpr size_t digest_digits = 64;

struct Entry {
    std::string digest;
    std::string file;
};

std::optional<std::string> unescaped(std::string_view name) {
    std::string plain;
    for (size_t i = 0; i < name.size(); ++i) {
        if (name[i] != '\\') {
            plain += name[i];
            continue;
        }
        const size_t which = ++i < name.size() ? std::string_view("\\nr").find(name[i]) : name.npos;
        if (which == name.npos) return std::nullopt;
        plain += "\\\n\r"[which];
    }
    return plain;
}

/// The digest, a blank, perhaps another or a star, and the name.
std::optional<Entry> parse_entry(std::string_view line) {
    const bool is_escaped = line.starts_with('\\');
    line.remove_prefix(is_escaped ? 1 : 0);
    if (line.find_first_not_of("0123456789abcdefABCDEF") != digest_digits ||
        line.find_first_of(" \t") != digest_digits || line.find('\0') != line.npos) {
        return std::nullopt;
    }
    std::string_view name = line.substr(digest_digits + 1);
    if (name.size() > 1 && (name[0] == ' ' || name[0] == '*')) name.remove_prefix(1);
    const std::optional<std::string> file = is_escaped ? unescaped(name) : std::string(name);
    if (!file || file->empty()) return std::nullopt;
    return Entry{to_lower(line.substr(0, digest_digits)), *file};
}

struct List {
    explicit List(const std::string& name) {
        const std::string contents = read_list(name, GiB);
        std::string_view text = without_byte_order_mark(contents);
        for (size_t number = 1; !text.empty(); ++number) {
            std::string_view line = text.substr(0, text.find('\n'));
            text.remove_prefix(std::min(line.size() + 1, text.size()));
            if (line.ends_with('\r')) line.remove_suffix(1);
            line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
            if (line.empty() || line[0] == '#') continue;
            if (std::optional<Entry> entry = parse_entry(line); entry && !(name == "-" && entry->file == "-")) {
                entries.push_back(*std::move(entry));
            } else {
                improper.push_back(number);
            }
        }
        if (entries.empty()) fail("{} has no line of the form DIGEST  FILE, in UTF-8", name);
    }

    std::vector<Entry> entries;
    std::vector<size_t> improper;  ///< The numbers of lines.
};

bool is_missing(const std::string& file) {
    std::error_code error;
    return file != "-" && !std::filesystem::exists(std::filesystem::status(file, error)) &&
           error == std::errc::no_such_file_or_directory;
}

enum Verdict { matches, differs, unreadable };

Verdict judge(const CommitKey& key, const Stream& stream, const Entry& entry) try {
    return key.commit(stream, open_with_progress(entry.file)).digest() == entry.digest ? matches : differs;
} catch (const InputError& error) {
    complain(error.what());
    return unreadable;
}

void show(const std::string& file, Verdict verdict, bool json) {
    if (json) return print_json({{"file", file}, {"matches", verdict == matches}, {"read", verdict != unreadable}});
    print(line_with_name("", file, std::array{": OK", ": FAILED", ": FAILED open or read"}[verdict]));
}

}  // namespace

void ListOptions::declare(Arguments& arguments) {
    arguments.flag("--quiet", quiet, "With --check, print only failures");
    arguments.flag("--status", status, "With --check, print no verdicts");
    arguments.flag("-w,--warn", warn, "With --check, name every line that is not understood");
    arguments.flag("--strict", strict, "With --check, fail on a line that is not understood");
    arguments.flag("--ignore-missing", ignore_missing, "With --check, skip files that do not exist");
}

Exit check_list(const CommitKey& key, const Stream& stream, const std::string& list, const ListOptions& options,
                bool json) {
    const List parsed(list);
    std::array<size_t, 3> counts{};
    for (const Entry& entry : parsed.entries) {
        if (options.ignore_missing && is_missing(entry.file)) continue;
        const Verdict verdict = judge(key, stream, entry);
        ++counts[verdict];
        if (!options.status && !(options.quiet && verdict == matches)) show(entry.file, verdict, json);
    }
    const auto warn = [&](bool applies, const std::string& text) {
        if (applies && !options.status) complain(fmt::format("{}: {}", list, text));
    };
    for (const size_t line : parsed.improper) {
        warn(options.warn || line == parsed.improper[0], fmt::format("line {} is not of the form DIGEST  FILE", line));
    }
    warn(parsed.improper.size() > 1, fmt::format("lines not of that form: {}", parsed.improper.size()));
    warn(counts[unreadable] != 0, fmt::format("files that could not be read: {}", counts[unreadable]));
    warn(counts[differs] != 0,
         fmt::format("digests that did NOT match: {}{}", counts[differs],
                     counts[matches] == 0 ? ". Are the parameters those that made the list?" : ""));
    warn(counts == std::array<size_t, 3>{}, "no file was checked");
    const bool passed = counts[matches] != 0 && counts[differs] + counts[unreadable] == 0 &&
                        !(options.strict && !parsed.improper.empty());
    return passed ? Exit::done : Exit::rejected;
}

}  // namespace ringmill::cli
