// What the CPU needs to know which lanes of a SIMD-group are active together.
//
// A GPU runs the lanes in step, and those that branch apart meet again where their branches join. On the CPU each lane
// is a fiber that runs ahead until it needs the others. So each keeps a *path*: for every call and loop that it is in,
// the iteration and the place in the text. The lanes with the earliest path go next, and are the active ones.
#pragma once

#include "msl/outline.hpp"

namespace ringmill::msl {

/// Whether the token calls a function of the library that waits for other lanes, or for the whole group.
bool calls_simd_function(const Tokens& tokens, size_t i);
bool calls_barrier(const Tokens& tokens, size_t i);

/// Makes every function that leads to a SIMD-group function keep the path.
void track_paths(Tokens& tokens, const std::vector<Declaration>& declarations);

}  // namespace ringmill::msl
