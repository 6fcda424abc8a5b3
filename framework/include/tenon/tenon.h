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
#include "tenon/abi/flag.h"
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

/* ---- Text that a call makes. docs/cli.md describes each JSON document, beside the command that prints it. */

typedef struct tenon_text tenon_text;

TENON_API const char* TENON_CALL tenon_text_data(const tenon_text* text);
TENON_API void TENON_CALL tenon_text_retain(tenon_text* text);
TENON_API void TENON_CALL tenon_text_release(tenon_text* text);

/* A time-out that never runs out. Others are in milliseconds. */
#define TENON_FOR_EVER (-1)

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

/* Copies `count` strings, and their text. */
TENON_API tenon_status TENON_CALL tenon_tensor_create_strings(tenon_shape shape, const tenon_string* elements,
                                                              size_t count, tenon_tensor** out_tensor,
                                                              tenon_error** error);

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

/* Adds a flag of the app's own, which a config sets under `flags`, and a rule that matches the winning device under
 * `then.flags`. For one with no default, each host calls `compute` at most once, when the value is first wanted and
 * on that thread; it copies the result at once. Lifetime: `context` outlives those hosts. */
TENON_API tenon_status TENON_CALL tenon_config_declare_flag(tenon_config* config, const tenon_flag* flag,
                                                            const char*(TENON_CALL* compute)(void* context),
                                                            void* context, tenon_error** error);

TENON_API void TENON_CALL tenon_config_retain(tenon_config* config);
TENON_API void TENON_CALL tenon_config_release(tenon_config* config);

/* ---- The host, which finds plugins and ranks their devices */

typedef struct tenon_host tenon_host;

/* How far to trust the health record in the cache. */
typedef int32_t tenon_scan;
enum {
  TENON_SCAN_CACHED = 0, /* rank from it, and check it in the background */
  TENON_SCAN_AFRESH = 1, /* list the devices again, and keep their verdicts */
  TENON_SCAN_RETEST = 2  /* clear it */
};

typedef struct tenon_host_options {
  uint32_t struct_size;
  const tenon_config* config; /* copied; NULL for the shipped defaults */

  /* Threads: any, Tenon's own included, and several at once. Lifetime: until the host and its sessions are gone. */
  void(TENON_CALL* log)(void* log_context, tenon_log_level level, const char* text);
  void* log_context;

  tenon_scan scan;
} tenon_host_options;

/* Returns without waiting for any isolated plugin. One that fails is no error: it gets an entry in the list of devices.
 */
TENON_API tenon_status TENON_CALL tenon_host_create(const tenon_host_options* options, tenon_host** out_host,
                                                    tenon_error** error);

/* Finds the plugins again, under `config`, or if that is NULL under the host's own config with its files read again.
 * Sessions that exist keep the config and the devices that they had. After a failure the host is as it was. */
TENON_API tenon_status TENON_CALL tenon_host_rescan(tenon_host* host, const tenon_config* config, tenon_scan scan,
                                                    tenon_error** error);

/* Each flag, with its value and the layer that set it, as JSON. Waits for the plugins to declare their options. */
TENON_API tenon_status TENON_CALL tenon_host_flags(const tenon_host* host, tenon_text** out_json, tenon_error** error);

/* One flag's value, by its whole key, such as "threads" or "flags.tile_size". It goes by the devices that are ready
 * now. */
TENON_API tenon_status TENON_CALL tenon_host_flag(const tenon_host* host, const char* key, tenon_text** out_value,
                                                  tenon_error** error);

/* What is legal in the host's config but suspect, as JSON. Waits for the plugins to list their devices.
 * Errors: TENON_INVALID if the config or any rule misspells or mistypes an option of a plugin that is installed. */
TENON_API tenon_status TENON_CALL tenon_host_check_config(const tenon_host* host, tenon_text** out_json,
                                                          tenon_error** error);

TENON_API void TENON_CALL tenon_host_retain(tenon_host* host);
TENON_API void TENON_CALL tenon_host_release(tenon_host* host);

/* Each op, and for each backend whether its best ready device takes a typical node of it, as JSON. Waits for the tests.
 */
TENON_API tenon_status TENON_CALL tenon_host_ops(const tenon_host* host, tenon_text** out_json, tenon_error** error);

typedef int32_t tenon_device_status;
enum {
  TENON_DEVICE_READY = 0,
  TENON_DEVICE_DENIED = 1,
  TENON_DEVICE_DISABLED = 2,
  TENON_DEVICE_FAILED = 3,
  TENON_DEVICE_PENDING = 4 /* not yet listed, or not yet tested */
};

/* Tenon gives empty text, never NULL, for what doesn't apply. */
typedef struct tenon_device_report {
  uint32_t struct_size;
  tenon_device_status status;
  const char* backend;
  const char* id;     /* empty for a plugin or a driver that gave no device */
  const char* reason; /* why it isn't ready, or why it runs without a feature */
  const char* plugin_file;
  int64_t priority;
  int64_t default_priority; /* the plugin's own */
  const char* const* rules; /* the ids of those that matched */
  size_t rule_count;
  const tenon_pair* facts;
  size_t fact_count;
  const char* same_as;      /* "NAME:ID" of an earlier entry that is this very hardware */
  int32_t is_misconfigured; /* nonzero: it failed because of a mistake in its options */
} tenon_device_report;

/* In order of rank: the winner first, and those that aren't ready last. */
typedef struct tenon_device_list tenon_device_list;

/* Has every device tested, and waits up to `timeout_ms` for that. With 0 it starts nothing, and tells what is known. */
TENON_API tenon_status TENON_CALL tenon_host_devices(const tenon_host* host, int64_t timeout_ms,
                                                     tenon_device_list** out_list, tenon_error** error);

/* Ranks another machine's devices under `config`, and loads nothing. It reads each report's backend, id, facts and
 * default_priority, and the reason of one that has no id. */
TENON_API tenon_status TENON_CALL tenon_config_rank_devices(const tenon_config* config,
                                                            const tenon_device_report* const* reports, size_t count,
                                                            tenon_device_list** out_list, tenon_error** error);

/* Why each device ranks where it does, as JSON. */
TENON_API tenon_status TENON_CALL tenon_device_list_explain(const tenon_device_list* list, tenon_text** out_json,
                                                            tenon_error** error);

TENON_API size_t TENON_CALL tenon_device_list_count(const tenon_device_list* list);
TENON_API const tenon_device_report* TENON_CALL tenon_device_list_at(const tenon_device_list* list, size_t index);
TENON_API void TENON_CALL tenon_device_list_retain(tenon_device_list* list);
TENON_API void TENON_CALL tenon_device_list_release(tenon_device_list* list);

/* ---- Events. Each is logged too. A host keeps the latest 256. */

typedef int32_t tenon_event_kind; /* ignore one that you don't know */
enum {
  TENON_EVENT_DEVICE_READY = 1,       /* it has passed its self-test */
  TENON_EVENT_DEVICE_FAILED = 2,      /* it, or its driver or plugin, can't be used */
  TENON_EVENT_FEATURE_MASKED = 3,     /* it only passed without some feature */
  TENON_EVENT_DEVICE_LOST = 4,        /* it crashed, hung or was reset, and will be tried again */
  TENON_EVENT_DEVICE_QUARANTINED = 5, /* it was lost too often */
  TENON_EVENT_SESSION_MOVED = 6,      /* most of a model now runs on it */
  TENON_EVENT_RESULT_REJECTED = 7     /* its answer for a model disagreed with another device's */
};

typedef struct tenon_event {
  uint32_t struct_size;
  tenon_event_kind kind;
  const char* backend;
  const char* device_id; /* empty for a whole plugin or driver */
  const char* message;
} tenon_event;

/* Takes the oldest event, or gives NULL if none comes within `timeout_ms`. */
TENON_API tenon_status TENON_CALL tenon_host_next_event(const tenon_host* host, int64_t timeout_ms,
                                                        tenon_event** out_event, tenon_error** error);
TENON_API void TENON_CALL tenon_event_retain(tenon_event* event);
TENON_API void TENON_CALL tenon_event_release(tenon_event* event);

/* A file descriptor for an event loop, which is readable while an event is waiting. Don't read or close it. */
TENON_API tenon_status TENON_CALL tenon_host_event_handle(const tenon_host* host, intptr_t* out_handle,
                                                          tenon_error** error);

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
typedef struct tenon_profile tenon_profile;

typedef struct tenon_session_options {
  uint32_t struct_size;
  int32_t strict;             /* nonzero: fail rather than compute any node on a backend but the first */
  const char* backend;        /* "NAME" or "NAME:ID", to put first. If it isn't ready, the next serves. */
  size_t max_concurrent_runs; /* further runs wait; each has its own scratch memory. 0: one for each processor. */
} tenon_session_options;

typedef struct tenon_run_options {
  uint32_t struct_size;
  const tenon_cancel* cancel;
  tenon_profile* profile; /* gains the time of each node, which may slow the run */
} tenon_run_options;

/* Frozen. With a NULL name, the tensor is the model's input at the same position. */
typedef struct tenon_input {
  const char* name;
  const tenon_tensor* tensor;
} tenon_input;

/* Waits up to `startup_wait_ms` for devices that are still being tested, and longer only if it can't do without them.
 * The session later moves to a better device by itself, between runs.
 * Errors: TENON_UNSUPPORTED names every op that no device can run. */
TENON_API tenon_status TENON_CALL tenon_session_create(const tenon_host* host, const tenon_model* model,
                                                       const tenon_session_options* options,
                                                       tenon_session** out_session, tenon_error** error);

/* Shapes may change from run to run. `outputs` has an entry for each of the model's, in order: a NULL entry receives
 * a new tensor, and any other must have the result's type and shape, and is written in place, unless it holds strings.
 * After a failure the entries are as they were, though the contents of those tensors may not be. Inputs are never
 * written. */
TENON_API tenon_status TENON_CALL tenon_session_run(tenon_session* session, const tenon_input* inputs,
                                                    size_t input_count, tenon_tensor** outputs, size_t output_count,
                                                    const tenon_run_options* options, tenon_error** error);

/* Waits until the session is neither timing devices nor moving. Errors: TENON_CANCELLED if `timeout_ms` runs out. */
TENON_API tenon_status TENON_CALL tenon_session_settle(tenon_session* session, int64_t timeout_ms, tenon_error** error);

/* Frees the memory that runs work in, which is otherwise kept at the size of the largest run so far. The weights stay.
 * Runs in progress keep theirs, and the next run allocates its own again. */
TENON_API tenon_status TENON_CALL tenon_session_trim(tenon_session* session, tenon_error** error);

TENON_API void TENON_CALL tenon_session_retain(tenon_session* session);
TENON_API void TENON_CALL tenon_session_release(tenon_session* session);

/* Once it is requested, every run that has this token ends with TENON_CANCELLED, now and later. */
TENON_API tenon_status TENON_CALL tenon_cancel_create(tenon_cancel** out_cancel, tenon_error** error);
TENON_API void TENON_CALL tenon_cancel_request(tenon_cancel* cancel);
TENON_API void TENON_CALL tenon_cancel_retain(tenon_cancel* cancel);
TENON_API void TENON_CALL tenon_cancel_release(tenon_cancel* cancel);

/* The trace is JSON in Chrome's format, which Perfetto opens. */
TENON_API tenon_status TENON_CALL tenon_profile_create(tenon_profile** out_profile, tenon_error** error);
TENON_API tenon_status TENON_CALL tenon_profile_trace(const tenon_profile* profile, tenon_text** out_json,
                                                      tenon_error** error);
TENON_API void TENON_CALL tenon_profile_retain(tenon_profile* profile);
TENON_API void TENON_CALL tenon_profile_release(tenon_profile* profile);

/* ---- Where each node runs, once constants are folded and composites are recognised */

typedef int32_t tenon_node_place;
enum {
  TENON_NODE_ON_DEVICE = 0,
  TENON_NODE_ON_HOST = 1, /* shape arithmetic, control flow, or an op that is routed once a run tells its shapes */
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

/* As they were in the last run, and then those of each branch and loop body that has run. */
TENON_API tenon_status TENON_CALL tenon_session_nodes(const tenon_session* session, tenon_node_list** out_list,
                                                      tenon_error** error);

/* The same for a session that isn't made: nothing is prepared, and an unsupported op is no error. */
TENON_API tenon_status TENON_CALL tenon_host_preview_nodes(const tenon_host* host, const tenon_model* model,
                                                           const tenon_session_options* options,
                                                           tenon_node_list** out_list, tenon_error** error);

/* The nodes, their partitions and the bytes between them, as JSON. */
TENON_API tenon_status TENON_CALL tenon_node_list_explain(const tenon_node_list* list, tenon_text** out_json,
                                                          tenon_error** error);

TENON_API size_t TENON_CALL tenon_node_list_count(const tenon_node_list* list);
TENON_API const tenon_node_report* TENON_CALL tenon_node_list_at(const tenon_node_list* list, size_t index);
TENON_API void TENON_CALL tenon_node_list_retain(tenon_node_list* list);
TENON_API void TENON_CALL tenon_node_list_release(tenon_node_list* list);

#ifdef __cplusplus
}
#endif

#endif
