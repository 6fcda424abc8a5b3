// Ops that fold axes, or scan one. They read their input in whatever layout it has.
#include "op_table.hpp"
#include "spatial_mean.hpp"
#include "strided.hpp"
#include "tenon/sdk/arithmetic.hpp"
#include "tenon/sdk/indexing.hpp"

namespace tenon::cpu {
namespace {

namespace scalar = sdk::scalar;

// f32 is summed in f64, so that the error doesn't grow with the length.
template <class T>
using Wide =
    std::conditional_t<std::is_floating_point_v<T>, double, std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>;

template <Fold Kind, class T>
Wide<T> identity(tenon_dtype dtype) {
  using Limits = std::numeric_limits<T>;
  if (Kind == Fold::kMax) return Limits::has_infinity ? -static_cast<Wide<T>>(Limits::infinity()) : Limits::lowest();
  if (Kind == Fold::kMin && dtype != TENON_BOOL) return Limits::has_infinity ? Limits::infinity() : Limits::max();
  return Kind == Fold::kProduct || Kind == Fold::kMin ? 1 : 0;
}

template <Fold Kind, class T>
T fold(T a, T b) {
  if constexpr (Kind == Fold::kMax) return scalar::maximum(a, b);
  if constexpr (Kind == Fold::kMin) return scalar::minimum(a, b);
  return Kind == Fold::kProduct ? scalar::multiply(a, b) : scalar::add(a, b);
}

struct Split {
  Loop kept;    // its operands are the input and the output
  Loop folded;  // the input alone
  const Context& context;
};

Split split_axes(const Context& context, const View& x, const sdk::AxisSet& axes) {
  Dims kept = x.dims;
  Dims folded = x.dims;
  for (size_t i = 0; i < axes.size(); ++i) (axes[i] != 0 ? kept : folded)[i] = 1;
  return {Loop(kept, {x.strides, sdk::dense_strides(kept)}), Loop(folded, {x.strides}), context};
}

// Several results at once, which makes the loads contiguous or at least independent.
constexpr int64_t kMostTogether = 64;

template <Fold Kind, class T>
void fold_together(const Split& axes, const View& x, void* y, const Offsets& at, int64_t width) {
  const Offsets step = axes.kept.inner().strides;
  const int64_t length = axes.folded.count();
  std::array<Wide<T>, kMostTogether> storage{};
  Wide<T>* results = storage.data();
  std::fill_n(results, width, identity<Kind, T>(x.dtype));
  const Kernels& kernels = axes.context.kernels();
  const auto fold_piece = [&](const Offsets& row, int64_t count) {
    if constexpr (std::is_same_v<T, float> && Kind != Fold::kProduct) {
      const float* first = x.as<float>() + at[0] + row[0];
      const int64_t stride = axes.folded.inner().strides[0];
      if (stride == 1 && count >= 16) {
        for (int64_t i = 0; i < width; ++i)
          results[i] = fold<Kind>(results[i], kernels.fold_row(Kind, first + i * step[0], count));
        return;
      }
      if (step[0] == 1 && count >= 4) return kernels.fold_columns(Kind, first, stride, {count, width}, results);
    }
    for (int64_t k = 0; k < count; ++k) {
      const T* from = x.as<T>() + at[0] + row[0] + k * axes.folded.inner().strides[0];
      for (int64_t i = 0; i < width; ++i) results[i] = fold<Kind, Wide<T>>(results[i], from[i * step[0]]);
    }
  };
  axes.context.serial_for(length, [&](int64_t begin, int64_t end) { axes.folded.for_range(begin, end, fold_piece); });
  for (int64_t i = 0; i < width; ++i) {
    if (Kind == Fold::kMean && (length != 0 || std::is_floating_point_v<T>)) results[i] /= static_cast<Wide<T>>(length);
    static_cast<T*>(y)[at[1] + i * step[1]] = static_cast<T>(results[i]);
  }
}

using FoldRow = void (*)(const Split& axes, const View& x, void* y, const Offsets& at, int64_t width);

void for_results(const Frame& frame, const Split& axes, FoldRow row, const View& x, void* y) {
  const Offsets step = axes.kept.inner().strides;
  const int64_t width = step[0] == 1 || axes.folded.count() < 16 ? kMostTogether : 4;
  const int64_t total = axes.kept.count();
  const double cost =
      (x.dtype == TENON_F32 ? 0.25 : 2) * static_cast<double>(width) * static_cast<double>(axes.folded.count() + 1);
  frame.parallel_for(ceil_div(total, width), cost, [&](int64_t begin, int64_t end, int64_t) {
    axes.kept.for_range(begin * width, std::min(end * width, total), [&](const Offsets& at, int64_t count) {
      for (int64_t i = 0; i < count; i += width)
        row(axes, x, y, {at[0] + i * step[0], at[1] + i * step[1]}, std::min(width, count - i));
    });
  });
}

void add_reduce(Builder& builder, NodeView node, FoldRow row) {
  const Slot x = builder.read_as_is(node.input(0));
  const Slot axes = builder.read(node.input(1));
  const Slot y = builder.write(node.output());
  builder.add_step([=, noop = node.integer("noop_with_empty_axes") != 0](const Frame& frame) {
    const View input = frame.view(x);
    for_results(frame, split_axes(frame, input, sdk::reduced_axes(frame.integers(axes), input.dims.size(), noop)), row,
                input, frame.data(y));
  });
}

template <Fold Kind>
void build_reduce(Builder& builder, NodeView node) {
  if (Kind == Fold::kMean && build_spatial_mean(builder, node)) return;
  add_reduce(builder, node, visit_number(builder.graph().dtype(node.output()), []<class T>(T) -> FoldRow {
               return fold_together<Kind, T>;
             }));
}

// As in NumPy, a NaN beats any number.
template <class T, bool Largest, bool Last>
void find_extremes(const Split& axes, const View& x, void* y, const Offsets& at, int64_t width) {
  const auto beats = [](T a, T b) { return (Largest ? a > b : a < b) || (std::isnan(a) && !std::isnan(b)); };
  const Offsets step = axes.kept.inner().strides;
  const int64_t stride = axes.folded.inner().strides[0];
  for (int64_t i = 0; i < width; ++i) {
    const T* line = x.as<T>() + at[0] + i * step[0];
    int64_t best = 0;
    axes.context.serial_for(axes.folded.inner().size, [&](int64_t begin, int64_t end) {
      for (int64_t k = begin; k < end; ++k) {
        if (Last ? !beats(line[best * stride], line[k * stride]) : beats(line[k * stride], line[best * stride]))
          best = k;
      }
    });
    static_cast<int64_t*>(y)[at[1] + i * step[1]] = best;
  }
}

template <bool Largest>
void build_arg(Builder& builder, NodeView node) {
  const Slot x = builder.read_as_is(node.input(0));
  const Slot y = builder.write(node.output());
  const FoldRow row = visit_number(x.dtype, [&]<class T>(T) -> FoldRow {
    return node.integer("select_last_index") != 0 ? find_extremes<T, Largest, true> : find_extremes<T, Largest, false>;
  });
  builder.add_step([=, axis = node.integer("axis")](const Frame& frame) {
    const View input = frame.view(x);
    for_results(frame, split_axes(frame, input, sdk::axis_set(Dims{axis}, input.dims.size())), row, input,
                frame.data(y));
  });
}

template <Fold Kind, class T>
void scan(const Context& context, const T* x, T* y, int64_t stride, int64_t length, bool exclusive) {
  Wide<T> total = Kind == Fold::kProduct ? 1 : 0;
  context.serial_for(length, [&](int64_t begin, int64_t end) {
    for (int64_t k = begin; k < end; ++k) {
      const auto next = fold<Kind, Wide<T>>(total, x[k * stride]);
      y[k * stride] = static_cast<T>(exclusive ? total : next);
      total = next;
    }
  });
}

template <Fold Kind>
void build_scan(Builder& builder, NodeView node) {
  const Slot x = builder.read(node.input(0));
  const Slot axis_slot = builder.read(node.input(1));
  const Slot y = builder.write(node.output());
  builder.add_step(
      [=, exclusive = node.integer("exclusive") != 0, reverse = node.integer("reverse") != 0](const Frame& frame) {
        const sdk::AroundAxis axis = sdk::around_axis(frame.dims(x), frame.integers(axis_slot)[0]);
        frame.parallel_for(axis.lines(), 4 * static_cast<double>(axis.size), [&](int64_t begin, int64_t end, int64_t) {
          for (int64_t line = begin; line < end; ++line) {
            const int64_t start = axis.start_of(line) + (reverse ? axis.size - 1 : 0) * axis.inner;
            visit_number(x.dtype, [&]<class T>(T) {
              scan<Kind>(frame, frame.data<T>(x) + start, frame.data<T>(y) + start, reverse ? -axis.inner : axis.inner,
                         axis.size, exclusive);
            });
          }
        });
      });
}

}  // namespace

void add_reduction_ops(OpTable& table) {
  table["ReduceSum"] = {13, no_half, build_reduce<Fold::kSum>};
  table["ReduceMean"] = {18, no_half, build_reduce<Fold::kMean>};
  table["ReduceProd"] = {18, no_half, build_reduce<Fold::kProduct>};
  table["ReduceMax"] = {20, no_half, build_reduce<Fold::kMax>};
  table["ReduceMin"] = {20, no_half, build_reduce<Fold::kMin>};
  table["ArgMax"] = {13, no_half, build_arg<true>};
  table["ArgMin"] = {13, no_half, build_arg<false>};
  table["CumSum"] = {14, no_half, build_scan<Fold::kSum>};
  table["CumProd"] = {26, no_half, build_scan<Fold::kProduct>};
}

}  // namespace tenon::cpu
