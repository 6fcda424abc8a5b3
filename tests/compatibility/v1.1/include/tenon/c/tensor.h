/* Tensors: dense and row-major, in host memory or on a device. */
#ifndef TENON_C_TENSOR_H
#define TENON_C_TENSOR_H

#include "tenon/c/base.h"

TENON_BEGIN_DECLARATIONS

typedef struct tenon_tensor tenon_tensor;

/* Added to an element type, these make that of a result of the ops on sequences and optionals. Such a tensor has no
 * elements of its own, and only those ops can read it. */
#define TENON_SEQUENCE 0x100
#define TENON_OPTIONAL 0x200

/* "f32", and the bytes of one element. An unknown type gives "unknown" and 0. */
TENON_API const char* TENON_CALL tenon_dtype_name(tenon_dtype dtype);
TENON_API size_t TENON_CALL tenon_dtype_size(tenon_dtype dtype);

/* Filled with zeros. */
TENON_API tenon_status TENON_CALL tenon_tensor_create(tenon_dtype dtype, tenon_shape shape, tenon_tensor** out_tensor,
                                                      tenon_error** error);

/* Borrows `bytes` at `data`, which must be aligned for the type. */
TENON_API tenon_status TENON_CALL tenon_tensor_wrap(tenon_dtype dtype, tenon_shape shape, void* data, size_t bytes,
                                                    tenon_release release, void* context, tenon_tensor** out_tensor,
                                                    tenon_error** error);

/* Copies `count` strings, and their text. */
TENON_API tenon_status TENON_CALL tenon_tensor_create_strings(tenon_shape shape, const tenon_string* elements,
                                                              size_t count, tenon_tensor** out_tensor,
                                                              tenon_error** error);

/* Reads a NumPy .npy file or an ONNX TensorProto. */
TENON_API tenon_status TENON_CALL tenon_tensor_load(const char* path, tenon_tensor** out_tensor, tenon_error** error);

/* The same, from a file's bytes, which are copied. */
TENON_API tenon_status TENON_CALL tenon_tensor_load_bytes(const void* data, size_t bytes, tenon_tensor** out_tensor,
                                                          tenon_error** error);

/* `path` ends in .npy or .pb; the second also stores `name`, which may be NULL. A failure leaves the file as it was. */
TENON_API tenon_status TENON_CALL tenon_tensor_save(const tenon_tensor* tensor, const char* path, const char* name,
                                                    tenon_error** error);

/* Copies the elements into a tensor of the same type and shape, wherever each of them is. Not for strings. */
TENON_API tenon_status TENON_CALL tenon_tensor_copy(const tenon_tensor* from, tenon_tensor* to, tenon_error** error);

/* Moves a tensor that is on a device into host memory, for good. Does nothing for one that is there.
 * Errors: TENON_DATA_LOST. TENON_INVALID for one in a buffer of the app's, or in a graph. */
TENON_API tenon_status TENON_CALL tenon_tensor_to_host(tenon_tensor* tensor, tenon_error** error);

/* The elements, after tenon_tensor_to_host. NULL if that fails. */
TENON_API void* TENON_CALL tenon_tensor_data(tenon_tensor* tensor);

/* "NAME:ID" of the device that it is on, or "". */
TENON_API const char* TENON_CALL tenon_tensor_device(const tenon_tensor* tensor);

/* For a tensor in a graph, the rank or any dimension may be TENON_UNKNOWN, and the bytes are 0. */
TENON_API tenon_dtype TENON_CALL tenon_tensor_dtype(const tenon_tensor* tensor);
TENON_API tenon_shape TENON_CALL tenon_tensor_shape(const tenon_tensor* tensor);
TENON_API size_t TENON_CALL tenon_tensor_bytes(const tenon_tensor* tensor);
TENON_API void TENON_CALL tenon_tensor_retain(tenon_tensor* tensor);
TENON_API void TENON_CALL tenon_tensor_release(tenon_tensor* tensor);

/* ---- DLPack 1.x, in host memory */

struct DLManagedTensorVersioned;

/* Takes `managed` over, unless it fails. Elements that are strided or unaligned are copied, and others are shared.
 * A read-only tensor is refused as an output. */
TENON_API tenon_status TENON_CALL tenon_tensor_from_dlpack(struct DLManagedTensorVersioned* managed,
                                                           tenon_tensor** out_tensor, tenon_error** error);

/* Shares the elements, after tenon_tensor_to_host, until the result's deleter is called. */
TENON_API tenon_status TENON_CALL tenon_tensor_to_dlpack(tenon_tensor* tensor,
                                                         struct DLManagedTensorVersioned** out_managed,
                                                         tenon_error** error);

TENON_END_DECLARATIONS

#endif
