// Weights of a few bits, as kernels/product.h has them.
#pragma once

#include "kernels/product.hpp"
#include "plan/builder.hpp"

namespace tenon::gpu {

// Those of MatMulNBits, with the scales and shifts after it folded in.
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

// The table of GatherBlockQuantized. Each of its rows is a column of those weights.
class CodedTable {
 public:
  static bool can_pack(GraphView graph, NodeView node);

  CodedTable(Builder& builder, NodeView node);

  int64_t bits() const { return bits_; }
  int64_t blocks() const { return blocks_; }
  int64_t words_in_a_block() const { return words_ / blocks_; }
  bool has_zeros() const { return has_zeros_; }

  // Where a word has the code of this number.
  uint32_t shift_of(int64_t code) const;

  // Views with a row for each of the table's.
  Tensor words(Frame& frame) const;
  Tensor scales(Frame& frame) const { return by_block(frame, 0); }
  Tensor zeros(Frame& frame) const { return by_block(frame, 1); }

 private:
  Tensor by_block(Frame& frame, int64_t part) const;

  int64_t bits_;
  int64_t rows_;
  int64_t words_ = 0;  // of a row
  int64_t blocks_ = 0;
  bool has_zeros_;
  Constant codes_;
  Constant table_;
};

}  // namespace tenon::gpu
