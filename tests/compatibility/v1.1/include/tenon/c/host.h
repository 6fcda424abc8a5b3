/* The host, which finds plugins and ranks their devices, and its events. */
#ifndef TENON_C_HOST_H
#define TENON_C_HOST_H

#include "tenon/c/config.h"
#include "tenon/c/platform.h"

TENON_BEGIN_DECLARATIONS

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
  tenon_scan scan;
  const tenon_config* config; /* copied; NULL for the shipped defaults */

  /* Threads: any, Tenon's own included, and several at once. */
  void(TENON_CALL* log)(void* log_context, tenon_log_level level, const char* text);
  void* log_context;
  tenon_release release_log_context; /* comes when the host and all that was made from it are gone */

  const tenon_platform* platform;
} tenon_host_options;

/* Returns without waiting for any isolated plugin. One that fails is no error: it gets an entry in the list of devices.
 */
TENON_API tenon_status TENON_CALL tenon_host_create(const tenon_host_options* options, tenon_host** out_host,
                                                    tenon_error** error);

/* Finds the plugins again, under `config`, or if that is NULL under the host's own config with its files read again.
 * Sessions and scopes that exist keep the config and the devices that they had. After a failure the host is as it was.
 */
TENON_API tenon_status TENON_CALL tenon_host_rescan(tenon_host* host, const tenon_config* config, tenon_scan scan,
                                                    tenon_error** error);

/* Puts "NAME" or "NAME:ID" first for each session and scope that named no backend, or with NULL goes back to the
 * ranking. It waits for that device's test. Sessions then move in the background.
 * Errors: TENON_NOT_FOUND says why the device isn't ready, and nothing changes. */
TENON_API tenon_status TENON_CALL tenon_host_use_backend(tenon_host* host, const char* backend, tenon_error** error);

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

/* Each op, and for each backend whether its best ready device takes a typical node of it, as JSON. Waits for the tests.
 */
TENON_API tenon_status TENON_CALL tenon_host_ops(const tenon_host* host, tenon_text** out_json, tenon_error** error);

TENON_API void TENON_CALL tenon_host_retain(tenon_host* host);
TENON_API void TENON_CALL tenon_host_release(tenon_host* host);

/* ---- Events. Each is logged once it can be taken. A host keeps the latest 256. */

typedef int32_t tenon_event_kind; /* ignore one that you don't know */
enum {
  TENON_EVENT_DEVICE_READY = 1,       /* it has passed its self-test */
  TENON_EVENT_DEVICE_FAILED = 2,      /* it, or its driver or plugin, can't be used */
  TENON_EVENT_FEATURE_MASKED = 3,     /* it only passed without some feature */
  TENON_EVENT_DEVICE_LOST = 4,        /* it crashed, hung or was reset, and will be tried again */
  TENON_EVENT_DEVICE_QUARANTINED = 5, /* it was lost too often */
  TENON_EVENT_SESSION_MOVED = 6,      /* most of a model now runs on it */
  TENON_EVENT_RESULT_REJECTED = 7,    /* its answer for a model disagreed with the reference's */
  TENON_EVENT_DEVICE_OUTPACED = 8     /* another device is faster for a model at some size, and takes it */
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

/* For an event loop: a file descriptor that is readable while an event is waiting. On Windows it is the HANDLE of an
 * event object, which is signalled then. Only wait on it. */
TENON_API tenon_status TENON_CALL tenon_host_pollable_handle(const tenon_host* host, intptr_t* out_handle,
                                                             tenon_error** error);

TENON_END_DECLARATIONS

#endif
