// A graph that the app builds op by op.
#pragma once

#include <map>
#include <mutex>

#include "graph/graph.hpp"

namespace tenon::core {

class Recording;

// A value of a recording.
struct Symbol {
  std::shared_ptr<Recording> recording;
  ValueId id = kNoValue;
};

// What an op reads: a symbol, or elements, or with neither nothing.
struct Operand {
  Symbol symbol;
  Tensor tensor;
};

// A finished graph. Its last inputs are what it reads from the recordings around it.
struct Recorded {
  Graph graph;
  std::vector<Symbol> captured;
};

struct OpCall {
  std::string op;
  std::string name;
  std::vector<Operand> inputs;
  std::vector<Attribute> attributes;
  std::map<std::string, Recorded> bodies;  // by attribute
  size_t output_count = 1;
  std::vector<Symbol> after;
  std::shared_ptr<const CustomOp> custom;
};

// Any thread may call it. A call that throws adds no node.
class Recording : public std::enable_shared_from_this<Recording> {
 public:
  explicit Recording(std::shared_ptr<Recording> outer = nullptr) : outer_(std::move(outer)) {}

  Symbol add_input(Value value);
  std::vector<Symbol> add_op(const OpCall& call);
  Value outline(ValueId id) const;

  // `name` itself, unless that has been asked for before.
  std::string unique_name(const std::string& name);

  // An output with no name has its value's.
  Recorded finish(std::span<const std::pair<std::string, Operand>> outputs);

 private:
  ValueId value_of(const Operand& operand);
  void attach(Node& node, const std::string& attribute, const Recorded& recorded, size_t own_inputs);
  std::vector<Node> checked_nodes(const OpCall& call, std::vector<ValueId>& outputs);

  std::shared_ptr<Recording> outer_;
  mutable std::mutex mutex_;
  Graph graph_;
  std::vector<Port> captures_;
  std::vector<Symbol> captured_;
  std::mutex names_mutex_;
  std::map<std::string, int> names_;
};

}  // namespace tenon::core
