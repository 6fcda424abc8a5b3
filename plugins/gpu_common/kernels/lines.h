/* Statistics of lines of reals: their sum or maximum, or the line normalised by them. A line runs along one axis or
 * two.
 *
 * `lanes` invocations share a line, and are `lane_step` apart in their group. A long line is cut into pieces: one
 * dispatch measures each piece, and the next applies the measures of them all.
 *
 * The walk goes through the lines. Its operands are x, the residual, the scale, the bias and the result. */
#ifndef TENON_GPU_LINES_H
#define TENON_GPU_LINES_H

#define LINES_SOFTMAX 0
#define LINES_STANDARDIZE 1 /* to a mean of 0 and a variance of 1 */
#define LINES_RMS 2
#define LINES_SUM 3
#define LINES_MEAN 4
#define LINES_MAX 5

/* What a vector holds. */
#define FOURS_NONE 0   /* one element, four times */
#define FOURS_ALONG 1  /* four elements of one line */
#define FOURS_ACROSS 2 /* one element of four lines */

#define STAGE_WHOLE 0
#define STAGE_MEASURE 1
#define STAGE_APPLY 2

/* clang-format off */
#define LINES_BINDINGS(IN, OUT) \
  IN(2, x) IN(3, residual) IN(4, scale) IN(5, bias) IN(6, measures) OUT(7, result)
#define LINES_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) FIXED(1, is_serial) HINT(2, walk_axes) HINT(3, operation) HINT(4, stage) HINT(5, fours) \
  HINT(6, lanes) HINT(7, lane_step) HINT(8, has_two_axes) HINT(9, x_format) HINT(10, residual_format) \
  HINT(11, scale_format) HINT(12, bias_format) HINT(13, result_format) HINT(14, activation)
/* clang-format on */

STRUCT(LinesParameters) {
  Walk walk;
  Steps inner; /* in the walk's order */
  Steps outer;
  Int line_size; /* in vectors */
  Int piece_size;
  Int piece_count;
  float element_count;
  float epsilon;
  float alpha; /* of the activation */
  float beta;
};

#endif
