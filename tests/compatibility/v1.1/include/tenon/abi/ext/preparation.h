/* A host extension that lets the app watch and cancel a long `prepare`. */
#ifndef TENON_ABI_EXT_PREPARATION_H
#define TENON_ABI_EXT_PREPARATION_H

#include "tenon/abi/base.h"

#define TENON_PREPARATION_EXTENSION "tenon.preparation"
#define TENON_PREPARATION_REVISION 1u

/* `context` is tenon_services.context. Threads: the one that called `prepare`. */
typedef struct tenon_preparation {
  uint32_t struct_size;

  /* Says that the graph's first `nodes` are done. Errors: pass TENON_CANCELLED on to the host. */
  tenon_status(TENON_CALL* advance)(void* context, size_t nodes);
} tenon_preparation;

#endif
