/* result = data[an offset + some indexes, each times its stride]. The walk's operands are the result, that offset and
 * the first index. */
#ifndef TENON_GPU_GATHER_H
#define TENON_GPU_GATHER_H

/* clang-format off */
#define GATHER_BINDINGS(IN, OUT) \
  IN(2, data) IN(3, indexes) OUT(4, result)
#define GATHER_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) HINT(1, walk_axes) HINT(2, format) HINT(3, index_format)
/* clang-format on */

STRUCT(PickedAxis) {
  Int size;
  Int stride;
};

STRUCT(GatherParameters) {
  Walk walk;
  PickedAxis picked[MOST_WALK_AXES];
  Int index_count;
  Int index_step;
};

#endif
