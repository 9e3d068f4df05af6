#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ringmill/byte_source.hpp"
#include "support/integers.hpp"

namespace ringmill {

/// Reads until `into` is full or the source has ended, and returns how many bytes came.
size_t read_fully(const ByteSource& source, std::span<std::byte> into);

/// All of the source, or nothing if it has more than `max_bytes`.
std::optional<std::string> read_all(const ByteSource& source, size_t max_bytes);

/// Whether it is a regular file with those first bytes.
bool starts_with(const std::filesystem::path& path, std::string_view bytes);

/// Throws if `write_atomically` could not use the path, so that a long job can fail before it starts.
void require_writable(const std::filesystem::path& path);

/// Whether another process may be writing the same file.
enum class Writers { many, one };

/// Replaces or creates a regular file, following symbolic links. After a crash or an error it is whole: old or new.
/// With one writer, a crash leaves at most the `unfinished_file`, which the next write replaces.
void write_atomically(const std::filesystem::path& path, std::string_view contents, Writers writers = Writers::many);
std::filesystem::path unfinished_file(const std::filesystem::path& path);

/// Throws if `append_line` could not use the path.
void require_appendable(const std::filesystem::path& path);

/// Adds whole lines to a file and syncs it, or leaves the file as it was. Any number of processes may do so at once.
/// If the file's last line has no end, it gets one.
void append_line(const std::filesystem::path& path, std::string_view line);

}  // namespace ringmill
