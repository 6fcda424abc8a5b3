/* Preloaded into a process, this makes its allocator end it rather than give a large block, as Electron's does past
 * 1 GiB. The limit here is 40 MB. */
#include <stdlib.h>

#include "tenon/abi/base.h"

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
void* __libc_malloc(size_t bytes);
void* __libc_memalign(size_t alignment, size_t bytes);

static size_t checked(size_t bytes) {
  if (bytes > 40 << 20) abort();
  return bytes;
}

TENON_EXPORT void* malloc(size_t bytes) { return __libc_malloc(checked(bytes)); }
TENON_EXPORT void* aligned_alloc(size_t alignment, size_t bytes) { return __libc_memalign(alignment, checked(bytes)); }
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
