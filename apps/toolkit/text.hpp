// Errors, and the words for numbers and tensors.
#pragma once

#include "tenon/sdk/error.hpp"
#include "tenon/tenon.hpp"

namespace tenon::toolkit {

using Dims = std::vector<int64_t>;
using sdk::concat;

// A mistake in how something was asked for, and not in a file.
class UsageError : public Error {
 public:
  explicit UsageError(const std::string& message) : Error(TENON_INVALID, message) {}
};

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw Error(TENON_INVALID, concat(parts...));
}

inline std::filesystem::path path_of(const std::string& text) { return std::u8string(text.begin(), text.end()); }
inline std::string text_of(const std::filesystem::path& path) {
  return reinterpret_cast<const char*>(path.u8string().c_str());
}

inline std::string quote(std::string_view name) { return concat('"', name, '"'); }
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

// To that many significant digits.
std::string number_text(double number, int digits = 6);

// "f32[batch,3,?]". `dim_names` may be NULL.
std::string type_text(tenon_dtype dtype, tenon_shape shape, const char* const* dim_names = nullptr);
std::string type_text(tenon_dtype dtype, const Dims& dims);
inline std::string type_text(const tenon_port& port) { return type_text(port.dtype, port.shape, port.dim_names); }
inline std::string type_text(const Tensor& tensor) {
  return type_text(tensor.dtype(), tenon_tensor_shape(tensor.get()));
}

// The words between spaces and any of `separators`. Spaces and minus signs may be the typographic ones.
std::vector<std::string> words_of(std::string text, std::string_view separators = ",");

// Nothing unless the whole word is such a number.
std::optional<double> real_of(std::string_view word);
std::optional<int64_t> whole_of(std::string_view word);

// Takes "NAME=" off the front of `text`, and gives the name, which may have a = of its own if it is one of `ports`'.
std::optional<std::string> take_name(std::string& text, const std::vector<tenon_port>& ports);

inline size_t element_count(const Tensor& tensor) {
  return tenon_tensor_bytes(tensor.get()) / std::max<size_t>(tenon_dtype_size(tensor.dtype()), 1);
}

}  // namespace tenon::toolkit
