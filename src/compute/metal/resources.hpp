// The structs that hold pointers, textures or samplers, which Metal calls argument buffers when a kernel takes them.
#pragma once

#include "compute/source/entry_points.hpp"

namespace ringmill::compute::msl {

/// A struct's member, as the source spells it.
struct Member {
    std::string name;
    std::string type;
};

/// Gives each such struct a list of its members' types, and returns their fields, by the number in that list.
std::vector<std::vector<Member>> list_members(Tokens& tokens, const std::vector<Declaration>& declarations);

bool may_take_resources(Tokens tokens, const std::vector<Declaration>& declarations, const EntryPoint& entry);

/// Whether the token is the type of a texture or of a sampler.
bool names_resource(const Tokens& tokens, size_t i);

}  // namespace ringmill::compute::msl
