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

  template <class T>
  std::vector<T> numbers(int64_t count, int64_t least, int64_t most) {
    std::vector<T> values(static_cast<size_t>(count));
    for (T& value : values) value = static_cast<T>(number(least, most));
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
      segment = {number(0, 9), number(1, segments.size() < 3 ? 500 : 20), number(0, 1) * number(0, 3)};
      depth += segment.skipped + segment.length;
    }
    const std::vector<float> a = reals(600);
    std::vector<const float*> rows(static_cast<size_t>(number(1, 40)));
    for (const float*& row : rows) row = a.data() + number(0, 90);
    const int64_t columns = number(1, round % 3 == 0 ? std::min<int64_t>(width, 8) : width);
    const int64_t stride = columns + number(0, 3);
    const std::vector<float> panel = reals((depth + 1) * width);
    const std::vector<float> residual = reals((std::ssize(rows) - 1) * stride + columns);
    const bool fused = round % 2 != 0;

    std::vector<float> expected = guarded(std::ssize(residual));
    for (int64_t i = 0; i < std::ssize(rows) * columns; ++i) {
      const float* line = panel.data() + i % columns;
      double sum = *line;
      for (const cpu::Segment& segment : segments) {
        line += segment.skipped * width;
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

TEST_P(Kernel, MultipliesBytesExactly) {
  const cpu::Kernels& kernels = *GetParam();
  const int64_t width = kernels.panel_width;
  for (int round = 0; round < 180; ++round) {
    const cpu::ByteMultiplier& way = kernels.byte_multipliers[round / 2 % 3];
    if (way.multiply == nullptr) continue;
    const int64_t most = way.summed_words != 0 ? 64 / way.summed_words : 128;
    const int64_t each = way.per_word;
    const int64_t words = number(1, 9);
    const int64_t columns = number(1, 2 * width + 3);
    const int64_t padded = (columns + width - 1) / width * width;
    const auto starts = numbers<int64_t>(round % 5 == 0 ? 1 : number(1, 60), 0, 50);
    const auto offsets = numbers<int64_t>(number(1, 3), 0, 50);
    const int64_t skipped = number(0, 5);
    const int64_t depth = std::ssize(offsets) * words;
    const auto a = numbers<uint8_t>(140, round % 2 == 0 ? 0 : 250, 255);
    const auto lines = numbers<int8_t>(padded * depth * each, -most, std::min<int64_t>(most, 127));
    std::vector<int32_t> spill_starts{0};
    while (std::ssize(spill_starts) <= padded / kernels.lanes)
      spill_starts.push_back(spill_starts.back() + static_cast<int32_t>(number(0, 2)));
    std::vector<cpu::Spill> spills(static_cast<size_t>(spill_starts.back()));
    for (cpu::Spill& spill : spills)
      spill = {static_cast<uint16_t>(number(0, std::ssize(offsets) - 1)), static_cast<uint16_t>(number(0, words - 1))};
    const auto spilled = numbers<int8_t>(std::ssize(spills) * kernels.lanes * each, -64, 64);
    const auto biases = numbers<int32_t>(padded, -999, 999);
    const auto zero = static_cast<int32_t>(number(0, 255));

    std::vector<int32_t> column_sums(static_cast<size_t>(padded));
    std::vector<int32_t> expected(starts.size() * columns + 1);
    for (int64_t column = 0; column < columns; ++column) {
      const auto add_word = [&](int64_t run, int64_t word, const int8_t* weights) {
        for (int64_t k = 0; k < each && run != skipped; ++k) {
          column_sums[column] += weights[k];
          for (size_t row = 0; row < starts.size(); ++row)
            expected[row * columns + column] += (a[starts[row] + offsets[run] + word * each + k] - zero) * weights[k];
        }
      };
      for (int64_t i = 0; i < depth; ++i)
        add_word(i / words, i % words, &lines[((column / width * depth + i) * width + column % width) * each]);
      for (int64_t i = spill_starts[column / kernels.lanes]; i < spill_starts[column / kernels.lanes + 1]; ++i)
        add_word(spills[i].run, spills[i].word, &spilled[(i * kernels.lanes + column % kernels.lanes) * each]);
      for (size_t row = 0; row < starts.size(); ++row) expected[row * columns + column] += biases[column];
    }

    std::vector<int32_t> widened(a.size());
    kernels.widen_bytes(a.data(), std::ssize(a), widened.data());
    const uint8_t* first = each == 4 ? a.data() : reinterpret_cast<const uint8_t*>(widened.data());
    std::vector<const uint8_t*> rows(starts.size());
    std::ranges::transform(starts, rows.begin(), [&](int64_t start) { return first + start * 4 / each; });
    std::vector<int64_t> runs = offsets;
    for (int64_t& run : runs) run *= 4 / each;
    if (skipped < std::ssize(runs)) runs[skipped] = cpu::kSkippedRun;
    std::vector<int32_t> sums(expected.size());
    cpu::ByteProduct product{
        rows,
        runs,
        words,
        zero,
        lines.data(),
        column_sums.data(),
        columns,
        spill_starts.data(),
        spills.data(),
        spilled.data(),
        {.biases = biases.data(), .reals = reinterpret_cast<float*>(sums.data()), .stride = columns}};
    way.multiply(product);
    ASSERT_EQ(sums, expected);

    const std::vector<float> scales(static_cast<size_t>(padded), 1.0F / 256);
    std::vector<uint8_t> codes(expected.size());
    std::vector<uint8_t> expected_codes(expected.size());
    for (size_t i = 0; i + 1 < codes.size(); ++i)
      expected_codes[i] =
          static_cast<uint8_t>(std::clamp(std::nearbyint((expected[i] + 1) / 256.0), -7.0, 154.0) + 101);
    product.rescaling = {biases.data(), scales.data(), scales.data(),
                         nullptr,       nullptr,       codes.data(),
                         101,           columns,       {Activation::Kind::kClamp, -7, 999}};
    way.multiply(product);
    ASSERT_EQ(codes, expected_codes);
  }
}

TEST_P(Kernel, LooksUpAndSumsCodes) {
  cpu::ByteTable table{};
  std::ranges::copy(numbers<uint8_t>(256, 0, 255), table.begin());
  for (int round = 0; round < 40; ++round) {
    const cpu::Extent extent{number(1, 70), number(1, 40)};
    const auto x = numbers<uint8_t>(extent.rows * extent.count, 0, 255);
    std::vector<uint8_t> expected(x.size() + 1);
    std::vector<float> expected_sums(static_cast<size_t>(extent.count) + 1);
    for (size_t i = 0; i < x.size(); ++i) {
      expected[i] = table[x[i]];
      expected_sums[i % extent.count] += static_cast<float>(x[i]);
    }
    std::vector<uint8_t> y(expected.size());
    std::vector<float> sums(expected_sums.size());
    GetParam()->look_up(table, x.data(), y.data(), std::ssize(x));
    GetParam()->sum_codes(x.data(), extent, sums.data());
    ASSERT_EQ(y, expected);
    ASSERT_EQ(sums, expected_sums);
  }
}

TEST_P(Kernel, FiltersARowOfEachChannel) {
  for (int round = 0; round < 100; ++round) {
    const int64_t width = 1 + 2 * number(1, 3);
    const int64_t stride = width == 7 ? 1 : number(1, 2);
    const int64_t channels = number(16, 35);
    const int64_t height = number(0, 3);
    const int64_t inputs = number(1, 40);
    const int64_t padding = number(0, width);
    const int64_t count = number(1, 25);
    const std::vector<float> x = reals(height * inputs * channels);
    const std::vector<float> weights = reals((height * width + 1) * channels);
    std::vector<float> expected = guarded(count * channels);
    std::vector<float> y = expected;
    for (int64_t i = 0; i < count * channels; ++i) {
      expected[i] = weights[i % channels];
      for (int64_t tap = 0; tap < height * width; ++tap) {
        const int64_t at = i / channels * stride - padding + tap % width;
        if (at >= 0 && at < inputs)
          expected[i] +=
              x[(tap / width * inputs + at) * channels + i % channels] * weights[(tap + 1) * channels + i % channels];
      }
    }
    GetParam()->find_depthwise(
        width, stride, channels)({x.data(), height, inputs * channels, inputs, channels, padding, weights.data(),
                                  weights.data() + channels, channels, y.data(), count, channels});
    ASSERT_THAT(y, is_near(expected, 1e-5F));
  }
}

TEST_P(Kernel, HasASigmoidThatKeepsItsPrecisionAtBothEnds) {
  std::vector<float> x{-INFINITY, -1e30F, -89, 1e30F, INFINITY};
  for (int i = -870; i < 300; ++i) x.push_back(static_cast<float>(i) / 10);
  std::vector<float> y(x.size());
  GetParam()->activate({Activation::Kind::kSigmoid}, x.data(), y.data(), std::ssize(x));
  for (size_t i = 0; i < x.size(); ++i) {
    const double exact = 1 / (1 + std::exp(-double{x[i]}));
    ASSERT_NEAR(y[i], exact, 5e-7 * exact + 1e-38) << x[i];
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Kernel, testing::ValuesIn(cpu::available_kernels()),
                         [](const auto& each) { return each.param->isa; });

}  // namespace
}  // namespace tenon::test
