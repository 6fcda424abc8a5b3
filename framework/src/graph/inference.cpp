#include "graph/inference.hpp"

#include "graph/evaluator.hpp"
#include "graph/shapes/context.hpp"
#include "graph/validation.hpp"

namespace tenon::core {
namespace {

// Returns false if the rule needed something that isn't known.
bool apply_shape_rule(const Node& node, std::span<Value> values) {
  try {
    ShapeContext context(node, values);
    node.schema->infer_shapes(context);
    return true;
  } catch (const NotKnownYet&) {
    return false;
  }
}

}  // namespace

bool is_typed(const Node& node, std::span<const Value> values) {
  return std::ranges::all_of(node.inputs,
                             [&](ValueId id) { return id == kNoValue || values[id].dtype != TENON_DTYPE_NONE; });
}

void infer_unlabelled(Node& node, std::span<Value> values) {
  if (node.schema == nullptr) check_signature(node);
  infer_types(node, values);
  apply_shape_rule(node, values);
}

void infer_static(Node& node, std::span<Value> values) {
  if (!node.problem.empty()) return;
  try {
    infer_unlabelled(node, values);
  } catch (const Error& error) {
    if (error.status() != TENON_UNSUPPORTED) fail(error.status(), node.label(), ": ", error.what());
    node.problem = error.what();
  }
}

bool fold_shape_arithmetic(Node& node, std::span<Value> values) {
  if (!node.problem.empty() || node.output() == kNoValue || values[node.output()].dtype == TENON_DTYPE_NONE)
    return false;
  Value& result = values[node.output()];
  node.on_host = result.on_host = is_shape_arithmetic(node, values);
  if (!node.on_host) return false;
  with_context([&] { return node.label(); }, [&] { evaluate(node, values); });
  const bool partial = result.dtype == TENON_I64 && std::ranges::count(result.held, kUnknownElement) != 0;
  if (!result.holding || partial) return false;
  result.set_constant(Tensor::copy_of(result.dtype, result.dims, result.held.data()));
  return true;
}

void infer_bound(const Node& node, std::span<Value> values) {
  with_context([&] { return node.label(); },
               [&] {
                 bool known = apply_shape_rule(node, values);
                 if (known && node.on_host) {
                   evaluate(node, values);
                   known = values[node.output()].holding;
                 }
                 for (const ValueId id : node.outputs) {
                   known = known && (id == kNoValue || node.schema->dynamic || values[id].has_shape());
                 }
                 if (!known) invalid("an input that decides a shape is out of range");
               });
}

}  // namespace tenon::core
