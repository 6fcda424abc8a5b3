/* A host extension that tells which host memory outlives a run, so that a driver can import it once and then reach
 * operands with no staging. Only a worker offers it. */
#ifndef TENON_ABI_EXT_BLOCKS_H
#define TENON_ABI_EXT_BLOCKS_H

#include "tenon/abi/base.h"

#define TENON_BLOCKS_EXTENSION "tenon.blocks"
#define TENON_BLOCKS_REVISION 1u

/* Whole pages. Those of an input are read-only. Those of an output stay writable while they are retained. */
typedef struct tenon_host_block {
  uint32_t struct_size;
  void* data;
  uint64_t bytes;
} tenon_host_block;

/* `context` is tenon_services.context. Threads: any, at any time. */
typedef struct tenon_blocks {
  uint32_t struct_size;

  /* The block that holds the operand at `data`, or NULL if there is none. It stays mapped until it is released. */
  const tenon_host_block*(TENON_CALL* retain)(void* context, const void* data);
  void(TENON_CALL* release)(void* context, const tenon_host_block* block);
} tenon_blocks;

#endif
