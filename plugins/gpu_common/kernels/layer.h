/* What products and windows share. A window slides over up to three axes of `a`, whose channels are last and are read
 * four at a time. A matrix's rows are windows of no axis. Pitches and offsets count vectors.
 *
 * The epilogue adds the bias, applies an activation, and may take in one other tensor. */
#ifndef TENON_GPU_LAYER_H
#define TENON_GPU_LAYER_H

#define OTHER_RESIDUAL 0 /* added before the activation */
#define OTHER_ADDEND 1   /* added after it */
#define OTHER_GATE 2     /* a factor after it */
#define OTHER_SLOPES 3   /* a factor where the result is negative */

/* clang-format off */
#define LAYER_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) HINT(1, axes) HINT(2, is_padded) HINT(3, taps_x) HINT(4, taps_y) HINT(5, stride_x) \
  HINT(6, stride_y) HINT(7, dilation_x) HINT(8, dilation_y) HINT(9, pad_x) HINT(10, pad_y) HINT(11, a_format) \
  HINT(12, bias_format) HINT(13, other_format) HINT(14, other_role) HINT(15, activation) HINT(16, result_format)
/* clang-format on */

STRUCT(SlidingAxis) {
  Int input_size;
  Int output_size;
  Int taps;
  Int stride;
  Int dilation;
  Int pad_before;
  Int pad_after;
  Int pitch;
};

STRUCT(Layer) {
  SlidingAxis x; /* the innermost */
  SlidingAxis y;
  SlidingAxis z;
  Int image_pitch;
  Int other_pitch; /* from one row of the result to the next */
  Int result_pitch;
  float alpha; /* of the activation */
  float beta;
};

#endif
