// Shares a batch of matrix products between threads and caches. Convolution and MatMul both end here.
#pragma once

#include "strided.hpp"
#include "weights.hpp"

namespace tenon::cpu {

struct Product {
  Loop batch;  // its operands: the offset in the target, the offset in `a`, and the number of the weights' matrix
  Loop rows;   // its operands: the row's number, and the offset in `a`
  const float* a;
  std::span<const Segment> segments;
  int64_t fresh_per_row;  // roughly how many elements of `a` a row reads that the rows near it don't

  WeightShape shape;
  const float* panels;

  Target target;
  int64_t target_stride;
};

void multiply(const Context& context, const Product& product);

}  // namespace tenon::cpu
