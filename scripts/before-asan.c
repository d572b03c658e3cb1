// Preloaded by scripts/sanitized, so that an ordinary server can run under AddressSanitizer.

#define _GNU_SOURCE
#include <dlfcn.h>

void __asan_init(void);

// Left to itself it starts at the first malloc. In Debian's server that is made under gettext's lock, and deadlocks.
__attribute__((constructor)) static void start(void) { __asan_init(); }

// It refuses this flag, with which mysql_fdw loads its client library.
void* dlopen(const char* file, int flags) {
  void* (*next)(const char*, int) = dlsym(RTLD_NEXT, "dlopen");
  return next(file, flags & ~RTLD_DEEPBIND);
}
