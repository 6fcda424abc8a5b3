#include "formats/npy.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "resources/shared_blocks.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::core {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

// NumPy's name for a type, without the byte order; empty if it has none.
std::string numpy_code(const sdk::DtypeInfo& info) {
  return info.dtype == TENON_BF16 || info.dtype == TENON_STRING || info.small_bits != 0
             ? ""
             : concat(info.name[0], info.size);
}

// The header is a Python dict, such as {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
std::string_view text_after_key(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', std::min(header.find(concat('\'', key, '\'')), header.find(quote(key))));
  if (colon == std::string_view::npos) invalid("the .npy header has no ", quote(key));
  return trim(header.substr(colon + 1));
}

std::string_view read_descriptor(std::string_view header) {
  const std::string_view text = text_after_key(header, "descr");
  if (!text.starts_with('\'') && !text.starts_with('"')) unsupported("arrays of records are not supported");
  return text.substr(1, text.find(text[0], 1) - 1);
}

// The bytes of an element of NumPy's str or bytes, which is padded with zeros; 0 for another type.
size_t text_width(std::string_view descriptor) {
  if (!descriptor.starts_with("<U") && !descriptor.starts_with("|S")) return 0;
  const int64_t count = parse_integer(descriptor.substr(2)).value_or(0);
  return count > 0 && count <= INT16_MAX ? static_cast<size_t>(count) * (descriptor[1] == 'U' ? 4 : 1) : 0;
}

tenon_dtype dtype_of(std::string_view descriptor) {
  const std::string_view code = descriptor.substr(descriptor.find_first_of("<>|=") == 0 ? 1 : 0);
  for (const sdk::DtypeInfo& info : sdk::kDtypes) {
    if (!code.empty() && numpy_code(info) == code) return info.dtype;
  }
  if (text_width(descriptor) != 0) return TENON_STRING;
  unsupported("the NumPy type ", quote(descriptor), " is not supported; use an array of bools, numbers or str");
}

Dims read_shape(std::string_view header) {
  const std::string_view text = text_after_key(header, "shape");
  const size_t end = text.find(')');
  if (!text.starts_with('(') || end == std::string_view::npos) invalid("the .npy header has a malformed shape");
  Dims dims;
  for (const std::string& item : split(text.substr(1, end - 1), ',')) {
    std::string_view digits = trim(item);
    if (digits.empty()) continue;
    if (digits.ends_with('L')) digits.remove_suffix(1);  // Python 2's long
    const int64_t dim = parse_integer(digits).value_or(-1);
    if (dim < 0) invalid("the .npy header has the dimension ", quote(digits));
    dims.push_back(dim);
  }
  return dims;
}

void copy_from_fortran_order(const char* source, const Tensor& tensor) {
  const size_t size = sdk::dtype_size(tensor.dtype);
  const Dims strides = sdk::dense_strides(tensor.dims);
  Dims position(tensor.dims.size());
  int64_t offset = 0;
  for (const char* end = source + tensor.bytes(); source != end; source += size) {
    std::memcpy(tensor.data + static_cast<size_t>(offset) * size, source, size);
    for (size_t axis = 0; axis < position.size(); ++axis) {
      offset += strides[axis];
      if (++position[axis] < tensor.dims[axis]) break;
      offset -= strides[axis] * tensor.dims[axis];
      position[axis] = 0;
    }
  }
}

// Dense, in the file's order.
Tensor read_strings(std::string_view data, std::string_view descriptor, DimsView dims) {
  std::vector<std::string> texts(static_cast<size_t>(sdk::element_count(dims)));
  std::vector<tenon_string> elements;
  for (std::string& text : texts) {
    text = data.substr(elements.size() * text_width(descriptor), text_width(descriptor));
    if (descriptor[1] == 'U') {
      std::u32string points(text.size() / 4, 0);
      std::memcpy(points.data(), text.data(), text.size());
      text = sdk::encode_utf8(points);
    }
    elements.push_back(sdk::string_of(text.erase(text.find_last_not_of('\0') + 1)));
  }
  return Tensor::copy_of(TENON_STRING, dims, elements.data());
}

std::string header_for(const std::string& descriptor, DimsView dims) {
  std::string shape;
  for (const int64_t dim : dims) shape += concat(dim, ",");
  std::string dict = concat("{'descr': '", descriptor, "', 'fortran_order': False, 'shape': (", shape, "), }");
  constexpr size_t kPrefix = 10;
  dict.resize(sdk::round_up<size_t>(kPrefix + dict.size() + 1, 64) - kPrefix - 1, ' ');
  dict += '\n';
  if (dict.size() > UINT16_MAX) unsupported("a tensor of rank ", dims.size(), " doesn't fit a .npy file");
  return concat(kMagic, '\1', '\0', static_cast<char>(dict.size() & 0xff), static_cast<char>(dict.size() >> 8), dict);
}

std::string encode_strings(const Tensor& tensor) {
  std::vector<std::u32string> texts;
  size_t width = 1;
  for (const tenon_string element : tensor.strings()) {
    texts.push_back(sdk::decode_utf8(element, std::ssize(texts)));
    width = std::max(width, texts.back().size());
  }
  std::string bytes = header_for(concat("<U", width), tensor.dims);
  for (std::u32string& text : texts) {
    text.resize(width);
    bytes.append(reinterpret_cast<const char*>(text.data()), 4 * width);
  }
  return bytes;
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(kMagic); }

Tensor read_npy(std::string_view bytes) {
  constexpr size_t kLengthAt = 8;
  if (bytes.size() < kLengthAt + 4) invalid("the .npy header is cut short");
  const int version = static_cast<uint8_t>(bytes[kMagic.size()]);
  if (version < 1 || version > 3) unsupported(".npy format version ", version, " is not supported");
  const size_t start = kLengthAt + (version == 1 ? 2 : 4);
  const size_t length =
      version == 1 ? sdk::load<uint16_t>(&bytes[kLengthAt], 0) : sdk::load<uint32_t>(&bytes[kLengthAt], 0);
  if (length > bytes.size() - start) invalid("the .npy header is cut short");
  const std::string_view header = bytes.substr(start, length);
  std::string_view data = bytes.substr(start + length);

  const std::string_view descriptor = read_descriptor(header);
  const tenon_dtype dtype = dtype_of(descriptor);
  const Dims dims = read_shape(header);
  Dims with_letters = dims;
  if (dtype == TENON_STRING) with_letters.push_back(static_cast<int64_t>(text_width(descriptor)));
  const size_t needed = sdk::byte_count(dtype == TENON_STRING ? TENON_U8 : dtype, with_letters);
  if (data.size() < needed) {
    invalid("the file is cut short: ", sdk::type_text(dtype, dims), " needs ", needed, " bytes, and has ", data.size());
  }
  const Tensor strings = dtype == TENON_STRING ? read_strings(data, descriptor, dims) : Tensor();
  if (strings) data = {reinterpret_cast<const char*>(strings.data), strings.bytes()};
  Tensor tensor = allocate_shared(Sharing::kAlways, dtype, dims);
  if (text_after_key(header, "fortran_order").starts_with("True")) {
    copy_from_fortran_order(data.data(), tensor);
  } else {
    std::memcpy(tensor.data, data.data(), tensor.bytes());
  }
  tensor.own_text();
  // NumPy takes any byte but 0 as true.
  for (size_t at = 0; at < needed && dtype == TENON_BOOL; ++at)
    tensor.data[at] = std::min(tensor.data[at], std::byte{1});
  const size_t size = sdk::dtype_size(dtype) / (sdk::is_complex(dtype) ? 2 : 1);
  if (descriptor.starts_with('>')) {
    for (size_t at = 0; at < needed; at += size) std::reverse(tensor.data + at, tensor.data + at + size);
  }
  return tensor;
}

EncodedTensor encode_npy(const Tensor& tensor) {
  if (tensor.dtype == TENON_STRING) return {encode_strings(tensor)};
  const sdk::DtypeInfo info = sdk::dtype_info(tensor.dtype);
  if (numpy_code(info).empty()) unsupported("NumPy has no ", info.name, " type; write a .pb file instead");
  return {header_for(concat(info.size == 1 ? '|' : '<', numpy_code(info)), tensor.dims),
          {reinterpret_cast<const char*>(tensor.data), tensor.bytes()}};
}

}  // namespace tenon::core
