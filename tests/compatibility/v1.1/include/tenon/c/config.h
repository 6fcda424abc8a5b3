/* Configuration. A later layer wins, and one that fails changes nothing. */
#ifndef TENON_C_CONFIG_H
#define TENON_C_CONFIG_H

#include "tenon/abi/flag.h"
#include "tenon/abi/native.h"
#include "tenon/c/base.h"

TENON_BEGIN_DECLARATIONS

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

struct tenon_plugin; /* see tenon/abi/plugin.h */

typedef struct tenon_app_backend {
  uint32_t struct_size;
  int32_t priority; /* in place of the table's; `backends.NAME.priority` beats it */
  const char* name; /* it hides a plugin file of that name */

  /* Lifetime: until `release`. Where it has no create_backend or no open_device, `context` stands for that object. */
  const struct tenon_plugin* table;

  /* Optional. Each host calls it once, before anything in the table, on a thread of Tenon's. The other backends serve
   * meanwhile, and for good if it fails or takes over `probe_timeout_ms`. */
  tenon_status(TENON_CALL* initialize)(void* context, tenon_error** error);

  void* context;
  tenon_release release;
} tenon_app_backend;

/* Adds a backend whose code is in the app. It is never isolated, and is ranked and tested like any other. */
TENON_API tenon_status TENON_CALL tenon_config_add_backend(tenon_config* config, const tenon_app_backend* backend,
                                                           tenon_error** error);

/* Has `backend` work on the app's own device, in the app's process. The device is ranked and tested like any other.
 * Lifetime: the handles stay valid until `release(context->context)`, which comes when this config and all that was
 * made from it are gone. */
TENON_API tenon_status TENON_CALL tenon_config_lend_context(tenon_config* config, const char* backend,
                                                            const tenon_native_context* context, tenon_release release,
                                                            tenon_error** error);

/* Runs the conformance kit on a plugin's file, in a process of its own, and gives the findings as JSON. A plugin that
 * fails the kit is no error. The config gives its options, the cache, and in `probe_timeout_ms` the time for each call.
 */
TENON_API tenon_status TENON_CALL tenon_config_check_plugin(const tenon_config* config, const char* path,
                                                            tenon_text** out_json, tenon_error** error);

TENON_API void TENON_CALL tenon_config_retain(tenon_config* config);
TENON_API void TENON_CALL tenon_config_release(tenon_config* config);

TENON_END_DECLARATIONS

#endif
