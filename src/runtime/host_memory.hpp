#pragma once

#include <unistd.h>

#include "support/integers.hpp"

namespace ringmill::runtime {

inline size_t host_memory_bytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

inline size_t free_host_memory_bytes() { return sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE); }

}  // namespace ringmill::runtime
