#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ringmill {

/// A new folder that only this user can enter. It is removed with its contents.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

    /// Makes a file, and any folders in its name.
    std::filesystem::path write(const std::string& name, std::string_view contents) const;

private:
    std::filesystem::path path_;
};

}  // namespace ringmill
