// A graph's way to a worker. Weights that lie in a model's file are mapped there too, and never copied.
#pragma once

#include "graph/abi_graph.hpp"
#include "platform/shared_memory.hpp"
#include "remote/message_socket.hpp"

namespace tenon::core {

// Where a constant's or an attribute's bytes are.
struct BytesPlace {
  uint32_t block = 0;  // which of the message's handles
  uint64_t offset = 0;
  TENON_FIELDS(block, offset)
};

struct SentValue {
  tenon_value_kind kind = 0;
  tenon_dtype dtype = 0;
  int64_t rank = 0;
  std::vector<int64_t> dims;
  BytesPlace data;
  uint64_t constant_id = 0;
  tenon_dtype declared_dtype = 0;
  std::vector<std::string> strings;  // in place of `data`
  TENON_FIELDS(kind, dtype, rank, dims, data, constant_id, declared_dtype, strings)
};

struct SentAttribute {
  tenon_attribute_kind kind = 0;
  std::string name;
  uint64_t count = 0;
  SentValue content;  // only a tensor uses more than `data`
  TENON_FIELDS(kind, name, count, content)
};

struct SentNode {
  int32_t version = 0;
  std::string domain;
  std::string op;
  std::string name;
  std::vector<uint32_t> inputs;
  std::vector<uint32_t> outputs;
  std::vector<SentAttribute> attributes;
  std::string part_of;
  TENON_FIELDS(version, domain, op, name, inputs, outputs, attributes, part_of)
};

struct SentGraph {
  uint32_t block_count = 0;
  std::vector<SentValue> values;
  std::vector<SentNode> nodes;
  std::vector<uint32_t> outputs;
  TENON_FIELDS(block_count, values, nodes, outputs)
};

class GraphSender {
 public:
  explicit GraphSender(sdk::GraphView graph);

  const SentGraph& description() const { return sent_; }
  std::span<const RawHandle> handles() const { return handles_; }

 private:
  BytesPlace place(const void* data, size_t bytes);
  SentValue describe(tenon_dtype dtype, tenon_shape shape, const void* data);
  SentAttribute describe(const tenon_attribute& attribute);

  struct Copy {
    const void* from;
    size_t bytes;
    size_t offset;
  };

  SentGraph sent_;
  std::vector<RawHandle> handles_{0};  // the first is that of `copied_`
  std::vector<Copy> copies_;
  size_t copied_bytes_ = 0;
  std::optional<SharedMemory> copied_;
};

// The worker's side. The graph keeps the memory that its constants lie in.
std::unique_ptr<AbiGraph> receive_graph(Decoder& message, MessageSocket& socket);

}  // namespace tenon::core
