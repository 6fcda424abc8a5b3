/* The plugin ABI. A plugin is one shared library, libtenon_NAME.so, that exports tenon_plugin_entry.
 *
 * A small plugin fills in list_devices, supports and compute. A full one replaces compute with prepare, bind and run.
 * Leave the rest NULL. The host releases every object before the one that it came from, and never unloads a plugin. */
#ifndef TENON_ABI_PLUGIN_H
#define TENON_ABI_PLUGIN_H

#include "tenon/abi/base.h"
#include "tenon/abi/device.h"
#include "tenon/abi/graph.h"
#include "tenon/abi/message.h"
#include "tenon/abi/run.h"
#include "tenon/abi/services.h"

/* Additions raise the minor part. A host and a plugin work together when their major parts are equal. */
#define TENON_ABI_VERSION 0x00010000u
#define TENON_ABI_MAJOR(version) ((uint32_t)(version) >> 16)

/* The plugin defines these structs. */
typedef struct tenon_backend tenon_backend;     /* its state for one host */
typedef struct tenon_device tenon_device;       /* an opened device */
typedef struct tenon_program tenon_program;     /* a prepared graph: immutable, and shared between threads */
typedef struct tenon_execution tenon_execution; /* the scratch memory for one run of a program at a time */

/* Unless a comment says otherwise, arguments are borrowed for the call only, and the host may call a function from any
 * thread, several times at once. */
typedef struct tenon_plugin {
  uint32_t struct_size;
  uint32_t abi_version;     /* TENON_ABI_VERSION */
  const char* version;      /* the plugin's own, for reports */
  int32_t default_priority; /* higher wins; the config may replace it. The CPU plugin has 10. */

  /* ---- Devices */

  /* Optional, as a pair; without them `backend` is NULL. Each host in the process makes its own backend, and they
   * share no state. Lifetime: `services` outlives the backend. */
  tenon_status(TENON_CALL* create_backend)(const tenon_services* services, tenon_backend** out_backend,
                                           tenon_message* message);
  void(TENON_CALL* release_backend)(tenon_backend* backend);

  /* Errors: TENON_NOT_FOUND, with a message, says that the loader or the driver is missing. */
  tenon_status(TENON_CALL* list_devices)(tenon_backend* backend, const tenon_device_sink* sink, tenon_message* message);

  /* Optional, as a pair; without them `device` is NULL. */
  tenon_status(TENON_CALL* open_device)(tenon_backend* backend, const tenon_open_args* args, tenon_device** out_device,
                                        tenon_message* message);
  void(TENON_CALL* release_device)(tenon_device* device);

  /* Judges each node of `graph` by itself; the host may later prepare any subset. Should be quick. */
  tenon_status(TENON_CALL* supports)(tenon_device* device, const tenon_graph* graph, const tenon_verdict_sink* sink,
                                     tenon_message* message);

  /* ---- The small form */

  /* Runs one accepted node to its end. `inputs` and `outputs` have an entry for each of the node's, aligned for their
   * type. The host has sized and allocated the outputs, unless the op is `dynamic`. */
  tenon_status(TENON_CALL* compute)(tenon_device* device, const tenon_node* node, const tenon_view* inputs,
                                    const tenon_view* outputs, const tenon_run_control* control,
                                    tenon_message* message);

  /* ---- The full form. A failure makes the host try the next device, unless it is TENON_INVALID, TENON_CANCELLED or
   * TENON_OVER_BUDGET. */

  /* Fuses, packs and compiles a graph of accepted nodes.
   * Lifetime: `graph`, and all that it points to, stays valid until the program is released. */
  tenon_status(TENON_CALL* prepare)(tenon_device* device, const tenon_graph* graph, tenon_program** out_program,
                                    tenon_message* message);
  void(TENON_CALL* release_program)(tenon_program* program);

  tenon_status(TENON_CALL* create_execution)(const tenon_program* program, tenon_execution** out_execution,
                                             tenon_message* message);
  void(TENON_CALL* release_execution)(tenon_execution* execution);

  /* Sizes `execution` for these shapes. It is called again whenever they change, which for a decoder is every token:
   * repack no weight, compile nothing new, and keep the memory that you have. After a failure, a bind comes next.
   * Threads: one call at a time per execution, as for run and wait.
   * Lifetime: what `args` points to stays valid until the next bind, and unchanged during the runs that follow. */
  tenon_status(TENON_CALL* bind)(tenon_execution* execution, const tenon_bind_args* args, tenon_message* message);

  /* Starts a run, with an operand for each of the graph's inputs and outputs. Work on one device happens in the order
   * of the calls that started it. Lifetime: the operands' memory stays valid until the run has finished.
   * Errors: TENON_INVALID for bad data, such as an index out of range; name the node. */
  tenon_status(TENON_CALL* run)(tenon_execution* execution, const tenon_operand* inputs, const tenon_operand* outputs,
                                const tenon_run_control* control, tenon_message* message);

  /* Optional; without it a run has finished when `run` returns. Follows each `run` that succeeded: blocks until the
   * outputs are written, and reports the run's errors. */
  tenon_status(TENON_CALL* wait)(tenon_execution* execution, tenon_message* message);

  /* ---- Device memory: optional, as a group. It lets a tensor stay on the device between programs and runs. A buffer
   * holds elements as host memory does. */

  tenon_status(TENON_CALL* create_buffer)(tenon_device* device, uint64_t bytes, tenon_buffer** out_buffer,
                                          tenon_message* message);
  void(TENON_CALL* release_buffer)(tenon_buffer* buffer);

  /* Each copies the buffer's first `bytes`, after earlier work on the device, and is done with `data` on return. */
  tenon_status(TENON_CALL* upload)(tenon_buffer* buffer, const void* data, size_t bytes, tenon_message* message);
  tenon_status(TENON_CALL* download)(tenon_buffer* buffer, void* data, size_t bytes, tenon_message* message);

  /* ---- Optional. The table of a plugin extension at `revision` or later, or NULL. It lives as long as the backend. */
  const void*(TENON_CALL* get_extension)(tenon_backend* backend, const char* name, uint32_t revision);
} tenon_plugin;

#ifdef __cplusplus
extern "C" {
#endif

/* Returns a table that lives for ever, or NULL if the plugin can't work with a host of this version. It may be called
 * many times, from any thread, and should touch no driver. */
TENON_EXPORT const tenon_plugin* TENON_CALL tenon_plugin_entry(uint32_t host_abi_version);

#ifdef __cplusplus
}
#endif

#endif
