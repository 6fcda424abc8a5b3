/* Matrix products and convolutions. A is read through a window, and each of its channels may be scaled. B has rows of
 * vectors. A step is four elements of a row of A.
 *
 * A group has `slices` teams, which share the depth and add their sums up at the end. A team has `across` invocations
 * side by side, each with `rows` by `vectors` sums. A kernel that stages its factors takes `round_steps` at a time.
 * With cooperative matrices, read subgroups for invocations and matrices for sums.
 *
 * The walk goes through the batch. Its operands are the result, A, B, the bias, the epilogue's other tensor, and the
 * first step of a pass: a product may be cut along its depth into passes, whose sums another kernel adds up.
 *
 * A coded B has 2, 4 or 8 bits to a weight. Its rows have a word for each column, with the codes of one, two or four
 * steps: a step's four lie at the same bits of the four bytes. Its table has 16 reals for a codebook, and then for each
 * block of steps a row of scales, and perhaps one of zero points. */
#ifndef TENON_GPU_PRODUCT_H
#define TENON_GPU_PRODUCT_H

/* The format of a coded B. Without zero points or a codebook, the middle code stands for zero. */
#define CODES_BITS 15
#define CODES_HAVE_ZEROS 16
#define CODES_HAVE_BOOK 32

/* clang-format off */
#define PRODUCT_BINDINGS(IN, OUT) \
  IN(2, a) IN(3, b) IN(4, scale) IN(5, bias) IN(6, other) IN(7, table) OUT(8, result)
#define PRODUCT_CONSTANTS(FIXED, HINT) \
  LAYER_CONSTANTS(FIXED, HINT) HINT(17, walk_axes) HINT(18, b_format) HINT(19, scale_format) \
  HINT(20, a_in_eights) HINT(21, b_in_eights) FIXED(22, across) FIXED(23, rows) FIXED(24, vectors) \
  FIXED(25, slices) FIXED(26, round_steps) FIXED(27, matrix_rows) FIXED(28, matrix_columns) \
  FIXED(29, matrix_depth) FIXED(30, subgroup_size) HINT(31, table_format)
/* clang-format on */

STRUCT(ProductParameters) {
  Walk walk;
  Layer layer;
  Int row_count;
  Int vector_count;
  Int step_count;
  Int pass_steps;
  Int tap_steps;
  Int b_pitch;
  Int groups_across;
  Int groups_down;
  Int scale_start;
  Int scale_pitch;
  Int block_shift; /* from a step to its block */
  Int scaled_rows; /* that share a row of the scale */
};

#endif
