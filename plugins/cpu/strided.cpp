#include "strided.hpp"

#include <cstring>

namespace tenon::cpu {
namespace {

template <class T>
void copy_rows(const Context& context, Loop loop, const std::byte* from, T* to) {
  constexpr auto kSize = static_cast<int64_t>(sizeof(T));
  constexpr int64_t kShortRow = 4;
  const int64_t to_step = loop.inner().strides[0];
  const int64_t from_step = loop.inner().strides[1];
  const auto copy_row = [=](const std::byte* source, T* target, int64_t count) {
    if (to_step == 1 && from_step == 1 && count > kShortRow) {
      std::memcpy(target, source, static_cast<size_t>(count) * sizeof(T));
    } else if (to_step == 1 && from_step == 0 && sdk::load<T>(source, 0) == T{}) {
      std::memset(target, 0, static_cast<size_t>(count) * sizeof(T));
    } else {
      for (int64_t i = 0; i < count; ++i) target[i * to_step] = sdk::load<T>(source + i * from_step * kSize, 0);
    }
  };
  const double cost = from_step == 1 ? 0.1 * sizeof(T) : 1;
  const int64_t length = loop.inner().size;
  if (length > 1024 || loop.axes().size() == 1) {
    return loop.for_all(context, cost,
                        [=](const Offsets& at, int64_t count) { copy_row(from + at[1] * kSize, to + at[0], count); });
  }
  // Going from one row to the next would cost more than copying it.
  loop.extract(loop.axes().size() - 1);
  const Offsets step = loop.inner().strides;
  context.parallel_for(loop.count(), cost * static_cast<double>(length) + 4, [&](int64_t begin, int64_t end, int64_t) {
    loop.for_range(begin, end, [=](const Offsets& at, int64_t count) {
      for (int64_t i = 0; i < count; ++i)
        copy_row(from + (at[1] + i * step[1]) * kSize, to + at[0] + i * step[0], length);
    });
  });
}

// target[column * down + row * across] = source[row * source_stride + column]
template <class T>
void copy_tile(const Kernels& kernels, const std::byte* source, int64_t source_stride, T* target, int64_t down,
               int64_t across, Extent extent) {
  if (sizeof(T) == 4 && across == 1 && extent.rows >= 4 && extent.count >= 4)
    return kernels.transpose(source, source_stride, target, down, extent);
  if (extent.rows > extent.count) {
    for (int64_t column = 0; column < extent.count; ++column) {
      for (int64_t row = 0; row < extent.rows; ++row)
        target[column * down + row * across] = sdk::load<T>(source, static_cast<size_t>(row * source_stride + column));
    }
    return;
  }
  for (int64_t row = 0; row < extent.rows; ++row) {
    for (int64_t column = 0; column < extent.count; ++column)
      target[column * down + row * across] = sdk::load<T>(source, static_cast<size_t>(row * source_stride + column));
  }
}

// The source is contiguous along one axis and the target along another: square tiles use whole cache lines of both.
template <class T>
void copy_tiles(const Context& context, Loop loop, size_t source_axis, const std::byte* from, T* to) {
  constexpr int64_t kTileSize = 4096;
  constexpr auto kSize = static_cast<int64_t>(sizeof(T));
  const Loop::Axis across = loop.extract(loop.axes().size() - 1);
  const Loop::Axis down = loop.extract(source_axis);
  const int64_t rows = std::min(across.size, std::max<int64_t>(kTileSize / down.size / 16 * 16, 64));
  const int64_t band = std::min(down.size, std::max<int64_t>(kTileSize / rows / 16 * 16, 16));
  const int64_t bands = ceil_div(down.size, band);
  const int64_t tiles = ceil_div(across.size, rows) * bands;
  const auto copy_one = [&](int64_t source, int64_t target, int64_t left, int64_t top) {
    copy_tile(context.kernels(), from + (source + top + left * across.strides[1]) * kSize, across.strides[1],
              to + target + top * down.strides[0] + left * across.strides[0], down.strides[0], across.strides[0],
              {std::min(rows, across.size - left), std::min(band, down.size - top)});
  };
  const Offsets step = loop.inner().strides;
  context.parallel_for(loop.count() * tiles, static_cast<double>(band * rows + 10),
                       [&](int64_t begin, int64_t end, int64_t) {
                         if (tiles == 1) {
                           return loop.for_range(begin, end, [&](const Offsets& at, int64_t count) {
                             for (int64_t i = 0; i < count; ++i)
                               copy_one(at[1] + i * step[1], at[0] + i * step[0], 0, 0);
                           });
                         }
                         for (int64_t item = begin; item < end; ++item) {
                           const Offsets at = loop.at(item / tiles);
                           copy_one(at[1], at[0], item % tiles / bands * rows, item % bands * band);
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
