/* Joins the spans of attention.h. A sink is one more score, whose value is zero. The walk goes through the result's
 * vectors. Its operands are the result, the first span's sums and its last vector, and the sink, which counts elements.
 */
#ifndef TENON_GPU_MERGE_H
#define TENON_GPU_MERGE_H

/* clang-format off */
#define MERGE_BINDINGS(IN, OUT) \
  IN(2, spans) IN(3, sink) OUT(4, result)
#define MERGE_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) HINT(1, walk_axes) HINT(2, sink_format) HINT(3, result_format) HINT(4, zeros_for)
/* clang-format on */

STRUCT(MergeParameters) {
  Walk walk;
  Int span_count;
  Int span_pitch;
};

#endif
