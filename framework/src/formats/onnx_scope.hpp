// Turns raw nodes into checked ones. A scope has the names of one graph, branch or call.
#pragma once

#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "formats/onnx_import.hpp"

namespace tenon::core {

// What all the scopes of a model share.
struct ImportState {
  const RawModel& model;
  const Limits& limits;
  const CustomOps* custom_ops = nullptr;
  std::set<std::string>& foreign_ops;
  int64_t node_count = 0;  // functions that call each other twice over could fill any memory
};

class Scope {
 public:
  // Of the model's own graph.
  Scope(ImportState& state, Graph& graph) : state_(state), graph_(graph), opset_(state.model.info.opset) {}

  // `inputs` has a value for each of the raw graph's. Returns those of its outputs.
  std::vector<ValueId> add_graph(const RawGraph& raw, std::span<const ValueId> inputs);

 private:
  using RawAttributes = std::vector<RawAttribute>;

  // Of a branch or a body, which sees the outer scope's names. If `graph` is another, it gains an input for each.
  Scope(Scope& outer, Graph& graph);

  std::optional<ValueId> find(std::string_view name);
  RawAttributes resolve(const RawNode& raw) const;
  std::unordered_set<std::string_view> names_needed(const RawGraph& raw) const;
  std::vector<ValueId> add_node(const RawNode& raw);
  std::vector<ValueId> call(const RawFunction& function, const Node& node, RawAttributes attributes);
  void find_definition(Node& node) const;
  void add_checked(const Node& node, std::span<const ValueId> unread);

  // ---- onnx_flex_attention.cpp

  ValueId add_flex_attention(const Node& node, const RawAttributes& attributes);

  // ---- onnx_bodies.cpp

  // These return false if the node can't be checked, because of a problem in a body or before it.
  bool attach_bodies(Node& node, const RawAttributes& attributes);
  bool attach(Node& node, const std::string& name, const RawGraph& raw);
  Body import_body(const RawGraph& raw, std::span<const Value> inputs, std::vector<ValueId>& captured);
  Body import_repeated(const Node& node, const RawGraph& raw, std::vector<ValueId>& captured);
  const RawGraph* known_branch(const Node& node, const RawAttributes& attributes) const;
  static RawNode scan_of_batches(const RawNode& raw);

  ImportState& state_;
  Graph& graph_;
  int64_t opset_;
  Scope* outer_ = nullptr;
  int depth_ = 0;
  const RawAttributes* arguments_ = nullptr;  // of the call that it is in
  std::string prefix_;                        // for the names of its nodes
  std::unordered_map<std::string_view, ValueId> names_;
  std::unordered_set<std::string_view> needed_;  // by the graph's outputs
  std::vector<ValueId> captured_;                // in the outer graph
};

}  // namespace tenon::core
