#include "patches.hpp"

namespace tenon::cpu {

bool needs_padding(const sdk::Window& window) {
  return std::ranges::any_of(window, [](const sdk::WindowAxis& axis) {
    return axis.pad_before != 0 || (axis.output - 1) * axis.stride + axis.extent() > axis.input;
  });
}

Dims reach_of(DimsView input, const sdk::Window& window) {
  Dims reach = input.first(2);
  for (const sdk::WindowAxis& axis : window) reach.push_back((axis.output - 1) * axis.stride + axis.extent());
  return reach;
}

std::pair<View, View> fill_padding(const Context& context, View x, const sdk::Window& window, const void* element,
                                   View copy) {
  for (size_t i = 0; i < window.size(); ++i) {
    const size_t axis = i + 2;
    const int64_t size = copy.dims[axis];
    const int64_t begin = std::min(window[i].pad_before, size);
    const int64_t count = std::min(window[i].input, size - begin);
    if (begin != 0) fill(context, element, View(copy).narrow(axis, 0, begin));
    if (begin + count != size) fill(context, element, View(copy).narrow(axis, begin + count, size - begin - count));
    copy.narrow(axis, begin, count);
    x.narrow(axis, 0, count);
  }
  return {x, copy};
}

Loop window_loop(const View& x, const sdk::Window& window) {
  Dims rows{x.dims[0]};
  Dims steps{x.strides[0]};
  for (size_t i = 0; i < window.size(); ++i) {
    rows.push_back(window[i].output);
    steps.push_back(window[i].stride * x.strides[i + 2]);
  }
  return {rows, {sdk::dense_strides(rows), steps}};
}

Patches::Patches(View x, sdk::Window window, const WeightShape& shape, Scratch& scratch)
    : x_(std::move(x)),
      window_(std::move(window)),
      shape_(shape),
      words_(x_),
      copies_(x_.strides[1] != 1 || shape.element_bytes != 4 || needs_padding(window_)),
      segments_(scratch.take<Segment>(Dims{shape.taps})) {
  const Dims reach = reach_of(Dims{x_.dims[0], shape.matrices * shape.words()}, window_);
  if (copies_) words_ = View::of(scratch.take<float>(reach), TENON_F32, reach, Layout::kChannelsLast);
}

LeftSide Patches::gather(const Context& context) const {
  if (copies_) {
    const auto [from, inside] = fill_padding(context, x_, window_, nullptr, words_);
    shape_.element_bytes == 4 ? copy(context, from, inside) : convert(context, from, inside);
  }
  int64_t fresh = shape_.words();
  for (const sdk::WindowAxis& axis : window_) fresh *= std::min(axis.stride, axis.kernel);
  return {.batch = Loop(Dims{shape_.matrices}, {Dims{shape_.columns}, Dims{shape_.words()}, Dims{1}}),
          .rows = window_loop(words_, window_),
          .a = words_.as<float>(),
          .segments = list_segments(),
          .fresh_per_row = fresh};
}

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
      kernels.floats_to_bf16(from.as<float>() + at[1] + i * step[1], length, to.as<float>() + at[0] + i * step[0]);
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
