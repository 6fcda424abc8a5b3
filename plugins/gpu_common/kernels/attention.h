/* Attention whose scores never reach device memory. A group takes some rows through the keys, a round at a time, and
 * rescales its sums whenever it meets a larger score. A row is a query of one head. The heads that share their keys
 * have neighbouring rows. A step is four elements of a query or a key.
 *
 * The walk goes through the batch. Its operands are the result, Q, K and V, which count vectors, and then the mask and
 * a position, which count elements.
 *
 * The keys may be cut into spans, for merge.h to join. A span's result is then the sums of its weighted values, with
 * one more vector that holds its largest score and the sum of its weights. */
#ifndef TENON_GPU_ATTENTION_H
#define TENON_GPU_ATTENTION_H

#define POSITIONS_NONE 0
#define POSITIONS_OF_FIRST_QUERY 1 /* as an i64 */
#define POSITIONS_OF_LAST_KEY 2    /* as an i32; the queries end there too, unless they would start before 0 */

/* clang-format off */
#define ATTENTION_BINDINGS(IN, OUT) \
  IN(2, q) IN(3, k) IN(4, v) IN(5, mask) IN(6, scale) IN(7, positions) OUT(8, result)
#define ATTENTION_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) HINT(1, walk_axes) HINT(2, q_format) HINT(3, k_format) HINT(4, v_format) \
  HINT(5, mask_format) HINT(6, result_format) HINT(7, rows_share_mask) HINT(8, has_softcap) HINT(9, has_window) \
  HINT(10, position_kind) HINT(11, zeros_for) FIXED(12, most_steps) FIXED(13, round_keys) FIXED(14, across) \
  FIXED(15, vectors) FIXED(16, teams) FIXED(17, matrix_rows) FIXED(18, matrix_columns) FIXED(19, matrix_depth) \
  FIXED(20, subgroup_size) HINT(21, has_spans)
/* clang-format on */

STRUCT(RowPitches) {
  Int query;
  Int head;
};

STRUCT(AttentionParameters) {
  Walk walk;
  RowPitches q;
  RowPitches mask;
  RowPitches result;
  Int row_count;
  Int head_count; /* that share their keys */
  Int key_count;
  Int step_count;
  Int vector_count; /* of a value */
  Int k_pitch;
  Int v_pitch;
  Int mask_step;
  Int scale_start;
  Int groups_across; /* each computes the scores anew, for its part of a wide value */
  Int groups_down;
  Int span_count;
  Int span_pitch;
  Int left_window;
  Int right_window;
  float softcap;
};

#endif
