// Shares a batch of matrix products between threads and caches. Convolution and MatMul both end here.
#pragma once

#include "strided.hpp"
#include "weights.hpp"

namespace tenon::cpu {

// A product's left-hand side. Offsets in `a` count words.
struct LeftSide {
  Loop batch;  // its operands: the offset in the target, the offset in `a`, and the number of the weights' matrix
  Loop rows;   // its operands: the row's number, and the offset in `a`
  const float* a;
  std::span<const Segment> segments;
  int64_t fresh_per_row;  // roughly how many words of `a` a row reads that the rows near it don't
};

// What turns a product of bytes into its result. As in PanelSums, with an entry for each column of each panel.
struct Dequantization {
  const int32_t* offsets;
  const int32_t* zeros;
  const float* scales;
  const float* shifts;
  const float* ones;  // a panel whose first column sums a row; NULL if every zero is 0
};

struct Product {
  LeftSide left;
  WeightShape shape;
  const float* panels = nullptr;
  Target target;
  int64_t target_stride = 0;
  const Dequantization* dequantization = nullptr;
  bool is_rounded = false;  // the rows are lists of ByteGroup
};

void multiply(const Context& context, const Product& product);

// On this thread: `rows` times each panel of one matrix of f32. The target's rows are `stride` apart. Only the
// first `lines` count.
void multiply_here(const Context& context, std::span<const float* const> rows, const WeightShape& shape,
                   const float* panels, const Target& target, int64_t stride, int64_t lines = INT64_MAX);

}  // namespace tenon::cpu
