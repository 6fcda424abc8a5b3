// Reductions of any type and length, scans and gathers.
#pragma once

#include "kernels/chain.hpp"

namespace tenon::gpu {

// Folds the flagged axes with OP_ADD, OP_MUL, OP_MIN or OP_MAX. They remain, with size 1, and none of them is empty.
Tensor fold(Recorder& recorder, Tensor x, const sdk::AxisSet& axes, int op);

// Running totals of `x` along an axis, by OP_ADD or OP_MUL, into `result`.
void scan(Recorder& recorder, const Tensor& x, size_t axis, int op, bool exclusive, const Tensor& result);

// An axis of the data that an index picks from.
struct Picked {
  int64_t size;
  int64_t stride;
};

// `data` and `indexes` are views with the result's shape. Each element has an index for each of `picked`, `index_step`
// apart, and is that many strides further on in the data.
Tensor gather(Recorder& recorder, const Tensor& data, const Tensor& indexes, std::span<const Picked> picked,
              int64_t index_step = 0, DimsView order = {});

// ONNX's Gather.
Tensor gather_along(Recorder& recorder, const Tensor& data, size_t axis, const Tensor& indexes);

}  // namespace tenon::gpu
