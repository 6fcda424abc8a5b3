// Reads an ONNX model as it is written: in its own opset, with its values by name and nothing checked.
#pragma once

#include <map>

#include "formats/onnx_tensor.hpp"
#include "graph/graph.hpp"

namespace tenon::core {

// Names point into the model's bytes. An empty one is an absent input or output.
using Names = std::vector<std::string_view>;

struct RawGraph;

struct RawAttribute {
  Attribute value;
  std::shared_ptr<const RawGraph> graph;
  std::string_view refers_to;  // within a function, the attribute of the call that it stands for
};

struct RawNode {
  std::string op;
  std::string name;
  std::string_view overload;
  Names inputs;
  Names outputs;
  std::vector<RawAttribute> attributes;
};

struct RawGraph {
  std::vector<RawNode> nodes;  // each after those that it reads from
  std::vector<Port> inputs;
  std::vector<Port> optional_inputs;  // those that have a weight, which serves unless they are given
  std::vector<Port> outputs;
  std::vector<NamedTensor> weights;
  std::vector<std::string> outer_names;  // what it reads and doesn't define
};

struct RawFunction {
  RawGraph graph;
  std::vector<RawAttribute> defaults;
  int64_t opset = 0;
};

// What a port, and each of its axes, stands for: "IMAGE", "DATA_BATCH".
struct Denotations {
  std::string whole;
  std::vector<std::string> axes;
};

// What a model says of itself.
struct ModelInfo {
  int64_t opset = 0;  // of ONNX's own domain; 0 if the model doesn't use it
  std::string producer;
  std::string description;
  int64_t version = 0;
  std::vector<std::pair<std::string, std::string>> metadata;
  std::map<std::string, std::string, std::less<>> fields;  // as tenon_model_field gives them
  std::map<std::string, Denotations> denotations;          // by port
};

struct RawModel {
  RawGraph graph;
  ModelInfo info;
  std::map<std::string_view, int64_t> domains;                                // with their versions
  std::map<std::pair<std::string, std::string_view>, RawFunction> functions;  // by op and overload
};

RawModel read_onnx(const std::shared_ptr<ModelFiles>& files);

}  // namespace tenon::core
