#include "formats/onnx_reader.hpp"

#include <unordered_set>

#include "base/text.hpp"
#include "formats/onnx_order.hpp"
#include "formats/protobuf.hpp"
#include "resources/made_constants.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::core {
namespace {

// Field numbers, from onnx.proto.
namespace model_field {
enum : uint32_t {
  kIrVersion = 1,
  kProducerName = 2,
  kProducerVersion = 3,
  kDomain = 4,
  kVersion = 5,
  kDescription = 6,
  kGraph = 7,
  kOpsetImport = 8,
  kMetadata = 14,
  kFunction = 25
};
}
namespace graph_field {
enum : uint32_t {
  kNode = 1,
  kName = 2,
  kInitializer = 5,
  kDescription = 10,
  kInput = 11,
  kOutput = 12,
  kSparseInitializer = 15
};
}
namespace node_field {
enum : uint32_t { kInput = 1, kOutput = 2, kName = 3, kOpType = 4, kAttribute = 5, kDomain = 7, kOverload = 8 };
}
namespace function_field {
enum : uint32_t {
  kName = 1,
  kInput = 4,
  kOutput = 5,
  kNode = 7,
  kOpsetImport = 9,
  kDomain = 10,
  kDefault = 11,
  kOverload = 13
};
}
namespace attribute_field {
enum : uint32_t {
  kName = 1,
  kFloat = 2,
  kInt = 3,
  kString = 4,
  kTensor = 5,
  kGraph = 6,
  kFloats = 7,
  kInts = 8,
  kStrings = 9,
  kTypeProto = 14,
  kType = 20,
  kReference = 21,
  kSparseTensor = 22
};
}

bool is_onnx_domain(std::string_view domain) { return domain.empty() || domain == "ai.onnx"; }

std::vector<std::string_view> all_of_field(std::string_view bytes, uint32_t field) {
  std::vector<std::string_view> found;
  for (Message message(bytes); message.next();) {
    if (message.field() == field) found.push_back(message.bytes());
  }
  return found;
}

std::string_view field_or_empty(std::string_view bytes, uint32_t field) {
  const std::vector<std::string_view> found = all_of_field(bytes, field);
  return found.empty() ? std::string_view() : found.back();
}

std::optional<int64_t> integer_field(std::string_view bytes, uint32_t field) {
  for (Message message(bytes); message.next();) {
    if (message.field() == field) return message.integer();
  }
  return std::nullopt;
}

std::string op_in(std::string_view domain, std::string_view op) {
  return is_onnx_domain(domain) ? std::string(op) : concat(domain, ".", op);
}

int64_t onnx_opset(std::string_view bytes, uint32_t field) {
  int64_t opset = 0;
  for (const std::string_view import : all_of_field(bytes, field)) {
    if (is_onnx_domain(field_or_empty(import, 1))) opset = integer_field(import, 2).value_or(0);
  }
  return opset;
}

void read_fields(std::string_view model, std::string_view graph, ModelInfo& info) {
  const auto add_text = [&](const char* name, std::string_view message, uint32_t field) {
    if (!all_of_field(message, field).empty()) info.fields[name] = to_valid_utf8(field_or_empty(message, field));
  };
  const auto add_number = [&](const char* name, uint32_t field) {
    if (const std::optional<int64_t> number = integer_field(model, field)) info.fields[name] = concat(*number);
  };
  add_number("ir_version", model_field::kIrVersion);
  add_number("model_version", model_field::kVersion);
  add_text("producer_name", model, model_field::kProducerName);
  add_text("producer_version", model, model_field::kProducerVersion);
  add_text("domain", model, model_field::kDomain);
  add_text("doc_string", model, model_field::kDescription);
  add_text("graph.name", graph, graph_field::kName);
  add_text("graph.doc_string", graph, graph_field::kDescription);
}

// ValueInfoProto: {1: name, 2: type {6: denotation, 1: tensor {2: shape {1: dim {3: denotation}}}}}
void read_denotations(std::string_view port, ModelInfo& info) {
  const std::string_view type = field_or_empty(port, 2);
  Denotations found{to_valid_utf8(field_or_empty(type, 6))};
  for (const std::string_view dim : all_of_field(field_or_empty(field_or_empty(type, 1), 2), 1))
    found.axes.push_back(to_valid_utf8(field_or_empty(dim, 3)));
  info.denotations.try_emplace(std::string(field_or_empty(port, 1)), std::move(found));
}

ModelInfo read_info(std::string_view model, std::string_view graph) {
  const auto text = [&](uint32_t field) { return std::string(field_or_empty(model, field)); };
  ModelInfo info{onnx_opset(model, model_field::kOpsetImport),
                 std::string(trim(text(model_field::kProducerName) + " " + text(model_field::kProducerVersion))),
                 to_valid_utf8(text(model_field::kDescription)),
                 integer_field(model, model_field::kVersion).value_or(0)};
  for (const std::string_view entry : all_of_field(model, model_field::kMetadata))
    info.metadata.emplace_back(to_valid_utf8(field_or_empty(entry, 1)), to_valid_utf8(field_or_empty(entry, 2)));
  read_fields(model, graph, info);
  for (const uint32_t ports : {graph_field::kInput, graph_field::kOutput}) {
    for (const std::string_view port : all_of_field(graph, ports)) read_denotations(port, info);
  }
  return info;
}

tenon_attribute_kind attribute_kind(int64_t onnx_type) {
  switch (onnx_type) {
    case 1: return TENON_ATTRIBUTE_FLOAT;
    case 2:
    case 13: return TENON_ATTRIBUTE_INT;
    case 3: return TENON_ATTRIBUTE_TEXT;
    case 4:
    case 11: return TENON_ATTRIBUTE_TENSOR;
    case 5: return kGraphAttribute;
    case 6: return TENON_ATTRIBUTE_FLOATS;
    case 7: return TENON_ATTRIBUTE_INTS;
    case 8: return kTextsAttribute;
    default: return 0;
  }
}

// TypeProto: {1: tensor {1: element type}, 4: sequence {1: type}, 9: optional {1: type}}
tenon_dtype read_type(std::string_view type) {
  tenon_dtype containers = 0;
  for (const auto& [field, flag] : {std::pair(9U, kOptional), {4U, kSequence}}) {
    if (all_of_field(type, field).empty()) continue;
    containers |= flag;
    type = field_or_empty(field_or_empty(type, field), 1);
  }
  return containers |
         static_cast<tenon_dtype>(std::clamp<int64_t>(integer_field(field_or_empty(type, 1), 1).value_or(0), 0, 255));
}

// ValueInfoProto: {1: name, 2: type {1: tensor {2: shape {1: dim {1: size, 2: name}}}}}
Port read_port(std::string_view bytes) {
  Port port{.name = std::string(field_or_empty(bytes, 1))};
  if (port.name.empty()) invalid("an input or output of the model has no name");
  const std::string_view tensor = field_or_empty(field_or_empty(bytes, 2), 1);
  port.dtype = read_type(field_or_empty(bytes, 2));
  port.ranked = !all_of_field(tensor, 2).empty();
  for (const std::string_view dim : all_of_field(field_or_empty(tensor, 2), 1)) {
    port.dims.push_back(std::max(integer_field(dim, 1).value_or(kUnknown), kUnknown));
    port.dim_names.emplace_back(field_or_empty(dim, 2));
  }
  return port;
}

class Reader {
 public:
  explicit Reader(std::shared_ptr<ModelFiles> files) : files_(std::move(files)) {}

  RawModel read() const {
    const std::string_view bytes = files_->bytes();
    const std::string_view graph = field_or_empty(bytes, model_field::kGraph);
    if (graph.empty()) throw MalformedMessage();
    RawModel model{read_graph(graph, 0), read_info(bytes, graph)};
    for (const auto& [name, tensor] : files_->initializers) {
      if (!files_->skips_unknown_initializers && std::ranges::count(model.graph.weights, name, &NamedTensor::name) == 0)
        invalid("the model has no initializer ", quote(name));
    }
    for (const std::string_view import : all_of_field(bytes, model_field::kOpsetImport))
      model.domains[field_or_empty(import, 1)] = integer_field(import, 2).value_or(0);
    for (const std::string_view function : all_of_field(bytes, model_field::kFunction)) {
      const auto field = [&](uint32_t number) { return field_or_empty(function, number); };
      model.functions[{op_in(field(function_field::kDomain), field(function_field::kName)),
                       field(function_field::kOverload)}] = read_function(function);
    }
    return model;
  }

 private:
  RawGraph read_graph(std::string_view bytes, int depth) const {
    files_->limits.check_graph_depth(depth);
    RawGraph graph;
    for (Message message(bytes); message.next();) {
      switch (message.field()) {
        case graph_field::kNode: graph.nodes.push_back(read_node(message.bytes(), depth)); break;
        case graph_field::kInput: graph.inputs.push_back(read_port(message.bytes())); break;
        case graph_field::kOutput: graph.outputs.push_back(read_port(message.bytes())); break;
        case graph_field::kInitializer:
          graph.weights.push_back((depth == 0 ? read_initializer : read_tensor_proto)(message.bytes(), files_));
          // A byte for each element is at least twice what the file has.
          if (Tensor& weights = graph.weights.back().tensor;
              sdk::is_integer(weights.dtype) && sdk::dtype_bits(weights.dtype) < 8)
            weights = unpacked_.spill(std::move(weights));
          break;
        case graph_field::kSparseInitializer:
          graph.weights.push_back(read_sparse_proto(message.bytes(), files_));
          break;
        default: break;
      }
    }
    std::unordered_set<std::string_view> weights;
    for (const NamedTensor& weight : graph.weights) weights.insert(weight.name);
    std::ranges::copy_if(graph.inputs, std::back_inserter(graph.optional_inputs),
                         [&](const Port& port) { return weights.contains(port.name); });
    std::erase_if(graph.inputs, [&](const Port& port) { return weights.contains(port.name); });
    put_in_order(graph);
    return graph;
  }

  RawFunction read_function(std::string_view bytes) const {
    RawFunction function{.opset = onnx_opset(bytes, function_field::kOpsetImport)};
    RawGraph& graph = function.graph;
    for (Message message(bytes); message.next();) {
      switch (message.field()) {
        case function_field::kNode: graph.nodes.push_back(read_node(message.bytes(), 0)); break;
        case function_field::kInput: graph.inputs.push_back({std::string(message.bytes())}); break;
        case function_field::kOutput: graph.outputs.push_back({std::string(message.bytes())}); break;
        case function_field::kDefault: function.defaults.push_back(read_attribute(message.bytes(), 0)); break;
        default: break;
      }
    }
    put_in_order(graph);
    return function;
  }

  RawNode read_node(std::string_view bytes, int depth) const {
    files_->limits.check_nodes(++node_count_);
    RawNode node{.op = op_in(field_or_empty(bytes, node_field::kDomain), field_or_empty(bytes, node_field::kOpType))};
    for (Message message(bytes); message.next();) {
      switch (message.field()) {
        case node_field::kInput: node.inputs.push_back(message.bytes()); break;
        case node_field::kOutput: node.outputs.push_back(message.bytes()); break;
        case node_field::kName: node.name = message.bytes(); break;
        case node_field::kOverload: node.overload = message.bytes(); break;
        case node_field::kAttribute: node.attributes.push_back(read_attribute(message.bytes(), depth)); break;
        default: break;
      }
    }
    if (node.name.empty() && !node.outputs.empty()) node.name = node.outputs[0];
    return node;
  }

  RawAttribute read_attribute(std::string_view bytes, int depth) const {
    RawAttribute raw;
    Attribute& attribute = raw.value;
    std::vector<tenon_string> texts;
    for (Message message(bytes); message.next();) {
      switch (message.field()) {
        case attribute_field::kName: attribute.name = message.bytes(); break;
        case attribute_field::kType: attribute.kind = attribute_kind(message.integer()); break;
        case attribute_field::kFloat:
        case attribute_field::kFloats: message.append_reals(attribute.reals); break;
        case attribute_field::kInt:
        case attribute_field::kInts: message.append_integers(attribute.integers); break;
        case attribute_field::kTypeProto: attribute.integers = {read_type(message.bytes())}; break;
        case attribute_field::kString: attribute.text = message.bytes(); break;
        case attribute_field::kStrings: texts.push_back(sdk::string_of(message.bytes())); break;
        case attribute_field::kTensor: attribute.tensor = read_tensor_proto(message.bytes(), files_).tensor; break;
        case attribute_field::kSparseTensor:
          attribute.tensor = read_sparse_proto(message.bytes(), files_).tensor;
          break;
        case attribute_field::kGraph:
          raw.graph = std::make_shared<RawGraph>(read_graph(message.bytes(), depth + 1));
          break;
        case attribute_field::kReference: raw.refers_to = message.bytes(); break;
        default: break;
      }
    }
    if (!raw.refers_to.empty()) return raw;
    // Some writers leave out a zero.
    if (attribute.kind == TENON_ATTRIBUTE_INT) attribute.integers.resize(1);
    if (attribute.kind == TENON_ATTRIBUTE_FLOAT) attribute.reals.resize(1);
    if (attribute.kind == kTextsAttribute)
      attribute.tensor = Tensor::copy_of(TENON_STRING, Dims{std::ssize(texts)}, texts.data());
    if ((attribute.kind == TENON_ATTRIBUTE_TENSOR && !attribute.tensor) ||
        (attribute.kind == kGraphAttribute) != (raw.graph != nullptr))
      throw MalformedMessage();
    return raw;
  }

  std::shared_ptr<ModelFiles> files_;
  mutable int64_t node_count_ = 0;
  mutable SpillFile unpacked_;
};

}  // namespace

RawModel read_onnx(const std::shared_ptr<ModelFiles>& files) {
  reject_lookalike(files->bytes(), "an ONNX model");
  try {
    return Reader(files).read();
  } catch (const protozero::end_of_buffer_exception&) {
    invalid("not an ONNX model, or one that is cut short, at ", files->bytes().size(), " bytes");
  } catch (const MalformedMessage&) {
    invalid("not an ONNX model, or a damaged one");
  }
}

}  // namespace tenon::core
