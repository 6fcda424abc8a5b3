/* A plugin extension for appending to a cache where it lies. Without it, the host gives each output memory of its own,
 * and copies the result over the input afterwards. */
#ifndef TENON_ABI_EXT_IN_PLACE_H
#define TENON_ABI_EXT_IN_PLACE_H

#include "tenon/abi/plugin.h"

#define TENON_IN_PLACE_EXTENSION "tenon.in_place"
#define TENON_IN_PLACE_REVISION 1u

typedef struct tenon_in_place {
  uint32_t struct_size;

  /* The input of the program's graph whose operand may also be that of `output`, or SIZE_MAX. Both count as `run`'s
   * lists do. The host only does so where the two have one shape, and may still give them apart in any run.
   *
   * A run with one operand for both must give what it would with two. It must also be repeatable, since the host may
   * start it again on another device: whether it finishes, fails or is cancelled, the input that it leaves gives the
   * same results as the one that it found. Overwriting rows that the run never reads is repeatable; shifting a window
   * or updating a sum is not. */
  size_t(TENON_CALL* shared_input)(const tenon_program* program, size_t output);
} tenon_in_place;

#endif
