#include "compute/field_header.hpp"

#include <algorithm>

#include "field/defines.hpp"
#include "field/kernel_text.hpp"
#include "runtime/kernel.hpp"

namespace ringmill::compute {
namespace {

/// The files are ours and formatted, so the first word of a line says whether it defines a name, and where that is.
std::set<std::string_view> defined_names(std::span<const std::string_view> pieces) {
    std::set<std::string_view> names = function_names(pieces);
    for (auto line = pieces.begin(); line < pieces.end();) {
        const auto end = std::find(line, pieces.end(), "\n");
        if (line[0] == "#" && line[1] == "define") names.insert(line[3]);
        if (line[0] == "__constant__") names.insert(line[4]);
        if ((line[0] == "typedef" || line[0] == "}") && end[-1] == ";") names.insert(end[-2]);
        line = end == pieces.end() ? end : end + 1;
    }
    return names;
}

}  // namespace

std::string field_header(const std::string& name, const Modulus& modulus) {
    const std::string text =
        field_defines(modulus).text() + runtime::expand_includes("#include \"field/kernels/users.cl\"\n");
    const std::vector<std::string_view> pieces = pieces_of(text);
    const std::set<std::string_view> names = defined_names(pieces);
    std::string header = "#pragma once\n";
    for (const std::string_view piece : pieces) {
        if (names.contains(piece)) header += name + '_';
        header += piece;
    }
    return header;
}

}  // namespace ringmill::compute
