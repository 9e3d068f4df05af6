// Apple's compiler is a Clang whose address spaces come from OpenCL's. So Clang's C++ for OpenCL
// checks a kernel's conversions as Apple's does. It lets a pointer leave its space unsaid, which the tokens then show.
#include <regex>
#include <set>
#include <sstream>

#include "compute/source/outline.hpp"
#include "compute/source/preprocess.hpp"
#include "support/fail.hpp"
#include "support/process.hpp"
#include "support/temporary_folder.hpp"
#include "tests/metal_double/libraries.hpp"

namespace ringmill::metal_double {
namespace {

void require_address_spaces(const compute::Tokens& tokens) {
    std::set<std::string> types{"void", "int"};
    for (const compute::Declaration& each : compute::outline(tokens)) {
        if (tokens.has(each.head, {"typedef"})) types.insert(tokens[each.all.end - 2].text);
    }
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is("long") && tokens[i + 1].is("long")) tokens.refuse(i, "Metal has no long long");
        if (!types.contains(tokens[i].text) || !tokens[i + 1].is_any({"*", "&"})) continue;
        size_t before = i - 1;
        while (tokens[before].is_any({"const", "volatile"})) --before;
        if (!tokens[before].is_any({"thread", "threadgroup", "device", "constant"}))
            tokens.refuse(i, "this pointer has no address space");
    }
}

}  // namespace

void require_strict_metal(const std::string& source) {
    using namespace std::chrono_literals;
    require_address_spaces(compute::Tokens(compute::preprocess(source, {})));
    const TemporaryFolder folder;
    const ProcessResult result = run_process(
        {RINGMILL_CLANG,
         "-fsyntax-only",
         "-target",
         "spir64",
         "-x",
         "clcpp",
         "-cl-std=CLC++2021",
         "-cl-no-stdinc",
         "-Xclang",
         "-cl-ext=-all,+__opencl_c_int64,+__opencl_c_generic_address_space,+__opencl_c_program_scope_global_variables",
         "-D__METAL_VERSION__=310",
         "-I",
         RINGMILL_STRICT_HEADERS,
         "-ferror-limit=0",
         "-Wno-everything",
         "-Werror=zero-length-array",
         "-Werror=pre-c++17-compat",
         "-Werror=c++11-narrowing",
         "-Werror=c++20-extensions",
         "-Werror=return-type",
         folder.write("kernel.metal", source)},
        {60s, MiB});
    // For OpenCL alone, Clang refuses a ?: between a thread's struct and a temporary one.
    const std::regex only_in_opencl(R"(incompatible operand types \([^*]*__private[^*]*$)");
    std::istringstream lines(result.errors);
    bool is_explained = result.succeeded;
    for (std::string line; std::getline(lines, line);) {
        if (line.find("error: ") == std::string::npos) continue;
        is_explained = std::regex_search(line, only_in_opencl);
        if (!is_explained) break;
    }
    if (!is_explained) fail("{}", result.errors);
}

}  // namespace ringmill::metal_double
