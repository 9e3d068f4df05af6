#include "tests/common/testing.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <mutex>
#include <sstream>

namespace ringmill::test {
namespace {

std::vector<std::string> devices_where(bool cpu) {
    std::vector<std::string> ids = all_devices();
    std::erase_if(ids, [cpu](const std::string& id) { return id.starts_with("cpu") != cpu; });
    return ids;
}

std::vector<std::string> ids_named_by(const char* variable) {
    const char* value = std::getenv(variable);
    std::istringstream names(value == nullptr ? "" : value);
    std::vector<std::string> ids;
    for (std::string name; std::getline(names, name, ',');) ids.push_back(Device::open(name).info().id);
    return ids;
}

}  // namespace

bool full() { return std::getenv("RINGMILL_TEST_FULL") != nullptr; }

std::vector<std::string> all_devices() {
    std::vector<std::string> ids = ids_named_by("RINGMILL_TEST_DEVICES");
    if (!ids.empty()) return ids;
    ids_named_by("RINGMILL_TEST_REQUIRED");
    for (const BackendReport& report : survey_devices()) {
        for (const DeviceInfo& device : report.devices) {
            ids.push_back(device.id);
            if (device.runs_kernels) break;
        }
    }
    return ids;
}

std::vector<std::string> cpu_devices() { return devices_where(true); }
std::vector<std::string> kernel_devices() { return devices_where(false); }

u64 OnDevice::sampling_seed() const {
    const char* text = std::getenv("RINGMILL_TEST_SEED");
    if (!sampled() || text == nullptr) return 1;
    static std::once_flag printed;
    std::call_once(printed,
                   [text] { std::cout << "The variants are sampled with RINGMILL_TEST_SEED=" << text << '\n'; });
    return std::stoull(text);
}

std::string device_label(const testing::TestParamInfo<std::string>& info) {
    std::string label = info.param;
    std::ranges::replace(label, ':', '_');
    return label;
}

u64 Random::next() {
    u64 z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

std::string contents_of(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

}  // namespace ringmill::test
