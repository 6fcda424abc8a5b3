/* TopK's indexes. Each element counts those of its line that beat it, which is its place in the result. The walk's
 * operands are the result's line, the element, its line and its position. */
#ifndef TENON_GPU_RANK_H
#define TENON_GPU_RANK_H

/* clang-format off */
#define RANK_BINDINGS(IN, OUT) \
  IN(2, x) OUT(3, result)
#define RANK_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) HINT(1, walk_axes) HINT(2, type) HINT(3, format)
/* clang-format on */

STRUCT(RankParameters) {
  Walk walk;
  Int axis_size;
  Int x_step;
  Int result_step;
  Int wanted;
  Int largest_wins;
};

#endif
