// Layers read their inputs in whole vectors of four.
#pragma once

#include "plan/recorder.hpp"

namespace tenon::gpu {

// A view whose last axis is contiguous and can be read in aligned vectors, with zeros beyond its end. With
// `padded_axes` 2, the axis before it has zeros up to a multiple of four too. It copies only if it must.
Tensor in_vectors(Recorder& recorder, const Tensor& tensor, size_t padded_axes = 1);

}  // namespace tenon::gpu
