// The shapes of the ops that join, cut, gather and scatter. A dimension may be kUnknown.
#pragma once

#include "tenon/sdk/shape.hpp"

namespace tenon::sdk {

// A row-major tensor seen from one axis, as [outer, size, inner]. Its dimensions are known.
struct AroundAxis {
  int64_t outer;
  int64_t size;
  int64_t inner;

  // The lines along the axis, and the offset of one's first element.
  int64_t lines() const { return outer * inner; }
  int64_t start_of(int64_t line) const { return line / inner * size * inner + line % inner; }
};

inline AroundAxis around_axis(DimsView dims, int64_t axis) {
  const size_t at = normalize_axis(axis, dims.size());
  return {element_count(dims.first(at)), dims[at], element_count(dims.subspan(at + 1))};
}

inline Dims concat_shape(DimsView a, DimsView b, size_t axis) {
  Dims result = a;
  bool fits = a.size() == b.size();
  for (size_t i = 0; fits && i < a.size(); ++i) {
    fits = i == axis || may_equal(a[i], b[i]);
    result[i] = std::max(a[i], b[i]);
  }
  if (!fits) invalid("can't join ", shape_text(a), " and ", shape_text(b), " along axis ", axis);
  result[axis] = a[axis] == kUnknown || b[axis] == kUnknown ? kUnknown : a[axis] + b[axis];
  element_count(result);
  return result;
}

// The sizes that cut an axis into `count` equal parts, of which the last may be shorter.
inline Dims equal_parts(int64_t size, size_t count) {
  if (size == kUnknown) return Dims(count, kUnknown);
  const auto parts = static_cast<int64_t>(count);
  Dims sizes(count, ceil_div(size, parts));
  sizes.back() = size - sizes[0] * (parts - 1);
  if (sizes.back() < 0) invalid("can't split an axis of ", size, " into ", count, " parts");
  return sizes;
}

inline void check_parts(int64_t size, DimsView parts) {
  int64_t left = size;
  for (const int64_t part : parts) left = part < 0 ? -1 : std::max<int64_t>(left, -1) - part;
  if (left != 0) invalid("the sizes ", parts, " don't add up to ", size);
}

// The data's axes, as GatherND and ScatterND divide them. The spans point into the arguments of index_tuples.
struct IndexTuples {
  DimsView batch;   // shared with the indices
  DimsView picked;  // one index of a tuple for each
  DimsView slice;   // copied whole
  DimsView tuples;  // the indices' axes between the batch and the last

  // Of GatherND's result, and of ScatterND's updates.
  Dims shape() const {
    Dims dims = batch;
    dims.append(tuples);
    dims.append(slice);
    return dims;
  }

  // Which slice of its batch a tuple picks. `index(k)` gives the tuple's entries, which are checked.
  template <class Index>
  int64_t slice_number(const Index& index) const {
    int64_t number = 0;
    for (size_t k = 0; k < picked.size(); ++k) number = number * picked[k] + normalize_index(index(k), picked[k]);
    return number;
  }
};

// The last dimension of `indices` is known.
inline IndexTuples index_tuples(DimsView data, DimsView indices, int64_t batch_dims = 0) {
  const auto batch = static_cast<size_t>(batch_dims);
  if (batch >= std::min(data.size(), indices.size())) invalid("batch_dims is out of range");
  const auto length = static_cast<size_t>(indices.back());
  if (batch + length > data.size() || !std::ranges::equal(data.first(batch), indices.first(batch), may_equal))
    invalid("indices of shape ", shape_text(indices), " are no tuples that index ", shape_text(data));
  return {indices.first(batch), data.subspan(batch, length), data.subspan(batch + length),
          indices.subspan(batch, indices.size() - 1 - batch)};
}

// The result of summing `data` into `count` segments. The ids have the shape of its first axes.
inline Dims segment_shape(DimsView data, DimsView ids, int64_t count) {
  if (ids.size() > data.size() || !std::ranges::equal(ids, data.first(ids.size()), may_equal))
    invalid("the segment ids ", shape_text(ids), " are not the first axes of ", shape_text(data));
  Dims result{count};
  result.append(data.subspan(ids.size()));
  return result;
}

}  // namespace tenon::sdk
