// Each composite op in terms of core ops, for backends that decline it.
#include <numbers>
#include <numeric>

#include "base/error.hpp"
#include "graph/rewriter.hpp"

namespace tenon::core::lowerings {
namespace {

Dims axes_from(int64_t first, int64_t end) {
  Dims axes(static_cast<size_t>(std::max<int64_t>(end - first, 0)));
  std::iota(axes.begin(), axes.end(), first);
  return axes;
}

ValueId with_scalar(Rewriter& r, const char* op, ValueId x, double scalar) {
  return r.op(op, {x, r.scalar(scalar, x)});
}

ValueId fold(Rewriter& r, const char* op, ValueId x, ValueId axes) {
  return r.op(op, {x, axes}, {Attribute::of_integer("noop_with_empty_axes", 1)});
}

// The axes of the first input from `first` on. Where the model doesn't tell the rank, each run works them out.
ValueId trailing_axes(Rewriter& r, int64_t first) {
  const ValueId x = r.input(0);
  if (first < 0 || r.is_ranked(x)) return r.integers(axes_from(first, first < 0 ? 0 : r.rank(x)));
  const ValueId rank = r.op("Size", {r.op("Shape", {x})});
  return r.op("Range", {r.scalar(static_cast<double>(first), rank), rank, r.scalar(1, rank)});
}

ValueId prepend(Rewriter& r, int64_t first, ValueId list) {
  return r.op("Concat", {r.integers(Dims{first}), list}, {Attribute::of_integer("axis", 0)});
}

ValueId unit_ramp(Rewriter& r, ValueId x, double slope, double offset) {
  const ValueId line = with_scalar(r, "Add", with_scalar(r, "Mul", x, slope), offset);
  return r.op("Clip", {line, r.scalar(0, x), r.scalar(1, x)});
}

ValueId sum_of_inputs(Rewriter& r) {
  ValueId total = r.input(0);
  for (size_t i = 1; i < r.node().inputs.size(); ++i) total = r.op("Add", {total, r.input(i)});
  return total;
}

// ReduceSum over the original's axes.
ValueId reduce_sum(Rewriter& r, ValueId x) { return r.op("ReduceSum", {x, r.input(1)}, r.node().attributes); }

ValueId below_maximum(Rewriter& r, ValueId axes) {
  return r.op("Sub", {r.input(0), fold(r, "ReduceMax", r.input(0), axes)});
}

// Integers take a fractional factor through f64.
ValueId scaled(Rewriter& r, ValueId x, float factor) {
  if (factor == 1) return x;
  const tenon_dtype dtype = r.dtype(x);
  const bool exact = sdk::is_float(dtype) || (factor >= 0 && factor == std::trunc(factor));
  return r.cast(with_scalar(r, "Mul", r.cast(x, exact ? dtype : TENON_F64), factor), dtype);
}

}  // namespace

void leaky_relu(Rewriter& r) {
  const ValueId x = r.input(0);
  r.result(r.op("Where", {with_scalar(r, "Less", x, 0), with_scalar(r, "Mul", x, r.node().real("alpha")), x}));
}

void hard_sigmoid(Rewriter& r) { r.result(unit_ramp(r, r.input(0), r.node().real("alpha"), r.node().real("beta"))); }

void hard_swish(Rewriter& r) { r.result(r.op("Mul", {r.input(0), unit_ramp(r, r.input(0), 1.0 / 6, 0.5)})); }

void gelu(Rewriter& r) {
  const ValueId x = r.input(0);
  ValueId curve = kNoValue;
  if (r.node().text("approximate") == "tanh") {
    const ValueId factor = with_scalar(r, "Add", with_scalar(r, "Mul", r.op("Mul", {x, x}), 0.044715), 1);
    curve = r.op("Tanh", {with_scalar(r, "Mul", r.op("Mul", {x, factor}), std::sqrt(2 / std::numbers::pi))});
  } else {
    curve = r.op("Erf", {with_scalar(r, "Div", x, std::numbers::sqrt2)});
  }
  r.result(r.op("Mul", {with_scalar(r, "Mul", x, 0.5), with_scalar(r, "Add", curve, 1)}));
}

void sum(Rewriter& r) { r.result(sum_of_inputs(r)); }

void mean(Rewriter& r) {
  r.result(with_scalar(r, "Div", sum_of_inputs(r), static_cast<double>(r.node().inputs.size())));
}

void gemm(Rewriter& r) {
  const auto operand = [&](size_t index, const char* flag) {
    if (r.node().integer(flag) == 0) return r.input(index);
    return r.op("Transpose", {r.input(index)}, {Attribute::of_integers("perm", Dims{1, 0})});
  };
  ValueId y = scaled(r, r.op("MatMul", {operand(0, "transA"), operand(1, "transB")}), r.node().real("alpha"));
  const float beta = r.node().real("beta");
  if (r.input(2) != kNoValue && beta != 0) y = r.op("Add", {y, scaled(r, r.input(2), beta)});
  r.result(y);
}

void global_average_pool(Rewriter& r) { r.result(fold(r, "ReduceMean", r.input(0), trailing_axes(r, 2))); }

void global_max_pool(Rewriter& r) { r.result(fold(r, "ReduceMax", r.input(0), trailing_axes(r, 2))); }

void softmax(Rewriter& r) {
  const ValueId axes = r.integers(Dims{r.node().integer("axis")});
  const ValueId weights = r.op("Exp", {below_maximum(r, axes)});
  r.result(r.op("Div", {weights, fold(r, "ReduceSum", weights, axes)}));
}

void log_softmax(Rewriter& r) {
  const ValueId axes = r.integers(Dims{r.node().integer("axis")});
  const ValueId shifted = below_maximum(r, axes);
  r.result(r.op("Sub", {shifted, r.op("Log", {fold(r, "ReduceSum", r.op("Exp", {shifted}), axes)})}));
}

void reduce_l1(Rewriter& r) { r.result(reduce_sum(r, r.op("Abs", {r.input(0)}))); }

void reduce_sum_square(Rewriter& r) { r.result(reduce_sum(r, r.op("Mul", {r.input(0), r.input(0)}))); }

void reduce_l2(Rewriter& r) {
  const tenon_dtype dtype = r.dtype(r.input(0));
  const ValueId x = r.cast(r.input(0), sdk::is_float(dtype) ? dtype : TENON_F64);
  r.result(r.cast(r.op("Sqrt", {reduce_sum(r, r.op("Mul", {x, x}))}), dtype));
}

void layer_normalization(Rewriter& r) {
  const tenon_dtype dtype = r.dtype(r.input(0));
  const auto stash = static_cast<tenon_dtype>(r.node().integer("stash_type"));
  const ValueId axes = trailing_axes(r, r.node().integer("axis"));
  const ValueId x = r.cast(r.input(0), dtype == TENON_F64 ? TENON_F64 : TENON_F32);
  const ValueId mean = fold(r, "ReduceMean", x, axes);
  const ValueId centred = r.op("Sub", {x, mean});
  const ValueId variance = fold(r, "ReduceMean", r.op("Mul", {centred, centred}), axes);
  const ValueId deviation = r.op("Sqrt", {with_scalar(r, "Add", variance, r.node().real("epsilon"))});
  ValueId y = r.op("Mul", {r.cast(r.op("Div", {centred, deviation}), dtype), r.input(1)});
  if (r.input(2) != kNoValue) y = r.op("Add", {y, r.input(2)});
  r.result(y);
  if (r.node().output(2) != kNoValue) r.result(r.cast(r.op("Reciprocal", {deviation}), stash), 2);
  if (r.node().output(1) != kNoValue) r.result(r.cast(mean, stash), 1);
}

void batch_normalization(Rewriter& r) {
  const ValueId x = r.input(0);
  const ValueId spatial_axes = trailing_axes(r, 2);
  const Attribute one = Attribute::of_tensor("value", Tensor::scalar(TENON_I64, 1));
  const ValueId per_channel = prepend(r, -1, r.op("ConstantOfShape", {r.op("Shape", {spatial_axes})}, {one}));
  const auto spread = [&](ValueId value) { return r.op("Reshape", {r.cast(value, r.dtype(x)), per_channel}); };

  const bool training = r.node().integer("training_mode") != 0;
  const ValueId other_axes = training ? prepend(r, 0, spatial_axes) : kNoValue;
  const ValueId mean = training ? fold(r, "ReduceMean", x, other_axes) : spread(r.input(3));
  const ValueId centred = r.op("Sub", {x, mean});
  const ValueId variance =
      training ? fold(r, "ReduceMean", r.op("Mul", {centred, centred}), other_axes) : spread(r.input(4));
  const ValueId deviation = r.op("Sqrt", {with_scalar(r, "Add", variance, r.node().real("epsilon"))});
  r.result(r.op("Add", {r.op("Mul", {centred, r.op("Div", {spread(r.input(1)), deviation})}), spread(r.input(2))}));

  const double momentum = r.node().real("momentum");
  for (const size_t output : {1U, 2U}) {
    if (r.node().output(output) == kNoValue) continue;
    const ValueId old = r.input(output + 2);
    const ValueId seen = r.op("Reshape", {r.cast(output == 1 ? mean : variance, r.dtype(old)), r.op("Shape", {old})});
    r.result(r.op("Add", {with_scalar(r, "Mul", old, momentum), with_scalar(r, "Mul", seen, 1 - momentum)}), output);
  }
}

}  // namespace tenon::core::lowerings
