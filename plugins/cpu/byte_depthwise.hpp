// A depthwise convolution of codes. It is done in f32, which is quicker, and is exact for whole numbers so small.
#pragma once

#include "byte_product.hpp"
#include "depthwise.hpp"

namespace tenon::cpu {

class ByteDepthwise {
 public:
  static constexpr int64_t kMostTaps = (1 << 24) / (255 * 255);

  // `shape` has a matrix for each channel.
  static Packings::Packed pack(const Builder& builder, ValueId weights, ValueId zeros, const WeightShape& shape);

  ByteDepthwise(const Context& context, NodeView node, DimsView input, DimsView kernel, Scratch& scratch);

  void run(const uint8_t* x, int32_t zero, const float* weights, const Rescaling& how) const;

 private:
  void run_whole(const uint8_t* x, const Quantization& centred, const float* weights, const Rescaling& how) const;

  const Context& context_;
  DepthwiseFilter filter_;
  int64_t batch_;
  int64_t channels_;
  int64_t taps_;
  int64_t height_ = 0;  // of a band; 0 if there are too few rows to share
  int64_t input_size_ = 0;
  int64_t sums_size_ = 0;
  float* inputs_ = nullptr;
  float* sums_ = nullptr;
};

}  // namespace tenon::cpu
