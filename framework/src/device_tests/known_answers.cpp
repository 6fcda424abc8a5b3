#include "device_tests/known_answers.hpp"

#include <cmath>
#include <cstring>
#include <random>

#include "resources/shared_blocks.hpp"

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

constexpr int64_t kManyRows = 66'001;
constexpr int64_t kSide = 259;  // of a square with more elements than that
constexpr int64_t kPeriod = 97;

// Its first `kPeriod` rows, over and over, which are quick to make. No workgroup's size is a multiple of that.
template <class Element>
Tensor repeating(const Dims& dims, const Element& element) {
  const Tensor first = tabulated({kPeriod * (dims.size() > 1 ? dims.back() : 1)}, element);
  Tensor tensor = allocate_shared(Sharing::kWithWorkers, TENON_F32, dims);
  for (size_t done = 0; done < tensor.bytes(); done += first.bytes())
    std::memcpy(tensor.data + done, first.data, std::min(first.bytes(), tensor.bytes() - done));
  return tensor;
}

Tensor scattered_rows(const Dims& dims, uint32_t seed) {
  const Tensor first = scattered({kPeriod * (dims.size() > 1 ? dims.back() : 1)}, seed);
  return repeating(dims, [&](int64_t i) { return at(first, i); });
}

using Row = std::array<double, 2>;

// Each row of the result, of `width` elements, depends on one row of the input.
template <class Element>
KnownAnswer by_rows(const char* op, std::vector<Tensor> constants, int64_t width, const Element& element,
                    int64_t rows = kManyRows) {
  const Tensor x = scattered_rows({rows, 2}, 9);
  const auto of_row = [&](int64_t i) {
    return element(Row{at(x, i / width * 2), at(x, i / width * 2 + 1)}, static_cast<size_t>(i % width));
  };
  return {op, {x}, std::move(constants), {}, repeating({rows, width}, of_row)};
}

// A workgroup takes 32 rows of it.
KnownAnswer tall_product() {
  const Tensor weights = tabulated({2, 1}, [](int64_t i) { return i == 0 ? 0.5 : -2; });
  const auto element = [](const Row& row, size_t /*i*/) { return row[0] / 2 - 2 * row[1]; };
  return by_rows("MatMul", {weights}, 1, element, 45'001);
}

// Every third row has an element masked.
KnownAnswer masked_softmax() {
  const Tensor logits = scattered({2 * kPeriod}, 11);
  const Tensor x = repeating({kManyRows, 2}, [&](int64_t i) { return i % 6 == 1 ? -HUGE_VAL : at(logits, i); });
  const auto element = [&](int64_t i) { return std::exp(at(x, i)) / (std::exp(at(x, i)) + std::exp(at(x, i ^ 1))); };
  return {"Softmax", {x}, {}, {}, repeating(x.dims, element)};
}

KnownAnswer normalization() {
  const auto element = [](const Row& row, size_t i) {
    const double deviation = row[i] - (row[0] + row[1]) / 2;
    return deviation / std::sqrt(deviation * deviation + 1e-5);
  };
  return by_rows("LayerNormalization", {tabulated({2}, [](int64_t /*index*/) { return 1; })}, 2, element);
}

KnownAnswer largest() {
  KnownAnswer test =
      by_rows("TopK", {Tensor::vector(Dims{1})}, 1, [](const Row& row, size_t /*i*/) { return std::ranges::max(row); });
  test.output_count = 2;
  return test;
}

KnownAnswer pool() {
  const Tensor x = scattered_rows({1, 1, kSide, kSide + 1}, 12);
  const auto element = [&](int64_t i) { return std::max(at(x, i + i / kSide), at(x, i + i / kSide + 1)); };
  return {"MaxPool",
          {x},
          {},
          {Attribute::of_integers("kernel_shape", Dims{1, 2})},
          repeating({1, 1, kSide, kSide}, element)};
}

KnownAnswer upscaling() {
  const Tensor x = scattered_rows({kSide, 130}, 13);
  const Tensor scales = tabulated({2}, [](int64_t i) { return i + 1; });
  return {"Resize", {x}, {{}, scales}, {}, repeating({kSide, 260}, [&](int64_t i) { return at(x, i / 2); })};
}

// Both turn a list round.
KnownAnswer reversal(bool scatters) {
  const Tensor x = scattered_rows({kManyRows}, 14);
  const Tensor backwards = Tensor::allocate(TENON_I64, x.dims);
  for (int64_t i = 0; i < kManyRows; ++i) reinterpret_cast<int64_t*>(backwards.data)[i] = kManyRows - 1 - i;
  const Tensor expected = repeating(x.dims, [&](int64_t i) { return at(x, kManyRows - 1 - i); });
  if (scatters) return {"ScatterElements", {x, backwards, x}, {}, {}, expected};
  return {"Gather", {x, backwards}, {}, {}, expected};
}

// A driver that multiplies by a reciprocal makes 41 / 41 less than 1. Some dividends are infinite.
KnownAnswer quotients() {
  const auto quotient = [](int64_t i) { return i == 7 ? -HUGE_VAL : static_cast<double>(i % 5 * 3 + 1); };
  const Tensor divisors = repeating({kManyRows}, [](int64_t i) { return 1 + i; });
  const Tensor dividends = repeating({kManyRows}, [&](int64_t i) { return quotient(i) * at(divisors, i); });
  return {"Div", {dividends, divisors}, {}, {}, repeating({kManyRows}, quotient), true};
}

// The keys have their last two axes swapped.
KnownAnswer attention() {
  constexpr int64_t kQueries = 21;
  constexpr int64_t kKeys = 45;
  constexpr int64_t kSize = 12;
  constexpr double kScale = 0.125;
  const Tensor q = scattered({kQueries, kSize}, 15);
  const Tensor k = scattered({kSize, kKeys}, 16);
  const Tensor v = tabulated({kKeys, kSize}, [](int64_t i) { return 1 + static_cast<double>(i * i % 13) / 4; });
  const Tensor weights = tabulated({kQueries, kKeys}, [&](int64_t i) {
    const auto term = [&](int64_t d) { return at(q, i / kKeys * kSize + d) * at(k, d * kKeys + i % kKeys); };
    return std::exp(kScale * sum_of(kSize, term));
  });
  const auto element = [&](int64_t i) {
    const auto weight = [&](int64_t key) { return at(weights, i / kSize * kKeys + key); };
    return sum_of(kKeys, [&](int64_t key) { return weight(key) * at(v, key * kSize + i % kSize); }) /
           sum_of(kKeys, weight);
  };
  return {"tenon.ScaledDotProductAttention",
          {q, k, v},
          {{}, Tensor::scalar(TENON_F32, kScale)},
          {},
          tabulated(q.dims, element)};
}

KnownAnswer recurrence() {
  constexpr int64_t kTimes = 5;
  constexpr int64_t kUnits = 9;
  const Tensor x = scattered({kTimes, 1, 1}, 17);
  const Tensor w = scattered({1, kUnits, 1}, 18);
  const Tensor r = tabulated({1, kUnits, kUnits}, [](int64_t i) { return static_cast<double>(i * i % 5 - 2) / 16; });
  std::vector<double> states(kUnits);
  const auto element = [&](int64_t i) {
    const auto term = [&](int64_t k) {
      return at(r, i % kUnits * kUnits + k) * states[static_cast<size_t>(i / kUnits * kUnits + k)];
    };
    return states.emplace_back(std::tanh(at(x, i / kUnits) * at(w, i % kUnits) + sum_of(kUnits, term)));
  };
  return {
      "RNN", {x}, {w, r}, {Attribute::of_integer("hidden_size", kUnits)}, tabulated({kTimes, 1, 1, kUnits}, element)};
}

// Weights of 4 bits. A device may round the rows to bytes, which hold them exactly.
KnownAnswer coded_product() {
  constexpr int64_t kRows = 67;
  constexpr int64_t kDepth = 32;
  constexpr int64_t kColumns = 61;
  const Tensor a = tabulated(
      {kRows, kDepth}, [](int64_t i) { return static_cast<double>(i % kDepth == 0 ? 127 : i * i % 251 - 125) / 64; });
  const auto code = [](int64_t i) { return i * i % 61 % 16; };
  const Tensor codes = Tensor::allocate(TENON_U8, Dims{kColumns, 1, kDepth / 2});
  for (int64_t i = 0; i < kColumns * kDepth / 2; ++i)
    codes.data[i] = static_cast<std::byte>(code(2 * i) | code(2 * i + 1) << 4);
  const Tensor scales = scattered({kColumns}, 19);
  const auto element = [&](int64_t i) {
    const auto term = [&](int64_t k) {
      return at(a, i / kColumns * kDepth + k) * static_cast<double>(code(i % kColumns * kDepth + k) - 8);
    };
    return at(scales, i % kColumns) * sum_of(kDepth, term);
  };
  return {"com.microsoft.MatMulNBits",
          {a},
          {codes, scales},
          {Attribute::of_integer("K", kDepth), Attribute::of_integer("N", kColumns),
           Attribute::of_integer("block_size", kDepth), Attribute::of_integer("accuracy_level", 4)},
          tabulated({kRows, kColumns}, element)};
}

KnownAnswer declared_half(KnownAnswer test) {
  test.is_declared_half = true;
  return test;
}

KnownAnswer unary(const char* op, double (*plain)(double)) {
  const Tensor x = repeating({kManyRows}, [](int64_t i) { return static_cast<double>(1 + i) / 8; });
  return {op, {x}, {}, {}, repeating(x.dims, [&](int64_t i) { return plain(at(x, i)); })};
}

}  // namespace

std::vector<KnownAnswer> demanding_known_answers() {
  return {
      tall_product(),
      by_rows("ReduceSum", {Tensor::vector(Dims{1})}, 1, [](const Row& row, size_t /*i*/) { return row[0] + row[1]; }),
      by_rows("CumSum", {Tensor::scalar(TENON_I64, 1)}, 2,
              [](const Row& row, size_t i) { return i == 0 ? row[0] : row[0] + row[1]; }),
      masked_softmax(),
      normalization(),
      largest(),
      pool(),
      upscaling(),
      reversal(false),
      reversal(true),
      quotients(),
      attention(),
      recurrence(),
      coded_product(),
      declared_half(product()),
      declared_half(attention()),
      unary("Sqrt", [](double x) { return std::sqrt(x); }),
      unary("Log", [](double x) { return std::log(x); })};
}

std::vector<KnownAnswer> known_answers() {
  return {product(),
          convolution(),
          reduction(),
          softmax(),
          elementwise("Add", 2, [](double a, double b) { return a + b; }),
          elementwise("Relu", 1, [](double a, double /*b*/) { return std::max(a, 0.0); })};
}

}  // namespace tenon::core
