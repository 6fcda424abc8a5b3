// The weights by which a recurrent layer multiplies its inputs, or its hidden state.
#pragma once

#include "byte_weights.hpp"

namespace tenon::cpu {

class GateWeights {
 public:
  // Of f32, as [directions, outputs, inputs]. The outputs fall into so many parts, which are multiplied one at a time.
  GateWeights(Builder& builder, ValueId weights, int64_t parts);

  // Of bytes, as [directions, inputs, outputs]. What they meet is rounded to bytes, as by DynamicQuantizeLinear.
  GateWeights(Builder& builder, ValueId weights, ValueId scales, ValueId zeros);
  static bool suits_bytes(GraphView graph, ValueId weights, ValueId scales, ValueId zeros);

  int64_t depth(const Frame& frame) const { return frame.dims(value_)[bytes_ ? 1 : 2]; }
  int64_t width(const Frame& frame) const { return frame.dims(value_)[bytes_ ? 2 : 1]; }

  // As those of Weights.
  float* reserve(const Frame& frame, Scratch& scratch) const {
    return reals_ ? reals_->reserve(frame, scratch) : nullptr;
  }
  struct Panels {
    const float* data = nullptr;
    WeightShape shape;
  };
  Panels panels(const Frame& frame, float* reserved) const {
    return reals_ ? Panels{reals_->panels(frame, reserved), reals_->shape(frame)} : Panels{};
  }

  int64_t scratch_bytes(int64_t rows) const;

  struct Factors {
    int64_t direction;
    int64_t part;
    const float* x;
    int64_t rows;
    float* sums;  // its rows have all the parts
    std::byte* scratch;
    bool is_backward;  // as in Product
  };
  void multiply(const Context& context, const Panels& panels, const Factors& factors) const;

 private:
  void multiply_rounded(const Context& context, const Factors& factors) const;

  ValueId value_;
  int64_t parts_ = 1;
  std::optional<Weights> reals_;
  std::optional<ByteWeights> bytes_;
  std::vector<float> scales_;  // for each output of each direction
  std::vector<int32_t> no_biases_;
  std::vector<float> no_shifts_;
};

}  // namespace tenon::cpu
