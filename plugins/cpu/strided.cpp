#include "strided.hpp"

#include <cstring>

namespace tenon::cpu {
namespace {

template <class T>
void copy_rows(const Context& context, const Loop& loop, const std::byte* from, T* to) {
  const int64_t to_step = loop.inner().strides[0];
  const int64_t from_step = loop.inner().strides[1];
  loop.for_all(context, from_step == 1 ? 0.1 * sizeof(T) : 1, [=](const Offsets& at, int64_t count) {
    const std::byte* source = from + at[1] * static_cast<int64_t>(sizeof(T));
    T* target = to + at[0];
    if (to_step == 1 && from_step == 1) {
      std::memcpy(target, source, static_cast<size_t>(count) * sizeof(T));
    } else if (to_step == 1 && from_step == 0 && sdk::load<T>(source, 0) == T{}) {
      std::memset(target, 0, static_cast<size_t>(count) * sizeof(T));
    } else {
      for (int64_t i = 0; i < count; ++i) {
        target[i * to_step] = sdk::load<T>(source + i * from_step * static_cast<int64_t>(sizeof(T)), 0);
      }
    }
  });
}

// The source is contiguous along one axis and the target along another: square tiles use whole cache lines of both.
template <class T>
void copy_tiles(const Context& context, Loop loop, size_t source_axis, const std::byte* from, T* to) {
  constexpr int64_t kSide = 16;
  constexpr int64_t kMostColumns = 4096;
  const Loop::Axis across = loop.extract(loop.axes().size() - 1);
  const Loop::Axis down = loop.extract(source_axis);
  const int64_t band = std::max(kSide, kSide * kSide / across.size);
  const int64_t bands = ceil_div(down.size, band);
  const int64_t pieces = ceil_div(across.size, kMostColumns);
  const auto cost = static_cast<double>(band * std::min(across.size, kMostColumns));
  context.parallel_for(loop.count() * pieces * bands, cost, [&](int64_t begin, int64_t end, int64_t) {
    for (int64_t item = begin; item < end; ++item) {
      const Offsets at = loop.at(item / bands / pieces);
      const int64_t top = item % bands * band;
      const int64_t left = item / bands % pieces * kMostColumns;
      const Extent extent{std::min(kMostColumns, across.size - left), std::min(band, down.size - top)};
      const int64_t row_step = down.strides[0];
      const std::byte* source = from + (at[1] + top + left * across.strides[1]) * static_cast<int64_t>(sizeof(T));
      T* target = to + at[0] + top * row_step + left * across.strides[0];
      if (sizeof(T) == 4 && across.strides[0] == 1 && extent.rows >= 4) {
        context.kernels().transpose(source, across.strides[1], target, row_step, extent);
        continue;
      }
      for (int64_t column = 0; column < extent.rows; ++column) {
        for (int64_t row = 0; row < extent.count; ++row) {
          target[row * row_step + column * across.strides[0]] =
              sdk::load<T>(source, static_cast<size_t>(row + column * across.strides[1]));
        }
      }
    }
  });
}

}  // namespace

Loop::Loop(DimsView dims, std::initializer_list<DimsView> strides)
    : axes_(sdk::loop_axes<std::tuple_size_v<Offsets>>(dims, {strides.begin(), strides.size()})) {
  if (axes_.empty()) axes_.push_back({});
}

int64_t Loop::count() const {
  int64_t product = 1;
  for (const Axis& axis : axes_) product *= axis.size;
  return product;
}

Loop::Axis Loop::extract(size_t axis) {
  const Axis taken = axes_[axis];
  std::copy(axes_.begin() + axis + 1, axes_.end(), axes_.begin() + axis);
  axes_.pop_back();
  if (axes_.empty()) axes_.push_back({});
  return taken;
}

Offsets Loop::seek(int64_t element, Dims& position) const {
  position.resize(axes_.size());
  Offsets offsets{};
  for (size_t i = axes_.size(); element != 0 && i-- > 0; element /= axes_[i].size) {
    position[i] = element % axes_[i].size;
    for (size_t k = 0; k < offsets.size(); ++k) offsets[k] += position[i] * axes_[i].strides[k];
  }
  return offsets;
}

void Loop::next_row(Dims& position, Offsets& offsets) const {
  const Axis* axis = &axes_.back();
  int64_t* place = &position.back();
  do {
    for (size_t k = 0; k < offsets.size(); ++k) offsets[k] += axis[-1].strides[k] - *place * axis->strides[k];
    *place = 0;
    --axis;
    --place;
  } while (++*place == axis->size);
}

void copy(const Context& context, const View& from, const View& to) {
  const Loop loop(to.dims, {to.strides, from.strides});
  if (loop.count() == 0) return;
  const auto outer = loop.axes().first(loop.axes().size() - 1);
  const auto contiguous = std::ranges::find_if(outer, [](const Loop::Axis& axis) { return axis.strides[1] == 1; });
  visit_size(to.dtype, [&]<class T>(T) {
    if (loop.inner().strides[1] <= 1 || contiguous == outer.end())
      return copy_rows(context, loop, from.data, to.as<T>());
    copy_tiles(context, loop, static_cast<size_t>(contiguous - outer.begin()), from.data, to.as<T>());
  });
}

void fill(const Context& context, const void* element, const View& to) {
  std::array<uint64_t, 2> bits{};
  if (element != nullptr) std::memcpy(&bits, element, sdk::dtype_size(to.dtype));
  copy(context, View::of(&bits, to.dtype, {}).broadcast_to(to.dims), to);
}

}  // namespace tenon::cpu
