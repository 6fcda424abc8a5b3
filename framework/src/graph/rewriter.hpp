// Spells one node out as others. Lowerings and opset upgrades are written with it.
#pragma once

#include <functional>

#include "graph/term.hpp"

namespace tenon::core {

class Rewriter {
 public:
  // New values go into `graph`; its nodes are left alone.
  Rewriter(Graph& graph, const Node& original) : graph_(graph), original_(original) {}

  const Node& node() const { return original_; }
  Term input(size_t index) { return {*this, original_.input(index)}; }
  Terms inputs();
  const Value& value(ValueId id) const { return graph_.values[id]; }
  bool wants(size_t output) const { return original_.output(output) != kNoValue; }
  tenon_dtype output_dtype() const { return value(original_.output()).dtype; }

  // The original's attributes.
  int64_t integer(std::string_view name) const { return original_.integer(name); }
  bool flag(std::string_view name) const { return original_.has(name) && integer(name) != 0; }
  float real(std::string_view name) const { return original_.real(name); }
  std::string_view text(std::string_view name) const { return original_.text(name); }
  Attributes attributes_for(std::string_view op) const;  // those that `op` has too

  Term constant(Tensor tensor) { return {*this, graph_.add_constant(std::move(tensor))}; }
  Term widened(Value weights);  // from compact_weights.hpp
  const Graph& graph() const { return graph_; }
  Term table(tenon_dtype dtype, const Dims& dims, const std::function<double(int64_t index)>& element);
  Term list(const Sizes& sizes);
  Term range(const Size& count);  // i64, from 0
  Term filled(const Sizes& shape, tenon_dtype dtype, double number);

  // An i64 that differs from run to run, and is the same when a run is replayed.
  Term seed(bool is_repeatable);

  // The op may be a composite.
  Term op(std::string name, const Terms& inputs, Attributes attributes = {}) {
    return op(std::move(name), inputs, std::move(attributes), 1)[0];
  }
  Terms op(std::string name, const Terms& inputs, Attributes attributes, size_t output_count);

  // Makes `term` the original's output, if it has that one. Returns `term`.
  Term result(const Term& term, size_t output = 0);

  // Without those that no result needs.
  std::vector<Node> take_nodes();

 private:
  void settle(ValueId value, ValueId target);

  Graph& graph_;
  const Node& original_;
  std::vector<Node> nodes_;
  std::vector<std::pair<ValueId, ValueId>> results_;  // a value, and the output that it is to be
};

// The lowering of a composite, which may have composites in it. Errors don't name the node.
std::vector<Node> lower(Graph& graph, const Node& node);

}  // namespace tenon::core
