/* A host extension that keeps a model from being in memory twice while a plugin packs or uploads its weights. */
#ifndef TENON_ABI_EXT_PAGES_H
#define TENON_ABI_EXT_PAGES_H

#include "tenon/abi/base.h"

#define TENON_PAGES_EXTENSION "tenon.pages"
#define TENON_PAGES_REVISION 1u

/* `context` is tenon_services.context. Threads: any, at any time. */
typedef struct tenon_pages {
  uint32_t struct_size;

  /* A hint that the plugin has its own copy of these bytes of a constant. They stay readable, at the cost of a wait. */
  void(TENON_CALL* done_reading)(void* context, const void* data, size_t bytes);
} tenon_pages;

#endif
