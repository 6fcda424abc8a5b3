#include "device_tests/known_answers.hpp"

#include <cmath>
#include <random>

namespace tenon::core {
namespace {

template <class Element>
Tensor tabulated(const Dims& dims, const Element& element) {
  Tensor tensor = Tensor::allocate(TENON_F32, dims);
  for (int64_t i = 0, count = sdk::element_count(dims); i < count; ++i)
    reinterpret_cast<float*>(tensor.data)[i] = static_cast<float>(element(i));
  return tensor;
}

// Eighths from -2 to 2.
Tensor scattered(const Dims& dims, uint32_t seed) {
  std::minstd_rand random(seed);
  return tabulated(dims, [&](int64_t /*index*/) { return static_cast<double>(random() / 7 % 33) / 8 - 2; });
}

double at(const Tensor& tensor, int64_t index) { return reinterpret_cast<const float*>(tensor.data)[index]; }

template <class Term>
double sum_of(int64_t count, const Term& term) {
  double sum = 0;
  for (int64_t i = 0; i < count; ++i) sum += term(i);
  return sum;
}

KnownAnswer product() {
  const Tensor a = scattered({19, 37}, 1);
  const Tensor b = scattered({37, 21}, 2);
  const auto element = [&](int64_t i) {
    return sum_of(37, [&](int64_t k) { return at(a, i / 21 * 37 + k) * at(b, k * 21 + i % 21); });
  };
  return {"MatMul", {a}, {b}, {}, tabulated({19, 21}, element)};
}

KnownAnswer convolution() {
  const Tensor x = scattered({1, 3, 7, 9}, 3);
  const Tensor weights = scattered({5, 3, 3, 3}, 4);
  const auto element = [&](int64_t i) {
    return sum_of(27, [&](int64_t k) {
      const int64_t row = i / 9 % 7 + k / 3 % 3 - 1;
      const int64_t column = i % 9 + k % 3 - 1;
      const bool is_inside = row >= 0 && row < 7 && column >= 0 && column < 9;
      return is_inside ? at(x, k / 9 * 63 + row * 9 + column) * at(weights, i / 63 * 27 + k) : 0;
    });
  };
  return {"Conv", {x}, {weights}, {Attribute::of_integers("pads", Dims{1, 1, 1, 1})}, tabulated({1, 5, 7, 9}, element)};
}

KnownAnswer reduction() {
  const Tensor x = scattered({3, 301}, 5);
  const auto element = [&](int64_t row) { return sum_of(301, [&](int64_t k) { return at(x, row * 301 + k); }); };
  return {"ReduceSum", {x}, {Tensor::vector(Dims{1})}, {}, tabulated({3, 1}, element)};
}

// A row this long is shared between invocations, and so goes through subgroups.
KnownAnswer softmax() {
  const Tensor x = scattered({1, 1101}, 6);
  const double total = sum_of(1101, [&](int64_t k) { return std::exp(at(x, k)); });
  return {"Softmax", {x}, {}, {}, tabulated(x.dims, [&](int64_t i) { return std::exp(at(x, i)) / total; })};
}

KnownAnswer elementwise(const char* op, size_t operands, double (*plain)(double, double)) {
  std::vector<Tensor> inputs{scattered({5, 27}, 7), scattered({5, 27}, 8)};
  Tensor expected = tabulated({5, 27}, [&](int64_t i) { return plain(at(inputs[0], i), at(inputs[1], i)); });
  inputs.resize(operands);
  return {op, inputs, {}, {}, expected};
}

}  // namespace

std::vector<KnownAnswer> known_answers() {
  return {product(),
          convolution(),
          reduction(),
          softmax(),
          elementwise("Add", 2, [](double a, double b) { return a + b; }),
          elementwise("Relu", 1, [](double a, double /*b*/) { return std::max(a, 0.0); })};
}

}  // namespace tenon::core
