/* Work in the background: its progress, its end, and cancelling it. */
#ifndef TENON_C_TASK_H
#define TENON_C_TASK_H

#include "tenon/c/base.h"

TENON_BEGIN_DECLARATIONS

/* ---- Cancel tokens */

typedef struct tenon_cancel tenon_cancel;

/* Once it is requested, every run that has this token ends with TENON_CANCELLED, now and later. */
TENON_API tenon_status TENON_CALL tenon_cancel_create(tenon_cancel** out_cancel, tenon_error** error);
TENON_API void TENON_CALL tenon_cancel_request(tenon_cancel* cancel);
TENON_API void TENON_CALL tenon_cancel_retain(tenon_cancel* cancel);
TENON_API void TENON_CALL tenon_cancel_release(tenon_cancel* cancel);

/* ---- Tasks. Any call that may wait or take long can be made within one. */

typedef struct tenon_task tenon_task;

typedef int32_t tenon_activity; /* ignore one that you don't know */
enum {
  TENON_ACTIVITY_NONE = 0,
  TENON_ACTIVITY_STARTING = 1, /* counts plugins */
  TENON_ACTIVITY_FETCHING = 2, /* counts bytes */
  TENON_ACTIVITY_READING = 3,  /* counts a model's nodes, as do the next two */
  TENON_ACTIVITY_PREPARING = 4,
  TENON_ACTIVITY_RUNNING = 5
};

typedef struct tenon_progress {
  uint32_t struct_size;
  tenon_activity activity;
  uint64_t done;
  uint64_t total; /* 0 if it isn't known */
} tenon_progress;

/* All three are called on the task's own thread. */
typedef struct tenon_task_functions {
  uint32_t struct_size;
  void* context;
  tenon_release release; /* comes when the task has ended, and its handle is gone */

  /* The calls to Tenon that it makes tell the task their progress, and end with TENON_CANCELLED once it is cancelled.
   */
  tenon_status(TENON_CALL* work)(void* context, tenon_error** error);

  /* Optional. It should be quick, and call nothing that waits. */
  void(TENON_CALL* on_progress)(void* context, const tenon_progress* progress);

  /* Optional. The task has ended by then. Lifetime: `task` is borrowed for this call. */
  void(TENON_CALL* on_end)(void* context, tenon_task* task);
} tenon_task_functions;

/* Returns at once. Releasing the task neither waits for it nor cancels it. */
TENON_API tenon_status TENON_CALL tenon_task_start(const tenon_task_functions* functions, tenon_task** out_task,
                                                   tenon_error** error);

TENON_API void TENON_CALL tenon_task_cancel(tenon_task* task);

/* Nonzero if it has ended within `timeout_ms`. */
TENON_API int32_t TENON_CALL tenon_task_wait(const tenon_task* task, int64_t timeout_ms);

/* Waits for its end, and gives the status and the error of its work. */
TENON_API tenon_status TENON_CALL tenon_task_result(const tenon_task* task, tenon_error** error);

/* The latest. The caller sets `struct_size`. */
TENON_API tenon_status TENON_CALL tenon_task_progress(const tenon_task* task, tenon_progress* out_progress,
                                                      tenon_error** error);

/* For an event loop: a file descriptor that is readable once the task has ended. On Windows it is the HANDLE of an
 * event object, which is signalled then. Only wait on it. */
TENON_API tenon_status TENON_CALL tenon_task_pollable_handle(const tenon_task* task, intptr_t* out_handle,
                                                             tenon_error** error);

TENON_API void TENON_CALL tenon_task_retain(tenon_task* task);
TENON_API void TENON_CALL tenon_task_release(tenon_task* task);

TENON_END_DECLARATIONS

#endif
