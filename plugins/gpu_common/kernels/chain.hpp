// Elementwise ops that run as one kernel, and the copies that are chains of none.
#pragma once

#include "plan/recorder.hpp"

namespace tenon::gpu {

// The TYPE_ code that computes `dtype`, or nothing if kernels can only move it. A u64 is computed as an i64, so
// only where the sign makes no difference.
std::optional<int> type_code(tenon_dtype dtype);

struct Operand {
  enum class Kind { kLast, kAbsent, kTensor, kPosition, kLiteral, kInstruction };

  Operand() = default;  // the result of the op before
  Operand(const Tensor& given) : kind(Kind::kTensor), tensor(given) {}
  Operand(float real) : kind(Kind::kLiteral), bits(std::bit_cast<int32_t>(real)) {}

  static Operand absent() { return {Kind::kAbsent, 0}; }
  static Operand whole(int64_t number) { return {Kind::kLiteral, number}; }

  // One element in the host's form.
  static Operand element(tenon_dtype dtype, const void* data);

  // The sum of an element's indexes, each times its stride.
  static Operand position(DimsView dims, DimsView strides);

  Kind kind = Kind::kLast;
  Tensor tensor;
  int64_t bits = 0;  // or the number of an instruction

 private:
  friend class Chain;

  Operand(Kind own, int64_t number) : kind(own), bits(number) {}
};

// A function of one f32 that layers can apply themselves.
struct Activation {
  int op = OP_COPY;
  float alpha = 0;
  float beta = 0;
};

// Any earlier result may be an operand. What is too much for one kernel is cut into several.
class Chain {
 public:
  // Every operand broadcasts to `dims`.
  Chain(Recorder& recorder, DimsView dims) : recorder_(recorder), dims_(dims) {}

  // `type` is what the op computes in.
  Chain& then(int op, tenon_dtype type, const Operand& a, const Operand& b = Operand::absent(),
              const Operand& c = Operand::absent());
  Chain& then(const Activation& activation, const Operand& x = {});

  const Operand& last() const { return last_; }

  // Whether it reads a tensor of its own size that is kept in f16.
  bool reads_halves() const;

  // The result is laid out as the first input of its size is. With FORMAT_UNCHECKED, an overflow of f16 is no fault.
  Tensor finish(ElementType type, int flags = 0) { return compute(last_, type, dims_, flags); }
  void finish_into(const Tensor& result) { launch(fitted(last_), result, 0); }

 private:
  struct Instruction {
    int op = OP_COPY;
    int type = TYPE_F32;
    std::array<Operand, 3> operands;
    Dims dims;
    Tensor stored;  // once a kernel of its own has computed it
  };

  // What one kernel would have to do for a result.
  struct Part {
    std::vector<size_t> instructions;  // in order
    std::vector<Operand> inputs;
  };

  Operand resolved(const Operand& operand) const;
  void collect(const Operand& operand, Part& part) const;
  Part fitted(Operand result);
  Tensor compute(const Operand& result, ElementType type, DimsView dims, int flags);
  std::optional<size_t> axis_for_vectors(const Part& part, const Tensor& result) const;
  void launch(const Part& part, const Tensor& result, int flags);

  Recorder& recorder_;
  Dims dims_;
  std::vector<Instruction> instructions_;
  Operand last_ = Operand::absent();
};

// `from` broadcasts to `to`.
void copy(Recorder& recorder, const Operand& from, const Tensor& to);

// In row-major order.
Tensor dense_copy(Recorder& recorder, const Tensor& tensor, ElementType type);

// It copies only if it must.
Tensor reshape(Recorder& recorder, const Tensor& tensor, DimsView dims);

}  // namespace tenon::gpu
