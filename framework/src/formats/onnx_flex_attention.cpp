// The part of Scope that imports FlexAttention. The graphs that change its scores and its weights are inlined.
#include "formats/onnx_scope.hpp"
#include "graph/inference.hpp"
#include "graph/rewriter.hpp"

namespace tenon::core {
namespace {

// Multiplies each head of `a` by the head of `b` that its group shares.
Term grouped_product(const Term& a, const Term& b) {
  const Term groups = a.of_rank(4).reshaped({a.dim(0), b.of_rank(4).dim(1), a.dim(1) / b.dim(1), a.dims(2)});
  return product(groups, b.cast(a.dtype()).unsqueezed({2})).reshaped({a.dims(0, 3), b.dim(3)});
}

Term scores_of(Rewriter& r) {
  const bool asks_for_f64 = r.node().has("softmax_precision") && r.integer("softmax_precision") == TENON_F64;
  const Term q = r.input(0).cast(asks_for_f64 || r.input(0).dtype() == TENON_F64 ? TENON_F64 : TENON_F32);
  const Term scale = r.node().has("scale") ? q.scalar(r.real("scale")) : 1 / q.dim(3).cast(q.dtype()).op("Sqrt");
  const Term scores = grouped_product(q * scale, r.input(1).transposed({0, 1, 3, 2}));
  if (!r.node().has("softmax_precision")) return scores;
  return scores.op("Cast", {Attribute::of_integer("to", r.integer("softmax_precision"))});
}

}  // namespace

ValueId Scope::add_flex_attention(const Node& node, const RawAttributes& attributes) {
  Node stage = node;
  for (const RawAttribute& attribute : attributes) stage.attributes.push_back(attribute.value);
  if (stage.inputs.size() != 3) invalid(node.label(), ": expected 3 inputs, got ", stage.inputs.size());
  // The stage before is its last input. What follows a node that can't run has no type, and is left out.
  const auto add_stage = [&](const std::function<Term(Rewriter&)>& formula) {
    stage.outputs = {graph_.add_value("")};
    if (is_typed(stage, graph_.values)) {
      Rewriter r(graph_, stage);
      with_context([&] { return node.label(); }, [&] { r.result(formula(r)); });
      for (Node& part : r.take_nodes()) graph_.nodes.push_back(std::move(part));
    }
    stage.inputs.resize(3);
    stage.inputs.push_back(stage.output());
  };
  const auto modify = [&](std::string_view name) {
    for (const RawAttribute& attribute : attributes) {
      if (attribute.value.name != name || !attribute.graph) continue;
      if (attribute.graph->inputs.size() != 1 || attribute.graph->outputs.size() != 1)
        invalid(node.label(), ": ", name, " must have one input and one output");
      stage.inputs[3] = Scope(*this, graph_).add_graph(*attribute.graph, {&stage.inputs[3], 1})[0];
    }
  };
  add_stage(scores_of);
  modify("score_mod");
  add_stage([](Rewriter& r) { return r.input(3).op("Softmax"); });
  modify("prob_mod");
  add_stage([](Rewriter& r) { return grouped_product(r.input(3), r.input(2)).cast(r.input(0).dtype()); });
  return stage.output();
}

}  // namespace tenon::core
