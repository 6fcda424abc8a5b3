#include "windows.hpp"

namespace tenon::cpu {

WindowWalk::WindowWalk(const Context& context, NodeView node, DimsView input, DimsView kernel, Scratch& scratch)
    : context_(context),
      window_(sdk::sliding_window(node, input.subspan(2), kernel)),
      channels_(input[1]),
      row_count_(input[0]) {
  for (const sdk::WindowAxis& axis : window_) {
    most_taps_ *= std::clamp<int64_t>(axis.input, 1, axis.kernel);
    if (&axis != &window_.back()) row_count_ *= axis.output;
  }
  // Whole pairs of cache lines, so that workers don't share any.
  tap_stride_ = sdk::round_up<int64_t>(most_taps_, 128 / sizeof(Tap));
  taps_ = scratch.take<Tap>(Dims{context.worker_count(), tap_stride_});
}

Run WindowWalk::run_at(int64_t row, int64_t x, int64_t stop, int64_t origin, Tap* taps) const {
  Run run{.padded_taps = 1, .first = row * window_.back().output + x, .count = 1};
  size_t count = 1;
  taps[0] = {0, 0};
  int64_t input_stride = channels_;
  int64_t kernel_stride = 1;
  // From the last axis to the first, each repeats the list so far for each of its taps.
  for (size_t i = window_.size(); i-- > 0;) {
    const sdk::WindowAxis& axis = window_[i];
    const bool is_last = i + 1 == window_.size();
    const int64_t start = (is_last ? x : row % axis.output) * axis.stride - axis.pad_before;
    if (!is_last) row /= axis.output;
    const int64_t begin = taps_before(axis, start, 0);
    const int64_t end = taps_before(axis, start, axis.input);
    for (int64_t k = end - 1; k >= begin; --k) {
      Tap* block = taps + static_cast<size_t>(k - begin) * count;
      const Tap shift{(start + k * axis.dilation) * input_stride, k * kernel_stride};
      for (size_t t = 0; t < count; ++t) block[t] = {taps[t].offset + shift.offset, taps[t].index + shift.index};
    }
    count *= static_cast<size_t>(end - begin);
    run.padded_taps *= taps_before(axis, start, axis.input + axis.pad_after);
    if (is_last && end - begin == axis.kernel) {
      run.count = std::min((axis.input - axis.extent() - start) / axis.stride + 1, stop - x);
    }
    input_stride *= axis.input;
    kernel_stride *= axis.kernel;
  }
  for (size_t t = 0; t < count; ++t) taps[t].offset += row * input_stride - origin;
  run.taps = {taps, count};
  return run;
}

}  // namespace tenon::cpu
