#include "toolkit/results.hpp"

#include <fstream>
#include <numeric>

#include "tenon/sdk/dtype.hpp"
#include "toolkit/formats/utf.hpp"
#include "toolkit/sounds.hpp"

namespace tenon::toolkit {

std::vector<std::string> values_text(const Tensor& tensor, size_t first, size_t count, int digits) {
  constexpr size_t kLongestString = 1000;
  const tenon_dtype dtype = tensor.dtype();
  const void* const data = tensor.bytes().data();
  std::vector<std::string> values;
  for (size_t i = first; i < std::min(first + count, element_count(tensor)); ++i) {
    if (dtype == TENON_STRING) {
      const auto text = sdk::load<tenon_string>(data, i);
      values.push_back(quote({text.data, std::min<size_t>(text.bytes, kLongestString)}));
    } else if (dtype == TENON_BOOL) {
      values.emplace_back(sdk::load<uint8_t>(data, i) != 0 ? "true" : "false");
    } else if (sdk::is_float(dtype)) {
      values.push_back(number_text(sdk::load_as<double>(dtype, data, i), digits));
    } else if (sdk::is_integer(dtype)) {
      values.push_back(dtype == TENON_U64 ? concat(sdk::load<uint64_t>(data, i))
                                          : concat(sdk::load_as<int64_t>(dtype, data, i)));
    }
  }
  return values;
}

std::vector<Class> top_classes(const Tensor& tensor, size_t first, size_t count,
                               const std::vector<std::string>& labels) {
  constexpr size_t kShown = 5;
  constexpr size_t kMostClasses = size_t{1} << 20;  // several times the largest vocabulary
  if (!sdk::is_float(tensor.dtype()) || count < 2 || count > kMostClasses || first + count > element_count(tensor) ||
      std::ranges::count(tensor.dims(), static_cast<int64_t>(count)) == 0)
    return {};
  if (const std::optional<Sound> sound = sound_of(tensor); sound && sounds_like_a_recording(*sound)) return {};
  std::vector<double> scores(count);
  const void* const data = tensor.bytes().data();
  for (size_t i = 0; i < count; ++i) scores[i] = sdk::load_as<double>(tensor.dtype(), data, first + i);
  if (!std::ranges::all_of(scores, [](double each) { return std::isfinite(each); })) return {};
  const auto [least, most] = std::ranges::minmax(scores);
  double total = 0;
  for (const double score : scores) total += std::exp(score - most);
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return scores[i]; });
  std::vector<Class> best;
  for (const size_t i : std::span(order).first(std::min(kShown, count))) {
    best.push_back({i, labels.size() == count ? labels[i] : "", scores[i],
                    least < 0 || most > 1 ? std::exp(scores[i] - most) / total : scores[i]});
  }
  return best;
}

std::vector<std::string> read_labels(const std::string& file) {
  constexpr size_t kMostBytes = 16 << 20;
  constexpr const char* kSpaces = " \t\r\n";
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path_of(file), error);
  if (!error && size > kMostBytes) refuse(file, ": a file of labels may have ", kMostBytes >> 20, " MB at most");
  std::string bytes(error ? 0 : size, '\0');
  if (error || !std::ifstream(path_of(file), std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw Error(TENON_IO_ERROR, file + ": can't read it" + (error ? ": " + error.message() : ""));
  const std::string text = as_utf8(bytes);
  std::vector<std::string> labels;
  for (size_t start = text.find_first_not_of(kSpaces); start != std::string::npos;) {
    const size_t end = text.find_first_of("\r\n", start);
    std::string& label = labels.emplace_back(text.substr(start, end - start));
    label.erase(label.find_last_not_of(kSpaces) + 1);
    start = text.find_first_not_of(kSpaces, end);
  }
  return labels;
}

std::vector<std::string> labels_beside(const std::string& model_file) try {
  return read_labels(text_of(path_of(model_file).parent_path() / "labels.txt"));
} catch (const Error&) {
  return {};
}

}  // namespace tenon::toolkit
