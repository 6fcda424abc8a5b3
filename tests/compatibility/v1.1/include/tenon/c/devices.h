/* Devices, their facts, and why they rank where they do. */
#ifndef TENON_C_DEVICES_H
#define TENON_C_DEVICES_H

#include "tenon/c/host.h"

TENON_BEGIN_DECLARATIONS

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

/* The JSON that `tenon devices --json` prints, and `--device-info` reads. */
TENON_API tenon_status TENON_CALL tenon_device_list_report(const tenon_device_list* list, tenon_text** out_json,
                                                           tenon_error** error);

TENON_API size_t TENON_CALL tenon_device_list_count(const tenon_device_list* list);
TENON_API const tenon_device_report* TENON_CALL tenon_device_list_at(const tenon_device_list* list, size_t index);
TENON_API void TENON_CALL tenon_device_list_retain(tenon_device_list* list);
TENON_API void TENON_CALL tenon_device_list_release(tenon_device_list* list);

TENON_END_DECLARATIONS

#endif
