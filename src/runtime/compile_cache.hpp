#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "support/integers.hpp"

namespace ringmill::runtime {

/// Compiled kernels on disk, shared by threads and processes. An entry is a file named by its key's hash, holding a
/// checksum of key and binary, then the binary. A cache that cannot be read or written only costs compile time.
class CompileCache {
public:
    /// With an empty `folder` nothing is kept.
    CompileCache(std::filesystem::path folder, size_t capacity) : folder_(std::move(folder)), capacity_(capacity) {}

    /// 256 MiB in $RINGMILL_CACHE_DIR, else $XDG_CACHE_HOME/ringmill, else ~/.cache/ringmill.
    static CompileCache for_user();

    /// Nothing if the entry is missing or damaged.
    [[nodiscard]] std::optional<std::string> find(std::string_view key) const;

    /// Then removes the entries used longest ago, until the rest fit.
    void store(std::string_view key, std::string_view binary) const;

private:
    [[nodiscard]] std::filesystem::path path_of(std::string_view key) const;
    [[nodiscard]] bool is_private() const;
    void evict() const;

    std::filesystem::path folder_;
    size_t capacity_;
};

}  // namespace ringmill::runtime
