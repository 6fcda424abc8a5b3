/* A typed setting, as a plugin or an app declares it. */
#ifndef TENON_ABI_FLAG_H
#define TENON_ABI_FLAG_H

#include "tenon/abi/base.h"

/* A value travels as text. The host has checked it, and spells it as "true" or "false", in decimal, or as the choice.
 */
typedef int32_t tenon_flag_type;
enum { TENON_FLAG_TEXT = 0, TENON_FLAG_BOOL = 1, TENON_FLAG_INTEGER = 2, TENON_FLAG_REAL = 3, TENON_FLAG_CHOICE = 4 };

typedef struct tenon_flag {
  uint32_t struct_size;
  tenon_flag_type type;
  const char* name;          /* lower-case letters, digits and _ */
  const char* description;   /* one sentence */
  const char* default_value; /* NULL if it is worked out when it is needed */
  const char* choices;       /* for TENON_FLAG_CHOICE: words separated by spaces */
} tenon_flag;

#endif
