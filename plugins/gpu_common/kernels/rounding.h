/* Rounds rows of reals to signed bytes, for integer dot products. A block has eight steps and a scale of its own. The
 * result has three units of 16 bytes for each block and then each row: two of bytes, and one with the scale and the sum
 * of what the bytes stand for. */
#ifndef TENON_GPU_ROUNDING_H
#define TENON_GPU_ROUNDING_H

/* clang-format off */
#define ROUNDING_BINDINGS(IN, OUT) \
  IN(2, x) OUT(3, result)
#define ROUNDING_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) HINT(1, format)
/* clang-format on */

STRUCT(RoundingParameters) {
  Int row_count;
  Int block_count;
  Int step_count;
  Int start; /* these two count vectors */
  Int pitch;
};

#endif
