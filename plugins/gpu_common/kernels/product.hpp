// Matrix products and convolutions.
#pragma once

#include "kernels/layer.hpp"
#include "kernels/product_tiles.hpp"

namespace tenon::gpu {

#include "kernels/product.h"

// What a coded B stands for, as product.h describes.
struct Coding {
  int format = 0;  // unless B has reals
  int64_t block_shift = 0;
  Tensor table{};
};

// The result has the shape [batch..., rows, columns].
struct Product {
  Dims dims;
  ElementType type = TENON_F32;
  Dims order{};          // of the result's axes in memory; empty for row-major
  Tensor destination{};  // where the result is to go, with whole vectors along its rows; or absent

  Tensor a;  // [batch...], each element standing for where that matrix starts
  Geometry geometry;
  int64_t channels = 0;  // of each tap
  Tensor scale{};        // [images, channels] in vectors, by which A is multiplied first; or absent

  Tensor b;         // [batch..., taps * channels, columns], with the channels and the columns padded to vectors
  Coding coding{};  // with one, B has words, and neither side has a batch or a window

  Epilogue epilogue{};
  bool allows_matrices = false;  // which round both factors to f16
  bool allows_bytes = false;     // A may be rounded to them, for a coded B

  Roundings roundings() const { return {allows_matrices, allows_bytes}; }
  ProductSizes sizes() const;
};

// It takes the tiling that an option names, or that tuning has found, or else a guess.
Tensor multiply(Recorder& recorder, const Product& product);
Tensor multiply(Recorder& recorder, const Product& product, const Tiling& tiling);

}  // namespace tenon::gpu
