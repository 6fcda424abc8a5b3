/* Models: checked graphs, before any device is chosen. */
#ifndef TENON_C_MODEL_H
#define TENON_C_MODEL_H

#include "tenon/c/config.h"
#include "tenon/c/platform.h"
#include "tenon/c/tensor.h"

TENON_BEGIN_DECLARATIONS

typedef struct tenon_model tenon_model;

/* An input or an output. */
typedef struct tenon_port {
  uint32_t struct_size;
  tenon_dtype dtype;
  const char* name;
  tenon_shape shape;            /* the rank or any dimension may be TENON_UNKNOWN */
  const char* const* dim_names; /* one for each dimension; empty where it has none */

  /* What the model says that it stands for, such as "IMAGE", and each dimension, such as "DATA_BATCH". Often empty. */
  const char* denotation;
  const char* const* dim_denotations;
} tenon_port;

/* Reads an ONNX file, and its external data from beside it. Nothing that happens to the files afterwards affects the
 * model, though Windows may refuse to change a large one. Under `model_files: map` they may only be deleted or replaced
 * by a rename. Unsupported ops are only an error when a session is made. `config` gives that key and the limits, and
 * may be NULL. */
TENON_API tenon_status TENON_CALL tenon_model_load(const char* path, const tenon_config* config,
                                                   tenon_model** out_model, tenon_error** error);

/* Copies the bytes. The model can't have external data. */
TENON_API tenon_status TENON_CALL tenon_model_load_bytes(const void* data, size_t bytes, const tenon_config* config,
                                                         tenon_model** out_model, tenon_error** error);

/* Frozen. The contents of one file of external data. */
typedef struct tenon_data_file {
  const char* location; /* as the model names it */
  const void* data;
  size_t bytes;
} tenon_data_file;

/* Frozen. A tensor in place of one of the model's initializers, with the same type and shape. */
typedef struct tenon_initializer {
  const char* name;
  const tenon_tensor* tensor;
} tenon_initializer;

/* No bytes need be aligned. The lists and the texts are borrowed for the call only. */
typedef struct tenon_model_memory {
  uint32_t struct_size;
  const void* data;
  size_t bytes;
  const tenon_data_file* data_files;
  size_t data_file_count;
  const char* data_folder; /* has the data files that aren't in the list; may be NULL */
  tenon_release release;   /* may be NULL */
  void* context;

  /* The model keeps their elements, which must stay unchanged too. It doesn't read the data that they replace. */
  const tenon_initializer* initializers;
  size_t initializer_count;
  int32_t skips_unknown_initializers; /* nonzero: a name that the model lacks is no error */
} tenon_model_memory;

/* Uses a model where it lies in the app's memory, with no copy. A device in a worker gets a copy of its weights.
 * Lifetime: the bytes of the model and of its data files must stay unchanged until `release` is called, on any thread,
 * once the model and its sessions have gone. If this call fails, it is never called. */
TENON_API tenon_status TENON_CALL tenon_model_borrow(const tenon_model_memory* memory, const tenon_config* config,
                                                     tenon_model** out_model, tenon_error** error);

typedef struct tenon_download_options {
  uint32_t struct_size;
  const tenon_platform* platform;

  /* In hexadecimal, of the model's own file. A + and a second one cover its external data: that of its one data file,
   * or of a text that has each file's on a line, in order of their names. */
  const char* sha256;

  /* Keeps each whole model with its data; by default they are only in memory. A kept one serves if it has the checksum.
   * With no checksum it serves if the server says that it hasn't changed, can't be reached, or won't serve it now. */
  const char* cache_dir;

  const tenon_config* config; /* as for tenon_model_load */
} tenon_download_options;

/* Fetches a model, and its external data from beside it. A GET that fails in passing is tried again, and
 * resumed if it can be. A `file:` URL or a path is loaded as by tenon_model_load.
 * Errors: TENON_NOT_FOUND for a 404, TENON_IO_ERROR for another status or a cut-off download, TENON_UNSUPPORTED past
 * `max_download_mb`, and TENON_INVALID for a wrong checksum. None of them leaves a file. */
TENON_API tenon_status TENON_CALL tenon_model_fetch(const tenon_request* request, const tenon_download_options* options,
                                                    tenon_model** out_model, tenon_error** error);

TENON_API size_t TENON_CALL tenon_model_input_count(const tenon_model* model);
TENON_API size_t TENON_CALL tenon_model_output_count(const tenon_model* model);
TENON_API const tenon_port* TENON_CALL tenon_model_input(const tenon_model* model, size_t index);
TENON_API const tenon_port* TENON_CALL tenon_model_output(const tenon_model* model, size_t index);

/* The inputs that have an initializer. They aren't counted among those above, and a run may give them by name. */
TENON_API size_t TENON_CALL tenon_model_optional_input_count(const tenon_model* model);
TENON_API const tenon_port* TENON_CALL tenon_model_optional_input(const tenon_model* model, size_t index);

TENON_API int64_t TENON_CALL tenon_model_opset(const tenon_model* model);
TENON_API const char* TENON_CALL tenon_model_producer(const tenon_model* model);
TENON_API const char* TENON_CALL tenon_model_description(const tenon_model* model);
TENON_API int64_t TENON_CALL tenon_model_version(const tenon_model* model);

/* A field of the file as text, by ONNX's name for it, or NULL if the file leaves it out: "ir_version", "model_version",
 * "producer_name", "producer_version", "domain", "doc_string", "graph.name" or "graph.doc_string". */
TENON_API const char* TENON_CALL tenon_model_field(const tenon_model* model, const char* name);

/* The keys and values that its author added. */
TENON_API size_t TENON_CALL tenon_model_metadata_count(const tenon_model* model);
TENON_API const tenon_pair* TENON_CALL tenon_model_metadata(const tenon_model* model, size_t index);

/* A model with the same weights whose inputs have these shapes, and all that follows from them. `shapes` has one for
 * each input. A rank or a size of TENON_UNKNOWN stays as it was.
 * Errors: TENON_INVALID if the model declares another size, or one of its nodes can't take them. */
TENON_API tenon_status TENON_CALL tenon_model_with_shapes(const tenon_model* model, const tenon_shape* shapes,
                                                          size_t count, tenon_model** out_model, tenon_error** error);

/* Its nodes once it is simplified, in an order in which they can run. A node with no name goes by its first output's.
 */
TENON_API size_t TENON_CALL tenon_model_node_count(const tenon_model* model);
TENON_API const char* TENON_CALL tenon_model_node_op(const tenon_model* model, size_t index);
TENON_API const char* TENON_CALL tenon_model_node_name(const tenon_model* model, size_t index);

/* A model of the first `node_count` of those, to look at intermediate values. It has the same inputs, but no optional
 * ones. Its outputs are the tensors that those nodes make for later nodes, or as outputs of the whole.
 * Errors: TENON_UNSUPPORTED if the model has an op that Tenon itself lacks. */
TENON_API tenon_status TENON_CALL tenon_model_prefix(const tenon_model* model, size_t node_count,
                                                     tenon_model** out_model, tenon_error** error);

TENON_API void TENON_CALL tenon_model_retain(tenon_model* model);
TENON_API void TENON_CALL tenon_model_release(tenon_model* model);

TENON_END_DECLARATIONS

#endif
