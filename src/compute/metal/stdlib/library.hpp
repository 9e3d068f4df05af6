// Metal's standard library, on top of one of the targets.
#include "compute/metal/stdlib/atomics.hpp"
#include "compute/metal/stdlib/edits.hpp"
#include "compute/metal/stdlib/internals.hpp"
#include "compute/metal/stdlib/matrices.hpp"
#include "compute/metal/stdlib/members.hpp"
#include "compute/metal/stdlib/packing.hpp"
#include "compute/metal/stdlib/precision.hpp"
#include "compute/metal/stdlib/scopes.hpp"
#include "compute/metal/stdlib/simd_matrices.hpp"

// Its names, such as `filter` and `level`, are common in kernels that have no textures.
#if RINGMILL_HAS_TEXTURES
#include "compute/metal/stdlib/cubes.hpp"
#endif

// A kernel may fill these in for a host to read.
namespace ringmill_msl::metal {

struct MTLDispatchThreadgroupsIndirectArguments {
    uint threadgroupsPerGrid[3];
};

struct MTLTriangleTessellationFactorsHalf {
    half edgeTessellationFactor[3], insideTessellationFactor;
};

struct MTLQuadTessellationFactorsHalf {
    half edgeTessellationFactor[4], insideTessellationFactor[2];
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
