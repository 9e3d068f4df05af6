#include "support/temporary_folder.hpp"

#include <cstdlib>
#include <fstream>

#include "support/descriptor.hpp"

namespace ringmill {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
    std::error_code error;
    std::string name = fs::absolute(fs::temp_directory_path(error) / "ringmill-XXXXXX");
    if (error) fail_system("use", "the folder for temporary files, $TMPDIR", error.value());
    if (::mkdtemp(name.data()) == nullptr) fail_system("create", name);
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::vector<fs::path> TemporaryFolder::files() const {
    return {fs::directory_iterator(path_), fs::directory_iterator()};
}

fs::path TemporaryFolder::write(const std::string& name, std::string_view contents) const {
    fs::path path = path_ / name;
    std::error_code shows_in_writing;
    fs::create_directories(path.parent_path(), shows_in_writing);
    if (!(std::ofstream(path, std::ios::binary) << contents << std::flush)) fail_system("write", path.native());
    return path;
}

}  // namespace ringmill
