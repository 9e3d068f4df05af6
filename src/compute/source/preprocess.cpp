#include "compute/source/preprocess.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "runtime/kernel.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace ringmill::compute {
namespace {

using namespace std::chrono_literals;

/// The contents of a string literal.
std::string escaped(std::string_view text) {
    std::string result;
    for (const char c : text) {
        const bool is_plain = static_cast<u8>(c) >= ' ' && c != '"' && c != '\\';
        result += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<u8>(c));
    }
    return result;
}

/// GCC drops their zero bytes, and goes on. A line marker with the flag 1 says that a header starts.
void refuse_headers_in_utf16(std::string_view preprocessed) {
    constexpr std::string_view marker = "\n# 1 \"";
    for (size_t at = preprocessed.find(marker); at != preprocessed.npos; at = preprocessed.find(marker, at + 1)) {
        std::istringstream line(std::string(
            preprocessed.substr(at + marker.size() - 1, preprocessed.find('\n', at + 1) - at - marker.size() + 1)));
        std::string header;
        if (int flag = 0; line >> std::quoted(header) >> flag && flag == 1)
            refuse_utf16(first_bytes(header, 2), header);
    }
}

}  // namespace

Prelude metal_prelude() {
    Prelude prelude{
        {"-x", "c++", "-std=c++17"},
        {{"__METAL__", "1"}, {"__METAL_MACOS__", "1"}, {"__METAL_VERSION__", "310"}, {"__LITTLE_ENDIAN__", "1"}}};
    prelude.headers["metal_stdlib"] = runtime::kernel_files().at("compute/metal/stdlib/metal_stdlib.h");
    prelude.headers["simd/simd.h"] = runtime::kernel_files().at("compute/metal/stdlib/simd.h");
    for (const char* part : {"base", "matrix", "matrix_types", "packed", "types", "vector", "vector_types"}) {
        prelude.headers[fmt::format("simd/{}.h", part)] = "#include <simd/simd.h>\n";
    }
    prelude.headers["TargetConditionals.h"] = "#define TARGET_OS_MAC 1\n#define TARGET_OS_OSX 1\n";
    // What these declare is not supported, but a file may use it beside a kernel that does not.
    for (const char* header : {"metal_raytracing", "metal_tensor", "metal_logging", "metal_mesh",
                               "CoreImage/CoreImage.h", "RealityKit/RealityKit.h", "SceneKit/scn_metal",
                               "SwiftUI/SwiftUI_Metal.h", "MetalPerformanceShaders/MetalPerformanceShaders.h",
                               "MetalPerformancePrimitives/MetalPerformancePrimitives.h"}) {
        prelude.headers[header] = "#include <metal_stdlib>\n";
    }
    for (const char* part :
         {"array",      "assert",    "utility",          "functional", "initializer_list", "atomic",
          "common",     "compute",   "geometric",        "graphics",   "integer",          "limits",
          "math",       "matrix",    "numeric",          "pack",       "packed_vector",    "quadgroup",
          "relational", "simdgroup", "simdgroup_matrix", "texture",    "type_traits",      "types"}) {
        prelude.headers[fmt::format("metal_{}", part)] = "#include <metal_stdlib>\n";
    }
    return prelude;
}

bool is_identifier(std::string_view text) {
    const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
    return !text.empty() && is_letter(text[0]) &&
           std::ranges::all_of(text, [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); });
}

std::string preprocess(std::string_view source, const KernelOptions& options, const Prelude& prelude) {
    const std::string name = options.file.empty() ? "source" : options.file.native();
    if (source.size() > Kernel::max_source_bytes)
        fail("{} is too long: the limit is {}", name, format_bytes(Kernel::max_source_bytes));
    source = utf8_text(source, name);
    if (source.find('\0') != source.npos) fail("{} has zero bytes, so it is not text", name);

    const TemporaryFolder folder;
    for (const auto& [header, text] : prelude.headers) folder.write("include/" + header, text);
    std::vector<std::string> command{host_compiler(), "-E", "-undef", "-nostdinc", "-w", "-fno-show-column"};
    command.insert(command.end(), prelude.flags.begin(), prelude.flags.end());
    for (const auto& [macro, value] : prelude.macros) command.push_back(fmt::format("-D{}={}", macro, value));
    const auto search = [&](const char* flag, const std::filesystem::path& path) {
        command.insert(command.end(), {flag, std::filesystem::absolute(path)});
    };
    if (!options.file.empty()) search("-iquote", std::filesystem::absolute(options.file).parent_path());
    for (const std::filesystem::path& path : options.include_folders) {
        if (!std::filesystem::is_directory(path))
            fail("kernel: the include folder '{}' is not a folder", path.native());
        search("-I", path);
    }
    search("-I", folder / "include");
    for (const auto& [macro, value] : options.defines) {
        if (!is_identifier(macro)) fail("kernel: '{}' is not a name for a macro", macro);
        if (value.find_first_of(std::string_view("\n\r\0", 3)) != value.npos)
            fail("kernel: the value of {} is not one line", macro);
        command.push_back(fmt::format("-D{}={}", macro, value));
    }
    // Alone in a folder, since that is searched first.
    command.push_back(folder.write("source/.metal", fmt::format("#line 1 \"{}\"\n{}\n", escaped(name), source)));

    ProcessResult result = run_process(command, {20s, Kernel::max_source_bytes});
    refuse_headers_in_utf16(result.output);
    if (!result.succeeded) fail("{} did not compile:\n{}", name, result.errors);
    return std::move(result.output);
}

}  // namespace ringmill::compute
