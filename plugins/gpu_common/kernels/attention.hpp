// Attention as one dispatch. A second joins the parts where few queries have shared out many keys, or there is a sink.
#pragma once

#include "plan/recorder.hpp"

namespace tenon::gpu {

#include "kernels/attention.h"

// Of a query or a key. A group keeps its queries in shared memory.
inline constexpr int64_t kLargestHead = 640;

// All but the scale have the result's rank, and their leading axes have been broadcast to its. There is at least one
// key.
struct Attention {
  Tensor q;  // [..., queries, size]; these three are in vectors
  Tensor k;  // [..., keys, size]
  Tensor v;  // [..., keys, size of a value]
  Tensor scale;
  Tensor mask{};      // [..., queries, keys], or absent
  Tensor position{};  // [..., 1, 1], or absent: the first query's as an i64, or the last key's as an i32
  Tensor sink{};      // [..., 1, 1], or absent
  int64_t left_window = -1;
  int64_t right_window = -1;
  float softcap = 0;
  int zeros_for = ZEROS_FOR_NONE;
  bool allows_matrices = false;
};

// The third axis from the end becomes two: the head of keys, and the head of queries among those that share it.
Tensor with_heads_split(const Tensor& tensor, int64_t shared);

// `result` has room for whole vectors along its rows.
void attend(Recorder& recorder, const Attention& attention, const Tensor& result);

}  // namespace tenon::gpu
