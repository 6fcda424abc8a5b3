/* Sessions: a model, prepared on a host's devices. */
#ifndef TENON_C_SESSION_H
#define TENON_C_SESSION_H

#include "tenon/c/host.h"
#include "tenon/c/model.h"
#include "tenon/c/profile.h"
#include "tenon/c/task.h"
#include "tenon/c/tensor.h"

TENON_BEGIN_DECLARATIONS

typedef struct tenon_session tenon_session;
typedef struct tenon_state tenon_state;

typedef struct tenon_session_options {
  uint32_t struct_size;
  int32_t strict;             /* nonzero: fail rather than compute any node on a backend but the first */
  const char* backend;        /* "NAME" or "NAME:ID", to put first. If it isn't ready, the next serves. */
  size_t max_concurrent_runs; /* further runs wait; each has its own scratch memory. 0: one for each processor. */

  /* Nonzero, for audio: it only uses devices in this process, computes on the calling thread alone, and never moves by
   * itself. */
  int32_t realtime;
} tenon_session_options;

typedef struct tenon_run_options {
  uint32_t struct_size;
  const tenon_cancel* cancel;
  tenon_profile* profile; /* gains the time of each node, which may slow the run */

  /* NULL, or an entry for each output. Nonzero: a new tensor stays on the device that computed it. */
  const int32_t* keep_on_device;

  /* For a session: NULL for all outputs, or an entry for each. Zero: the output's entry is left as it is, and what
   * only such outputs need isn't computed. The first run with each choice prepares the model for it. */
  const int32_t* wanted_outputs;

  /* NULL, or a state of this session, as in state.h. The entries of the outputs that it carries must be NULL. */
  tenon_state* state;
} tenon_run_options;

/* Frozen. With a NULL name, the tensor is the model's input at the same position. */
typedef struct tenon_input {
  const char* name;
  const tenon_tensor* tensor;
} tenon_input;

/* Waits up to `startup_wait_ms` for devices that are still being tested, and longer only if it can't do without them.
 * The reference answers until a better device has earned the model, and the session then moves between runs.
 * Errors: TENON_UNSUPPORTED names every op that no device can run. */
TENON_API tenon_status TENON_CALL tenon_session_create(const tenon_host* host, const tenon_model* model,
                                                       const tenon_session_options* options,
                                                       tenon_session** out_session, tenon_error** error);

/* Shapes may change from run to run. `outputs` has an entry for each of the model's, in order: a NULL entry receives
 * a new tensor, and any other must have the result's type and shape, and is written in place, unless it holds strings.
 * After a failure the entries are as they were, though the contents of those tensors may not be. Any of the tensors may
 * be on any device. A tensor of one element serves for a scalar. The model's optional inputs may be given by name; the
 * first run with each set of them prepares the model for it.
 *
 * An input is only written if its memory, all of it, is given for an output too. It then gets that result, and a
 * decoder's cache is appended to in place where the device can. After a failure or a cancellation it is as it was, but
 * for the rows that were to be appended, so the run can be repeated.
 *
 * Errors: TENON_DATA_LOST for a tensor whose device has been lost. TENON_OVER_BUDGET. The session stays usable. */
TENON_API tenon_status TENON_CALL tenon_session_run(tenon_session* session, const tenon_input* inputs,
                                                    size_t input_count, tenon_tensor** outputs, size_t output_count,
                                                    const tenon_run_options* options, tenon_error** error);

/* Puts "NAME" or "NAME:ID" first, or with NULL goes back to the host's choice, and prepares the model there. Runs go on
 * meanwhile. Devices that have refused a part get another try. After a failure the session is as it was.
 * Errors: TENON_NOT_FOUND says why the device isn't ready. */
TENON_API tenon_status TENON_CALL tenon_session_use_backend(tenon_session* session, const char* backend,
                                                            tenon_error** error);

/* Waits until the session is neither trying devices nor moving. Errors: TENON_CANCELLED if `timeout_ms` runs out. */
TENON_API tenon_status TENON_CALL tenon_session_settle(tenon_session* session, int64_t timeout_ms, tenon_error** error);

/* Frees the memory that runs work in, which is otherwise kept at the size of the largest run so far. The weights stay.
 * Runs in progress keep theirs, and the next run allocates its own again. */
TENON_API tenon_status TENON_CALL tenon_session_trim(tenon_session* session, tenon_error** error);

TENON_API void TENON_CALL tenon_session_retain(tenon_session* session);
TENON_API void TENON_CALL tenon_session_release(tenon_session* session);

TENON_END_DECLARATIONS

#endif
