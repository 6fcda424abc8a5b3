// Elementwise ops that run as one kernel, and the copies that are chains of none.
#pragma once

#include "recorder.hpp"

namespace tenon::gpu {

// The TYPE_ code that computes `dtype`, or nothing if kernels can only move it. A u64 is computed as an i64, so
// only where the sign makes no difference.
std::optional<int> type_code(tenon_dtype dtype);

struct Operand {
  enum class Kind { kLast, kTensor, kPosition, kLiteral };

  Operand() = default;  // the result of the op before
  Operand(const Tensor& given) : kind(Kind::kTensor), tensor(given) {}
  Operand(float real) : kind(Kind::kLiteral), bits(std::bit_cast<int32_t>(real)) {}

  static Operand whole(int64_t number);

  // One element in the host's form.
  static Operand element(tenon_dtype dtype, const void* data);

  // The sum of an element's indexes, each times its stride.
  static Operand position(DimsView dims, DimsView strides);

  Kind kind = Kind::kLast;
  Tensor tensor;
  int64_t bits = 0;
};

// A function of one f32 that products can apply themselves.
struct Activation {
  int op = OP_COPY;
  float alpha = 0;
  float beta = 0;
};

class Chain {
 public:
  // Every operand broadcasts to `dims`.
  Chain(Recorder& recorder, DimsView dims) : recorder_(recorder), dims_(dims) {}

  // `type` is what the op computes in. A chain that gets too long for one kernel goes on in another.
  Chain& then(int op, tenon_dtype type, const Operand& a, const Operand& b = {}, const Operand& c = {});
  Chain& then(const Activation& activation, const Operand& x = {});

  // The result is laid out as the first input of its size is.
  Tensor finish(tenon_dtype dtype);
  void finish_into(const Tensor& result);

 private:
  int source_of(const Operand& operand, size_t& literals);

  Recorder& recorder_;
  Dims dims_;
  sdk::SmallVector<Operand, 4> inputs_;
  sdk::SmallVector<int32_t> instructions_;
  std::array<int64_t, size_t{2} * MOST_INSTRUCTIONS> literals_{};
  bool may_fail_ = false;
};

// `from` broadcasts to `to`.
void copy(Recorder& recorder, const Operand& from, const Tensor& to);

// These copy only if they must.
Tensor reshape(Recorder& recorder, const Tensor& tensor, DimsView dims);

// A view whose last axis is contiguous and can be read in aligned vectors of four, with zeros beyond its end. With
// `padded_axes` 2, the axis before it has zeros up to a multiple of four too.
Tensor in_vectors(Recorder& recorder, const Tensor& tensor, size_t padded_axes = 1);

}  // namespace tenon::gpu
