#include "depthwise.hpp"

namespace tenon::cpu {

DepthwiseFilter::DepthwiseFilter(const Context& context, NodeView node, DimsView input, DimsView kernel,
                                 Scratch& scratch)
    : context_(context),
      walk_(context, node, input, kernel, scratch),
      batch_(input[0]),
      channels_(input[1]),
      down_(kernel.size() == 2 ? walk_.window()[0] : sdk::WindowAxis{.input = 1, .output = 1}),
      across_(walk_.window().back()),
      input_row_size_(channels_),
      output_row_size_(channels_) {
  for (size_t i = kernel.size() == 2 ? 1 : 0; i < kernel.size(); ++i) {
    input_row_size_ *= walk_.window()[i].input;
    output_row_size_ *= walk_.window()[i].output;
  }
  // A dilated row is several interleaved ones, which must not be too short.
  if (kernel.size() <= 2 && (across_.dilation == 1 || (across_.stride == 1 && across_.output > 4 * across_.dilation)))
    kernel_ = context.kernels().find_depthwise(across_.kernel, across_.stride, channels_);
}

RowRange DepthwiseFilter::rows_read(RowRange written) const {
  const int64_t image = written.begin / down_.output;
  const auto input_row = [&](int64_t row, int64_t reach) {
    const int64_t y = (row - image * down_.output) * down_.stride + reach - down_.pad_before;
    return image * down_.input + std::clamp<int64_t>(y, 0, down_.input);
  };
  return {input_row(written.begin, 0), input_row(written.end - 1, down_.extent())};
}

void DepthwiseFilter::run_row(const Work& work, int64_t row, int64_t first_read, float* y) const {
  const int64_t top = row % down_.output * down_.stride - down_.pad_before;
  const int64_t begin = taps_before(down_, top, 0);
  const int64_t height = taps_before(down_, top, down_.input) - begin;
  const int64_t first = row / down_.output * down_.input + top + begin * down_.dilation - first_read;
  const float* x = work.x + (height != 0 ? first * input_row_size_ : 0);
  const int64_t step = across_.dilation;
  for (int64_t phase = 0; phase < step; ++phase) {
    const int64_t start = phase - across_.pad_before;
    const int64_t padding = start < 0 ? ceil_div(-start, step) : 0;
    const int64_t inside = std::min(start + padding * step, across_.input);
    kernel_({.input = x + inside * channels_,
             .height = height,
             .row_step = down_.dilation * input_row_size_,
             .input_count = ceil_div(across_.input - inside, step),
             .input_step = step * channels_,
             .padding = padding,
             .bias = work.weights,
             .weights = work.weights + (1 + begin * across_.kernel) * channels_,
             .channels = channels_,
             .output = y + phase * channels_,
             .count = ceil_div(across_.output - phase, step),
             .output_step = step * channels_,
             .activation = work.activation});
  }
}

void DepthwiseFilter::run_band(const Work& work, RowRange written, int64_t worker) const {
  const int64_t first_read = rows_read(written).begin;
  if (kernel_ != nullptr) {
    for (int64_t row = written.begin; row < written.end; ++row)
      run_row(work, row, first_read, work.y + (row - written.begin) * output_row_size_);
    return;
  }
  const int64_t lines = output_row_size_ / channels_ / across_.output;
  walk_.for_band(written.begin * lines, written.end * lines, first_read * input_row_size_, worker, [&](const Run& run) {
    context_.kernels().depthwise(walk_.locate(run, work.x, work.y), work.weights, work.activation);
  });
}

void DepthwiseFilter::run(const Work& work) const {
  const int64_t rows = batch_ * down_.output;
  if (kernel_ == nullptr || rows < context_.worker_count()) {
    return walk_.for_each([&](const Run& run) {
      context_.kernels().depthwise(walk_.locate(run, work.x, work.y), work.weights, work.activation);
    });
  }
  const auto cost = static_cast<double>(output_row_size_ * down_.kernel * across_.kernel) / 8;
  context_.parallel_for(rows, cost, [&](int64_t begin, int64_t end, int64_t) {
    for (int64_t row = begin; row < end; ++row) run_row(work, row, 0, work.y + row * output_row_size_);
  });
}

}  // namespace tenon::cpu
