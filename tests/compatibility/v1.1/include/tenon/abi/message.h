/* How a plugin says why a call failed. */
#ifndef TENON_ABI_MESSAGE_H
#define TENON_ABI_MESSAGE_H

#include "tenon/abi/base.h"

/* Frozen. The caller's buffer, never NULL and at least 256 bytes long. A call that fails writes its cause there, cut
 * to fit, as `snprintf(message->text, message->capacity, ...)` does. Lifetime: this call only. */
typedef struct tenon_message {
  char* text;
  size_t capacity;
} tenon_message;

#endif
