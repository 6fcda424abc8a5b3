// Has the tuner time the likely tilings on a product of the same class: alike in its window, formats and epilogue, and
// about as large.
#pragma once

#include "kernels/product.hpp"

namespace tenon::gpu {

Tiling choose_tiling(Recorder& recorder, const Product& product);

}  // namespace tenon::gpu
