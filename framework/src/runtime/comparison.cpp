#include "runtime/comparison.hpp"

#include <cmath>
#include <cstring>

#include "base/error.hpp"
#include "runtime/sequences.hpp"
#include "tenon/sdk/complex.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::core {
namespace {

size_t count_of(const Tensor& tensor) { return static_cast<size_t>(sdk::element_count(tensor.dims)); }

double at(const Tensor& tensor, size_t index) {
  return tensor.dtype == TENON_F32 ? sdk::load<float>(tensor.data, index)
                                   : sdk::load_as<double>(tensor.dtype, tensor.data, index);
}

double largest_magnitude(const Tensor& tensor) {
  double largest = 0;
  for (size_t i = 0, count = count_of(tensor); i < count; ++i) {
    if (const double magnitude = std::abs(at(tensor, i)); std::isfinite(magnitude))
      largest = std::max(largest, magnitude);
  }
  return largest;
}

std::string difference_of_reals(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance) {
  // A result this near to overflowing may do so on one device only.
  constexpr double kAsGoodAsInfinite = 1e38;
  const double scale = tolerance.is_per_element ? usual_magnitude(expected) : largest_magnitude(expected);
  for (size_t i = 0, count = count_of(expected); i < count; ++i) {
    const double wanted = at(expected, i);
    const double got = at(actual, i);
    const double own = tolerance.is_per_element && std::isfinite(wanted) ? std::abs(wanted) : 0;
    if (std::abs(got - wanted) <= tolerance.share * (scale + own) + tolerance.negligible || std::isnan(wanted))
      continue;
    if ((std::isinf(got) || std::isinf(wanted)) && got * wanted > 0 &&
        std::min(std::abs(got), std::abs(wanted)) > kAsGoodAsInfinite)
      continue;
    return concat("element ", i, " is ", static_cast<float>(got), ", not ", static_cast<float>(wanted));
  }
  return "";
}

std::string difference_of_wholes(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance) {
  for (size_t i = 0, count = count_of(expected); i < count; ++i) {
    const auto wanted = sdk::load_as<int64_t>(expected.dtype, expected.data, i);
    const auto got = sdk::load_as<int64_t>(actual.dtype, actual.data, i);
    if (got != wanted && !(tolerance.whole > 0 && std::abs(at(actual, i) - at(expected, i)) <= tolerance.whole))
      return concat("element ", i, " is ", got, ", not ", wanted);
  }
  return "";
}

std::string difference_of_items(const Tensors& actual, const Tensors& expected, const Tolerance& tolerance) {
  if (actual.size() != expected.size()) return concat("it has ", actual.size(), " tensors, not ", expected.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    const std::string difference = describe_difference(actual[i], expected[i], tolerance);
    if (!difference.empty()) return concat("in tensor ", i, ", ", difference);
  }
  return "";
}

}  // namespace

std::string describe_difference(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance) {
  if (actual.dtype != expected.dtype || actual.dims != expected.dims)
    return concat("it is ", sdk::type_text(actual.dtype, actual.dims), ", not ",
                  sdk::type_text(expected.dtype, expected.dims));
  if ((expected.dtype & kSequence) != 0) return difference_of_items(items_of(actual), items_of(expected), tolerance);
  if (sdk::is_complex(expected.dtype)) {
    const auto parts = [&](const Tensor& tensor) {
      return Tensor{sdk::part_dtype(tensor.dtype), Dims{2 * sdk::element_count(tensor.dims)}, tensor.data};
    };
    return describe_difference(parts(actual), parts(expected), tolerance);
  }
  if (expected.dtype == TENON_STRING)
    return std::ranges::equal(actual.strings(), expected.strings(), {}, sdk::text_of, sdk::text_of)
               ? ""
               : "a string differs";
  if (!sdk::is_scalar(expected.dtype) || expected.bytes() == 0) return "";
  if (std::memcmp(actual.data, expected.data, expected.bytes()) == 0) return "";
  return sdk::is_float(expected.dtype) ? difference_of_reals(actual, expected, tolerance)
                                       : difference_of_wholes(actual, expected, tolerance);
}

double usual_magnitude(const Tensor& tensor) {
  if (!sdk::is_float(tensor.dtype) || count_of(tensor) == 0) return 0;
  double sum = 0;
  for (size_t i = 0, count = count_of(tensor); i < count; ++i) {
    if (const double magnitude = std::abs(at(tensor, i)); std::isfinite(magnitude)) sum += std::min(magnitude, 1.0);
  }
  return sum / static_cast<double>(count_of(tensor));
}

}  // namespace tenon::core
