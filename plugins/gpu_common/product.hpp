// Matrix products and sliding windows, as dispatches.
#pragma once

#include "chain.hpp"
#include "tenon/sdk/window.hpp"

namespace tenon::gpu {

inline constexpr size_t kMostWindowAxes = 3;

// Windows over images whose channels are in vectors. The strides count elements.
struct Geometry {
  sdk::Window window;
  Dims strides;  // of the image, then of each axis of the window

  // The rows of a matrix, as windows of one tap.
  static Geometry of_rows(int64_t rows, int64_t stride) { return {{{.input = rows, .output = rows}}, {0, stride}}; }

  int64_t taps() const;
  void describe(Launch& launch, const Activation& activation) const;
};

// The result has the shape [batch..., rows, columns].
struct Product {
  Dims dims;
  Dims order;  // of the result's axes in memory; empty for row-major

  Tensor a;  // [batch...], each element standing for where that matrix starts
  Geometry geometry;
  int64_t channels = 0;  // of each tap

  Tensor b;  // [batch..., taps * channels, columns], with the channels and the columns padded to vectors
  bool b_is_half = false;

  Tensor bias;      // [batch..., 1, columns] in vectors, or absent
  Tensor residual;  // of the result's shape, or absent
  Activation activation;
};

// With no `forced` kernel, it takes the one that should be quickest for these sizes.
Tensor multiply(Recorder& recorder, const Product& product, const Variant* forced = nullptr);

}  // namespace tenon::gpu
