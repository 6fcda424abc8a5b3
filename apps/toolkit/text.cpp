#include "toolkit/text.hpp"

#include "tenon/sdk/numbers.hpp"

namespace tenon::toolkit {
namespace {

template <class T>
std::optional<T> number_of(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  return sdk::parse_number<T>(word);
}

}  // namespace

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

std::string number_text(double number, int digits) {
  std::array<char, 40> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), number, std::chars_format::general, digits).ptr};
}

std::string type_text(tenon_dtype dtype, tenon_shape shape, const char* const* dim_names) {
  std::string text = std::string(tenon_dtype_name(dtype)) + (shape.rank == TENON_UNKNOWN ? "[..." : "[");
  for (int64_t i = 0; i < shape.rank; ++i) {
    const char* name = dim_names != nullptr && *dim_names[i] != '\0' ? dim_names[i] : "?";
    text += (i == 0 ? "" : ",") + (shape.dims[i] == TENON_UNKNOWN ? name : std::to_string(shape.dims[i]));
  }
  return text + "]";
}

std::string type_text(tenon_dtype dtype, const Dims& dims) { return type_text(dtype, {std::ssize(dims), dims.data()}); }

std::vector<std::string> words_of(std::string text, std::string_view separators) {
  using Spelling = std::pair<std::string_view, std::string_view>;
  for (const auto& [typeset, plain] : {Spelling("\u00A0", " "), {"\u202F", " "}, {"\u2212", "-"}, {"\u00D7", "x"}}) {
    for (size_t at = 0; (at = text.find(typeset, at)) != std::string::npos;) text.replace(at, typeset.size(), plain);
  }
  const std::string gaps = concat(separators, " \t\r\n");
  std::vector<std::string> words;
  for (size_t start = text.find_first_not_of(gaps); start != std::string::npos;) {
    const size_t end = text.find_first_of(gaps, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(gaps, end);
  }
  return words;
}

std::optional<double> real_of(std::string_view word) { return number_of<double>(word); }
std::optional<int64_t> whole_of(std::string_view word) { return number_of<int64_t>(word); }

std::optional<std::string> take_name(std::string& text, const std::vector<tenon_port>& ports) {
  const auto known =
      std::ranges::find_if(ports, [&](const tenon_port& port) { return text.starts_with(concat(port.name, '=')); });
  const size_t length = known != ports.end() ? std::strlen(known->name) : text.find('=');
  if (length == std::string::npos) return std::nullopt;
  std::string name = text.substr(0, length);
  text.erase(0, length + 1);
  return name;
}

}  // namespace tenon::toolkit
