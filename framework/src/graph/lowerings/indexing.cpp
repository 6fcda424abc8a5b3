// Ops that follow from gathers, scatters and slices.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

Term scatter(const Term& data, const Term& indexes, const Term& updates, int64_t axis, std::string_view reduction) {
  return data.rewriter().op(
      "ScatterElements", {data, indexes.expanded({updates.dims()}), updates},
      {Attribute::of_integer("axis", axis), Attribute::of_text("reduction", std::string(reduction))});
}

// A list, as one axis of a tensor of `rank`.
Term on_axis(const Term& list, size_t axis, int64_t rank) {
  Sizes sizes(static_cast<size_t>(rank), 1);
  sizes[axis] = list.of_rank(1).dim(0);
  return list.reshaped(sizes);
}

// A StridedSlice, as a Slice and a Reshape.
struct Slicing {
  Dims starts;
  Dims ends;
  Dims steps;
  Dims sources;  // for each axis of the result that of the data, or -1 for a new one

  void add_range(int64_t start, int64_t end, int64_t step, bool remains = true) {
    if (remains) sources.push_back(std::ssize(starts));
    starts.push_back(start);
    ends.push_back(end);
    steps.push_back(step);
  }
  void add_whole(int64_t axes) {
    while (axes-- > 0) add_range(0, Term::kEnd, 1);
  }
};

}  // namespace

// Looking each index up among its axis's positions checks it, and turns a negative one around.
void scatter_nd(Rewriter& r) {
  const Term data = r.input(0);
  const int64_t length = r.input(1).size(-1);
  const Term count = r.input(1).count(0, -1);
  const Term tuples = r.input(1).reshaped({count, length});
  Term rows = r.filled({count, 1}, TENON_I64, 0);
  for (int64_t k = 0; k < length; ++k)
    rows = rows * data.dim(k) + r.range(data.dim(k)).gathered(0, tuples.sliced(1, k, k + 1));
  const Term table = data.reshaped({data.count(0, length), data.count(length)});
  r.result(scatter(table, rows, r.input(2).reshaped({count, data.count(length)}), 0, r.text("reduction"))
               .reshaped({data.dims()}));
}

void tensor_scatter(Rewriter& r) {
  const Term cache = r.input(0);
  const int64_t axis = r.integer("axis");
  if (cache.axis(axis) == 0) invalid("the axis can't be that of the batch");
  Term places = on_axis(r.range(r.input(1).dim(axis)), cache.axis(axis), cache.rank());
  if (r.input(2)) places = places + on_axis(r.input(2), 0, cache.rank());
  if (r.text("mode") == "circular") places = places.with("Mod", cache.dim(axis));
  r.result(scatter(cache, places, r.input(1), axis, "none"));
}

// Negative ids go to one more segment at the front, which is then dropped.
void segment_sum(Rewriter& r) {
  const Term data = r.input(0);
  const int64_t axes = r.input(1).rank();
  const Term count = r.input(2).cast(TENON_I64).reshaped({1});
  const Term rows = maximum(r.input(1), -1).reshaped({data.count(0, axes), 1}) + 1;
  const Term zeros = r.filled({count + 1, data.count(axes)}, data.dtype(), 0);
  const Term sums = scatter(zeros, rows, data.reshaped({data.count(0, axes), data.count(axes)}), 0, "add");
  r.result(sums.sliced(0, 1, Term::kEnd).reshaped({count, data.dims(axes)}));
}

void reverse_sequence(Rewriter& r) {
  const Term x = r.input(0);
  const int64_t time = r.integer("time_axis");
  if (x.axis(time) + x.axis(r.integer("batch_axis")) != 1) invalid("the time and the batch must be axes 0 and 1");
  const Term steps = on_axis(r.range(x.dim(time)), x.axis(time), x.rank());
  const Term lengths = on_axis(r.input(1), 1 - x.axis(time), x.rank());
  const Term sources = where(below(steps, lengths), lengths - 1 - steps, steps);
  r.result(x.with("GatherElements", sources.expanded({x.dims()}), {Attribute::of_integer("axis", time)}));
}

void compress(Rewriter& r) {
  const Term kept = r.input(1).of_rank(1).op("NonZero").squeezed(0);
  r.result(r.node().has("axis") ? r.input(0).gathered(r.integer("axis"), kept)
                                : r.input(0).reshaped({-1}).gathered(0, kept));
}

void eye_like(Rewriter& r) {
  const Term x = r.input(0).of_rank(2);
  r.result(equal(r.range(x.dim(0)).unsqueezed({1}) + r.list({r.integer("k")}), r.range(x.dim(1))));
}

void center_crop_pad(Rewriter& r) {
  const Term x = r.input(0);
  const Term axes = r.list({r.node().has("axes") ? Dims(r.node().integers("axes")) : counting(0, x.rank())});
  const Term growth = r.input(1).cast(TENON_I64) - x.dims().gathered(0, axes);
  r.result(r.op("Pad", {x, r.list({growth / 2, growth - growth / 2}), {}, axes}));
}

void strided_slice(Rewriter& r) {
  const Term x = r.input(0);
  const Dims begin = r.input(1).integers();
  const Dims end = r.input(2).integers();
  const Dims strides = r.input(3) ? r.input(3).integers() : Dims(begin.size(), 1);
  if (end.size() != begin.size() || strides.size() != begin.size() || begin.size() > 63)
    invalid("begin ", begin, ", end ", end, " and strides ", strides, " differ in length, or are too long");
  const auto mask = [&](const char* name) {
    return static_cast<uint64_t>(r.integer(name)) & ((uint64_t{1} << begin.size()) - 1);
  };
  const int64_t unnamed = x.rank() - std::ssize(begin) + std::popcount(mask("ellipsis_mask") | mask("new_axis_mask"));
  if (std::popcount(mask("ellipsis_mask")) > 1 || unnamed < 0) invalid("the ranges don't suit rank ", x.rank());
  Slicing slicing;
  for (size_t i = 0; i < begin.size(); ++i) {
    const auto is = [&](const char* name) { return (mask(name) >> i & 1) != 0; };
    const auto [first, last] = strides[i] > 0 ? std::pair(INT64_MIN, INT64_MAX) : std::pair(INT64_MAX, INT64_MIN);
    if (is("ellipsis_mask")) {
      slicing.add_whole(unnamed);
    } else if (is("new_axis_mask")) {
      slicing.sources.push_back(-1);
    } else if (is("shrink_axis_mask")) {
      const int64_t index = sdk::normalize_index(begin[i], x.size(std::ssize(slicing.starts)));
      slicing.add_range(index, index + 1, 1, false);
    } else {
      slicing.add_range(is("begin_mask") ? first : begin[i], is("end_mask") ? last : end[i], strides[i]);
    }
  }
  slicing.add_whole(x.rank() - std::ssize(slicing.starts));
  const Term part = r.op("Slice", {x, r.list({slicing.starts}), r.list({slicing.ends}), {}, r.list({slicing.steps})});
  Sizes sizes;
  for (const int64_t axis : slicing.sources) sizes.push_back(axis < 0 ? Size(1) : part.dim(axis));
  r.result(part.reshaped(sizes));
}

}  // namespace tenon::core::lowerings
