// The host's form of a model.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/tensor.hpp"
#include "graph/schema.hpp"
#include "tenon/sdk/graph.hpp"

namespace tenon::core {

using sdk::kNoValue;
using sdk::ValueId;

// Stands, at load, for an element of a shape tensor that only a run can tell.
inline constexpr int64_t kUnknownElement = INT64_MIN + 0x7e404;

// What is known of a tensor. In a graph that is what holds for every run; an execution fills in the rest, in a copy.
struct Value {
  std::string name;
  tenon_dtype dtype = TENON_DTYPE_NONE;
  bool ranked = false;
  Dims dims;

  Tensor constant;
  uint64_t constant_id = 0;

  bool on_host = false;  // the scalar evaluator computes it
  bool holding = false;  // `held` has its contents
  Dims held;             // raw elements of `dtype`, in 8-byte words

  bool has_shape() const { return ranked && sdk::all_known(dims); }
  const void* contents() const;  // NULL if unknown
  void* hold();                  // makes room in `held` for the current shape
  void set_constant(Tensor tensor);
};

struct Attribute {
  std::string name;
  tenon_attribute_kind kind = 0;
  Dims integers;
  std::vector<float> reals;
  std::string text;
  Tensor tensor;

  static Attribute of_integer(std::string name, int64_t value);
  static Attribute of_integers(std::string name, DimsView values);
  static Attribute of_real(std::string name, float value);
  static Attribute of_text(std::string name, std::string value);
  static Attribute of_tensor(std::string name, Tensor value);
};

struct Node {
  std::string op;  // with its domain, unless that is ONNX's own
  std::string name;
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  std::vector<Attribute> attributes;

  const OpSchema* schema = nullptr;
  std::string problem;   // why no backend could ever run it
  bool on_host = false;  // the scalar evaluator runs it

  std::string label() const { return sdk::node_label(name, op); }
  ValueId input(size_t index) const { return index < inputs.size() ? inputs[index] : kNoValue; }
  ValueId output(size_t index = 0) const { return index < outputs.size() ? outputs[index] : kNoValue; }

  const Attribute* find(std::string_view attribute) const;
  const Attribute& get(std::string_view attribute, tenon_attribute_kind kind) const;
  bool has(std::string_view attribute) const { return find(attribute) != nullptr; }
  int64_t integer(std::string_view attribute) const { return get(attribute, TENON_ATTRIBUTE_INT).integers[0]; }
  float real(std::string_view attribute) const { return get(attribute, TENON_ATTRIBUTE_FLOAT).reals[0]; }
  std::string_view text(std::string_view attribute) const { return get(attribute, TENON_ATTRIBUTE_TEXT).text; }
  DimsView integers(std::string_view attribute) const;  // empty when absent
};

// An input or an output of a model, as the model declares it.
struct Port {
  std::string name;
  ValueId value = kNoValue;
  tenon_dtype dtype = TENON_DTYPE_NONE;
  bool ranked = false;
  Dims dims;
  std::vector<std::string> dim_names;  // one for each dimension; empty where it has none

  std::string type_text() const;  // "i64[batch,128]"
};

struct Graph {
  std::vector<Value> values;
  std::vector<Node> nodes;  // each after the nodes that it reads from
  std::vector<Port> inputs;
  std::vector<Port> outputs;

  ValueId add_value(std::string name);
  ValueId add_constant(Tensor tensor, std::string name = "");
};

inline constexpr size_t kNoNode = SIZE_MAX;

// For each value, the node that writes it.
std::vector<size_t> producers(const Graph& graph);

// For each value, how many node inputs and model outputs read it.
std::vector<size_t> use_counts(const Graph& graph);

}  // namespace tenon::core
