/* Depthwise convolution and pooling: four channels of one pixel in each invocation. `weights` has a line for each tap.
 */
#ifndef TENON_GPU_WINDOW_H
#define TENON_GPU_WINDOW_H

#define WINDOW_DEPTHWISE 0
#define WINDOW_MAX 1
#define WINDOW_MEAN 2

/* clang-format off */
#define WINDOW_BINDINGS(IN, OUT) \
  IN(2, a) IN(3, weights) IN(4, bias) IN(5, other) OUT(6, result)
#define WINDOW_CONSTANTS(FIXED, HINT) \
  LAYER_CONSTANTS(FIXED, HINT) HINT(17, kind) HINT(18, weight_format)
/* clang-format on */

STRUCT(WindowParameters) {
  Layer layer;
  Int pixel_count;
  Int vector_count;
  Int counts_padding;
  Int a_start;
  Int weight_start;
  Int weight_pitch;
  Int bias_start;
  Int other_start;
  Int result_start;
};

#endif
