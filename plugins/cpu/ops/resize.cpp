// Resize, one axis at a time, in the input's layout. To the nearest, that may be of codes.
#include "tenon/sdk/resize.hpp"

#include <utility>

#include "op_table.hpp"
#include "strided.hpp"

namespace tenon::cpu {
namespace {

struct ResizeOperands {
  NodeView node;
  Slot x;
  Slot roi;
  Slot scales;
  Slot sizes;
  Slot y;
};

struct Pass {
  size_t axis = 0;
  sdk::ResizeAxis geometry;
  int32_t* indexes = nullptr;
  float* weights = nullptr;
  View result;
};

class Resize {
 public:
  Resize(const ResizeOperands& op, const Frame& frame, Scratch& scratch) : op_(op), frame_(frame) {
    const auto reals = [&](Slot slot) {
      return slot ? sdk::reals_of(slot.dtype, frame.data(slot), frame.dims(slot)) : sdk::Reals();
    };
    Dims dims = frame.dims(op.x);
    const auto axes = sdk::resize_axes(op.node, dims, reals(op.roi), reals(op.scales), frame.integers(op.sizes));
    for (size_t axis = axes.size(); axis-- > 0;) {
      const sdk::ResizeFilter filter(op.node, axes[axis]);
      if (filter.changes_nothing()) continue;
      if (!passes_.empty()) passes_.back().result = View::of(scratch.take<float>(dims), op.y.dtype, dims, op.y.layout);
      dims[axis] = axes[axis].output;
      const Dims taps{dims[axis], filter.width()};
      passes_.push_back({axis, axes[axis], scratch.take<int32_t>(taps), scratch.take<float>(taps), frame.view(op.y)});
    }
  }

  void run() const {
    View from = frame_.view(op_.x);
    if (passes_.empty()) copy(frame_, from, frame_.view(op_.y));
    for (const Pass& pass : passes_) {
      resample(from, pass);
      from = pass.result;
    }
  }

 private:
  static constexpr int64_t kMostLines = 16;

  // For neighbouring results that have the same taps.
  void blend(const float* x, int64_t stride, std::span<const int32_t> indexes, const float* weights, float* y,
             int64_t count) const {
    std::array<const float*, kMostLines> lines;  // NOLINT(*-member-init): written before they are read
    std::array<float, kMostLines> factors;       // NOLINT(*-member-init)
    size_t used = 0;
    for (size_t k = 0; k < indexes.size() && indexes[k] >= 0; ++k) {
      if (weights[k] == 0) continue;
      lines[used] = x + indexes[k] * stride;
      factors[used++] = weights[k];
    }
    frame_.kernels().blend({lines.data(), used}, factors.data(), y, count);
  }

  // Where each result is one of the input's elements.
  template <class T>
  void pick(const Loop& loop, const View& from, int64_t stride, const Pass& pass) const {
    const Offsets step = loop.inner().strides;
    loop.for_all(frame_, step[2] == 0 ? 0.1 * sizeof(T) : 2, [&, step, stride](const Offsets& at, int64_t count) {
      const T* x = from.as<T>() + at[1];
      const int32_t* indexes = pass.indexes + at[2];
      T* y = pass.result.as<T>() + at[0];
      if (step[1] == 1 && step[2] == 0) return static_cast<void>(std::copy_n(x + *indexes * stride, count, y));
      for (int64_t i = 0; i < count; ++i) y[i] = x[i * step[1] + indexes[i * step[2]] * stride];
    });
  }

  void resample(View from, const Pass& pass) const {
    const sdk::ResizeFilter filter(op_.node, pass.geometry);
    filter.list_taps(pass.indexes, pass.weights);
    const int64_t width = filter.width();
    const int64_t stride = std::exchange(from.strides[pass.axis], 0);
    Dims first_taps(from.dims.size());
    first_taps[pass.axis] = width;
    const Loop loop(pass.result.dims, {pass.result.strides, from.strides, first_taps});
    const Offsets step = loop.inner().strides;
    const float outside = op_.node.real("extrapolation_value");
    if (width == 1 && std::all_of(pass.indexes, pass.indexes + pass.geometry.output, [](int32_t i) { return i >= 0; }))
      return from.dtype == TENON_U8 ? pick<uint8_t>(loop, from, stride, pass) : pick<float>(loop, from, stride, pass);
    loop.for_all(frame_, 2 * static_cast<double>(width), [&](const Offsets& at, int64_t count) {
      if (step[1] == 1 && step[2] == 0 && width <= kMostLines && pass.indexes[at[2]] >= 0) {
        return blend(from.as<float>() + at[1], stride, {pass.indexes + at[2], static_cast<size_t>(width)},
                     pass.weights + at[2], pass.result.as<float>() + at[0], count);
      }
      for (int64_t i = 0; i < count; ++i) {
        const float* line = from.as<float>() + at[1] + i * step[1];
        const int64_t first = at[2] + i * step[2];
        float sum = pass.indexes[first] < 0 ? outside : 0;
        for (int64_t k = first; k < first + width && pass.indexes[k] >= 0; ++k) {
          if (pass.weights[k] != 0) sum += pass.weights[k] * line[pass.indexes[k] * stride];
        }
        pass.result.as<float>()[at[0] + i] = sum;
      }
    });
  }

  const ResizeOperands& op_;
  const Frame& frame_;
  sdk::SmallVector<Pass, 3> passes_;
};

void build_resize(Builder& builder, NodeView node) {
  const Slot x = builder.read_as_is(node.input(0));
  builder.add_job<Resize>(ResizeOperands{node, x, builder.read(node.input(1)), builder.read(node.input(2)),
                                         builder.read(node.input(3)), builder.write(node.output(), x.layout)});
}

}  // namespace

void add_resize_ops(OpTable& table) { table["Resize"] = {19, only_f32, build_resize}; }

}  // namespace tenon::cpu
