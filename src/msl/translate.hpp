// Metal source made runnable on CUDA and the CPU.
//
// The kernel stays an ordinary function, compiled with a library that has Metal's types and functions. A wrapper calls
// it with buffers and positions. The translator never parses a type or an expression: that is left to the compiler.
#pragma once

#include "msl/function_constants.hpp"
#include "msl/rewrite.hpp"
#include "runtime/backend.hpp"

namespace ringmill::msl {

constexpr size_t max_group_size = 1024;
constexpr size_t max_threadgroup_bytes = 48 * KiB;  ///< Of all of a kernel's threadgroup arguments.

struct Translation {
    struct Argument {
        std::string name;
        std::string type;
        bool in_threadgroup;
        bool is_optional;
    };

    /// Its entry takes a Region and then the buffers. Its table is described in kernels/region.hpp.
    runtime::KernelSource source;

    /// The buffer and threadgroup arguments, in the order of their declaration.
    std::vector<Argument> arguments;
};

/// Both take preprocessed source.
std::vector<std::string> kernel_names(std::string_view text);
Translation translate(std::string_view text, const std::string& name, Target target,
                      const std::map<std::string, ConstantValue>& constants, Missing missing);

}  // namespace ringmill::msl
