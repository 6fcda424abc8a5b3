#include "byte_depthwise.hpp"

#include "elementwise.hpp"

namespace tenon::cpu {

Packings::Packed ByteDepthwise::pack(const Builder& builder, ValueId weights, ValueId zeros, const WeightShape& shape) {
  const GraphView graph = builder.graph();
  const int64_t channels = shape.matrices;
  const size_t bytes = sdk::byte_count(TENON_F32, Dims{shape.taps + 1, channels});
  return builder.packed({shape.key(graph, {weights, zeros}), {}}, bytes, [&](std::byte* to) {
    auto* lines = reinterpret_cast<float*>(to);
    for (int64_t channel = 0; channel < channels; ++channel) {
      const int32_t zero = zero_point_of(graph, zeros, shape, channel);
      lines[channel] = 0;
      for (int64_t tap = 0; tap < shape.taps; ++tap) {
        const auto weight = graph.constant_at<int32_t>(weights, static_cast<size_t>(channel * shape.taps + tap));
        lines[(tap + 1) * channels + channel] = static_cast<float>(weight - zero);
      }
    }
  });
}

ByteDepthwise::ByteDepthwise(const Context& context, NodeView node, DimsView input, DimsView kernel, Scratch& scratch)
    : context_(context),
      filter_(context, node, input, kernel, scratch),
      batch_(input[0]),
      channels_(input[1]),
      taps_(element_count(kernel)) {
  const sdk::WindowAxis& down = filter_.down();
  const int64_t workers = context.worker_count();
  int64_t copies = 1;
  if (batch_ * down.output >= workers && element_count(input) != 0) {
    const int64_t rows = context.settings().cache_bytes / 2 / 4 / filter_.input_row_size();
    const int64_t fitting = std::max<int64_t>((rows - down.extent()) / down.stride, 4);
    height_ = ceil_div(down.output, sdk::round_up(ceil_div(down.output, fitting), ceil_div(workers, batch_)));
    copies = workers;
  }
  const int64_t read =
      height_ != 0 ? std::min((height_ - 1) * down.stride + down.extent(), down.input) : batch_ * down.input;
  input_size_ = sdk::round_up<int64_t>(element_count(Dims{read, filter_.input_row_size()}), 16);
  sums_size_ = sdk::round_up<int64_t>(
      element_count(Dims{height_ != 0 ? 1 : batch_ * down.output, filter_.output_row_size()}), 16);
  inputs_ = scratch.take<float>(Dims{copies, input_size_});
  sums_ = scratch.take<float>(Dims{copies, sums_size_});
}

void ByteDepthwise::run_whole(const uint8_t* x, const Quantization& centred, const float* weights,
                              const Rescaling& how) const {
  dequantize(context_, x, centred, inputs_, batch_ * filter_.down().input * filter_.input_row_size());
  filter_.run({weights, {}, inputs_, sums_});
  const int64_t pixels = batch_ * filter_.down().output * filter_.output_row_size() / channels_;
  context_.parallel_for(pixels, static_cast<double>(channels_) / 2, [&](int64_t begin, int64_t end, int64_t) {
    context_.kernels().rescale(sums_ + begin * channels_, {end - begin, channels_}, how.from(begin, 0));
  });
}

void ByteDepthwise::run(const uint8_t* x, int32_t zero, const float* weights, const Rescaling& how) const {
  const Quantization centred{.zero = zero};
  if (height_ == 0) return run_whole(x, centred, weights, how);
  const Kernels& kernels = context_.kernels();
  const int64_t rows = filter_.down().output;
  const int64_t bands = ceil_div(rows, height_);
  const int64_t row_size = filter_.input_row_size();
  const int64_t pixels = filter_.output_row_size() / channels_;
  const auto cost = static_cast<double>(height_ * filter_.output_row_size() * (taps_ + 8)) / 8;
  context_.parallel_for(batch_ * bands, cost, [&](int64_t begin, int64_t end, int64_t worker) {
    float* inputs = inputs_ + worker * input_size_;
    float* sums = sums_ + worker * sums_size_;
    for (int64_t item = begin; item < end; ++item) {
      const int64_t top = item / bands * rows + item % bands * height_;
      const int64_t bottom = std::min(top + height_, (item / bands + 1) * rows);
      // Each row is converted just before it is first read, and its sums just after they are made.
      const int64_t first = filter_.rows_read({top, bottom}).begin;
      for (int64_t row = top, done = first; row < bottom; ++row) {
        const RowRange read = filter_.rows_read({row, row + 1});
        done = std::max(done, read.begin);
        kernels.dequantize(x + done * row_size, centred, inputs + (done - first) * row_size,
                           (read.end - done) * row_size);
        done = read.end;
        filter_.run_band({weights, {}, inputs + (read.begin - first) * row_size, sums}, {row, row + 1}, worker);
        kernels.rescale(sums, {pixels, channels_}, how.from(row * pixels, 0));
      }
    }
  });
}

}  // namespace tenon::cpu
