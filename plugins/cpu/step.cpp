#include "step.hpp"

#include "tenon/sdk/memory.hpp"

namespace tenon::cpu {

View View::of(void* data, tenon_dtype dtype, DimsView dims, Layout layout) {
  View view{static_cast<std::byte*>(data), dtype, dims, sdk::dense_strides(dims)};
  if (layout == Layout::kChannelsLast) {
    for (size_t axis = 2; axis < dims.size(); ++axis) view.strides[axis] *= dims[1];
    view.strides[1] = 1;
  }
  return view;
}

View View::broadcast_to(DimsView target) const {
  return {data, dtype, target, sdk::broadcast_strides(dims, strides, target.size())};
}

View& View::narrow(size_t axis, int64_t start, int64_t count, int64_t step) {
  if (count != 0 && data != nullptr) data += start * strides[axis] * static_cast<int64_t>(sdk::dtype_size(dtype));
  dims[axis] = count;
  strides[axis] *= step;
  return *this;
}

Dims Frame::integers(Slot slot) const {
  Dims values(slot ? static_cast<size_t>(count(slot)) : 0);
  for (size_t i = 0; i < values.size(); ++i) values[i] = sdk::load_as<int64_t>(slot.dtype, data(slot), i);
  return values;
}

std::byte* Scratch::take_bytes(DimsView dims, size_t element_size) {
  std::byte* start = memory_ != nullptr ? memory_ + bytes_ : nullptr;
  bytes_ += sdk::round_up(static_cast<size_t>(element_count(dims)) * element_size, sdk::kAlignment);
  return start;
}

}  // namespace tenon::cpu
