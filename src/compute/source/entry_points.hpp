// The kernels of a source, and their parameters.
#pragma once

#include "compute/source/outline.hpp"
#include "ringmill/kernel.hpp"

namespace ringmill::compute {

struct EntryPoint {
    std::string name;                ///< As the host knows it.
    const Declaration* declaration;  ///< A kernel's definition, or the instantiation of a template.
    const Declaration* definition;   ///< The one that has the attributes.
};

/// Whether an attribute stands for a position or a size.
bool is_built_in(const std::string& attribute);

/// Whether it is marked as a kernel, or as a stage of graphics.
bool is_kernel(const Tokens& tokens, const Declaration& declaration);
std::optional<size_t> graphics_stage(const Tokens& tokens, const Declaration& declaration);

std::vector<EntryPoint> entry_points(const Tokens& tokens, const std::vector<Declaration>& declarations);

struct Parameter {
    enum class Source { buffer, texture, sampler, threadgroup, built_in };

    Source source;
    std::string name;
    Range type;
    std::string built_in;  ///< The attribute's name.
    Range slot;            ///< Empty if it is not given.
    bool is_optional;      ///< A function constant says whether it is there.
};

/// Throws for one that cannot be passed.
std::vector<Parameter> parameters_of(const Tokens& tokens, const EntryPoint& entry);

}  // namespace ringmill::compute
