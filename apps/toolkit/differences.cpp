#include "toolkit/differences.hpp"

#include "tenon/sdk/dtype.hpp"
#include "toolkit/formats/file_kinds.hpp"
#include "toolkit/formats/npz.hpp"
#include "toolkit/results.hpp"

namespace tenon::toolkit {
namespace {

constexpr double kInfinite = std::numeric_limits<double>::infinity();

// A complex element is two reals.
class Numbers {
 public:
  explicit Numbers(const Tensor& tensor)
      : dtype_(tensor.dtype() == TENON_C64    ? TENON_F32
               : tensor.dtype() == TENON_C128 ? TENON_F64
                                              : tensor.dtype()),
        bytes_(tensor.bytes()) {}

  size_t size() const { return bytes_.size() / tenon_dtype_size(dtype_); }
  double operator[](size_t i) const { return sdk::load_as<double>(dtype_, bytes_.data(), i); }
  int64_t whole(size_t i) const { return sdk::load_as<int64_t>(dtype_, bytes_.data(), i); }

  // Narrow whole numbers are quantised reals, and wide ones are indexes.
  bool is_exact() const { return dtype_ == TENON_BOOL || (sdk::is_integer(dtype_) && tenon_dtype_size(dtype_) > 2); }

 private:
  tenon_dtype dtype_;
  std::span<const std::byte> bytes_;
};

// The error, and the element that has it.
std::pair<double, size_t> worst_number(const Numbers& actual, const Numbers& expected) {
  // Results that cancel to nothing are all rounding.
  double scale = 1e-3;
  std::pair<double, size_t> worst;
  for (size_t i = 0; i < expected.size(); ++i) {
    if (actual.is_exact() && expected.is_exact() && actual.whole(i) != expected.whole(i)) return {kInfinite, i};
    const double got = actual[i];
    const double wanted = expected[i];
    // A mask's stand-in for an infinity would hide every other element.
    const bool is_mask = std::abs(wanted) > 1e30;
    if (!is_mask && !std::isnan(wanted)) scale = std::max(scale, std::abs(wanted));
    if (got == wanted || (std::isnan(got) && std::isnan(wanted)) || (is_mask && std::abs(got / wanted - 1) < 1e-5))
      continue;
    if (!std::isfinite(got - wanted)) return {kInfinite, i};
    if (std::abs(got - wanted) > worst.first) worst = {std::abs(got - wanted), i};
  }
  return {worst.first / scale, worst.second};
}

Difference difference_of(const Tensor& actual, const Tensor& expected) {
  const auto is_like = [&](auto test) { return test(actual.dtype()) == test(expected.dtype()); };
  if (!std::ranges::equal(actual.dims(), expected.dims()) || !is_like(sdk::is_scalar) || !is_like(sdk::is_complex))
    return {kInfinite, "", concat("it is ", type_text(actual), ", not ", type_text(expected))};
  std::pair<double, size_t> worst;
  if (expected.dtype() == TENON_STRING) {
    const std::vector<std::string> texts = actual.strings();
    const std::vector<std::string> wanted = expected.strings();
    const auto at = static_cast<size_t>(std::ranges::mismatch(texts, wanted).in1 - texts.begin());
    worst = {at < texts.size() ? kInfinite : 0, at};
  } else {
    worst = worst_number(Numbers(actual), Numbers(expected));
  }
  const auto [error, at] = worst;
  if (error == 0) return {};
  if (sdk::is_complex(expected.dtype())) return {error, "", concat("element ", at / 2, " differs")};
  const int all_digits = expected.dtype() == TENON_F64 ? 17 : 9;
  const int digits = values_text(actual, at, 1) == values_text(expected, at, 1) ? all_digits : 6;
  const auto text = [digits, at = worst.second](const Tensor& tensor) { return values_text(tensor, at, 1, digits)[0]; };
  return {error, "", concat("element ", at, " is ", text(actual), ", not ", text(expected))};
}

}  // namespace

Difference difference_of(const Inputs& actual, const Inputs& expected) {
  Difference worst;
  for (const auto& [name, tensor] : expected) {
    const Difference own = difference_of(actual.at(name), tensor);
    if (own.error > worst.error) worst = {own.error, name, own.detail};
  }
  return worst;
}

Inputs read_expected(const Model& model, const std::vector<std::string>& given) {
  const std::vector<tenon_port> ports = model.outputs();
  Inputs expected;
  const auto add = [&](const std::string& name, const Tensor& tensor) {
    if (!expected.emplace(name, tensor).second) throw UsageError("output " + quote(name) + " is expected twice");
  };
  const auto is_output = [&](const std::string& name) {
    return std::ranges::count(ports, name, &tenon_port::name) != 0;
  };
  for (const std::string& text : given) {
    std::string file = text;
    std::optional<std::string> name = take_name(file, ports);
    if (name && !is_output(*name)) throw UsageError("the model has no output " + quote(*name));
    if (!name && ports.size() == 1) name = ports[0].name;
    if (file_type(file).kind != FileKind::kZip) {
      const Tensor tensor = Tensor::load(file);
      if (!name)
        throw UsageError("the model has several outputs, so expect NAME=FILE or an .npz file, not " + quote(text));
      add(*name, tensor);
      continue;
    }
    try {
      const NpzFile archive(file);
      const std::vector<std::string>& arrays = archive.names();
      if (name) add(*name, archive.read(arrays.size() == 1 ? arrays[0] : *name));
      // A misspelt array would go unchecked. The inputs may share the file.
      for (const std::string& array : name ? std::vector<std::string>() : arrays) {
        if (is_output(array)) {
          add(array, archive.read(array));
        } else if (std::ranges::count(model.inputs(), array, &tenon_port::name) == 0) {
          refuse("the model has no output ", quote(array));
        }
      }
      if (!name && std::ranges::none_of(arrays, is_output)) refuse("none of its arrays is named for an output");
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      throw Error(error.status(), file + ": " + error.what());
    }
  }
  return expected;
}

}  // namespace tenon::toolkit
