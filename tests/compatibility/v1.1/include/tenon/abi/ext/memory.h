/* A host extension through which a plugin's memory counts in the app's reports and against its budget. */
#ifndef TENON_ABI_EXT_MEMORY_H
#define TENON_ABI_EXT_MEMORY_H

#include "tenon/abi/message.h"

#define TENON_MEMORY_EXTENSION "tenon.memory"
#define TENON_MEMORY_REVISION 1u

/* Count weights and scratch memory. The host itself counts what it gets from create_buffer.
 * `context` is tenon_services.context. Threads: one on which the host is calling the plugin. */
typedef struct tenon_memory {
  uint32_t struct_size;

  /* Call it before you allocate. Errors: pass TENON_OVER_BUDGET on to the host, with the message. */
  tenon_status(TENON_CALL* take)(void* context, const char* device_id, uint64_t bytes, tenon_message* message);

  void(TENON_CALL* give_back)(void* context, const char* device_id, uint64_t bytes);
} tenon_memory;

#endif
