#include "ops/op_table.hpp"

namespace tenon::gpu {
namespace {

std::string unless(bool supported, tenon_dtype dtype) {
  return supported ? "" : sdk::concat(sdk::dtype_name(dtype), " is not supported");
}

}  // namespace

std::string any_type(GraphView /*graph*/, NodeView /*node*/) { return ""; }

std::string only_f32(GraphView graph, NodeView node) {
  const tenon_dtype dtype = graph.dtype(node.input(0));
  return unless(dtype == TENON_F32, dtype);
}

std::string signless(GraphView graph, NodeView node) {
  const tenon_dtype dtype = graph.dtype(node.input(0));
  return unless(type_code(dtype).has_value(), dtype);
}

std::string computable(GraphView graph, NodeView node) {
  return graph.dtype(node.input(0)) == TENON_U64 ? unless(false, TENON_U64) : signless(graph, node);
}

std::string foldable(GraphView graph, NodeView node) {
  const tenon_dtype dtype = graph.dtype(node.input(0));
  return unless(dtype == TENON_F32 || dtype == TENON_I32 || dtype == TENON_I64 || dtype == TENON_BOOL, dtype);
}

std::string only_constant_weights(GraphView graph, NodeView node) {
  const auto is_fixed = [&](ValueId value) { return value == kNoValue || graph.is_constant(value); };
  return std::ranges::all_of(node.inputs().subspan(1), is_fixed) ? only_f32(graph, node)
                                                                 : "the weights are not constant";
}

Operand operand_of(Frame& frame, ValueId value) {
  const bool is_literal = frame.contents(value) != nullptr && element_count(frame.dims(value)) == 1;
  return is_literal ? Operand::element(frame.graph().dtype(value), frame.contents(value)) : frame.get(value);
}

}  // namespace tenon::gpu
