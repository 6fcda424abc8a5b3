// For writing an ONNX model, which is the form in which Tenon takes a graph.
#pragma once

#include <protozero/pbf_writer.hpp>
#include <string>
#include <string_view>

namespace tenon::ort {

using Message = protozero::pbf_writer;

// Field numbers, from onnx.proto.
namespace model_field {
enum : uint32_t {
  kIrVersion = 1,
  kProducer,
  kDomain = 4,
  kVersion,
  kDescription,
  kGraph,
  kOpsetImport,
  kMetadata = 14
};
}
namespace graph_field {
enum : uint32_t { kNode = 1, kInitializer = 5, kDescription = 10, kInput, kOutput, kSparseInitializer = 15 };
}
namespace node_field {
enum : uint32_t { kInput = 1, kOutput = 2, kName = 3, kOpType = 4, kAttribute = 5, kDomain = 7 };
}
namespace tensor_field {
enum : uint32_t { kDims = 1, kType = 2, kStrings = 6, kName = 8, kRaw = 9, kExternal = 13, kLocation = 14 };
}
namespace attribute_field {
enum : uint32_t { kName = 1, kFloat, kInt, kString, kTensor, kGraph, kFloats, kInts, kStrings, kType = 20 };

// ONNX numbers each type of attribute one below its field.
constexpr int32_t type_of(uint32_t field) { return static_cast<int32_t>(field - 1); }
}  // namespace attribute_field

inline void add_text(Message& message, uint32_t field, std::string_view text) {
  message.add_bytes(field, text.data(), text.size());
}

// Unlike a nested writer, this keeps a message that is empty.
template <class Write>
void add_message(Message& outer, uint32_t field, const Write& write) {
  std::string bytes;
  Message inner(bytes);
  write(inner);
  outer.add_message(field, bytes);
}

inline void add_entry(Message& outer, uint32_t field, std::string_view key, std::string_view value) {
  add_message(outer, field, [&](Message& entry) {
    add_text(entry, 1, key);
    add_text(entry, 2, value);
  });
}

inline void add_opset(Message& model, std::string_view domain, int64_t version) {
  add_message(model, model_field::kOpsetImport, [&](Message& opset) {
    add_text(opset, 1, domain);
    opset.add_int64(2, version);
  });
}

}  // namespace tenon::ort
