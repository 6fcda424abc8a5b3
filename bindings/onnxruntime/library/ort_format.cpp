#include "library/ort_format.hpp"

#include "library/flatbuffer.hpp"
#include "shared/onnx_writing.hpp"

namespace tenon::ort {
namespace {

// Field numbers, from ort.fbs.
namespace flat_model {
enum : size_t {
  kIrVersion,
  kOpsets,
  kProducer,
  kProducerVersion,
  kDomain,
  kVersion,
  kDoc,
  kGraph,
  kGraphDoc,
  kMetadata
};
}
namespace flat_graph {
enum : size_t { kInitializers, kValues, kNodes, kInputs = 5, kOutputs, kSparseInitializers };
}
namespace flat_node {
enum : size_t { kName, kDomain = 2, kOpType = 5, kInputs = 8, kOutputs, kAttributes };
}
namespace flat_tensor {
enum : size_t { kName, kDims = 2, kType, kRaw, kStrings };
}
namespace flat_attribute {
enum : size_t { kName, kType = 2, kFloat, kInt, kString, kTensor, kGraph, kFloats, kInts, kStrings };
}

constexpr int kMostDepth = 100;

void add_tensor(Message& outer, uint32_t field, const FlatTable& from) {
  add_message(outer, field, [&](Message& tensor) {
    add_text(tensor, tensor_field::kName, from.text(flat_tensor::kName));
    for (const int64_t size : from.numbers<int64_t>(flat_tensor::kDims)) tensor.add_int64(tensor_field::kDims, size);
    tensor.add_int32(tensor_field::kType, from.number<int32_t>(flat_tensor::kType));
    add_text(tensor, tensor_field::kRaw, from.text(flat_tensor::kRaw));
    for (const std::string_view text : from.texts(flat_tensor::kStrings))
      add_text(tensor, tensor_field::kStrings, text);
  });
}

// From {0: value {0: kind, 1: size, 2: name}, 1: denotation} to {1: size, 2: name, 3: denotation}.
void write_dimension(Message& dim, const FlatTable& from) {
  const FlatTable value = from.table(0);
  if (value.number<int8_t>(0) == 1) dim.add_int64(1, value.number<int64_t>(1));
  add_text(dim, 2, value.text(2));
  add_text(dim, 3, from.text(1));
}

// From {0: denotation, 1: kind, 2: tensor {0: element type, 1: shape {0: dims}}} to {6: denotation, 1: tensor {1:
// element type, 2: shape {1: dims}}}. Tenon infers a body's other types, and refuses a model's.
void write_type(Message& type, const FlatTable& from) {
  add_text(type, 6, from.text(0));
  if (from.number<uint8_t>(1) != 1) return;
  add_message(type, 1, [&](Message& tensor) {
    tensor.add_int32(1, from.table(2).number<int32_t>(0));
    const FlatTable dims = from.table(2).table(1);
    if (!dims) return;
    add_message(tensor, 2, [&](Message& shape) {
      for (const FlatTable& each : dims.tables(0))
        add_message(shape, 1, [&](Message& dim) { write_dimension(dim, each); });
    });
  });
}

void write_graph(Message& graph, const FlatTable& from, int depth);

void write_attribute(Message& attribute, const FlatTable& from, int depth) {
  using namespace attribute_field;
  const auto type = from.number<int32_t>(flat_attribute::kType);
  add_text(attribute, kName, from.text(flat_attribute::kName));
  attribute.add_enum(kType, type);
  if (type == type_of(kFloat)) attribute.add_float(kFloat, from.number<float>(flat_attribute::kFloat));
  if (type == type_of(kInt)) attribute.add_int64(kInt, from.number<int64_t>(flat_attribute::kInt));
  if (type == type_of(kString)) add_text(attribute, kString, from.text(flat_attribute::kString));
  if (type == type_of(kTensor)) add_tensor(attribute, kTensor, from.table(flat_attribute::kTensor));
  if (type == type_of(kGraph))
    add_message(attribute, kGraph,
                [&](Message& body) { write_graph(body, from.table(flat_attribute::kGraph), depth + 1); });
  for (const float number : from.numbers<float>(flat_attribute::kFloats)) attribute.add_float(kFloats, number);
  for (const int64_t number : from.numbers<int64_t>(flat_attribute::kInts)) attribute.add_int64(kInts, number);
  for (const std::string_view text : from.texts(flat_attribute::kStrings)) add_text(attribute, kStrings, text);
}

void write_node(Message& node, const FlatTable& from, int depth) {
  add_text(node, node_field::kName, from.text(flat_node::kName));
  add_text(node, node_field::kDomain, from.text(flat_node::kDomain));
  add_text(node, node_field::kOpType, from.text(flat_node::kOpType));
  for (const std::string_view name : from.texts(flat_node::kInputs)) add_text(node, node_field::kInput, name);
  for (const std::string_view name : from.texts(flat_node::kOutputs)) add_text(node, node_field::kOutput, name);
  for (const FlatTable& each : from.tables(flat_node::kAttributes))
    add_message(node, node_field::kAttribute, [&](Message& attribute) { write_attribute(attribute, each, depth); });
}

void write_graph(Message& graph, const FlatTable& from, int depth) {
  if (depth > kMostDepth) FlatBuffer::reject();
  for (const FlatTable& each : from.tables(flat_graph::kInitializers))
    add_tensor(graph, graph_field::kInitializer, each);
  // From {0: values, 1: their positions, 2: dims} to the same from 1 up.
  for (const FlatTable& each : from.tables(flat_graph::kSparseInitializers)) {
    add_message(graph, graph_field::kSparseInitializer, [&](Message& sparse) {
      add_tensor(sparse, 1, each.table(0));
      add_tensor(sparse, 2, each.table(1));
      for (const int64_t size : each.numbers<int64_t>(2)) sparse.add_int64(3, size);
    });
  }
  for (const FlatTable& each : from.tables(flat_graph::kNodes))
    add_message(graph, graph_field::kNode, [&](Message& node) { write_node(node, each, depth); });

  // From {0: name, 2: type} to {1: name, 2: type}.
  std::map<std::string_view, FlatTable> types;
  for (const FlatTable& value : from.tables(flat_graph::kValues)) types.emplace(value.text(0), value.table(2));
  for (const auto& [list, field] :
       {std::pair(flat_graph::kInputs, graph_field::kInput), {flat_graph::kOutputs, graph_field::kOutput}}) {
    for (const std::string_view name : from.texts(list)) {
      add_message(graph, field, [&](Message& port) {
        add_text(port, 1, name);
        if (types.contains(name)) add_message(port, 2, [&](Message& type) { write_type(type, types.at(name)); });
      });
    }
  }
}

}  // namespace

bool is_ort_format(std::string_view bytes) { return bytes.size() >= 8 && bytes.substr(4, 4) == "ORTM"; }

std::string onnx_from_ort_format(std::string_view bytes) {
  FlatBuffer buffer(bytes);
  const FlatTable from = FlatTable(buffer, buffer.follow(0)).table(1);
  std::string onnx;
  Message model(onnx);
  model.add_int64(model_field::kIrVersion, from.number<int64_t>(flat_model::kIrVersion));
  model.add_int64(model_field::kVersion, from.number<int64_t>(flat_model::kVersion));
  add_text(model, model_field::kProducer, from.text(flat_model::kProducer));
  add_text(model, model_field::kDomain, from.text(flat_model::kDomain));
  add_text(model, model_field::kDescription, from.text(flat_model::kDoc));
  for (const FlatTable& each : from.tables(flat_model::kOpsets))
    add_opset(model, each.text(0), each.number<int64_t>(1));
  for (const FlatTable& each : from.tables(flat_model::kMetadata))
    add_entry(model, model_field::kMetadata, each.text(0), each.text(1));
  add_message(model, model_field::kGraph, [&](Message& graph) {
    add_text(graph, graph_field::kDescription, from.text(flat_model::kGraphDoc));
    write_graph(graph, from.table(flat_model::kGraph), 0);
  });
  return onnx;
}

}  // namespace tenon::ort
