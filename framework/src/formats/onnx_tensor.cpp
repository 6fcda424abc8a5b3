#include "formats/onnx_tensor.hpp"

#include <bit>
#include <protozero/pbf_writer.hpp>

#include "base/text.hpp"
#include "formats/protobuf.hpp"
#include "platform/file_store.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::core {
namespace {

static_assert(std::endian::native == std::endian::little, "raw tensor data is used in place");

enum TensorField : uint32_t {
  kDims = 1,
  kDataType = 2,
  kFloatData = 4,
  kInt32Data = 5,
  kStringData = 6,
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
  std::vector<tenon_string> strings;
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
      case kDataType: proto.dtype = static_cast<tenon_dtype>(std::clamp<int64_t>(message.integer(), 0, 255)); break;
      case kFloatData: message.append_reals(proto.floats); break;
      case kDoubleData: message.append_reals(proto.doubles); break;
      case kInt32Data:
      case kInt64Data:
      case kUint64Data: message.append_integers(proto.integers); break;
      case kStringData: proto.strings.push_back(sdk::string_of(message.bytes())); break;
      case kName: proto.name = message.bytes(); break;
      case kRawData: proto.raw = message.bytes(); break;
      case kExternalData: read_entry(Message(message.bytes()), proto.external); break;
      case kDataLocation: proto.is_external = message.integer() == 1; break;
      default: break;
    }
  }
  if (proto.dtype == TENON_DTYPE_NONE) throw MalformedMessage();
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

// A file has several elements of under 8 bits in a byte, the first in the low bits.
size_t elements_in_a_byte(tenon_dtype dtype) { return static_cast<size_t>(std::max(8 / sdk::dtype_bits(dtype), 1)); }

Tensor unpacked(const Tensor& packed) {
  const size_t each = elements_in_a_byte(packed.dtype);
  if (each == 1) return packed;
  const int bits = sdk::dtype_bits(packed.dtype);
  Tensor tensor = Tensor::allocate(packed.dtype, packed.dims);
  const auto mask = static_cast<std::byte>((1 << bits) - 1);
  const std::byte* from = packed.data;
  for (std::byte *to = tensor.data, *end = to + tensor.bytes(); to != end; ++from) {
    const std::byte fields = *from;
    for (size_t i = 0; i < each && to != end; ++i) *to++ = fields >> static_cast<int>(i) * bits & mask;
  }
  release_mapped_pages(packed.data, static_cast<size_t>(from - packed.data));
  return tensor;
}

Tensor to_tensor(TensorProto& proto, const std::shared_ptr<ModelFiles>& files) {
  files->limits.check_tensor(proto.dtype, proto.dims);
  const size_t whole = sdk::byte_count(proto.dtype, proto.dims);
  const size_t size = sdk::dtype_size(proto.dtype);
  if (size == 0) return {.dtype = proto.dtype, .dims = proto.dims};
  if (proto.dtype == TENON_STRING) {
    if (proto.strings.size() * size != whole)
      invalid(sdk::type_text(proto.dtype, proto.dims), " has ", proto.strings.size(), " elements");
    return Tensor::copy_of(proto.dtype, proto.dims, proto.strings.data());
  }
  const size_t bytes = sdk::ceil_div(whole, elements_in_a_byte(proto.dtype));
  const auto expect = [&](size_t given) {
    if (given != bytes) invalid(sdk::type_text(proto.dtype, proto.dims), " needs ", bytes, " bytes, and has ", given);
  };
  if (proto.is_external) proto.raw = external_bytes(proto, bytes, *files);
  if (!proto.raw.empty()) {
    expect(proto.raw.size());
    return unpacked(
        {proto.dtype, proto.dims, reinterpret_cast<std::byte*>(const_cast<char*>(proto.raw.data())), files});
  }
  if (proto.dtype == TENON_F32 || proto.dtype == TENON_F64 || sdk::is_complex(proto.dtype)) {
    const bool single = proto.dtype == TENON_F32 || proto.dtype == TENON_C64;
    expect(single ? proto.floats.size() * sizeof(float) : proto.doubles.size() * sizeof(double));
    return Tensor::copy_of(proto.dtype, proto.dims,
                           single ? static_cast<void*>(proto.floats.data()) : proto.doubles.data());
  }
  // Every other type, the 16-bit floats too, is stored as the low bytes of integers.
  expect(proto.integers.size() * size);
  Tensor tensor = Tensor::allocate(proto.dtype, proto.dims);
  for (size_t i = 0; i < proto.integers.size(); ++i) std::memcpy(tensor.data + i * size, &proto.integers[i], size);
  return unpacked(tensor);
}

}  // namespace

NamedTensor read_tensor_proto(std::string_view bytes, const std::shared_ptr<ModelFiles>& files) {
  TensorProto proto = parse(Message(bytes));
  return {proto.name,
          with_context([&] { return "tensor " + quote(proto.name); }, [&] { return to_tensor(proto, files); })};
}

NamedTensor read_initializer(std::string_view bytes, const std::shared_ptr<ModelFiles>& files) {
  if (files->initializers.empty()) return read_tensor_proto(bytes, files);
  const TensorProto proto = parse(Message(bytes));
  const auto given = files->initializers.find(proto.name);
  if (given == files->initializers.end()) return read_tensor_proto(bytes, files);
  const Tensor& tensor = given->second;
  if (tensor.dtype != proto.dtype || tensor.dims != proto.dims) {
    invalid("the initializer ", quote(proto.name), " is ", sdk::type_text(proto.dtype, proto.dims),
            ", but the tensor given for it is ", sdk::type_text(tensor.dtype, tensor.dims));
  }
  return {proto.name, tensor};
}

// SparseTensorProto: {1: values, 2: their positions, flat or as tuples, 3: dims}
NamedTensor read_sparse_proto(std::string_view bytes, const std::shared_ptr<ModelFiles>& files) {
  NamedTensor values;
  Tensor places;
  Dims dims;
  for (Message message(bytes); message.next();) {
    if (message.field() == 1) values = read_tensor_proto(message.bytes(), files);
    if (message.field() == 2) places = read_tensor_proto(message.bytes(), files).tensor;
    if (message.field() == 3) message.append_integers(dims);
  }
  const Tensor& given = values.tensor;
  const size_t size = sdk::dtype_size(given.dtype);
  const size_t count = size != 0 ? given.bytes() / size : 0;
  const Dims axes = places.dims.size() == 2 ? dims : Dims{sdk::element_count(dims)};
  if (size == 0 || places.dtype != TENON_I64 || places.bytes() != count * axes.size() * sizeof(int64_t))
    throw MalformedMessage();
  files->limits.check_tensor(given.dtype, dims);
  Tensor dense = Tensor::allocate(given.dtype, dims);
  std::fill_n(dense.data, dense.bytes(), std::byte{0});
  for (size_t i = 0, next = 0; i < count; ++i) {
    int64_t at = 0;
    for (const int64_t axis : axes)
      at = at * axis + sdk::normalize_index(sdk::load<int64_t>(places.data, next++), axis);
    std::memcpy(dense.data + static_cast<size_t>(at) * size, given.data + i * size, size);
  }
  dense.own_text();
  return {values.name, dense};
}

EncodedTensor encode_tensor_proto(const Tensor& tensor, std::string_view name) {
  EncodedTensor encoded{"", {reinterpret_cast<const char*>(tensor.data), tensor.bytes()}};
  std::string& header = encoded.header;
  protozero::pbf_writer writer(header);
  for (const int64_t dim : tensor.dims) writer.add_int64(kDims, dim);
  writer.add_int32(kDataType, tensor.dtype);
  writer.add_string(kName, std::string(name));
  const size_t each = elements_in_a_byte(tensor.dtype);
  if (tensor.dtype == TENON_STRING) {
    for (const tenon_string element : tensor.strings())
      writer.add_string(kStringData, std::string(sdk::text_of(element)));
    return {header};
  }
  if (each > 1) {
    const int bits = sdk::dtype_bits(tensor.dtype);
    std::string packed(sdk::ceil_div(encoded.rest.size(), each), '\0');
    for (size_t i = 0; i < encoded.rest.size(); ++i)
      packed[i / each] = static_cast<char>(packed[i / each] | (encoded.rest[i] & ((1 << bits) - 1))
                                                                  << static_cast<int>(i % each) * bits);
    writer.add_bytes(kRawData, packed);
    return {header};
  }
  header += static_cast<char>(protozero::tag_and_type(kRawData, protozero::pbf_wire_type::length_delimited));
  protozero::write_varint(std::back_inserter(header), tensor.bytes());
  return encoded;
}

}  // namespace tenon::core
