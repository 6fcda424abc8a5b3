// The host's form of a model.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/schema.hpp"
#include "resources/tensor.hpp"
#include "tenon/sdk/graph.hpp"

namespace tenon::core {

using sdk::kNoValue;
using sdk::ValueId;

// Stands, at load, for an element of a shape tensor that only a run can tell.
inline constexpr int64_t kUnknownElement = INT64_MIN + 0x7e404;

// Added to an element type, these make that of a sequence of tensors, or of an optional tensor or sequence. The shape
// of such a value is what all of its tensors share.
inline constexpr tenon_dtype kSequence = 0x100;
inline constexpr tenon_dtype kOptional = 0x200;
inline constexpr bool is_container(tenon_dtype dtype) { return (dtype & (kSequence | kOptional)) != 0; }
std::string type_name(tenon_dtype dtype);  // "a sequence of f32"

// Thrown at load on asking for something that only a run can tell.
struct NotKnownYet {};

struct Widening;

// What is known of a tensor. In a graph that is what holds for every run; an execution fills in the rest, in a copy.
struct Value {
  std::string name;
  tenon_dtype dtype = TENON_DTYPE_NONE;
  bool ranked = false;
  Dims dims;

  Tensor constant;
  uint64_t constant_id = 0;

  tenon_dtype declared_dtype = TENON_DTYPE_NONE;  // if it has been widened
  std::shared_ptr<const Widening> widening{};     // makes it a constant; see compact_weights.hpp

  bool on_host = false;  // the scalar evaluator computes it
  bool holding = false;  // `held` has its contents
  Dims held;             // raw elements of `dtype`, in 8-byte words

  bool has_shape() const { return ranked && sdk::all_known(dims); }
  const void* contents() const;  // NULL if unknown
  void* hold();                  // makes room in `held` for the current shape
  void set_constant(Tensor tensor);

  // The type and the shape alone.
  Value outline() const { return {.name = name, .dtype = dtype, .ranked = ranked, .dims = dims}; }

  // Forgets what `other` doesn't share of the shape. Returns whether that was anything.
  bool generalize(const Value& other);
};

struct Body;
class CustomOp;

struct Attribute {
  std::string name;
  tenon_attribute_kind kind = 0;
  Dims integers;
  std::vector<float> reals;
  std::string text;
  Tensor tensor;
  std::shared_ptr<const Body> body;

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
  std::string problem;                       // why no backend could ever run it
  bool on_host = false;                      // the scalar evaluator runs it
  bool deferred = false;                     // its lowering needs shapes that only a run can tell, and is made then
  const char* part_of = "";                  // the composite whose lowering it is in
  std::shared_ptr<const CustomOp> custom{};  // its definition, if that is a plugin's
  const char* spelled_as = nullptr;          // the model's op, if the node has become the form for compact weights

  // By which the app, its routes and its rules know it.
  std::string model_op() const { return spelled_as != nullptr ? spelled_as : op; }

  // Whether the host runs it on whole tensors, in a partition of its own.
  bool is_control() const { return deferred || (schema != nullptr && schema->host); }

  std::string label() const { return sdk::node_label(name, model_op(), part_of); }
  ValueId input(size_t index) const { return index < inputs.size() ? inputs[index] : kNoValue; }
  ValueId output(size_t index = 0) const { return index < outputs.size() ? outputs[index] : kNoValue; }

  const Attribute* find(std::string_view attribute) const;
  const Attribute& get(std::string_view attribute, tenon_attribute_kind kind) const;
  bool has(std::string_view attribute) const { return find(attribute) != nullptr; }
  int64_t integer(std::string_view attribute) const { return get(attribute, TENON_ATTRIBUTE_INT).integers[0]; }
  float real(std::string_view attribute) const { return get(attribute, TENON_ATTRIBUTE_FLOAT).reals[0]; }
  std::string_view text(std::string_view attribute) const { return get(attribute, TENON_ATTRIBUTE_TEXT).text; }
  DimsView integers(std::string_view attribute) const;  // empty when absent
  std::span<const float> reals(std::string_view attribute) const;
  std::span<const tenon_string> texts(std::string_view attribute) const;
  const Body& body(std::string_view attribute = "body") const { return *get(attribute, kGraphAttribute).body; }
  void erase(std::string_view attribute);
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

  // Scalars that each run sets for random ops, if there are any: one goes by the number of the run alone.
  ValueId repeatable_seed = kNoValue;
  ValueId fresh_seed = kNoValue;

  ValueId add_value(std::string name);
  ValueId add_constant(Tensor tensor, std::string name = "");
  ValueId add_input(Value value);
};

// A branch, or the body of a loop.
struct Body {
  Graph graph;
  size_t own_inputs = 0;      // the graph's further inputs are what it reads from outside...
  size_t first_captured = 0;  // ...which are its node's inputs from this one on
  std::string failure;        // why a branch doesn't suit the model's shapes; an error only if it is taken

  const Value& input(size_t index) const { return graph.values[graph.inputs[index].value]; }
  const Value& output(size_t index) const { return graph.values[graph.outputs[index].value]; }
};

inline constexpr size_t kNoNode = SIZE_MAX;

// For each value, the node that writes it.
std::vector<size_t> producers(const Graph& graph);

// For each value, how many node inputs and model outputs read it.
std::vector<size_t> use_counts(const Graph& graph);

}  // namespace tenon::core
