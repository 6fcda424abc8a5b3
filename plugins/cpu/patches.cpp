#include "patches.hpp"

namespace tenon::cpu {

Patches::Patches(View x, sdk::Window window, const WeightShape& shape, Scratch& scratch)
    : x_(std::move(x)),
      window_(std::move(window)),
      shape_(shape),
      words_(x_),
      copies_(x_.strides[1] != 1 || shape.element_bytes != 4),
      segments_(scratch.take<Segment>(Dims{shape.taps})) {
  // A copy with the padding in it costs far less than testing each tap, and joins a window's row into one segment.
  Dims reach{x_.dims[0], shape.matrices * shape.words()};
  for (const sdk::WindowAxis& axis : window_) {
    reach.push_back((axis.output - 1) * axis.stride + axis.extent());
    copies_ |= axis.pad_before != 0 || reach.back() > axis.input;
  }
  if (copies_) words_ = View::of(scratch.take<float>(reach), TENON_F32, reach, Layout::kChannelsLast);
}

LeftSide Patches::gather(const Context& context, int32_t zero) const {
  if (copies_) copy_with_padding(context, zero);
  Dims rows{words_.dims[0]};
  Dims steps{words_.strides[0]};
  int64_t fresh = shape_.words();
  for (size_t i = 0; i < window_.size(); ++i) {
    rows.push_back(window_[i].output);
    steps.push_back(window_[i].stride * words_.strides[i + 2]);
    fresh *= std::min(window_[i].stride, window_[i].kernel);
  }
  return {.batch = Loop(Dims{shape_.matrices}, {Dims{shape_.columns}, Dims{shape_.words()}, Dims{1}}),
          .rows = Loop(rows, {sdk::dense_strides(rows), steps}),
          .a = words_.as<float>(),
          .segments = list_segments(),
          .fresh_per_row = fresh};
}

void Patches::copy_with_padding(const Context& context, int32_t zero) const {
  float padding = 0;
  if (shape_.element_bytes == 1) {
    std::array<uint8_t, 4> zeros{};
    zeros.fill(static_cast<uint8_t>(zero));
    context.kernels().bytes_to_words(zeros.data(), shape_.per_word, x_.dtype == TENON_I8 ? 128 : 0, &padding);
  }
  View from = x_;
  View inside = words_;
  for (size_t i = 0; i < window_.size(); ++i) {
    const size_t axis = i + 2;
    const int64_t size = inside.dims[axis];
    const int64_t begin = std::min(window_[i].pad_before, size);
    const int64_t count = std::min(window_[i].input, size - begin);
    fill(context, &padding, View(inside).narrow(axis, 0, begin));
    fill(context, &padding, View(inside).narrow(axis, begin + count, size - begin - count));
    inside.narrow(axis, begin, count);
    from.narrow(axis, 0, count);
  }
  shape_.element_bytes == 4 ? copy(context, from, inside) : convert(context, from, inside);
}

// Signed bytes become unsigned by adding 128.
void Patches::convert(const Context& context, const View& from, const View& to) const {
  Dims groups = to.dims;
  Dims to_strides = to.strides;
  Dims from_strides = from.strides;
  groups[1] = shape_.matrices;
  to_strides[1] = shape_.words();
  from_strides[1] = shape_.channels;
  const Loop loop(groups, {to_strides, from_strides});
  const Offsets step = loop.inner().strides;
  const bool joins = step[0] == shape_.words() && step[1] == shape_.channels && step[1] % shape_.per_word == 0;
  const Kernels& kernels = context.kernels();
  const auto convert_rows = [&](const Offsets& at, int64_t count) {
    const int64_t length = shape_.channels * (joins ? count : 1);
    for (int64_t i = 0; i < (joins ? 1 : count); ++i) {
      float* words = to.as<float>() + at[0] + i * step[0];
      if (from.dtype == TENON_F32) {
        kernels.floats_to_bf16(from.as<float>() + at[1] + i * step[1], length, words);
      } else {
        kernels.bytes_to_words(from.as<uint8_t>() + at[1] + i * step[1], length, from.dtype == TENON_I8 ? 128 : 0,
                               words);
      }
    }
  };
  context.parallel_for(loop.count(), static_cast<double>(shape_.words()) / 4 + 4,
                       [&](int64_t begin, int64_t end, int64_t) { loop.for_range(begin, end, convert_rows); });
}

std::span<const Segment> Patches::list_segments() const {
  Dims kernel;
  Dims steps;
  for (size_t i = 0; i < window_.size(); ++i) {
    kernel.push_back(window_[i].kernel);
    steps.push_back(window_[i].dilation * words_.strides[i + 2]);
  }
  const Loop taps(kernel, {sdk::dense_strides(kernel), steps});
  size_t count = 0;
  taps.for_range(0, taps.count(), [&](const Offsets& at, int64_t length) {
    for (int64_t i = 0; i < length; ++i) {
      const int64_t offset = at[1] + i * taps.inner().strides[1];
      if (count == 0 || segments_[count - 1].offset + segments_[count - 1].length != offset)
        segments_[count++] = {offset, 0};
      segments_[count - 1].length += shape_.words();
    }
  });
  return {segments_, count};
}

View as_rows(const Frame& frame, Slot x) {
  const DimsView dims = frame.dims(x);
  return View::of(frame.data(x), x.dtype, Dims{element_count(dims.first(dims.size() - 1)), dims.back()});
}

}  // namespace tenon::cpu
