// Each kernel against a plain loop, on every instruction set. The floats around each output must stay as they are.
#include "kernels/kernels.hpp"

#include <cmath>

#include "support/checks.hpp"

namespace tenon::test {
namespace {

using cpu::Activation;

constexpr float kGuard = 12345;

class Kernel : public testing::TestWithParam<const cpu::Kernels*> {
 protected:
  int64_t number(int64_t least, int64_t most) { return std::uniform_int_distribution(least, most)(random_); }

  std::vector<float> reals(int64_t count) {
    std::vector<float> values(static_cast<size_t>(count));
    for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1)(random_);
    return values;
  }

  static std::vector<float> guarded(int64_t count) {
    std::vector<float> values(static_cast<size_t>(count) + 64, kGuard);
    return values;
  }

  static auto is_near(const std::vector<float>& expected, float error) {
    return testing::Pointwise(testing::FloatNear(error), expected);
  }

 private:
  std::mt19937 random_{7};
};

TEST_P(Kernel, MultipliesAPanel) {
  const int64_t width = GetParam()->panel_width;
  for (int round = 0; round < 150; ++round) {
    std::vector<cpu::Segment> segments(static_cast<size_t>(number(0, 2) * number(1, 12)));
    int64_t depth = 0;
    for (cpu::Segment& segment : segments) {
      segment = {number(0, 9), number(1, segments.size() < 3 ? 500 : 20)};
      depth += segment.length;
    }
    const std::vector<float> a = reals(600);
    std::vector<const float*> rows(static_cast<size_t>(number(1, 20)));
    for (const float*& row : rows) row = a.data() + number(0, 90);
    const int64_t columns = number(1, width);
    const int64_t stride = columns + number(0, 3);
    const std::vector<float> panel = reals((depth + 1) * width);
    const std::vector<float> residual = reals((std::ssize(rows) - 1) * stride + columns);
    const bool fused = round % 2 != 0;

    std::vector<float> expected = guarded(std::ssize(residual));
    for (int64_t i = 0; i < std::ssize(rows) * columns; ++i) {
      const float* line = panel.data() + i % columns;
      double sum = *line;
      for (const cpu::Segment& segment : segments) {
        for (int64_t k = 0; k < segment.length; ++k) sum += rows[i / columns][segment.offset + k] * *(line += width);
      }
      const int64_t at = i / columns * stride + i % columns;
      expected[at] = static_cast<float>(fused ? std::clamp(sum + residual[at], -1.0, 2.0) : sum);
    }
    std::vector<float> c = guarded(std::ssize(residual));
    GetParam()->multiply_floats({rows, segments, panel.data(), columns, c.data(), fused ? residual.data() : nullptr,
                                 stride, fused ? Activation{Activation::Kind::kClamp, -1, 2} : Activation{},
                                 16 * number(1, 30)});
    ASSERT_THAT(c, is_near(expected, 1e-4F));
  }
}

TEST_P(Kernel, ScoresAndMixesTheRowsOfACache) {
  for (int round = 0; round < 200; ++round) {
    const int64_t queries = number(1, 7);
    const int64_t size = number(1, 70);
    const int64_t count = number(0, 70);
    const int64_t stride = count + number(0, 2);
    const std::vector<float> cache = reals(count * size);
    const std::vector<float> asked = reals(queries * size);
    const std::vector<float> weights = reals(queries * stride);
    std::vector<float> expected_scores = guarded(queries * stride);
    std::vector<float> expected_mix = guarded(queries * size);
    std::fill_n(expected_mix.begin(), queries * size, 0.0F);
    for (int64_t q = 0; q < queries; ++q) {
      for (int64_t row = 0; row < count; ++row) {
        float& score = expected_scores[q * stride + row] = 0;
        for (int64_t i = 0; i < size; ++i) {
          score += asked[q * size + i] * cache[row * size + i];
          expected_mix[q * size + i] += weights[q * stride + row] * cache[row * size + i];
        }
      }
    }
    std::vector<float> scores = guarded(queries * stride);
    std::vector<float> mix = guarded(queries * size);
    GetParam()->score_keys({cache.data(), count, size, size}, asked.data(), queries, scores.data(), stride);
    GetParam()->mix_values({cache.data(), count, size, size}, weights.data(), queries, stride, mix.data());
    ASSERT_THAT(scores, is_near(expected_scores, 1e-4F));
    ASSERT_THAT(mix, is_near(expected_mix, 1e-4F));
  }
}

TEST_P(Kernel, FoldsWindows) {
  for (int64_t channels = 1; channels < 40; ++channels) {
    const int64_t count = number(1, 9);
    const std::vector<cpu::Tap> taps{{0, 2}, {3 * channels, 0}};
    const std::vector<float> x = reals((2 * count + 2) * channels);
    const std::vector<float> weights = reals(4 * channels);
    std::array<std::vector<float>, 3> expected;
    expected.fill(guarded(count * channels));
    auto actual = expected;
    for (int64_t i = 0; i < count * channels; ++i) {
      const int64_t c = i % channels;
      const float first = x[i / channels * 2 * channels + c];
      const float second = x[(i / channels * 2 + 3) * channels + c];
      expected[0][i] = std::tanh(weights[c] + first * weights[3 * channels + c] + second * weights[channels + c]);
      expected[1][i] = std::max(first, second);
      expected[2][i] = (first + second) / 2;
    }
    const auto into = [&](size_t which) {
      return cpu::WindowRun{x.data(), taps, 2 * channels, actual[which].data(), count, channels};
    };
    GetParam()->depthwise(into(0), weights.data(), {Activation::Kind::kTanh});
    GetParam()->max_pool(into(1));
    GetParam()->sum_pool(into(2), 0.5F);
    for (size_t which = 0; which < 3; ++which) ASSERT_THAT(actual[which], is_near(expected[which], 1e-6F));
  }
}

TEST_P(Kernel, HandlesRowsOfEveryLength) {
  for (int64_t count = 1; count < 70; ++count) {
    const std::vector<float> x = reals(count);
    const std::vector<float> other = reals(count);
    const auto n = static_cast<double>(count);
    double weight = 0;
    double mean = 0;
    double variance = 0;
    for (const float value : x) weight += std::exp(value), mean += value / n;
    for (const float value : x) variance += (value - mean) * (value - mean) / n;

    std::array<std::vector<float>, 3> expected;
    expected.fill(guarded(count));
    auto actual = expected;
    for (int64_t i = 0; i < count; ++i) {
      expected[0][i] = static_cast<float>(std::exp(x[i]) / weight);
      expected[1][i] = static_cast<float>((x[i] - mean) / std::sqrt(variance + 0.01) * other[i] + x[i]);
      expected[2][i] = other[0] - x[i];
    }
    GetParam()->softmax(x.data(), actual[0].data(), count);
    GetParam()->layer_norm(x.data(), other.data(), x.data(), 0.01F, actual[1].data(), count);
    GetParam()->arithmetic(cpu::Arithmetic::kSubtract, {other.data(), 0}, {x.data(), 1}, actual[2].data(), {1, count});
    for (size_t which = 0; which < 3; ++which) ASSERT_THAT(actual[which], is_near(expected[which], 2e-6F));
  }
}

TEST_P(Kernel, TransposesAnyBlock) {
  for (int round = 0; round < 100; ++round) {
    const cpu::Extent extent{number(1, 40), number(1, 40)};
    const int64_t x_stride = extent.count + number(0, 2);
    const int64_t y_stride = extent.rows + number(0, 2);
    const std::vector<float> x = reals((extent.rows - 1) * x_stride + extent.count);
    std::vector<float> expected = guarded(extent.count * y_stride);
    std::vector<float> y = expected;
    for (int64_t row = 0; row < extent.rows; ++row) {
      for (int64_t i = 0; i < extent.count; ++i) expected[i * y_stride + row] = x[row * x_stride + i];
    }
    GetParam()->transpose(x.data(), x_stride, y.data(), y_stride, extent);
    ASSERT_EQ(y, expected);
  }
}

TEST_P(Kernel, QuantizesRowsOfEveryLength) {
  for (int64_t count = 1; count < 70; ++count) {
    const cpu::Quantization how{0.005F, 20, count % 2 == 0};
    const std::vector<float> x = reals(count);
    const float least = how.is_signed ? -128 : 0;
    std::vector<float> expected = guarded(count);
    std::vector<float> y = expected;
    for (int64_t i = 0; i < count; ++i)
      expected[i] = (std::clamp(std::nearbyint(x[i] / how.scale) + 20, least, least + 255) - 20) * how.scale;
    std::vector<uint8_t> bytes(x.size() + 1, 99);
    GetParam()->quantize(x.data(), how, bytes.data(), count);
    GetParam()->dequantize(bytes.data(), how, y.data(), count);
    ASSERT_EQ(y, expected);
    ASSERT_EQ(bytes.back(), 99);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Kernel, testing::ValuesIn(cpu::available_kernels()),
                         [](const auto& each) { return each.param->isa; });

}  // namespace
}  // namespace tenon::test
