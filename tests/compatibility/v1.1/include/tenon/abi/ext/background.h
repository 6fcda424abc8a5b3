/* A host extension for work that no call should wait for, such as tuning. Only a worker offers it, since an app may
 * exit at any moment, while a thread is inside a driver. */
#ifndef TENON_ABI_EXT_BACKGROUND_H
#define TENON_ABI_EXT_BACKGROUND_H

#include "tenon/abi/base.h"

#define TENON_BACKGROUND_EXTENSION "tenon.background"
#define TENON_BACKGROUND_REVISION 1u

typedef void(TENON_CALL* tenon_background_work)(void* work_context);

/* `context` is tenon_services.context. Threads: any, at any time. */
typedef struct tenon_background {
  uint32_t struct_size;

  /* Calls `work` once, on a thread of its own. The process may end before it returns.
   * Lifetime: the plugin sees to it that `work` uses no object that has been released.
   * Errors: TENON_OUT_OF_MEMORY if there is no thread. `work` is then never called. */
  tenon_status(TENON_CALL* start)(void* context, tenon_background_work work, void* work_context);
} tenon_background;

#endif
