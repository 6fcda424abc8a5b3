#include "op_table.hpp"

namespace tenon::cpu {
namespace {

std::string lacking(tenon_dtype dtype) { return sdk::concat(sdk::dtype_name(dtype), " is not supported"); }

}  // namespace

OpTable make_op_table() {
  OpTable table;
  for (const auto add : {add_binary_ops,        add_conv_ops,
                         add_generation_ops,    add_indexing_ops,
                         add_mat_mul_ops,       add_movement_ops,
                         add_normalization_ops, add_pool_ops,
                         add_reduction_ops,     add_resize_ops,
                         add_unary_ops,         add_conversion_ops,
                         add_recurrent_ops,     add_scatter_ops,
                         add_sorting_ops,       add_text_ops,
                         add_coded_product_ops, add_integer_product_ops,
                         add_quantization_ops,  add_linear_attention_ops,
                         add_attention_ops,     add_group_query_attention_ops,
                         add_suppression_ops}) {
    add(table);
  }
  return table;
}

std::string any_type(GraphView /*graph*/, NodeView /*node*/) { return ""; }

std::string no_half(GraphView graph, NodeView node) {
  for (const ValueId value : node.inputs()) {
    const tenon_dtype dtype = value != kNoValue ? graph.dtype(value) : TENON_DTYPE_NONE;
    if (dtype == TENON_F16 || dtype == TENON_BF16) return lacking(dtype);
  }
  return "";
}

std::string only_constant_weights(GraphView graph, NodeView node) {
  const auto suits = [&](ValueId value) {
    return value == kNoValue || (graph.is_constant(value) && element_count(graph.dims(value)) != 0);
  };
  return std::ranges::all_of(node.inputs().subspan(1), suits) ? "" : "the weights are not constants";
}

std::string only_f32(GraphView graph, NodeView node) {
  const tenon_dtype dtype = graph.dtype(node.input(0));
  return dtype == TENON_F32 ? "" : lacking(dtype);
}

}  // namespace tenon::cpu
