// The ops that the GPU plugins run. Each file in ops/ adds its family.
#pragma once

#include <map>

#include "kernels/chain.hpp"
#include "plan/builder.hpp"

namespace tenon::gpu {

struct Op {
  int32_t version = 0;
  std::string (*why_not)(GraphView graph, NodeView node) = nullptr;  // nothing if the node can run
  BuildNode build = nullptr;
  int32_t later_version = 0;  // that it takes too
  size_t binding_count = 0;   // of its largest kernel, if some devices have fewer
};

using OpTable = std::map<std::string_view, Op>;

// The usual checks. They look at the first input.
std::string any_type(GraphView graph, NodeView node);
std::string only_f32(GraphView graph, NodeView node);
std::string foldable(GraphView graph, NodeView node);    // f32, i32, i64 or bool
std::string computable(GraphView graph, NodeView node);  // those, and the integers of up to 32 bits
std::string signless(GraphView graph, NodeView node);    // those and u64, for an op to which the sign is all the same

// The first input is f32, and all the others that it has are constants.
std::string only_constant_weights(GraphView graph, NodeView node);

// The activation that an f32 node applies to its first input, if it is one.
std::optional<Activation> fusible_activation(GraphView graph, NodeView node);

// A literal, where the value is one element that is known by now.
Operand operand_of(Frame& frame, ValueId value);

void add_attention_ops(OpTable& table);
void add_coded_gather_ops(OpTable& table);
void add_coded_mat_mul_ops(OpTable& table);
void add_complex_ops(OpTable& table);
void add_convolution_ops(OpTable& table);
void add_elementwise_ops(OpTable& table);
void add_generation_ops(OpTable& table);
void add_group_query_attention_ops(OpTable& table);
void add_indexing_ops(OpTable& table);
void add_mat_mul_ops(OpTable& table);
void add_movement_ops(OpTable& table);
void add_normalization_ops(OpTable& table);
void add_recurrent_ops(OpTable& table);
void add_reduction_ops(OpTable& table);
void add_resize_ops(OpTable& table);

}  // namespace tenon::gpu
