/* State: outputs that are carried into the next run's inputs, such as a decoder's cache or an audio model's memory.
 *
 * A run that has a state in its options neither takes those inputs nor gives those outputs. They stay on the device
 * that computed them. While the state is empty, such an input may be given, as its first value; otherwise a cache
 * starts with no rows, and anything else as zeros. The inputs attention_mask, position_ids, cache_position and
 * use_cache_branch may be left out too: they then describe tokens that follow one another with no padding.
 *
 * A run that fails or is cancelled leaves the state as it was. Calls with one state take turns.
 * Errors: TENON_DATA_LOST, until it is reset, if its device has been lost or has been found to give wrong results. */
#ifndef TENON_C_STATE_H
#define TENON_C_STATE_H

#include "tenon/c/session.h"

TENON_BEGIN_DECLARATIONS

/* Frozen. */
typedef struct tenon_carry {
  const char* output;
  const char* input;
} tenon_carry;

typedef struct tenon_state_options {
  uint32_t struct_size;

  /* With none, the usual names are paired: present with past, new_state and state_out with state, and so on. */
  const tenon_carry* carries;
  size_t carry_count;

  /* The tokens that a cache has room for from the start, where it is appended to in place. It grows as needed. */
  int64_t capacity;
} tenon_state_options;

/* It is empty, and keeps the session alive. A session may have several. Errors: TENON_INVALID if nothing is carried. */
TENON_API tenon_status TENON_CALL tenon_state_create(tenon_session* session, const tenon_state_options* options,
                                                     tenon_state** out_state, tenon_error** error);

/* What is carried. NULL past the end. */
TENON_API const tenon_carry* TENON_CALL tenon_state_carry(const tenon_state* state, size_t index);

/* The tokens so far, or for a model that has neither tokens nor a cache, the runs. */
TENON_API int64_t TENON_CALL tenon_state_length(const tenon_state* state);

/* Empties it, and frees its memory. */
TENON_API tenon_status TENON_CALL tenon_state_reset(tenon_state* state, tenon_error** error);

/* Keeps the first `length` tokens. Errors: TENON_INVALID if there are fewer, or if a part of the state doesn't have a
 * row for each token, as a recurrent layer's or a sliding cache doesn't. 0 always works. */
TENON_API tenon_status TENON_CALL tenon_state_truncate(tenon_state* state, int64_t length, tenon_error** error);

/* A copy in host memory, by the name of the input or of the output. Of a cache it has the rows in use.
 * Errors: TENON_NOT_FOUND while the state is empty. */
TENON_API tenon_status TENON_CALL tenon_state_read(tenon_state* state, const char* name, tenon_tensor** out_tensor,
                                                   tenon_error** error);

TENON_API void TENON_CALL tenon_state_retain(tenon_state* state);
TENON_API void TENON_CALL tenon_state_release(tenon_state* state);

TENON_END_DECLARATIONS

#endif
