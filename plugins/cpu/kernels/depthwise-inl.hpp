// Part of kernels.cpp, once for each instruction set: a row of a depthwise convolution of one of the usual widths. Each
// input is loaded once for all the outputs of a block that meet it.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

constexpr int kDepthwiseBlock = 8;

// `inside` has a bit for each of the block's inputs that is no padding, and the first is `offset` into each row.
template <int Width, int Stride, bool IsWhole>
HWY_NOINLINE void filter_block(const DepthwiseRow& given, int64_t offset, uint32_t inside, float* output, int count) {
  constexpr int kInputs = (kDepthwiseBlock - 1) * Stride + Width;
  const DepthwiseRow row = given;  // which no store can alias
  const Bounds bounds = bounds_of(row.activation);
  for (int64_t next = 0; next < row.channels; next += kLanes) {
    const int64_t channel = std::min(next, row.channels - kLanes);  // the last vector may overlap the one before
    Vec sums[kDepthwiseBlock];
    HWY_UNROLL(8)
    for (Vec& sum : sums) sum = load(row.bias + channel);
    const float* weights = row.weights + channel;
    int64_t start = offset + channel;
    for (int64_t left = row.height; left != 0; --left, start += row.row_step) {
      Vec taps[Width];
      HWY_UNROLL(8)
      for (int k = 0; k < Width; ++k, weights += row.channels) taps[k] = load(weights);
      int64_t at = start;
      HWY_UNROLL(32)
      for (int i = 0; i < kInputs; ++i, at = unforeseen(at + row.input_step)) {
        if (!IsWhole && (inside & 1U << i) == 0) continue;
        const Vec x = in_order(load(row.input + at));
        HWY_UNROLL(8)
        for (int k = 0; k < Width; ++k) {
          const int to = (i - k) / Stride;
          if (i >= k && (i - k) % Stride == 0 && to < kDepthwiseBlock) sums[to] = hn::MulAdd(x, taps[k], sums[to]);
        }
      }
    }
    int64_t at = channel;
    HWY_UNROLL(8)
    for (int i = 0; i < kDepthwiseBlock; ++i, at = unforeseen(at + row.output_step)) {
      if (IsWhole || i < count) store(clamp(sums[i], all(bounds.low), all(bounds.high)), output + at);
    }
  }
}

template <int Width, int Stride>
void filter_blocks(const DepthwiseRow& row) {
  for (int64_t first = 0; first < row.count; first += kDepthwiseBlock) {
    const auto count = static_cast<int>(std::min<int64_t>(kDepthwiseBlock, row.count - first));
    const int64_t start = first * Stride - row.padding;
    const int64_t reach = (count - 1) * Stride + Width;
    const int64_t begin = std::clamp<int64_t>(-start, 0, reach);
    const int64_t end = std::clamp<int64_t>(row.input_count - start, begin, reach);
    const bool is_whole = count == kDepthwiseBlock && end - begin == reach;
    float* output = row.output + first * row.output_step;
    (is_whole ? filter_block<Width, Stride, true> : filter_block<Width, Stride, false>)(row, start * row.input_step,
                                                                                        (1U << end) - (1U << begin),
                                                                                        output, count);
    if (row.output_step == row.channels) {
      second_pass(row.activation, {output, output, count * row.channels, 1, 0});
    } else {
      second_pass(row.activation, {output, output, row.channels, count, row.output_step});
    }
  }
}

inline DepthwiseKernel find_depthwise(int64_t width, int64_t stride, int64_t channels) {
  if (channels < kLanes || stride > 2) return nullptr;
  if (width == 3) return stride == 1 ? filter_blocks<3, 1> : filter_blocks<3, 2>;
  if (width == 5) return stride == 1 ? filter_blocks<5, 1> : filter_blocks<5, 2>;
  return width == 7 && stride == 1 ? filter_blocks<7, 1> : nullptr;
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
