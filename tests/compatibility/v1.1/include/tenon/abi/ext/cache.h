/* A host extension: a key-value store that outlasts the process, for compiled kernels and tuning results. */
#ifndef TENON_ABI_EXT_CACHE_H
#define TENON_ABI_EXT_CACHE_H

#include "tenon/abi/base.h"

#define TENON_CACHE_EXTENSION "tenon.cache"
#define TENON_CACHE_REVISION 1u

/* Lifetime: `data` is borrowed for this call only. */
typedef void(TENON_CALL* tenon_cache_reader)(void* reader_context, const void* data, size_t bytes);

/* Each build of each plugin has its own keys; add the device and the driver version to yours. An entry comes back
 * exactly as it was stored, or not at all. `context` is tenon_services.context. Threads: any, at any time. */
typedef struct tenon_cache {
  uint32_t struct_size;

  /* Calls `reader` once, on this thread, or returns TENON_NOT_FOUND. */
  tenon_status(TENON_CALL* get)(void* context, const char* key, tenon_cache_reader reader, void* reader_context);

  /* Stores a copy if it can. A full or read-only cache is no error. */
  void(TENON_CALL* put)(void* context, const char* key, const void* data, size_t bytes);
} tenon_cache;

#endif
