/* Weighted taps along two axes of x. A negative index stands for a place outside it. The walk's operands are the
 * result, x, and the first tap of each axis. */
#ifndef TENON_GPU_RESAMPLE_H
#define TENON_GPU_RESAMPLE_H

/* clang-format off */
#define RESAMPLE_BINDINGS(IN, OUT) \
  IN(2, x) IN(3, indexes) IN(4, weights) OUT(5, result)
#define RESAMPLE_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) HINT(1, walk_axes) HINT(2, x_format) HINT(3, result_format) HINT(4, in_fours) \
  HINT(5, only_copies)
/* clang-format on */

STRUCT(Taps) {
  Int count; /* for each result */
  Int stride;
};

STRUCT(ResampleParameters) {
  Walk walk;
  Taps outer;
  Taps inner;
  float outside;
};

#endif
