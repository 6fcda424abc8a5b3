#include "provider/model_writer.hpp"

#include <deque>

#include "shared/onnx_writing.hpp"

namespace tenon::ort {
namespace {

// The first call fails, and tells the size.
template <class T>
std::vector<T> elements_of(const OrtOpAttr* attribute, OrtOpAttrType type) {
  size_t bytes = 0;
  api->ReleaseStatus(api->ReadOpAttr(attribute, type, nullptr, 0, &bytes));
  std::vector<T> elements(bytes / sizeof(T));
  if (bytes != 0) check(api->ReadOpAttr(attribute, type, elements.data(), bytes, &bytes));
  return elements;
}

enum class Detail { kType, kRank, kSizes };

// TypeProto: {1: tensor {1: element type, 2: shape {1: dim {1: size}}}}
void write_tensor_type(Message& type, const OrtTensorTypeAndShapeInfo* info, Detail detail) {
  add_message(type, 1, [&](Message& tensor) {
    tensor.add_int32(1, dtype_of(get<ONNXTensorElementDataType>(api->GetTensorElementType, info)));
    if (detail == Detail::kType || !api->TensorTypeAndShape_HasShape(info)) return;
    Dims dims(get<size_t>(api->GetDimensionsCount, info));
    check(api->GetDimensions(info, dims.data(), dims.size()));
    add_message(tensor, 2, [&](Message& shape) {
      for (const int64_t size : dims) {
        add_message(shape, 1, [&](Message& dim) {
          if (size >= 0 && detail == Detail::kSizes) dim.add_int64(1, size);
        });
      }
    });
  });
}

// ValueInfoProto: {1: name, 2: type}. Tenon infers the types of a body's other ports, and refuses a model's.
void add_port(Message& graph, uint32_t field, const OrtValueInfo* value, Detail detail) {
  add_message(graph, field, [&](Message& port) {
    add_text(port, 1, name_of(value));
    const auto* type = get<const OrtTypeInfo*>(api->GetValueInfoTypeInfo, value);
    const auto* tensor =
        type != nullptr ? get<const OrtTensorTypeAndShapeInfo*>(api->CastTypeInfoToTensorInfo, type) : nullptr;
    if (tensor != nullptr) add_message(port, 2, [&](Message& inner) { write_tensor_type(inner, tensor, detail); });
  });
}

class ModelWriter {
 public:
  ModelWriter(const CheckedInputs& checked, Weights weights) : checked_(checked), weights_(weights) {}

  ModelMemory write(const Subgraph& subgraph) {
    std::string& bytes = kept_->emplace_back();
    Message model(bytes);
    add_opsets(model, subgraph.graph);
    add_message(model, model_field::kGraph, [&](Message& graph) {
      for (const OrtValueInfo* input : subgraph.inputs)
        add_port(graph, graph_field::kInput, input, checked_.contains(name_of(input)) ? Detail::kSizes : Detail::kRank);
      add_contents(graph, subgraph, initializers_of(subgraph));
    });
    memory_.bytes = std::as_bytes(std::span(bytes));
    memory_.owner = kept_;
    return memory_;
  }

 private:
  static constexpr size_t kMostInlineBytes = 4096;

  static void add_opsets(Message& model, const OrtGraph* graph) {
    std::vector<const char*> domains(get<size_t>(api->Graph_GetNumOperatorSets, graph));
    std::vector<int64_t> versions(domains.size());
    check(api->Graph_GetOperatorSets(graph, domains.data(), versions.data(), domains.size()));
    for (size_t i = 0; i < domains.size(); ++i) add_opset(model, domains[i], versions[i]);
  }

  static Values initializers_of(const Subgraph& subgraph) {
    std::set<std::string_view> defined;
    for (const OrtValueInfo* input : subgraph.inputs) defined.insert(name_of(input));
    Values initializers;
    for (const OrtNode* node : subgraph.nodes) {
      for (const OrtValueInfo* read : reads_of(node)) {
        if (defined.insert(name_of(read)).second) initializers.push_back(read);
      }
      for (const OrtValueInfo* output : outputs_of(node)) defined.insert(name_of(output));
    }
    return initializers;
  }

  // All but the inputs.
  void add_contents(Message& graph, const Subgraph& subgraph, const Values& initializers) {
    for (const OrtValueInfo* initializer : initializers) {
      const auto* value = get<const OrtValue*>(api->ValueInfo_GetInitializerValue, initializer);
      if (value == nullptr) fail(ORT_EP_FAIL, "nothing defines \"", name_of(initializer), '"');
      add_message(graph, graph_field::kInitializer, [&](Message& tensor) {
        add_text(tensor, tensor_field::kName, name_of(initializer));
        write_tensor(tensor, value, weights_);
      });
    }
    for (const OrtNode* node : subgraph.nodes)
      add_message(graph, graph_field::kNode, [&](Message& message) { write_node(message, node); });
    for (const OrtValueInfo* output : subgraph.outputs) add_port(graph, graph_field::kOutput, output, Detail::kType);
  }

  // A large one is a data file in memory, since a message holds at most 2 GB.
  void write_tensor(Message& tensor, const OrtValue* value, Weights weights) {
    const TensorView view(value);
    for (const int64_t size : view.dims) tensor.add_int64(tensor_field::kDims, size);
    tensor.add_int32(tensor_field::kType, view.dtype);
    if (view.dtype == TENON_STRING) {
      for (const std::string& text : strings_of(value)) add_text(tensor, tensor_field::kStrings, text);
      return;
    }
    std::string_view bytes(static_cast<const char*>(view.data), packed_bytes(view.dtype, view.dims));
    if (bytes.size() <= kMostInlineBytes) return add_text(tensor, tensor_field::kRaw, bytes);
    if (weights == Weights::kCopied) bytes = kept_->emplace_back(bytes);
    const std::string location = concat(memory_.data_files.size());
    memory_.data_files[location] = std::as_bytes(std::span(bytes));
    tensor.add_enum(tensor_field::kLocation, 1);
    add_entry(tensor, tensor_field::kExternal, "location", location);
  }

  void write_node(Message& message, const OrtNode* node) {
    add_text(message, node_field::kName, get<const char*>(api->Node_GetName, node));
    add_text(message, node_field::kOpType, get<const char*>(api->Node_GetOperatorType, node));
    add_text(message, node_field::kDomain, get<const char*>(api->Node_GetDomain, node));
    for (const OrtValueInfo* input : inputs_of(node)) add_text(message, node_field::kInput, name_of(input));
    for (const OrtValueInfo* output : outputs_of(node)) add_text(message, node_field::kOutput, name_of(output));
    for (const OrtOpAttr* attribute : list(api->Node_GetNumAttributes, api->Node_GetAttributes, node)) {
      const auto type = get<OrtOpAttrType>(api->OpAttr_GetType, attribute);
      if (type != ORT_OP_ATTR_UNDEFINED && type != ORT_OP_ATTR_GRAPH)
        add_message(message, node_field::kAttribute, [&](Message& inner) { write_attribute(inner, attribute, type); });
    }
    std::vector<const OrtGraph*> bodies(get<size_t>(api->Node_GetNumSubgraphs, node));
    std::vector<const char*> names(bodies.size());
    if (!bodies.empty()) check(api->Node_GetSubgraphs(node, bodies.data(), bodies.size(), names.data()));
    for (size_t i = 0; i < bodies.size(); ++i)
      add_message(message, node_field::kAttribute, [&](Message& inner) { write_body(inner, names[i], bodies[i]); });
  }

  static void begin_attribute(Message& message, const char* name, uint32_t field) {
    add_text(message, attribute_field::kName, name);
    message.add_enum(attribute_field::kType, attribute_field::type_of(field));
  }

  void write_body(Message& message, const char* name, const OrtGraph* body) {
    begin_attribute(message, name, attribute_field::kGraph);
    add_message(message, attribute_field::kGraph, [&](Message& graph) {
      for (const OrtValueInfo* input : inputs_of(body)) add_port(graph, graph_field::kInput, input, Detail::kType);
      add_contents(graph, {body, nodes_of(body), {}, outputs_of(body)},
                   list(api->Graph_GetNumInitializers, api->Graph_GetInitializers, body));
    });
  }

  void write_attribute(Message& message, const OrtOpAttr* attribute, OrtOpAttrType type) {
    using namespace attribute_field;
    const auto begin = [&](uint32_t field) {
      begin_attribute(message, get<const char*>(api->OpAttr_GetName, attribute), field);
      return field;
    };
    if (type == ORT_OP_ATTR_INT || type == ORT_OP_ATTR_INTS) {
      const uint32_t field = begin(type == ORT_OP_ATTR_INT ? kInt : kInts);
      for (const int64_t number : elements_of<int64_t>(attribute, type)) message.add_int64(field, number);
    } else if (type == ORT_OP_ATTR_FLOAT || type == ORT_OP_ATTR_FLOATS) {
      const uint32_t field = begin(type == ORT_OP_ATTR_FLOAT ? kFloat : kFloats);
      for (const float number : elements_of<float>(attribute, type)) message.add_float(field, number);
    } else if (type == ORT_OP_ATTR_STRING) {
      const std::vector<char> text = elements_of<char>(attribute, type);
      add_text(message, begin(kString), {text.data(), text.size()});
    } else if (type == ORT_OP_ATTR_STRINGS) {
      begin(kStrings);
      const std::vector<char> texts = elements_of<char>(attribute, type);  // each ends in a NUL
      for (size_t at = 0; at < texts.size(); at += std::strlen(&texts[at]) + 1) add_text(message, kStrings, &texts[at]);
    } else {
      const std::unique_ptr<OrtValue, decltype(api->ReleaseValue)> value(
          get<OrtValue*>(api->OpAttr_GetTensorAttributeAsOrtValue, attribute), api->ReleaseValue);
      add_message(message, begin(kTensor),
                  [&](Message& tensor) { write_tensor(tensor, value.get(), Weights::kCopied); });
    }
  }

  const CheckedInputs& checked_;
  Weights weights_;
  ModelMemory memory_;
  std::shared_ptr<std::deque<std::string>> kept_ = std::make_shared<std::deque<std::string>>();
};

}  // namespace

Model model_of(const Subgraph& subgraph, const CheckedInputs& checked, Weights weights, const Config& config) {
  return Model::borrow(ModelWriter(checked, weights).write(subgraph), config);
}

}  // namespace tenon::ort
