// The parts of c64 tensors, which are views.
#include "tenon/sdk/complex.hpp"

#include "ops/op_table.hpp"

namespace tenon::gpu {
namespace {

Tensor part_of(const Tensor& numbers, bool imaginary) {
  const sdk::ComplexPart part = sdk::complex_part(numbers.offset, numbers.strides, imaginary);
  return {numbers.storage, TENON_F32, part.offset, numbers.dims, part.strides};
}

void build_part(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  builder.compute(node.output(), [=](Frame& frame) { return part_of(frame.get(node.input(0)), node.op() == "Imag"); });
}

void build_complex(Builder& builder, NodeView node) {
  for (const ValueId input : node.inputs()) builder.read(input);
  builder.compute(node.output(), [=](Frame& frame) {
    Tensor y = frame.allocate(TENON_C64, frame.dims(node.output()));
    for (const size_t i : {0U, 1U}) copy(frame, frame.get(node.input(i)), part_of(y, i == 1));
    return y;
  });
}

}  // namespace

void add_complex_ops(OpTable& table) {
  table["tenon.Real"] = table["tenon.Imag"] = {1, any_type, build_part};
  table["tenon.Complex"] = {1, any_type, build_complex};
}

}  // namespace tenon::gpu
