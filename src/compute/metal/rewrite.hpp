// The edits that make Metal's text C++. Each looks at the tokens as they were read.
#pragma once

#include <set>

#include "compute/source/outline.hpp"

namespace ringmill::compute::msl {

enum class Target { cpu, cuda };

/// Drops address spaces, attributes and `kernel`, and puts variables where their address spaces say.
void rewrite_qualifiers(Tokens& tokens, const std::vector<Declaration>& declarations);

/// Gives literals, operators, pragmas and the global namespace their meanings in Metal.
void rewrite_expressions(Tokens& tokens, Target target);

/// Gives ?: its type in Metal. The arms are copied, so this is the last edit of them.
void rewrite_conditionals(Tokens& tokens, const std::set<std::string>& bit_fields);

/// Rewrites those of Clang's extensions that the target's compiler lacks.
void rewrite_extensions(Tokens& tokens, const std::vector<Declaration>& declarations, const std::vector<bool>& needed,
                        Target target);

/// Keeps CUDA's compiler from copying the products of long integers into a kernel that has very many.
void limit_inlining(Tokens& tokens, const std::vector<Declaration>& declarations, const std::vector<bool>& needed,
                    const Declaration& kernel);

/// Keeps CUDA's compiler from seeing that pointers are null.
void hide_null_pointers(Tokens& tokens, const std::vector<Declaration>& declarations);

/// Turns swizzles into calls, and returns the definition of RINGMILL_SWIZZLES that gives vectors those functions.
std::string rewrite_swizzles(Tokens& tokens, const std::vector<Declaration>& declarations);

/// Keeps packed and derived structs laid out as in Metal. Returns whether any is packed.
bool keep_layouts(Tokens& tokens, const std::vector<Declaration>& declarations);

}  // namespace ringmill::compute::msl
