// The geometry of Slice and Pad.
#pragma once

#include <algorithm>
#include <cstdint>

#include "tenon/sdk/shape.hpp"

namespace tenon::sdk {

struct SliceAxis {
  int64_t start = 0;
  int64_t step = 1;
  int64_t count = 0;  // kUnknown where the dimension is
};

inline SliceAxis slice_axis(int64_t size, int64_t start, int64_t end, int64_t step) {
  if (step == 0) invalid("a step is zero");
  if (size <= 0) return {0, 1, size};
  step = std::clamp(step, -size, size);
  if (start < 0) start += size;
  if (end < 0) end += size;
  start = std::clamp<int64_t>(start, 0, step > 0 ? size : size - 1);
  const int64_t span = step > 0 ? std::clamp<int64_t>(end, 0, size) - start  //
                                : start - std::clamp<int64_t>(end, -1, size - 1);
  return {start, step, span > 0 ? ceil_div(span, step > 0 ? step : -step) : 0};
}

// One entry for each axis of `dims`. `axes` and `steps` are empty when absent.
inline SmallVector<SliceAxis> slice_axes(DimsView dims, DimsView starts, DimsView ends, DimsView axes, DimsView steps) {
  const size_t count = starts.size();
  if (ends.size() != count || (!axes.empty() && axes.size() != count) || (!steps.empty() && steps.size() != count)) {
    invalid("starts ", starts, ", ends ", ends, ", axes ", axes, " and steps ", steps, " differ in length");
  }
  axis_set(axes, dims.size());
  SmallVector<SliceAxis> result;
  for (const int64_t dim : dims) result.push_back({0, 1, dim});
  for (size_t i = 0; i < count; ++i) {
    const size_t axis = normalize_axis(axes.empty() ? static_cast<int64_t>(i) : axes[i], dims.size());
    result[axis] = slice_axis(dims[axis], starts[i], ends[i], steps.empty() ? 1 : steps[i]);
  }
  return result;
}

struct PadAxis {
  int64_t before = 0;  // a negative amount crops
  int64_t after = 0;
};

// One entry for each of `rank` axes. `axes` is empty when absent.
inline SmallVector<PadAxis> pad_axes(size_t rank, DimsView pads, DimsView axes) {
  const size_t count = axes.empty() ? rank : axes.size();
  if (pads.size() != 2 * count) invalid("expected ", 2 * count, " pads, got ", pads);
  if (std::ranges::any_of(pads, [](int64_t pad) { return pad < -kMaxElements || pad > kMaxElements; })) {
    invalid("the pads ", pads, " are too large");
  }
  axis_set(axes, rank);
  SmallVector<PadAxis> result(rank);
  for (size_t i = 0; i < count; ++i) {
    result[axes.empty() ? i : normalize_axis(axes[i], rank)] = {pads[i], pads[count + i]};
  }
  return result;
}

// Which of `size` elements appears at `position`, in any mode of Pad but "constant".
inline int64_t padding_source(std::string_view mode, int64_t position, int64_t size) {
  if (mode == "edge" || size == 1) return std::clamp<int64_t>(position, 0, size - 1);
  const int64_t period = mode == "wrap" ? size : 2 * size - 2;
  const int64_t phase = (position % period + period) % period;
  return phase < size ? phase : period - phase;
}

}  // namespace tenon::sdk
