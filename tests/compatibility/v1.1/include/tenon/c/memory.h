/* Tensors on devices, and how much memory a host is using. */
#ifndef TENON_C_MEMORY_H
#define TENON_C_MEMORY_H

#include "tenon/c/host.h"
#include "tenon/c/tensor.h"

TENON_BEGIN_DECLARATIONS

/* Copies a tensor to "NAME" or "NAME:ID", or with NULL to the best device. It waits for that device's test. For a
 * device that has no memory of its own, the copy is in host memory. */
TENON_API tenon_status TENON_CALL tenon_tensor_upload(const tenon_host* host, const char* backend,
                                                      const tenon_tensor* tensor, tenon_tensor** out_tensor,
                                                      tenon_error** error);

/* A tensor in a buffer of the context that was lent to `backend`. It waits for that device's test. A run uses it after
 * all that the app has submitted to the lent queue, and is done with it on return. */
TENON_API tenon_status TENON_CALL tenon_tensor_wrap_buffer(const tenon_host* host, const char* backend,
                                                           tenon_dtype dtype, tenon_shape shape,
                                                           const tenon_native_buffer* buffer, tenon_release release,
                                                           void* context, tenon_tensor** out_tensor,
                                                           tenon_error** error);

/* The caller sets `struct_size`. Tensors that the app makes in its own or in host memory don't count. */
typedef struct tenon_memory_use {
  uint32_t struct_size;
  uint64_t tensors; /* results and uploads that are alive */
  uint64_t tensor_bytes;
  uint64_t bytes; /* those, and weights and scratch memory. `memory_budget_mb` limits the sum of all places. */
  uint64_t peak_bytes;
} tenon_memory_use;

/* `place` is "NAME", "NAME:ID", "host" for what Tenon itself keeps in host memory, or NULL for all. The peak of a
 * backend is the sum of its devices'. */
TENON_API tenon_status TENON_CALL tenon_host_memory_use(const tenon_host* host, const char* place,
                                                        tenon_memory_use* out_use, tenon_error** error);

/* Lowers each peak to what is in use now. */
TENON_API void TENON_CALL tenon_host_reset_peaks(tenon_host* host);

TENON_END_DECLARATIONS

#endif
