#pragma once

#include "ringmill/kernel.hpp"
#include "tests/common/testing.hpp"

namespace ringmill::test {

/// CUDA, Metal, and the CPU once: its kernels are compiled for the processor, whichever instruction set names it.
inline std::vector<std::string> metal_devices() {
    std::vector<std::string> devices;
    for (const std::string& id : all_devices()) {
        if (id.starts_with("cuda") || id.starts_with("metal:") || id == Device::open("cpu").info().id)
            devices.push_back(id);
    }
    return devices;
}

inline bool is_apples(const Device& device) { return device.info().id.starts_with("metal"); }

/// The GPU of a virtual Mac lacks bfloat, simdgroup_matrix, border colours and addresses in argument buffers.
inline bool is_virtual(const Device& device) { return device.info().name.starts_with("Apple Paravirtual"); }

/// A value that the kernels of several tests take.
struct Step {
    float add;
    short skip;
};

inline std::filesystem::path kernel_file(const std::string& name) {
    return samples.parent_path() / "compute/kernels" / name;
}

}  // namespace ringmill::test
