// The geometry of the ops that rearrange or turn an image.
#pragma once

#include <cmath>

#include "tenon/sdk/shape.hpp"

namespace tenon::sdk {

// A move of elements in three steps: a reshape to `split`, a transpose by `order`, and a reshape to `result`.
struct Regrouping {
  Dims split;
  Dims order;
  Dims result;
};

namespace detail {

inline void check_blocks(DimsView dims, DimsView block) {
  if (block.size() >= dims.size() || std::ranges::any_of(block, [](int64_t size) { return size < 1; }))
    invalid("the block ", block, " does not suit ", shape_text(dims));
}

}  // namespace detail

// Each place within a block of the axes after the first becomes a batch of its own. `dims` is known, and padded.
inline Regrouping space_to_batch(DimsView dims, DimsView block) {
  detail::check_blocks(dims, block);
  const auto count = static_cast<int64_t>(block.size());
  Regrouping move{{dims[0]}, {}, {dims[0] * element_count(block)}};
  for (size_t i = 0; i < block.size(); ++i) {
    if (dims[i + 1] % block[i] != 0) invalid("blocks of ", block, " don't fill ", shape_text(dims));
    move.split.append(Dims{dims[i + 1] / block[i], block[i]});
    move.result.push_back(dims[i + 1] / block[i]);
  }
  move.split.append(dims.subspan(block.size() + 1));
  move.result.append(dims.subspan(block.size() + 1));
  for (int64_t i = 1; i <= count; ++i) move.order.push_back(2 * i);
  move.order.push_back(0);
  for (int64_t i = 0; i < count; ++i) move.order.push_back(2 * i + 1);
  while (move.order.size() < move.split.size()) move.order.push_back(std::ssize(move.order));
  return move;
}

// The inverse, before cropping.
inline Regrouping batch_to_space(DimsView dims, DimsView block) {
  detail::check_blocks(dims, block);
  if (dims[0] % element_count(block) != 0) invalid("a batch of ", dims[0], " doesn't divide into blocks of ", block);
  Dims result = dims;
  result[0] /= element_count(block);
  for (size_t i = 0; i < block.size(); ++i) result[i + 1] = element_count(Dims{dims[i + 1], block[i]});
  const Regrouping forth = space_to_batch(result, block);
  Dims order(forth.order.size());
  for (size_t i = 0; i < order.size(); ++i) order[static_cast<size_t>(forth.order[i])] = static_cast<int64_t>(i);
  return {permute(forth.split, forth.order), order, result};
}

template <class T>
struct Point {
  T x;
  T y;
};

// Where a pixel of an image that is turned counter-clockwise about `centre` comes from. y grows downward.
template <class T>
Point<T> rotation_source(const Point<T>& pixel, const Point<T>& centre, const T& sine, const T& cosine) {
  const T x = pixel.x - centre.x;
  const T y = pixel.y - centre.y;
  return {x * cosine - y * sine + centre.x, x * sine + y * cosine + centre.y};
}

}  // namespace tenon::sdk
