// Choices that C++ would make otherwise than Metal, once address spaces are erased.
//
// Most functions and templates that differ in a space have the same body, and any of them will do. Where the bodies
// differ, the translator works out the spaces at each use, and passes them as a further argument.
#pragma once

#include "compute/metal/spaces.hpp"

namespace ringmill::compute::msl {

/// Returns the names of the templates that it changed. Throws where the source does not show a space.
std::set<std::string> choose_specialisations(Tokens& tokens, const Spaces& spaces,
                                             const std::vector<Declaration>& declarations,
                                             const std::vector<bool>& needed);

/// Throws in the same way. Bodies that use one of the `chosen` names may differ though their text does not.
void choose_overloads(Tokens& tokens, const Spaces& spaces, const std::vector<Declaration>& declarations,
                      const std::vector<bool>& needed, std::set<std::string> chosen);

/// An assertion for a template that is chosen when two types are the same, which of pointers is not known.
inline std::string no_pointer(const std::string& name, const std::string& type) {
    return "static_assert(!::ringmill_msl::metal::is_pointer_v<" + type + ">, \"" + name +
           ": it tells pointers apart by address space, and its arguments do not show theirs\");";
}

}  // namespace ringmill::compute::msl
