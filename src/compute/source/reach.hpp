// Which declarations a kernel needs. A file may hold graphics and textures beside kernels that use neither.
#pragma once

#include "compute/source/entry_points.hpp"

namespace ringmill::compute {

/// For each declaration, whether the `pending` ones may need it. Names are matched, so it can only err towards yes.
std::vector<bool> reachable(const Tokens& tokens, const std::vector<Declaration>& declarations,
                            std::vector<const Declaration*> pending);

inline std::vector<bool> reachable(const Tokens& tokens, const std::vector<Declaration>& declarations,
                                   const EntryPoint& entry) {
    return reachable(tokens, declarations, std::vector{entry.declaration, entry.definition});
}

struct Unsupported {
    size_t at;
    std::string why;
};

/// The first thing in a declaration that cannot be translated.
std::optional<Unsupported> find_unsupported(const Tokens& tokens, const Declaration& declaration);

}  // namespace ringmill::compute
