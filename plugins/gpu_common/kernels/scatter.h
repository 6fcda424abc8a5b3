/* ScatterElements. With no reduction an invocation writes one update. With one, it reads an element of the data and
 * looks through a piece of the axis for that element's updates, so that no two invocations race. The walk's operands
 * are the result, the updates, their indexes, the data, and the position on the axis. */
#ifndef TENON_GPU_SCATTER_H
#define TENON_GPU_SCATTER_H

/* clang-format off */
#define SCATTER_BINDINGS(IN, OUT) \
  IN(2, updates) IN(3, indexes) IN(4, data) OUT(5, result)
#define SCATTER_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) HINT(1, walk_axes) HINT(2, op) HINT(3, type) HINT(4, update_format) HINT(5, index_format) \
  HINT(6, data_format) HINT(7, result_format)
/* clang-format on */

STRUCT(ScatterParameters) {
  Walk walk;
  Int axis_size;
  Int result_step;
  Int update_count;
  Int update_step;
  Int index_step;
};

#endif
