// The mean of each channel of a picture whose channels are last, as a global pool or a squeeze-and-excite takes it.
#pragma once

#include "builder.hpp"

namespace tenon::cpu {

// False if the ReduceMean is of another kind.
bool build_spatial_mean(Builder& builder, NodeView node);

}  // namespace tenon::cpu
