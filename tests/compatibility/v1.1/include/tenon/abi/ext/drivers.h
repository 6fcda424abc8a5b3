/* A plugin extension, for a plugin whose loader opens many vendors' drivers at once. The host then gives each driver a
 * worker process of its own, so that one that crashes doesn't hide the rest. */
#ifndef TENON_ABI_EXT_DRIVERS_H
#define TENON_ABI_EXT_DRIVERS_H

#include "tenon/abi/plugin.h"

#define TENON_DRIVERS_EXTENSION "tenon.drivers"
#define TENON_DRIVERS_REVISION 1u

/* Lifetime and threads: the call that received it, on its thread. The host copies what it is given. */
typedef struct tenon_driver_sink {
  uint32_t struct_size;
  void* context;

  /* If `name` is the path of a file, a change to that file has the driver's devices tested again. */
  void(TENON_CALL* add)(void* context, const char* name);

  /* The host trusts its cached list of devices until one of these files, folders or environment variables changes. */
  void(TENON_CALL* watch_path)(void* context, const char* path);
  void(TENON_CALL* watch_variable)(void* context, const char* name);
} tenon_driver_sink;

/* Both are only called in a worker, before list_devices, and with no other call in progress. */
typedef struct tenon_drivers {
  uint32_t struct_size;

  /* Loads no driver. If it adds none, one worker gets whatever the loader finds. */
  tenon_status(TENON_CALL* list)(tenon_backend* backend, const tenon_driver_sink* sink, tenon_message* message);

  /* Makes the loader see only this driver, for the rest of the process. It may change the environment. */
  tenon_status(TENON_CALL* select)(tenon_backend* backend, const char* name, tenon_message* message);
} tenon_drivers;

#endif
