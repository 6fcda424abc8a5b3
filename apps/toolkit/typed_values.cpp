#include "toolkit/typed_values.hpp"

#include "tenon/sdk/dtype.hpp"

namespace tenon::toolkit {
namespace {

constexpr std::string_view kSeparators = ",[]()";

std::optional<double> number_of(const std::string& word) {
  if (word == "true" || word == "True" || word == "TRUE") return 1;
  if (word == "false" || word == "False" || word == "FALSE") return 0;
  return real_of(word);
}

void store(const std::string& word, tenon_dtype dtype, void* data, size_t index) {
  const std::optional<double> number = number_of(word);
  if (!number) refuse(quote(word), " is not a number");
  const std::optional<int64_t> whole = whole_of(word);
  whole ? sdk::store_as(dtype, data, index, *whole) : sdk::store_as(dtype, data, index, *number);
  const auto kept = sdk::load_as<double>(dtype, data, index);
  // Past 2^53 a double can't tell neighbours apart.
  const bool fits = sdk::is_float(dtype) ? std::isfinite(kept) == std::isfinite(*number)
                                         : kept == *number && (whole || std::abs(kept) <= 0x1p53);
  if (!fits) refuse(word, " doesn't fit ", tenon_dtype_name(dtype));
}

// The sizes that brackets give, of which there are none without brackets.
Dims bracketed_sizes(const std::string& text) {
  Dims sizes;
  Dims open;  // how many lists each holds so far
  size_t start = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '[') {
      if (!open.empty()) ++open.back();
      open.push_back(0);
      sizes.resize(std::max(sizes.size(), open.size()), TENON_UNKNOWN);
      start = at;
    } else if (text[at] == ']') {
      if (open.empty()) refuse("a bracket is closed that wasn't opened");
      const int64_t count =
          open.back() != 0 ? open.back() : std::ssize(words_of(text.substr(start, at - start), kSeparators));
      open.pop_back();
      int64_t& size = sizes[open.size()];
      if (size != TENON_UNKNOWN && size != count) refuse("its rows have different lengths");
      size = count;
    }
  }
  if (!open.empty()) refuse("a bracket isn't closed");
  return sizes;
}

double count_of(const Dims& dims) {
  double count = 1;
  for (const int64_t size : dims) count *= size == TENON_UNKNOWN ? 1 : static_cast<double>(size);
  return count;
}

Dims shape_of(const std::string& text, int64_t count, bool is_single, const tenon_port& port,
              std::optional<Dims> dims) {
  Dims bracketed = is_single ? Dims() : bracketed_sizes(text);
  if (bracketed.size() > 1) {
    if (count_of(bracketed) != static_cast<double>(count)) refuse("its rows have different lengths");
    return bracketed;
  }
  if (!dims) return is_single ? Dims() : Dims{count};
  const auto last_free = std::find(dims->rbegin(), dims->rend(), TENON_UNKNOWN);
  if (!is_single && last_free != dims->rend() && count_of(*dims) > 0)
    *last_free = static_cast<int64_t>(static_cast<double>(count) / count_of(*dims));
  std::ranges::replace(*dims, TENON_UNKNOWN, 1);
  if (!is_single && count_of(*dims) != static_cast<double>(count)) {
    refuse("input ", quote(port.name), " is ", type_text(port), ", which ", count,
           " values don't fill; commas separate values, and a decimal has a point");
  }
  return *dims;
}

}  // namespace

bool looks_like_values(const std::string& text, const tenon_port& port) {
  if (port.dtype == TENON_STRING) return !text.ends_with(".npy") && !text.ends_with(".npz") && !text.ends_with(".pb");
  const std::vector<std::string> words = words_of(text, ",;[]()");
  return text.starts_with('[') || (!words.empty() && number_of(words[0]) && !text.ends_with(".npy"));
}

bool is_single_value(const std::string& text, const tenon_port& port) {
  return port.dtype == TENON_STRING || (text.find('[') == std::string::npos && words_of(text, kSeparators).size() == 1);
}

Tensor read_values(const std::string& text, const tenon_port& port, const std::optional<Dims>& dims) {
  const bool is_single = is_single_value(text, port);
  const std::vector<std::string> words = words_of(text, kSeparators);
  const Dims shape = shape_of(text, std::ssize(words), is_single, port, dims);
  if (port.dtype == TENON_STRING) {
    if (count_of(shape) != 1) refuse("input ", quote(port.name), " takes several strings; give it a .npy file");
    return Tensor::of_strings(shape, {text});
  }
  if (!sdk::is_scalar(port.dtype)) refuse(tenon_dtype_name(port.dtype), " can't be typed out; give a .npy file");
  if (text.find(';') != std::string::npos) refuse("commas separate values, and a decimal has a point");
  Tensor tensor(port.dtype, shape);
  const std::span<std::byte> bytes = tensor.bytes();
  for (size_t i = 0; i < words.size() && !bytes.empty(); ++i) store(words[i], port.dtype, bytes.data(), i);
  const size_t size = tenon_dtype_size(port.dtype);
  for (size_t at = size; is_single && at < bytes.size(); ++at) bytes[at] = bytes[at - size];
  return tensor;
}

}  // namespace tenon::toolkit
