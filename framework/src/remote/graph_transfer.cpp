#include "remote/graph_transfer.hpp"

#include "platform/file_store.hpp"
#include "tenon/sdk/memory.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::core {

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
  sent_.inputs = list(graph.inputs());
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

ReceivedGraph::ReceivedGraph(Decoder& message, Lane& lane) : sent_(message.read<SentGraph>()) {
  // All are taken first, so that a failure leaves none for the next message.
  std::vector<Handle> handles(sent_.block_count);
  for (Handle& handle : handles) handle = lane.take_handle();
  for (const Handle& handle : handles) blocks_.emplace_back(handle, false);
  for (const SentValue& value : sent_.values) {
    value_list_.push_back(
        &values_.emplace_back(tenon_value{sizeof(tenon_value),
                                          value.kind,
                                          value.dtype,
                                          {value.rank, value.dims.data()},
                                          value.kind == TENON_VALUE_CONSTANT ? address(value) : nullptr,
                                          value.constant_id,
                                          value.declared_dtype}));
  }
  for (const SentNode& node : sent_.nodes) add_node(node);
  graph_ = {sizeof(tenon_graph), value_list_.data(),  value_list_.size(),   node_list_.data(),   node_list_.size(),
            sent_.inputs.data(), sent_.inputs.size(), sent_.outputs.data(), sent_.outputs.size()};
}

void* ReceivedGraph::address(const SentValue& value) {
  if (value.strings.empty()) return blocks_.at(value.data.block).data() + value.data.offset;
  std::vector<tenon_string>& elements = strings_.emplace_back();
  for (const std::string& text : value.strings) elements.push_back(sdk::string_of(text));
  return elements.data();
}

void ReceivedGraph::add_node(const SentNode& node) {
  std::vector<const tenon_attribute*>& list = attribute_lists_.emplace_back();
  for (const SentAttribute& attribute : node.attributes) {
    const SentValue& content = attribute.content;
    void* data = address(content);
    if (attribute.kind == TENON_ATTRIBUTE_TENSOR)
      data = &tensors_.emplace_back(tenon_view{{content.rank, content.dims.data()}, data, content.dtype});
    list.push_back(&attributes_.emplace_back(
        tenon_attribute{sizeof(tenon_attribute), attribute.kind, attribute.name.c_str(), data, attribute.count}));
  }
  node_list_.push_back(&nodes_.emplace_back(tenon_node{
      sizeof(tenon_node), node.version, node.domain.c_str(), node.op.c_str(), node.name.c_str(), node.inputs.data(),
      node.inputs.size(), node.outputs.data(), node.outputs.size(), list.data(), list.size(), node.part_of.c_str()}));
}

void ReceivedGraph::release_pages() const {
  for (const SharedMemory& block : blocks_) block.release_pages();
}

}  // namespace tenon::core
