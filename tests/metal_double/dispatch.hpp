// One dispatch of the double, from what is bound to a run of the pipeline's kernel on the CPU.
#pragma once

#include <set>

#include "tests/metal_double/libraries.hpp"
#include "tests/metal_double/resources.hpp"

namespace ringmill::metal_double {

struct Dispatch {
    /// Ends the process if a parameter lacks what it needs.
    void run(const MTL::Size& threads, const MTL::Size& group) const;

    Held<Pipeline> pipeline;
    std::map<size_t, std::pair<Held<MetalBuffer>, size_t>> buffers;  ///< With their offsets.
    std::map<size_t, Held<MetalTexture>> textures;
    std::map<size_t, Held<MetalSampler>> samplers;
    std::map<size_t, size_t> threadgroup_bytes;

    /// The handles of what argument buffers may lead to. Metal does not keep those alive.
    std::set<u64> used;
};

}  // namespace ringmill::metal_double
