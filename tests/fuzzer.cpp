// libFuzzer's entry points. The arguments end with the target's name, which is also the folder of its corpus.
#include <filesystem>
#include <fstream>
#include <iostream>

#include "tests/fuzz/targets.hpp"

namespace {

const ringmill::test::FuzzTarget* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    const std::string name = (*arguments)[*count - 1];
    const auto& targets = ringmill::test::fuzz_targets();
    if (!targets.contains(name)) {
        for (const auto& [known, target] : targets) std::cout << known << '\n';
        std::exit(*count == 1 ? 0 : 2);
    }
    chosen = &targets.at(name);
    std::filesystem::create_directory(name);
    for (size_t i = 0; i < chosen->samples.size(); ++i)
        std::ofstream(name + "/sample" + std::to_string(i)) << chosen->samples[i];
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    (void)chosen->accepts({data, size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
