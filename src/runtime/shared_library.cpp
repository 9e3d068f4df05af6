#include "runtime/shared_library.hpp"

#include <dlfcn.h>

#include "support/fail.hpp"

namespace ringmill::runtime {

SharedLibrary::SharedLibrary(const std::string& description, const std::vector<std::string>& names)
    : description_(description) {
    std::string reason;
    for (const std::string& name : names) {
        handle_ = ::dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
        if (handle_ != nullptr) return;
        if (reason.empty()) reason = ::dlerror();
    }
    fail<DeviceError>("{} is not installed ({})", description, reason);
}

void* SharedLibrary::symbol(const char* name) const {
    void* address = ::dlsym(handle_, name);
    if (address == nullptr) fail<DeviceError>("{} is too old: it has no {}", description_, name);
    return address;
}

}  // namespace ringmill::runtime
