/* A plugin extension for working on the app's own GPU context, and on its buffers. It is never used in a worker. */
#ifndef TENON_ABI_EXT_BORROWING_H
#define TENON_ABI_EXT_BORROWING_H

#include "tenon/abi/native.h"
#include "tenon/abi/plugin.h"

#define TENON_BORROWING_EXTENSION "tenon.borrowing"
#define TENON_BORROWING_REVISION 1u

typedef struct tenon_borrowing {
  uint32_t struct_size;

  /* Has the backend list this context's device, and no other. It is called once, before list_devices. The lists of
   * features aren't NULL, and the host applies the masked ones. Lifetime: `context` outlives the backend. */
  tenon_status(TENON_CALL* borrow_context)(tenon_backend* backend, const tenon_native_context* context,
                                           tenon_message* message);

  /* As create_buffer. What the app has already queued comes before any use of it, and no byte outside it is written. */
  tenon_status(TENON_CALL* borrow_buffer)(tenon_device* device, const tenon_native_buffer* native,
                                          tenon_buffer** out_buffer, tenon_message* message);
} tenon_borrowing;

#endif
