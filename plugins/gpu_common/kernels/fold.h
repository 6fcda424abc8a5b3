/* Folds or scans one piece of an axis in each invocation. Longer axes take several passes, so that no sum is long. The
 * walk's operands are the result, x, the total of all earlier pieces, and the position of the piece's first element. */
#ifndef TENON_GPU_FOLD_H
#define TENON_GPU_FOLD_H

/* clang-format off */
#define FOLD_BINDINGS(IN, OUT) \
  IN(2, x) IN(3, earlier) OUT(4, result)
#define FOLD_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) HINT(1, walk_axes) HINT(2, op) HINT(3, type) HINT(4, x_format) HINT(5, result_format)
/* clang-format on */

STRUCT(FoldParameters) {
  Walk walk;
  Int axis_size;
  Int piece_size;
  Int position_step;
  Int x_step;
  Int result_step;
  Int has_earlier;
  Int is_exclusive;
};

#endif
