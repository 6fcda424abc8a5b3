/* A plugin extension that declares the plugin's options. The host then lists them, and refuses a config that misspells
 * or mistypes one. open_device still gets only those that were set. */
#ifndef TENON_ABI_EXT_OPTIONS_H
#define TENON_ABI_EXT_OPTIONS_H

#include "tenon/abi/flag.h"

#define TENON_OPTIONS_EXTENSION "tenon.options"
#define TENON_OPTIONS_REVISION 1u

typedef struct tenon_options {
  uint32_t struct_size;
  const tenon_flag* const* flags;
  size_t flag_count;
} tenon_options;

#endif
