/* A plugin extension that brings ops of the plugin's own, for models and eager calls. */
#ifndef TENON_ABI_EXT_CUSTOM_OPS_H
#define TENON_ABI_EXT_CUSTOM_OPS_H

#include "tenon/abi/base.h"

#define TENON_CUSTOM_OPS_EXTENSION "tenon.custom_ops"
#define TENON_CUSTOM_OPS_REVISION 1u

typedef struct tenon_custom_ops {
  uint32_t struct_size;

  /* YAML, as in the files of ops/. Each op has a domain, and each output a `shape`. The host checks nodes and infers
   * their shapes from this text alone, so no code of an isolated plugin runs in the app. */
  const char* definitions;
} tenon_custom_ops;

#endif
