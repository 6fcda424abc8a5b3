/* Some time steps of an RNN, a GRU or an LSTM, which have 1, 3 and 4 gates. A group takes one direction of one
 * sequence, and keeps its state in shared memory. It has `teams`, which share the depth of the recurrent product, and
 * each invocation has four hidden units.
 *
 * `projected` has the inputs' part of each gate, as [time, sequence, direction, gate, unit]. `weights` has a row of
 * gates for each unit, and then one of biases. The result is [time, sequence, direction, unit], and `state` is the
 * hidden state and the cell after the last step, each as [sequence, direction, unit]. All counts are of vectors. */
#ifndef TENON_GPU_RECURRENT_H
#define TENON_GPU_RECURRENT_H

/* clang-format off */
#define RECURRENT_BINDINGS(IN, OUT) \
  IN(2, projected) IN(3, weights) IN(4, lengths) IN(5, hidden) IN(6, cell) OUT(7, result) OUT(8, state)
#define RECURRENT_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) FIXED(1, gates) FIXED(2, teams) FIXED(3, resets_first)
/* clang-format on */

STRUCT(StatePitches) {
  Int start;
  Int sequence;
  Int direction;
  Int format;
};

STRUCT(RecurrentParameters) {
  StatePitches hidden; /* before the first step; zeros if absent */
  StatePitches cell;
  StatePitches lengths; /* in elements */
  Int vector_count;
  Int direction_count;
  Int line_count; /* sequences times directions */
  Int is_reversed;
  Int time_count;
  Int first_step;
  Int end_step;
};

#endif
