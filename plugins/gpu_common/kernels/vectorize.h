/* Copies reals into whole vectors of four, with zeros beyond the last row and column. The walk's operands are the
 * result's vector, the first of its elements in x, and that one's column and row. */
#ifndef TENON_GPU_VECTORIZE_H
#define TENON_GPU_VECTORIZE_H

/* clang-format off */
#define VECTORIZE_BINDINGS(IN, OUT) \
  IN(2, x) OUT(3, result)
#define VECTORIZE_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) HINT(1, walk_axes) HINT(2, format)
/* clang-format on */

STRUCT(VectorizeParameters) {
  Walk walk;
  Int row_count;
  Int column_count;
  Int column_stride;
};

#endif
