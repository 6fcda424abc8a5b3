// Loops over views of one shape and any strides.
#pragma once

#include <array>
#include <initializer_list>

#include "step.hpp"
#include "tenon/sdk/strides.hpp"

namespace tenon::cpu {

// An offset in elements for each operand of a loop.
using Offsets = std::array<int64_t, 4>;

// The axes of a loop, as sdk::loop_axes gives them. There is always at least one.
class Loop {
 public:
  using Axis = sdk::LoopAxis<std::tuple_size_v<Offsets>>;

  Loop(DimsView dims, std::initializer_list<DimsView> strides);

  const Axis& inner() const { return axes_.back(); }
  std::span<const Axis> axes() const { return axes_; }
  int64_t count() const;

  // Takes an axis out of the loop.
  Axis extract(size_t axis);

  // Calls `row(offsets, count)` for each piece of the inner axis within elements [begin, end) of the whole loop.
  template <class Row>
  void for_range(int64_t begin, int64_t end, const Row& row) const {
    if (begin >= end) return;
    Dims position;
    Offsets offsets = seek(begin, position);
    for (;;) {
      const int64_t count = std::min(inner().size - position.back(), end - begin);
      row(offsets, count);
      begin += count;
      if (begin == end) return;
      next_row(position, offsets);
    }
  }

  // The same for every element, shared between threads.
  template <class Row>
  void for_all(const Context& context, double element_cost, const Row& row) const {
    const int64_t total = count();
    context.parallel_for(ceil_div(total, kChunk), kChunk * element_cost, [&](int64_t begin, int64_t end, int64_t) {
      for_range(begin * kChunk, std::min(end * kChunk, total), row);
    });
  }

  // The offsets of one element.
  Offsets at(int64_t element) const {
    Dims position;
    return seek(element, position);
  }

 private:
  static constexpr int64_t kChunk = 256;  // keeps threads off each other's cache lines

  Offsets seek(int64_t element, Dims& position) const;
  void next_row(Dims& position, Offsets& offsets) const;

  sdk::SmallVector<Axis> axes_;
};

// Both have the same shape and type. `from` may be at any alignment.
void copy(const Context& context, const View& from, const View& to);

// Sets every element to the one at `element`, or to zero if that is NULL.
void fill(const Context& context, const void* element, const View& to);

// Calls `visitor(T{})` with a plain type of the same size as `dtype`, for ops that only move elements.
template <class Visitor>
decltype(auto) visit_size(tenon_dtype dtype, const Visitor& visitor) {
  switch (sdk::dtype_size(dtype)) {
    case 1: return visitor(uint8_t{});
    case 2: return visitor(uint16_t{});
    case 4: return visitor(uint32_t{});
    case 8: return visitor(uint64_t{});
    default: return visitor(std::array<uint64_t, 2>{});
  }
}

// The same with the C++ type that computes `dtype`; a bool is a byte.
template <class Visitor>
decltype(auto) visit_number(tenon_dtype dtype, const Visitor& visitor) {
  return sdk::visit_dtype(
      dtype, [&]<class T>(T) { return visitor(std::conditional_t<std::is_arithmetic_v<T>, T, uint8_t>{}); });
}

}  // namespace tenon::cpu
