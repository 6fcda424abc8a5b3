/* The arguments of binding and running. */
#ifndef TENON_ABI_RUN_H
#define TENON_ABI_RUN_H

#include "tenon/abi/base.h"

/* Both lists have one entry for each value of the prepared graph. The host has checked that the shapes suit the ops,
 * and that each tensor's size in bytes fits a ptrdiff_t. */
typedef struct tenon_bind_args {
  uint32_t struct_size;
  size_t value_count;

  /* Fully known, except for the outputs of an op marked `dynamic`, which is always alone in its graph. */
  const tenon_shape* shapes;

  /* The elements of each TENON_VALUE_BOUND value, aligned for their type; NULL for other values. An input that its
   * op's definition marks `at_bind` (a Slice's starts, a Reshape's shape) is always bound or constant. The results
   * of shape arithmetic are bound too, whichever op reads them. */
  const void* const* contents;
} tenon_bind_args;

/* Memory on a device. The plugin defines the struct. */
typedef struct tenon_buffer tenon_buffer;

/* Frozen. Where a dense, row-major input or output lies: in `buffer`, or if that is NULL, in host memory at `data`,
 * aligned for its type. Both may be NULL for an empty tensor. A plugin that makes no buffers is never given one.
 * Inputs are read-only, and no output overlaps another operand, unless the plugin allows it through ext/in_place.h. */
typedef struct tenon_operand {
  tenon_buffer* buffer;
  void* data;
} tenon_operand;

/* Lifetime: until the run has finished. */
typedef struct tenon_run_control {
  uint32_t struct_size;
  void* context;

  /* Nonzero once the app has cancelled this run: return TENON_CANCELLED soon. Cheap. Threads: any. */
  int32_t(TENON_CALL* is_cancelled)(void* context);

  /* Gives host memory for output `index` of an op marked `dynamic`, whose operand is empty. Call it once for each
   * such output. The host owns the memory. Threads: the one that called `run` or `compute`. */
  tenon_status(TENON_CALL* allocate_output)(void* context, size_t index, const tenon_shape* shape, void** out_data);

  /* Says that a piece of that node's work has finished. An isolated run that goes `run_timeout_ms` without it counts
   * as hung, so never call it while merely waiting. Cheap. Threads: any. */
  void(TENON_CALL* note_progress)(void* context, size_t node);

  /* NULL unless the run is being profiled. Gives the time of a node, with that of any that are fused into it, in the
   * order in which they ran. Measuring may slow the run. Threads: the one that called `run` or `wait`. */
  void(TENON_CALL* note_time)(void* context, size_t node, double seconds);

  /* Gives memory for the text of new string elements, or NULL if there is none. It lasts until the run has finished,
   * and the host owns it. Threads: the one that called `run` or `compute`. */
  char*(TENON_CALL* allocate_text)(void* context, size_t bytes);
} tenon_run_control;

#endif
