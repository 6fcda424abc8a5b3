/* How a plugin lists its devices, and says which nodes each one can run. */
#ifndef TENON_ABI_DEVICE_H
#define TENON_ABI_DEVICE_H

#include "tenon/abi/base.h"

typedef struct tenon_device_info {
  uint32_t struct_size;
  const char* id; /* unique within the plugin, and the same after a reboot */

  /* Ranking reads `device_type` (discrete_gpu, integrated_gpu, virtual_gpu, accelerator or cpu) and `memory_mb`.
   * Also give what you know of device_name, vendor, vendor_id, device_id, driver_name, driver_version, api_version,
   * compute_units and features, and any facts of your own. */
  const tenon_pair* facts;
  size_t fact_count;
} tenon_device_info;

/* Lifetime and threads: the call that received it, on its thread. The host copies what it is given. */
typedef struct tenon_device_sink {
  uint32_t struct_size;
  void* context;
  void(TENON_CALL* add)(void* context, const tenon_device_info* device);
} tenon_device_sink;

typedef struct tenon_open_args {
  uint32_t struct_size;
  const char* id;
  const tenon_pair* options; /* `backends.NAME.options` of the config; refuse one that you don't know */
  size_t option_count;
  const char* disabled_features; /* words of the `features` fact that rules forbid; never NULL */
} tenon_open_args;

/* Takes a verdict for each node, by its index in the graph. A node that gets none is declined.
 * Lifetime and threads: the call that received it, on its thread. The host copies `reason`. */
typedef struct tenon_verdict_sink {
  uint32_t struct_size;
  void* context;
  void(TENON_CALL* accept)(void* context, size_t node);
  void(TENON_CALL* decline)(void* context, size_t node, const char* reason);
} tenon_verdict_sink;

#endif
