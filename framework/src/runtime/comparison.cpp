#include "runtime/comparison.hpp"

#include <cmath>

#include "base/error.hpp"
#include "tenon/sdk/complex.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::core {

std::string describe_difference(const Tensor& actual, const Tensor& expected, double tolerance) {
  // Results that cancel to nothing have no magnitude to go by.
  constexpr double kNegligible = 1e-5;
  if (actual.dtype != expected.dtype || actual.dims != expected.dims)
    return concat("it is ", sdk::type_text(actual.dtype, actual.dims), ", not ",
                  sdk::type_text(expected.dtype, expected.dims));
  const auto count = static_cast<size_t>(sdk::element_count(expected.dims));
  if (sdk::is_complex(expected.dtype)) {
    const auto parts = [&](const Tensor& tensor) {
      return Tensor{sdk::part_dtype(tensor.dtype), Dims{2 * static_cast<int64_t>(count)}, tensor.data};
    };
    return describe_difference(parts(actual), parts(expected), tolerance);
  }
  if (expected.dtype == TENON_STRING)
    return std::ranges::equal(actual.strings(), expected.strings(), {}, sdk::text_of, sdk::text_of)
               ? ""
               : "a string differs";
  if (!sdk::is_scalar(expected.dtype)) return "";
  const auto at = [](const Tensor& tensor, size_t i) { return sdk::load_as<double>(tensor.dtype, tensor.data, i); };
  const bool is_real = sdk::is_float(expected.dtype);
  double largest = 0;
  for (size_t i = 0; i < count && is_real; ++i) {
    if (std::isfinite(at(expected, i))) largest = std::max(largest, std::abs(at(expected, i)));
  }
  auto spared = is_real ? 0 : static_cast<size_t>(tolerance * static_cast<double>(count));
  for (size_t i = 0; i < count; ++i) {
    const double wanted = at(expected, i);
    if (!std::isfinite(wanted) || std::abs(at(actual, i) - wanted) <= tolerance * largest + kNegligible) continue;
    if (spared-- == 0)
      return concat("element ", i, " is ", static_cast<float>(at(actual, i)), ", not ", static_cast<float>(wanted));
  }
  return "";
}

}  // namespace tenon::core
