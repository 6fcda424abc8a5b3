#include "formats/onnx_reader.hpp"

#include <unordered_map>

#include "base/text.hpp"
#include "formats/onnx_tensor.hpp"
#include "formats/protobuf.hpp"

namespace tenon::core {
namespace {

// Field numbers, from onnx.proto.
namespace model_field {
enum : uint32_t { kProducerName = 2, kProducerVersion = 3, kGraph = 7, kOpsetImport = 8 };
}
namespace graph_field {
enum : uint32_t { kNode = 1, kInitializer = 5, kInput = 11, kOutput = 12, kSparseInitializer = 15 };
}
namespace node_field {
enum : uint32_t { kInput = 1, kOutput = 2, kName = 3, kOpType = 4, kAttribute = 5, kDomain = 7 };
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
  kType = 20
};
}

constexpr int kMaxGraphDepth = 64;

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

std::string op_of(std::string_view node) {
  const std::string_view domain = field_or_empty(node, node_field::kDomain);
  const std::string_view op = field_or_empty(node, node_field::kOpType);
  return is_onnx_domain(domain) ? std::string(op) : concat(domain, ".", op);
}

tenon_attribute_kind attribute_kind(int64_t onnx_type) {
  switch (onnx_type) {
    case 1: return TENON_ATTRIBUTE_FLOAT;
    case 2: return TENON_ATTRIBUTE_INT;
    case 3: return TENON_ATTRIBUTE_TEXT;
    case 4: return TENON_ATTRIBUTE_TENSOR;
    case 6: return TENON_ATTRIBUTE_FLOATS;
    case 7: return TENON_ATTRIBUTE_INTS;
    default: return 0;
  }
}

// ValueInfoProto: {1: name, 2: type {1: tensor {1: element type, 2: shape {1: dim {1: size, 2: name}}}}}
Port read_port(std::string_view bytes) {
  Port port{.name = std::string(field_or_empty(bytes, 1))};
  const std::string_view tensor = field_or_empty(field_or_empty(bytes, 2), 1);
  port.dtype = static_cast<tenon_dtype>(integer_field(tensor, 1).value_or(TENON_DTYPE_NONE));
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

  OnnxModel read() {
    const std::string_view bytes = files_->bytes();
    const std::string_view graph = field_or_empty(bytes, model_field::kGraph);
    if (graph.empty()) throw Malformed();
    model_.producer = trim(concat(field_or_empty(bytes, model_field::kProducerName), " ",
                                  field_or_empty(bytes, model_field::kProducerVersion)));
    for (const std::string_view import : all_of_field(bytes, model_field::kOpsetImport)) {
      if (is_onnx_domain(field_or_empty(import, 1))) model_.opset = integer_field(import, 2).value_or(0);
    }
    read_graph(graph);
    return std::move(model_);
  }

 private:
  ValueId value_named(std::string_view name) {
    if (name.empty()) return kNoValue;
    const auto [entry, is_new] = ids_.try_emplace(std::string(name));
    if (is_new) entry->second = model_.graph.add_value(entry->first);
    return entry->second;
  }

  Port bound_port(std::string_view bytes) {
    Port port = read_port(bytes);
    port.value = value_named(port.name);
    if (port.value == kNoValue) invalid("an input or output of the model has no name");
    return port;
  }

  void read_graph(std::string_view bytes) {
    Graph& graph = model_.graph;
    for (Message message(bytes); message.next();) {
      switch (message.field()) {
        case graph_field::kNode: graph.nodes.push_back(read_node(message.bytes())); break;
        case graph_field::kInput: graph.inputs.push_back(bound_port(message.bytes())); break;
        case graph_field::kOutput: graph.outputs.push_back(bound_port(message.bytes())); break;
        case graph_field::kSparseInitializer: unsupported("sparse weights are not supported");
        case graph_field::kInitializer: {
          NamedTensor weight = read_tensor_proto(message.bytes(), files_);
          const ValueId id = value_named(weight.name);
          if (id != kNoValue) graph.values[id].set_constant(std::move(weight.tensor));
          break;
        }
        default: break;
      }
    }
    // Older models list their weights as inputs too.
    std::erase_if(graph.inputs, [&](const Port& port) { return static_cast<bool>(graph.values[port.value].constant); });
  }

  Node read_node(std::string_view bytes) {
    Node node{.op = op_of(bytes)};
    for (Message message(bytes); message.next();) {
      switch (message.field()) {
        case node_field::kInput: node.inputs.push_back(value_named(message.bytes())); break;
        case node_field::kOutput: node.outputs.push_back(value_named(message.bytes())); break;
        case node_field::kName: node.name = message.bytes(); break;
        case node_field::kAttribute: node.attributes.push_back(read_attribute(message.bytes())); break;
        default: break;
      }
    }
    if (node.name.empty() && node.output() != kNoValue) node.name = model_.graph.values[node.output()].name;
    return node;
  }

  Attribute read_attribute(std::string_view bytes) {
    Attribute attribute;
    for (Message message(bytes); message.next();) {
      switch (message.field()) {
        case attribute_field::kName: attribute.name = message.bytes(); break;
        case attribute_field::kType: attribute.kind = attribute_kind(message.integer()); break;
        case attribute_field::kFloat:
        case attribute_field::kFloats: message.append_reals(attribute.reals); break;
        case attribute_field::kInt:
        case attribute_field::kInts: message.append_integers(attribute.integers); break;
        case attribute_field::kString: attribute.text = message.bytes(); break;
        case attribute_field::kTensor: attribute.tensor = read_tensor_proto(message.bytes(), files_).tensor; break;
        case attribute_field::kGraph: list_nested_ops(message.bytes(), 1); break;
        default: break;
      }
    }
    // Some writers leave out a zero.
    if (attribute.kind == TENON_ATTRIBUTE_INT) attribute.integers.resize(1);
    if (attribute.kind == TENON_ATTRIBUTE_FLOAT) attribute.reals.resize(1);
    if (attribute.kind == TENON_ATTRIBUTE_TENSOR && !attribute.tensor) throw Malformed();
    return attribute;
  }

  void list_nested_ops(std::string_view graph, int depth) {
    if (depth > kMaxGraphDepth) invalid("graphs are nested more than ", kMaxGraphDepth, " deep");
    for (const std::string_view node : all_of_field(graph, graph_field::kNode)) {
      model_.nested_ops.push_back(op_of(node));
      for (const std::string_view attribute : all_of_field(node, node_field::kAttribute)) {
        for (const std::string_view body : all_of_field(attribute, attribute_field::kGraph)) {
          list_nested_ops(body, depth + 1);
        }
      }
    }
  }

  std::shared_ptr<ModelFiles> files_;
  OnnxModel model_;
  std::unordered_map<std::string, ValueId> ids_;
};

}  // namespace

OnnxModel read_onnx(const std::shared_ptr<ModelFiles>& files) {
  reject_lookalike(files->bytes(), "an ONNX model");
  try {
    return Reader(files).read();
  } catch (const protozero::end_of_buffer_exception&) {
    invalid("not an ONNX model, or one that is cut short, at ", files->bytes().size(), " bytes");
  } catch (const Malformed&) {
    invalid("not an ONNX model, or a damaged one");
  }
}

}  // namespace tenon::core
