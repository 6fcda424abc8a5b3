// A product's right-hand side, packed into the panels that the kernels read.
#pragma once

#include <memory>

#include "epilogue.hpp"

namespace tenon::cpu {

// How a dense tensor holds one or more matrices. Row `tap * channels + channel` of each has `columns` elements.
struct WeightShape {
  int64_t matrices = 1;
  int64_t taps = 1;
  int64_t channels = 0;
  int64_t columns = 0;
  int64_t tap_stride = 0;
  int64_t channel_stride = 0;
  int64_t column_stride = 0;
  bool grouped = false;  // each matrix has biases of its own, which follow the last one's
  int64_t panel_width = 0;

  int64_t depth() const { return taps * channels; }
  int64_t panels() const { return columns == 0 ? 0 : ceil_div(columns, panel_width); }
  int64_t panel_size() const { return (depth() + 1) * panel_width; }
};

struct WeightFactors {
  float weights = 1;
  float bias = 1;
  ChannelAffine affine;  // applies to the result
};

// Constants are packed once, and anything else on each run.
class Weights {
 public:
  using Describe = std::function<WeightShape(DimsView dims)>;

  // `bias` may be absent, or have one element for all columns.
  Weights(Builder& builder, ValueId weights, ValueId bias, WeightFactors factors, Describe describe);

  WeightShape shape(const Frame& frame) const { return describe_(frame.dims(value_)); }
  float* reserve(const Frame& frame, Scratch& scratch) const;

  // The panels of each matrix, one after another. `reserved` is from reserve().
  const float* panels(const Frame& frame, float* reserved) const;

 private:
  ValueId value_;
  Describe describe_;
  std::shared_ptr<const sdk::AlignedBytes> packed_;
  Slot weights_;
  Slot bias_;
  WeightFactors factors_;
};

}  // namespace tenon::cpu
