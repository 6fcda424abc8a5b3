#include "remote/graph_transfer.hpp"

#include "platform/file_store.hpp"
#include "tenon/sdk/memory.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::core {
namespace {

// What a received graph points into.
struct Received {
  explicit Received(SentGraph given) : description(std::move(given)) {}

  void* address(const SentValue& value) {
    if (value.strings.empty()) return blocks.at(value.data.block).data() + value.data.offset;
    std::vector<tenon_string>& elements = strings.emplace_back();
    for (const std::string& text : value.strings) elements.push_back(sdk::string_of(text));
    return elements.data();
  }

  SentGraph description;
  std::deque<SharedConstants> blocks;
  std::deque<std::vector<tenon_string>> strings;
};

void add_node(AbiGraph& graph, Received& received, const SentNode& node) {
  std::vector<tenon_attribute> attributes;
  for (const SentAttribute& attribute : node.attributes) {
    const SentValue& content = attribute.content;
    void* elements = received.address(content);
    const void* data = elements;
    if (attribute.kind == TENON_ATTRIBUTE_TENSOR)
      data = graph.add_tensor({{content.rank, content.dims.data()}, elements, content.dtype});
    attributes.push_back({sizeof(tenon_attribute), attribute.kind, attribute.name.c_str(), data, attribute.count});
  }
  graph.add_node({.struct_size = sizeof(tenon_node),
                  .version = node.version,
                  .domain = node.domain.c_str(),
                  .op = node.op.c_str(),
                  .name = node.name.c_str(),
                  .part_of = node.part_of.c_str()},
                 node.inputs, node.outputs, attributes);
}

}  // namespace

GraphSender::GraphSender(sdk::GraphView graph) {
  for (sdk::ValueId id = 0; id < graph.value_count(); ++id) {
    const tenon_value& value = graph.value(id);
    SentValue& sent = sent_.values.emplace_back(describe(value.dtype, value.shape, value.data));
    sent.kind = value.kind;
    sent.constant_id = value.constant_id;
    sent.declared_dtype = value.declared_dtype;
  }
  const auto list = [](std::span<const uint32_t> ids) { return std::vector<uint32_t>(ids.begin(), ids.end()); };
  for (size_t i = 0; i < graph.node_count(); ++i) {
    const sdk::NodeView view = graph.node(i);
    const tenon_node& node = *view.abi();
    sent_.nodes.push_back(
        {node.version, node.domain, node.op, node.name, list(view.inputs()), list(view.outputs()), {}, node.part_of});
    for (const tenon_attribute* attribute : std::span(node.attributes, node.attribute_count))
      sent_.nodes.back().attributes.push_back(describe(*attribute));
  }
  sent_.outputs = list(graph.outputs());
  sent_.block_count = static_cast<uint32_t>(handles_.size());

  handles_[0] = copied_.emplace(copied_bytes_).handle();
  for (const Copy& copy : copies_) std::memcpy(copied_->data() + copy.offset, copy.from, copy.bytes);
}

BytesPlace GraphSender::place(const void* data, size_t bytes) {
  if (bytes == 0) return {};
  if (const auto in_file = bytes > TENON_ALIGNED_CONSTANT_BYTES ? find_in_mapped_files(data) : std::nullopt) {
    const auto block =
        static_cast<size_t>(std::find(handles_.begin() + 1, handles_.end(), in_file->file) - handles_.begin());
    if (block == handles_.size() && block < Channel::kMostHandles) handles_.push_back(in_file->file);
    if (block < handles_.size()) return {static_cast<uint32_t>(block), in_file->offset};
  }
  copies_.push_back({data, bytes, copied_bytes_});
  copied_bytes_ += sdk::round_up(bytes, sdk::kAlignment);
  return {0, copies_.back().offset};
}

SentValue GraphSender::describe(tenon_dtype dtype, tenon_shape shape, const void* data) {
  const sdk::DimsView dims = sdk::dims_of(shape);
  const size_t bytes = data != nullptr ? sdk::byte_count(dtype, dims) : 0;
  SentValue sent{.dtype = dtype, .rank = shape.rank, .dims = {dims.begin(), dims.end()}};
  if (dtype != TENON_STRING) sent.data = place(data, bytes);
  for (size_t i = 0; dtype == TENON_STRING && i < bytes / sizeof(tenon_string); ++i)
    sent.strings.emplace_back(sdk::text_of(sdk::load<tenon_string>(data, i)));
  return sent;
}

SentAttribute GraphSender::describe(const tenon_attribute& attribute) {
  SentAttribute sent{attribute.kind, attribute.name, attribute.count};
  switch (attribute.kind) {
    case TENON_ATTRIBUTE_INT:
    case TENON_ATTRIBUTE_INTS: sent.content.data = place(attribute.data, attribute.count * sizeof(int64_t)); break;
    case TENON_ATTRIBUTE_FLOAT:
    case TENON_ATTRIBUTE_FLOATS: sent.content.data = place(attribute.data, attribute.count * sizeof(float)); break;
    case TENON_ATTRIBUTE_TEXT: sent.content.data = place(attribute.data, attribute.count + 1); break;
    default: {
      const auto& tensor = *static_cast<const tenon_view*>(attribute.data);
      sent.content = describe(tensor.dtype, tensor.shape, tensor.data);
    }
  }
  return sent;
}

std::unique_ptr<AbiGraph> receive_graph(Decoder& message, MessageSocket& socket) {
  const auto received = std::make_shared<Received>(message.read<SentGraph>());
  const SentGraph& sent = received->description;
  // All are taken first, so that a failure leaves none for the next message.
  std::vector<Handle> handles(sent.block_count);
  for (Handle& handle : handles) handle = socket.take_handle();
  for (const Handle& handle : handles) received->blocks.emplace_back(handle);

  auto graph = std::make_unique<AbiGraph>();
  graph->keep(received);
  for (const SentValue& value : sent.values) {
    graph->add_value({.struct_size = sizeof(tenon_value),
                      .kind = value.kind,
                      .dtype = value.dtype,
                      .shape = {value.rank, value.dims.data()},
                      .data = value.kind == TENON_VALUE_CONSTANT ? received->address(value) : nullptr,
                      .constant_id = value.constant_id,
                      .declared_dtype = value.declared_dtype});
  }
  for (const SentNode& node : sent.nodes) add_node(*graph, *received, node);
  graph->finish(sent.outputs);
  return graph;
}

}  // namespace tenon::core
