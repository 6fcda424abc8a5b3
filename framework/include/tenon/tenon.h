/* Tenon's C API. tenon.hpp wraps it for C++.
 *
 * - A call that can fail returns a status. If `error` isn't NULL, it then receives an object that says why, which the
 *   caller releases; on success it is set to NULL. A call that fails makes nothing.
 * - Handles are reference-counted, start with one reference, and may be released in any order from any thread.
 *   Retaining or releasing NULL does nothing, and a getter given NULL returns zero.
 * - Every handle but a tenon_config may be used from several threads at once.
 * - Text and paths are UTF-8. A pointer that a getter returns lives as long as its handle.
 * - Zero an options struct and set its `struct_size`. Zeros are the defaults, and so is NULL for the whole struct. */
#ifndef TENON_H
#define TENON_H

#include "tenon/abi/base.h"
#include "tenon/version.h"

#if defined(TENON_BUILDING_LIBRARY)
#define TENON_API TENON_EXPORT
#elif defined(_WIN32)
#define TENON_API __declspec(dllimport)
#else
#define TENON_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

TENON_API const char* TENON_CALL tenon_version(void);

/* ---- Errors */

typedef struct tenon_error tenon_error;

TENON_API tenon_status TENON_CALL tenon_error_status(const tenon_error* error);
TENON_API const char* TENON_CALL tenon_error_message(const tenon_error* error);
TENON_API void TENON_CALL tenon_error_release(tenon_error* error);

/* ---- Tensors: dense and row-major, in host memory */

typedef struct tenon_tensor tenon_tensor;

/* "f32", and the bytes of one element. An unknown type gives "unknown" and 0. */
TENON_API const char* TENON_CALL tenon_dtype_name(tenon_dtype dtype);
TENON_API size_t TENON_CALL tenon_dtype_size(tenon_dtype dtype);

/* Filled with zeros. */
TENON_API tenon_status TENON_CALL tenon_tensor_create(tenon_dtype dtype, tenon_shape shape, tenon_tensor** out_tensor,
                                                      tenon_error** error);

/* Borrows `bytes` at `data`, which must be aligned for the type. Unless it is NULL, `release(context)` is called when
 * the last reference goes, on that thread. It isn't called if this call fails. */
TENON_API tenon_status TENON_CALL tenon_tensor_wrap(tenon_dtype dtype, tenon_shape shape, void* data, size_t bytes,
                                                    void(TENON_CALL* release)(void* context), void* context,
                                                    tenon_tensor** out_tensor, tenon_error** error);

/* Reads a NumPy .npy file or an ONNX TensorProto. */
TENON_API tenon_status TENON_CALL tenon_tensor_load(const char* path, tenon_tensor** out_tensor, tenon_error** error);

/* `path` ends in .npy or .pb; the second also stores `name`, which may be NULL. A failure leaves the file as it was. */
TENON_API tenon_status TENON_CALL tenon_tensor_save(const tenon_tensor* tensor, const char* path, const char* name,
                                                    tenon_error** error);

TENON_API tenon_dtype TENON_CALL tenon_tensor_dtype(const tenon_tensor* tensor);
TENON_API tenon_shape TENON_CALL tenon_tensor_shape(const tenon_tensor* tensor);
TENON_API void* TENON_CALL tenon_tensor_data(const tenon_tensor* tensor);
TENON_API size_t TENON_CALL tenon_tensor_bytes(const tenon_tensor* tensor);
TENON_API void TENON_CALL tenon_tensor_retain(tenon_tensor* tensor);
TENON_API void TENON_CALL tenon_tensor_release(tenon_tensor* tensor);

/* ---- Configuration. A later layer wins, and one that fails changes nothing. */

typedef struct tenon_config tenon_config;

/* Starts with the shipped defaults, and reads no environment variable. */
TENON_API tenon_status TENON_CALL tenon_config_create(tenon_config** out_config, tenon_error** error);

/* Does as the command line does: searches TENON_PLUGIN_PATH, caches in the user's cache folder, and adds the file at
 * `path`, or if that is NULL at TENON_CONFIG, or else tenon/tenon.yaml in the user's config folder if it exists. */
TENON_API tenon_status TENON_CALL tenon_config_use_environment(tenon_config* config, const char* path,
                                                               tenon_error** error);

TENON_API tenon_status TENON_CALL tenon_config_add_file(tenon_config* config, const char* path, tenon_error** error);
TENON_API tenon_status TENON_CALL tenon_config_add_text(tenon_config* config, const char* yaml, tenon_error** error);

/* `setting` is KEY=VALUE, such as "backends.cpu.priority=50". The value is YAML. */
TENON_API tenon_status TENON_CALL tenon_config_set(tenon_config* config, const char* setting, tenon_error** error);

/* These folders are searched before all others, in the order that they were added. The folder must exist. */
TENON_API tenon_status TENON_CALL tenon_config_add_plugin_dir(tenon_config* config, const char* path,
                                                              tenon_error** error);

/* As the `cache_dir` key, with no YAML quoting to mind. */
TENON_API tenon_status TENON_CALL tenon_config_set_cache_dir(tenon_config* config, const char* path,
                                                             tenon_error** error);

TENON_API void TENON_CALL tenon_config_retain(tenon_config* config);
TENON_API void TENON_CALL tenon_config_release(tenon_config* config);

/* ---- The host, which finds plugins and ranks their devices */

typedef struct tenon_host tenon_host;

typedef struct tenon_host_options {
  uint32_t struct_size;
  const tenon_config* config; /* copied; NULL for the shipped defaults */

  /* Threads: any, Tenon's own included, and several at once. Lifetime: until the host and its sessions are gone. */
  void(TENON_CALL* log)(void* log_context, tenon_log_level level, const char* text);
  void* log_context;
} tenon_host_options;

/* A plugin that fails is no error: it gets an entry in the list of devices. */
TENON_API tenon_status TENON_CALL tenon_host_create(const tenon_host_options* options, tenon_host** out_host,
                                                    tenon_error** error);
TENON_API void TENON_CALL tenon_host_retain(tenon_host* host);
TENON_API void TENON_CALL tenon_host_release(tenon_host* host);

typedef int32_t tenon_device_status;
enum { TENON_DEVICE_READY = 0, TENON_DEVICE_DENIED = 1, TENON_DEVICE_DISABLED = 2, TENON_DEVICE_FAILED = 3 };

/* Tenon gives empty text, never NULL, for what doesn't apply. */
typedef struct tenon_device_report {
  uint32_t struct_size;
  tenon_device_status status;
  const char* backend;
  const char* id;     /* empty for a plugin that gave no device */
  const char* reason; /* why it isn't ready */
  const char* plugin_file;
  int64_t priority;
  int64_t default_priority; /* the plugin's own */
  const char* const* rules; /* the ids of those that matched */
  size_t rule_count;
  const tenon_pair* facts;
  size_t fact_count;
} tenon_device_report;

/* In order of rank: the winner first, and those that aren't ready last. */
typedef struct tenon_device_list tenon_device_list;

TENON_API tenon_status TENON_CALL tenon_host_devices(const tenon_host* host, tenon_device_list** out_list,
                                                     tenon_error** error);

/* Ranks another machine's devices under `config`, and loads nothing. It reads each report's backend, id, facts and
 * default_priority, and the reason of one that has no id. */
TENON_API tenon_status TENON_CALL tenon_config_rank_devices(const tenon_config* config,
                                                            const tenon_device_report* const* reports, size_t count,
                                                            tenon_device_list** out_list, tenon_error** error);

TENON_API size_t TENON_CALL tenon_device_list_count(const tenon_device_list* list);
TENON_API const tenon_device_report* TENON_CALL tenon_device_list_at(const tenon_device_list* list, size_t index);
TENON_API void TENON_CALL tenon_device_list_retain(tenon_device_list* list);
TENON_API void TENON_CALL tenon_device_list_release(tenon_device_list* list);

/* ---- Models */

typedef struct tenon_model tenon_model;

/* An input or an output. */
typedef struct tenon_port {
  uint32_t struct_size;
  tenon_dtype dtype;
  const char* name;
  tenon_shape shape;            /* the rank or any dimension may be TENON_UNKNOWN */
  const char* const* dim_names; /* one for each dimension; empty where it has none */
} tenon_port;

/* Maps an ONNX file. While the model or its sessions live, the file may be deleted or replaced by a rename, but not
 * rewritten in place. Unsupported ops are only an error when a session is made. */
TENON_API tenon_status TENON_CALL tenon_model_load(const char* path, tenon_model** out_model, tenon_error** error);

/* Copies the bytes. The model can't have external data. */
TENON_API tenon_status TENON_CALL tenon_model_load_bytes(const void* data, size_t bytes, tenon_model** out_model,
                                                         tenon_error** error);

TENON_API size_t TENON_CALL tenon_model_input_count(const tenon_model* model);
TENON_API size_t TENON_CALL tenon_model_output_count(const tenon_model* model);
TENON_API const tenon_port* TENON_CALL tenon_model_input(const tenon_model* model, size_t index);
TENON_API const tenon_port* TENON_CALL tenon_model_output(const tenon_model* model, size_t index);
TENON_API int64_t TENON_CALL tenon_model_opset(const tenon_model* model);
TENON_API const char* TENON_CALL tenon_model_producer(const tenon_model* model);
TENON_API void TENON_CALL tenon_model_retain(tenon_model* model);
TENON_API void TENON_CALL tenon_model_release(tenon_model* model);

/* ---- Sessions: a model, prepared on a host's devices */

typedef struct tenon_session tenon_session;
typedef struct tenon_cancel tenon_cancel;

typedef struct tenon_session_options {
  uint32_t struct_size;
  int32_t strict;             /* nonzero: fail rather than compute any node on a backend but the first */
  const char* backend;        /* "NAME" or "NAME:ID", to put first */
  size_t max_concurrent_runs; /* further runs wait; each has its own scratch memory. 0: one for each processor. */
} tenon_session_options;

typedef struct tenon_run_options {
  uint32_t struct_size;
  const tenon_cancel* cancel;
} tenon_run_options;

/* Frozen. With a NULL name, the tensor is the model's input at the same position. */
typedef struct tenon_input {
  const char* name;
  const tenon_tensor* tensor;
} tenon_input;

/* Errors: TENON_UNSUPPORTED names every op that no device can run. */
TENON_API tenon_status TENON_CALL tenon_session_create(const tenon_host* host, const tenon_model* model,
                                                       const tenon_session_options* options,
                                                       tenon_session** out_session, tenon_error** error);

/* Shapes may change from run to run. `outputs` has an entry for each of the model's, in order: a NULL entry receives
 * a new tensor, and any other must have the result's type and shape, and is written in place. After a failure the
 * entries are as they were, though the contents of those tensors may not be. Inputs are never written. */
TENON_API tenon_status TENON_CALL tenon_session_run(tenon_session* session, const tenon_input* inputs,
                                                    size_t input_count, tenon_tensor** outputs, size_t output_count,
                                                    const tenon_run_options* options, tenon_error** error);

TENON_API void TENON_CALL tenon_session_retain(tenon_session* session);
TENON_API void TENON_CALL tenon_session_release(tenon_session* session);

/* Once it is requested, every run that has this token ends with TENON_CANCELLED, now and later. */
TENON_API tenon_status TENON_CALL tenon_cancel_create(tenon_cancel** out_cancel, tenon_error** error);
TENON_API void TENON_CALL tenon_cancel_request(tenon_cancel* cancel);
TENON_API void TENON_CALL tenon_cancel_retain(tenon_cancel* cancel);
TENON_API void TENON_CALL tenon_cancel_release(tenon_cancel* cancel);

/* ---- Where each node runs, once constants are folded and composites are recognised */

typedef int32_t tenon_node_place;
enum {
  TENON_NODE_ON_DEVICE = 0,
  TENON_NODE_ON_HOST = 1, /* shape arithmetic */
  TENON_NODE_UNSUPPORTED = 2,
  TENON_NODE_UNCHECKED = 3 /* an op that Tenon doesn't know is in the way */
};

/* Text is empty, never NULL, where it doesn't apply. */
typedef struct tenon_node_report {
  uint32_t struct_size;
  tenon_node_place place;
  const char* name;
  const char* op;
  const char* backend;
  const char* device_id;
  const char* reason; /* why it is unsupported, or why better devices declined it */
} tenon_node_report;

typedef struct tenon_node_list tenon_node_list;

TENON_API tenon_status TENON_CALL tenon_session_nodes(const tenon_session* session, tenon_node_list** out_list,
                                                      tenon_error** error);

/* The same for a session that isn't made: nothing is prepared, and an unsupported op is no error. */
TENON_API tenon_status TENON_CALL tenon_host_preview_nodes(const tenon_host* host, const tenon_model* model,
                                                           const tenon_session_options* options,
                                                           tenon_node_list** out_list, tenon_error** error);

TENON_API size_t TENON_CALL tenon_node_list_count(const tenon_node_list* list);
TENON_API const tenon_node_report* TENON_CALL tenon_node_list_at(const tenon_node_list* list, size_t index);
TENON_API void TENON_CALL tenon_node_list_retain(tenon_node_list* list);
TENON_API void TENON_CALL tenon_node_list_release(tenon_node_list* list);

#ifdef __cplusplus
}
#endif

#endif
