// The ops that this plugin runs. Each file in ops/ adds its family.
#pragma once

#include <map>

#include "builder.hpp"

namespace tenon::cpu {

// Why a node can't run here, or nothing.
using CheckOp = std::string (*)(GraphView graph, NodeView node);

struct Op {
  int32_t version = 0;
  CheckOp why_not = nullptr;
  BuildOp build = nullptr;
  int32_t later_version = version;  // it takes those in between too
};

using OpTable = std::map<std::string_view, Op>;

OpTable make_op_table();

// The usual checks.
std::string any_type(GraphView graph, NodeView node);
std::string no_half(GraphView graph, NodeView node);                // declines f16 and bf16 inputs
std::string only_f32(GraphView graph, NodeView node);               // looks at the first input
std::string only_constant_weights(GraphView graph, NodeView node);  // all inputs but the first, and not empty

void add_attention_ops(OpTable& table);
void add_binary_ops(OpTable& table);
void add_coded_product_ops(OpTable& table);
void add_conv_ops(OpTable& table);
void add_conversion_ops(OpTable& table);
void add_generation_ops(OpTable& table);
void add_group_query_attention_ops(OpTable& table);
void add_indexing_ops(OpTable& table);
void add_integer_product_ops(OpTable& table);
void add_linear_attention_ops(OpTable& table);
void add_mat_mul_ops(OpTable& table);
void add_movement_ops(OpTable& table);
void add_normalization_ops(OpTable& table);
void add_pool_ops(OpTable& table);
void add_quantization_ops(OpTable& table);
void add_recurrent_ops(OpTable& table);
void add_reduction_ops(OpTable& table);
void add_resize_ops(OpTable& table);
void add_scatter_ops(OpTable& table);
void add_sorting_ops(OpTable& table);
void add_suppression_ops(OpTable& table);
void add_text_ops(OpTable& table);
void add_unary_ops(OpTable& table);

}  // namespace tenon::cpu
