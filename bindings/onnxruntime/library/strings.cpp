// The elements of a tensor of strings.
#include "library/values.hpp"

namespace tenon::ort {
namespace {

std::string& element_of(const OrtValue& value, size_t index) {
  const std::span<std::string> strings = value.tensor().strings();
  if (index >= strings.size()) invalid("the tensor has ", strings.size(), " strings, so none at ", index);
  return strings[index];
}

size_t total_bytes(const OrtValue& value) {
  size_t bytes = 0;
  for (const std::string& text : value.tensor().strings()) bytes += text.size();
  return bytes;
}

char* buffer_for(size_t needed, void* buffer, size_t bytes) {
  if (bytes < needed) fail(ORT_FAIL, "the text has ", needed, " bytes, and the buffer ", bytes);
  return list_of(static_cast<char*>(buffer), needed, "bytes").data();
}

}  // namespace

void add_strings(Api& api) {
  using Value = const OrtValue&;
  api.FillStringTensor = guarded([](Value value, const char* const* texts, size_t count) {
    const std::span<std::string> strings = value.tensor().strings();
    if (count != strings.size()) invalid("the tensor has ", strings.size(), " strings, and ", count, " are given");
    std::ranges::copy(full_list_of(texts, count, "strings"), strings.begin());
  });
  api.FillStringTensorElement =
      guarded([](Value value, std::string_view text, size_t index) { element_of(value, index) = text; });
  api.GetResizedStringTensorElementBuffer = guarded([](Value value, size_t index, size_t bytes, char*& out) {
    element_of(value, index).resize(bytes);
    out = element_of(value, index).data();
  });
  api.GetStringTensorDataLength = guarded([](Value value, size_t& out) { out = total_bytes(value); });
  api.GetStringTensorContent = guarded([](Value value, void* buffer, size_t bytes, size_t* offsets, size_t count) {
    const std::span<std::string> strings = value.tensor().strings();
    if (count != strings.size()) fail(ORT_FAIL, "the tensor has ", strings.size(), " strings, and ", count, " offsets");
    char* text = buffer_for(total_bytes(value), buffer, bytes);
    size_t filled = 0;
    for (auto string = strings.begin(); size_t & offset : list_of(offsets, count, "offsets")) {
      offset = filled;
      filled += string++->copy(text + filled, std::string::npos);
    }
  });
  api.GetStringTensorElementLength =
      guarded([](Value value, size_t index, size_t& out) { out = element_of(value, index).size(); });
  api.GetStringTensorElement = guarded([](Value value, size_t bytes, size_t index, void* buffer) {
    const std::string& text = element_of(value, index);
    std::ranges::copy(text, buffer_for(text.size(), buffer, bytes));
  });
}

}  // namespace tenon::ort
