// Metal's standard library, on top of one of the targets.
#include "compute/metal/stdlib/atomics.hpp"
#include "compute/metal/stdlib/entry.hpp"
#include "compute/metal/stdlib/matrices.hpp"
#include "compute/metal/stdlib/precision.hpp"
#include "compute/metal/stdlib/scopes.hpp"
#include "compute/metal/stdlib/simd_matrices.hpp"

// A kernel may fill these in for a host to read.
namespace ringmill_msl::metal {

struct MTLDispatchThreadgroupsIndirectArguments {
    uint threadgroupsPerGrid[3];
};

struct MTLDrawPrimitivesIndirectArguments {
    uint vertexCount, instanceCount, vertexStart, baseInstance;
};

struct MTLDrawIndexedPrimitivesIndirectArguments {
    uint indexCount, instanceCount, indexStart;
    int baseVertex;
    uint baseInstance;
};

}  // namespace ringmill_msl::metal
