#pragma once

#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace coa::pg {

// The C library keeps small blocks that were freed, and the large ones that follow cannot reuse them.
inline void releaseFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace coa::pg
