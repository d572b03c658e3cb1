#pragma once

// The first server header of every file in pg/.

extern "C" {
#include <postgres.h>

#include <fmgr.h>
}

// The server renames these for its own portability, which breaks any C++ header that follows.
#undef printf
#undef fprintf
#undef sprintf
#undef snprintf
#undef vprintf
#undef vfprintf
#undef vsprintf
#undef vsnprintf
#undef strerror
#undef strerror_r
#undef qsort
#undef gettext
#undef dgettext
#undef ngettext
#undef dngettext
#undef _
