// Ops that rescale elements by statistics of their neighbours.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

Term below_maximum(const Term& x, int64_t axis) { return x - x.folded("ReduceMax", {axis}); }

// The variance comes from a second pass: the mean of squares would cancel where the mean is large.
struct Statistics {
  Statistics(const Term& x, const Size& axes)
      : mean(x.folded("ReduceMean", {axes})),
        centred(x - mean),
        variance((centred * centred).folded("ReduceMean", {axes})) {}

  Term deviation(double epsilon) const { return (variance + epsilon).op("Sqrt"); }

  Term mean;
  Term centred;
  Term variance;
};

Term normalize_groups(Rewriter& r, const Term& groups) {
  const Term x = r.input(0);
  const Statistics of(x.reshaped({x.dim(0), groups, x.count(1) / maximum(groups, 1)}), 2);
  const Term normal = (of.centred / of.deviation(r.real("epsilon"))).reshaped({x.dims()});
  return normal * per_channel(r.input(1), x) + per_channel(r.input(2), x);
}

}  // namespace

Term trailing_axes(const Term& x, int64_t first) {
  Rewriter& r = x.rewriter();
  if (first < 0 || x.value().ranked) return r.list({counting(first, first < 0 ? 0 : x.rank())});
  const Term rank = x.op("Shape").op("Size");
  return r.op("Range", {rank.scalar(real_of(first)), rank, rank.scalar(1)});
}

Term per_channel(const Term& list, const Term& x) {
  const Term ones = x.rewriter().filled({trailing_axes(x, 2).dims()}, TENON_I64, 1);
  return list.cast(x.dtype()).reshaped({list.op("Size").unsqueezed({0}), ones});
}

void softmax(Rewriter& r) {
  const Term weights = below_maximum(r.input(0), r.integer("axis")).op("Exp");
  r.result(weights / weights.folded("ReduceSum", {r.integer("axis")}));
}

void log_softmax(Rewriter& r) {
  const Term shifted = below_maximum(r.input(0), r.integer("axis"));
  // The largest adds 1 to the sum. Leaving that out keeps a probability near 1 from rounding to it.
  const Term is_largest = equal(shifted, 0);
  const auto sum_of = [&](const Term& x) { return x.folded("ReduceSum", {r.integer("axis")}); };
  const Term rest = sum_of(where(is_largest, 0, shifted.op("Exp"))) + (sum_of(is_largest.cast(shifted.dtype())) - 1);
  r.result(shifted - rest.op("tenon.Log1p"));
}

void hardmax(Rewriter& r) {
  const Term x = r.input(0);
  const Attribute axis = Attribute::of_integer("axis", r.integer("axis"));
  const Term first = x.op("ArgMax", {axis, Attribute::of_integer("keepdims", 0)});
  r.result(r.op("OneHot", {first, x.dim(r.integer("axis")), r.table(x.dtype(), {2}, real_of)}, {axis}));
}

void layer_normalization(Rewriter& r) {
  const Statistics of(r.input(0), trailing_axes(r.input(0), r.integer("axis")));
  const Term deviation = of.deviation(r.real("epsilon"));
  r.result(plus(of.centred / deviation * r.input(1), r.input(2)));
  r.result(of.mean, 1);
  r.result(deviation.op("Reciprocal"), 2);
}

void rms_normalization(Rewriter& r) {
  const Term x = r.input(0);
  const Term mean_square = (x * x).folded("ReduceMean", {trailing_axes(x, r.integer("axis"))});
  r.result((x / (mean_square + r.real("epsilon")).op("Sqrt")).cast(r.input(1).dtype()) * r.input(1));
}

void batch_normalization(Rewriter& r) {
  const Term x = r.input(0);
  Statistics of(x, r.list({0, trailing_axes(x, 2)}));
  if (!r.flag("training_mode")) {
    of.centred = x - per_channel(r.input(3), x);
    of.variance = per_channel(r.input(4), x);
  }
  r.result(of.centred * (per_channel(r.input(1), x) / of.deviation(r.real("epsilon"))) + per_channel(r.input(2), x));
  const double momentum = r.real("momentum");
  for (const size_t output : {1U, 2U}) {
    if (!r.wants(output)) continue;
    const Term old = r.input(output + 2);
    const Term seen = (output == 1 ? of.mean : of.variance).cast(old.dtype()).reshaped({old.dims()});
    r.result(old * momentum + seen * (1 - momentum), output);
  }
}

void instance_normalization(Rewriter& r) {
  const Term x = r.input(0);
  const Statistics of(x, trailing_axes(x, 2));
  r.result(of.centred * (per_channel(r.input(1), x) / of.deviation(r.real("epsilon"))) + per_channel(r.input(2), x));
}

void group_normalization(Rewriter& r) {
  const int64_t groups = r.integer("num_groups");
  const int64_t channels = r.input(1).size(0);
  if (groups < 1 || channels % groups != 0) invalid(channels, " channels can't be split into ", groups, " groups");
  r.result(normalize_groups(r, r.list({groups})));
}

void mean_variance_normalization(Rewriter& r) {
  const Dims axes = r.node().has("axes") ? Dims(r.node().integers("axes")) : Dims{0, 2, 3};
  const Statistics of(r.input(0), axes.empty() ? Size(trailing_axes(r.input(0), 0)) : Size(axes));
  r.result(of.centred / (of.deviation(0) + r.real("epsilon")));
}

void lp_normalization(Rewriter& r) {
  const int64_t p = r.integer("p");
  if (p != 1 && p != 2) invalid("p is ", p, "; expected 1 or 2");
  const Term norm = r.input(0).folded(p == 1 ? "ReduceL1" : "ReduceL2", {r.integer("axis")});
  r.result(r.input(0) / where(equal(norm, 0), 1, norm));
}

void local_response_normalization(Rewriter& r) {
  const Term x = r.input(0);
  const int64_t size = std::max<int64_t>(r.integer("size"), 0);
  const Term mean_square = (x * x)
                               .reshaped({x.dim(0), 1, x.dim(1), x.count(2)})
                               .op("AveragePool", {Attribute::of_integers("kernel_shape", Dims{size, 1}),
                                                   Attribute::of_integers("pads", Dims{(size - 1) / 2, 0, size / 2, 0}),
                                                   Attribute::of_integer("count_include_pad", 1)});
  r.result(x / apply("Pow", mean_square.reshaped({x.dims()}) * r.real("alpha") + r.real("bias"), r.real("beta")));
}

}  // namespace tenon::core::lowerings
