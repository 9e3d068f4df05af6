// Functions that one file declares and another defines. The files are preprocessed apart, and then joined as text.
#pragma once

#include <string>
#include <vector>

namespace ringmill::compute {

/// The source, followed by the others' definitions of the functions that any of them declares, and by what those need.
/// A declaration that an earlier file has word for word, as from a shared header, is there once. Files may have
/// different functions of one name for their own use.
std::string link(const std::string& source, const std::vector<std::string>& others);

}  // namespace ringmill::compute
