#include "formats/onnx_tensor.hpp"

#include <bit>
#include <protozero/pbf_writer.hpp>

#include "base/text.hpp"
#include "formats/protobuf.hpp"

namespace tenon::core {
namespace {

static_assert(std::endian::native == std::endian::little, "raw tensor data is used in place");

enum TensorField : uint32_t {
  kDims = 1,
  kDataType = 2,
  kFloatData = 4,
  kInt32Data = 5,
  kInt64Data = 7,
  kName = 8,
  kRawData = 9,
  kDoubleData = 10,
  kUint64Data = 11,
  kExternalData = 13,
  kDataLocation = 14,
};

struct TensorProto {
  std::string name;
  tenon_dtype dtype = TENON_DTYPE_NONE;
  Dims dims;
  std::string_view raw;
  std::vector<float> floats;
  std::vector<double> doubles;
  std::vector<int64_t> integers;
  bool is_external = false;
  std::map<std::string, std::string> external;
};

void read_entry(Message entry, std::map<std::string, std::string>& entries) {
  std::string key;
  std::string value;
  while (entry.next()) {
    if (entry.field() == 1) key = entry.bytes();
    if (entry.field() == 2) value = entry.bytes();
  }
  entries[key] = value;
}

TensorProto parse(Message message) {
  TensorProto proto;
  while (message.next()) {
    switch (message.field()) {
      case kDims: message.append_integers(proto.dims); break;
      case kDataType: proto.dtype = static_cast<tenon_dtype>(message.integer()); break;
      case kFloatData: message.append_reals(proto.floats); break;
      case kDoubleData: message.append_reals(proto.doubles); break;
      case kInt32Data:
      case kInt64Data:
      case kUint64Data: message.append_integers(proto.integers); break;
      case kName: proto.name = message.bytes(); break;
      case kRawData: proto.raw = message.bytes(); break;
      case kExternalData: read_entry(Message(message.bytes()), proto.external); break;
      case kDataLocation: proto.is_external = message.integer() == 1; break;
      default: break;
    }
  }
  if (proto.dtype == TENON_DTYPE_NONE) throw Malformed();
  return proto;
}

std::string_view external_bytes(TensorProto& proto, size_t wanted, ModelFiles& files) {
  const auto number = [&](const char* key, size_t otherwise) {
    if (!proto.external.contains(key)) return otherwise;
    const int64_t value = parse_integer(proto.external[key]).value_or(-1);
    if (value < 0) invalid("its data has the ", key, " ", quote(proto.external[key]));
    return static_cast<size_t>(value);
  };
  const std::string& location = proto.external["location"];
  const std::string_view file = files.external(location);
  const size_t offset = number("offset", 0);
  const size_t length = number("length", wanted);
  if (file.starts_with("version https://git-lfs")) {
    with_context([&] { return location; }, [&] { reject_lookalike(file, "the weights"); });
  }
  if (offset > file.size() || length > file.size() - offset) {
    invalid("its data file ", quote(location), " has ", file.size(), " bytes; expected at least ", offset + length);
  }
  return file.substr(offset, length);
}

Tensor to_tensor(TensorProto& proto, const std::shared_ptr<ModelFiles>& files) {
  const size_t bytes = sdk::byte_count(proto.dtype, proto.dims);
  const size_t size = sdk::dtype_size(proto.dtype);
  if (size == 0) return {.dtype = proto.dtype, .dims = proto.dims};
  const auto expect = [&](size_t given) {
    if (given != bytes) invalid(sdk::type_text(proto.dtype, proto.dims), " needs ", bytes, " bytes, and has ", given);
  };
  if (proto.is_external) proto.raw = external_bytes(proto, bytes, *files);
  if (!proto.raw.empty()) {
    expect(proto.raw.size());
    return {proto.dtype, proto.dims, reinterpret_cast<std::byte*>(const_cast<char*>(proto.raw.data())), files};
  }
  if (proto.dtype == TENON_F32 || proto.dtype == TENON_F64) {
    const bool single = proto.dtype == TENON_F32;
    expect((single ? proto.floats.size() : proto.doubles.size()) * size);
    return Tensor::copy_of(proto.dtype, proto.dims,
                           single ? static_cast<void*>(proto.floats.data()) : proto.doubles.data());
  }
  // Every other type, the 16-bit floats too, is stored as the low bytes of integers.
  expect(proto.integers.size() * size);
  Tensor tensor = Tensor::allocate(proto.dtype, proto.dims);
  for (size_t i = 0; i < proto.integers.size(); ++i) std::memcpy(tensor.data + i * size, &proto.integers[i], size);
  return tensor;
}

}  // namespace

NamedTensor read_tensor_proto(std::string_view bytes, const std::shared_ptr<ModelFiles>& files) {
  TensorProto proto = parse(Message(bytes));
  return {proto.name,
          with_context([&] { return "tensor " + quote(proto.name); }, [&] { return to_tensor(proto, files); })};
}

std::string tensor_proto_header(const Tensor& tensor, std::string_view name) {
  std::string header;
  {
    protozero::pbf_writer writer(header);
    for (const int64_t dim : tensor.dims) writer.add_int64(kDims, dim);
    writer.add_int32(kDataType, tensor.dtype);
    writer.add_string(kName, std::string(name));
  }
  header += static_cast<char>(protozero::tag_and_type(kRawData, protozero::pbf_wire_type::length_delimited));
  protozero::write_varint(std::back_inserter(header), tensor.bytes());
  return header;
}

}  // namespace tenon::core
