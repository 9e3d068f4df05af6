// Edits of the text of the library's own kernels, which are formatted and so need no parser.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ringmill {

/// Words, strings, comments and single characters, which together are the text.
std::vector<std::string_view> pieces_of(std::string_view text);

/// The names of the functions that the pieces define.
std::set<std::string_view> function_names(std::span<const std::string_view> pieces);

/// Gives every function a first parameter `prime`, and every call passes it on. That is how a prime that is a kernel's
/// argument reaches kernels/field.cl, since OpenCL and Metal have no variables outside functions.
std::string pass_prime_along(std::string_view text);

}  // namespace ringmill
