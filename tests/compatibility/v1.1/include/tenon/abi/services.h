/* What the host lends a plugin. A plugin's own code starts no threads, writes no files and prints nothing. */
#ifndef TENON_ABI_SERVICES_H
#define TENON_ABI_SERVICES_H

#include "tenon/abi/base.h"

/* Handles items [begin, end). `worker` is below tenon_services.worker_count, and within one parallel_for no two calls
 * that overlap in time share it, so it can index scratch memory. */
typedef void(TENON_CALL* tenon_range_work)(void* task_context, size_t begin, size_t end, size_t worker);

/* Threads: every function may be called from any thread, at any time. Lifetime: until the backend is released. */
typedef struct tenon_services {
  uint32_t struct_size;
  void* context;       /* the first argument of each function here */
  size_t worker_count; /* at least 1; it never changes */

  void(TENON_CALL* log)(void* context, tenon_log_level level, const char* text);

  /* Calls `task` on ranges that together cover [0, count) once, and returns when all are done. `item_cost` is a rough
   * count of the CPU cycles that one item takes. Work that is small, nested, or finds the pool busy runs on the
   * calling thread. */
  void(TENON_CALL* parallel_for)(void* context, size_t count, double item_cost, tenon_range_work task,
                                 void* task_context);

  /* The table of a host extension (see ext/) at `revision` or later, or NULL. It lives as long as these services. */
  const void*(TENON_CALL* get_extension)(void* context, const char* name, uint32_t revision);
} tenon_services;

#endif
