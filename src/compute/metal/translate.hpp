// Metal source made runnable on CUDA and the CPU.
//
// The kernel stays an ordinary function, compiled with a library that has Metal's types and functions. A wrapper calls
// it with buffers and positions. The translator never parses a type or an expression: that is left to the compiler.
#pragma once

#include "compute/metal/function_constants.hpp"
#include "compute/metal/resources.hpp"
#include "compute/metal/rewrite.hpp"
#include "compute/source/entry_points.hpp"
#include "runtime/backend.hpp"

namespace ringmill::compute::msl {

constexpr size_t max_group_size = 1024;
constexpr size_t max_threadgroup_bytes = 48 * KiB;  ///< Of all of a kernel's threadgroup arguments.

/// Merges and stencils read an element or so past the end of threadgroup memory, and do not use it. That is harmless on
/// a Mac and a fault on CUDA, so a launch there gets this much more.
constexpr size_t threadgroup_margin = 256;

struct Translation {
    struct Argument {
        std::string name;
        std::string type;
        Parameter::Source source;
        bool is_optional;
    };

    /// On CUDA and the CPU, its entry takes a Region and then the buffers.
    runtime::KernelSource source;

    /// The arguments that the host passes, in the order of their declaration.
    std::vector<Argument> arguments;

    /// The members of the structs that hold resources, by their numbers in the table.
    std::vector<std::vector<Member>> records;

    /// The threadgroup memory that each thread needs for itself, before the arguments'.
    size_t bytes_per_thread = 0;

    /// For Metal, if a parameter may hold resources: the kernel for the CPU, without its body.
    std::shared_ptr<const Translation> declared_only;
};

/// Throws, with the kernels that there are, if none has the name.
EntryPoint find_entry(const Tokens& tokens, const std::vector<Declaration>& declarations, const std::string& name);

std::vector<Translation::Argument> arguments_among(const Tokens& tokens, const std::vector<Parameter>& parameters);

/// Both take preprocessed source.
std::vector<std::string> kernel_names(std::string_view text);
Translation translate(std::string_view text, const std::string& name, Target target,
                      const std::map<std::string, ConstantValue>& constants, Missing missing);

}  // namespace ringmill::compute::msl
