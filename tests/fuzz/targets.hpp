// Each reader of what users bring, with the work that follows it. scripts/fuzz gives them to libFuzzer.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ringmill::test {

struct FuzzTarget {
    /// Whether the bytes were taken. Anything that it throws is a finding.
    [[nodiscard]] bool accepts(std::string_view bytes) const;

    void (*use)(const std::string& bytes);
    std::vector<std::string> samples;  ///< All are accepted.
};

const std::map<std::string, FuzzTarget>& fuzz_targets();

}  // namespace ringmill::test
