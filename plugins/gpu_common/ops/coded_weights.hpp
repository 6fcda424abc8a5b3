// The weights of MatMulNBits as kernels/product.h has them, with the scales and shifts after it folded in.
#pragma once

#include "kernels/product.hpp"
#include "plan/builder.hpp"

namespace tenon::gpu {

class CodedWeights {
 public:
  static bool can_pack(NodeView node);

  // Whether the columns of two nodes can lie side by side.
  static bool are_alike(NodeView first, NodeView second);

  CodedWeights(Builder& builder, std::span<const NodeView> nodes);

  // Of the nodes, after what was folded in.
  const std::vector<ValueId>& results() const { return results_; }

  int64_t columns() const { return columns_; }
  Tensor codes(Frame& frame) const { return frame.constant(codes_); }
  Coding coding(Frame& frame) const { return {format_, block_shift_, frame.constant(table_)}; }
  Tensor bias(Frame& frame) const { return frame.constant(bias_); }

  // Whether the largest weight is large enough for f16's precision.
  bool suits_halves() const { return suits_halves_; }

  // Whether they are integers, with one scale for each block that A would be rounded in.
  bool suits_bytes() const { return (format_ & CODES_HAVE_BOOK) == 0 && block_shift_ >= 3; }

 private:
  std::vector<ValueId> results_;
  int64_t columns_ = 0;
  int format_ = 0;
  int64_t block_shift_ = 0;
  bool suits_halves_ = true;
  Constant codes_;
  Constant table_;
  Constant bias_;
};

}  // namespace tenon::gpu
