// Reductions that follow from the plain ones, and losses.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

// Over the original's axes.
Term reduce_sum(Rewriter& r, const Term& x) { return x.with("ReduceSum", r.input(1), r.node().attributes); }

Term real_input(Rewriter& r) { return r.input(0).cast(real_type(r.input(0))); }

Term loss_of(Rewriter& r, const Term& scores) {
  const Term target = r.input(1).cast(TENON_I64);
  const bool ignores = r.node().has("ignore_index");
  const Term ignored =
      ignores ? equal(target, r.constant(Tensor::vector(Dims{r.integer("ignore_index")})).squeezed(0)) : Term();
  const auto unless_ignored = [&](const Term& x) { return ignores ? where(ignored, 0, x) : x; };
  const Term classes = unless_ignored(target);
  const Term weights =
      unless_ignored(r.input(2) ? r.input(2).gathered(0, classes) : r.filled({target.dims()}, scores.dtype(), 1));
  const Term picked = scores.with("GatherElements", classes.unsqueezed({1}), {Attribute::of_integer("axis", 1)});
  const Term losses = -unless_ignored(picked.squeezed(1)) * weights;
  const auto total = [](const Term& x) { return x.op("ReduceSum", {Attribute::of_integer("keepdims", 0)}); };
  if (r.text("reduction") == "none") return losses;
  return r.text("reduction") == "sum" ? total(losses) : total(losses) / total(weights);
}

}  // namespace

void reduce_l1(Rewriter& r) { r.result(reduce_sum(r, r.input(0).op("Abs"))); }

void reduce_sum_square(Rewriter& r) { r.result(reduce_sum(r, r.input(0) * r.input(0))); }

void reduce_l2(Rewriter& r) {
  const Term x = real_input(r);
  r.result(reduce_sum(r, x * x).op("Sqrt"));
}

void reduce_log_sum(Rewriter& r) { r.result(reduce_sum(r, real_input(r)).op("Log")); }

// The largest is taken off first, unless it is infinite.
void reduce_log_sum_exp(Rewriter& r) {
  const Term x = real_input(r);
  Term largest = x.with("ReduceMax", r.input(1),
                        {Attribute::of_integer("noop_with_empty_axes", r.integer("noop_with_empty_axes"))});
  largest = where(below(largest.op("Abs"), kInfinity), largest, 0);
  r.result(reduce_sum(r, (x - largest).op("Exp")).op("Log") + reduce_sum(r, largest));
}

// Each round doubles the run of elements that a result covers.
void log_cum_sum_exp(Rewriter& r) {
  const int64_t axis = r.integer("axis");
  Term y = r.input(0);
  for (int64_t covered = 1, size = y.size(axis); covered < size; covered *= 2) {
    const Term earlier = y.sliced(axis, 0, size - covered).padded(axis, covered, 0, -kInfinity);
    // Equal infinities have no difference.
    const Term gap = where(equal(y, earlier), 0, (y - earlier).op("Abs"));
    y = maximum(y, earlier) + (-gap).op("Exp").op("tenon.Log1p");
  }
  r.result(y);
}

void likelihood_loss(Rewriter& r) { r.result(loss_of(r, r.input(0))); }

void cross_entropy_loss(Rewriter& r) {
  r.result(loss_of(r, r.result(r.input(0).op("LogSoftmax", {Attribute::of_integer("axis", 1)}), 1)));
}

}  // namespace tenon::core::lowerings
