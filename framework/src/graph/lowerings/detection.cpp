// Pooling within boxes. Samples lie along the axes [box, row, within it, column, within it].
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

// The cells and the samples of one side, where `side` is 0 for rows and 1 for columns.
Term cells(Rewriter& r, int64_t count, int64_t side) {
  if (count < 1) invalid("a side of the result is ", count, "; expected at least 1");
  return r.range(count).cast(r.input(0).dtype()).unsqueezed(counting(1, 4 - 2 * side));
}

Term samples(Rewriter& r, const Size& count, int64_t side) {
  return r.range(count).cast(r.input(0).dtype()).unsqueezed(counting(1, 3 - 2 * side));
}

// Every box gets as many samples as the largest needs, and its surplus is masked.
Term most_of(const Term& counts) { return maximum(counts.reshaped({-1}).folded("ReduceMax", {0}), 1).cast(TENON_I64); }

Term coordinate(Rewriter& r, int64_t index) { return r.input(1).of_rank(2).at(1, index).unsqueezed({1, 2, 3, 4}); }

Term pooled(const Term& values, const char* op) {
  return values.with(op, values.rewriter().list({2, 4}), {Attribute::of_integer("keepdims", 0)}).moved(-1, 1);
}

}  // namespace

void roi_align(Rewriter& r) {
  const Term x = r.input(0).of_rank(4);
  const bool is_centred = r.text("coordinate_transformation_mode") == "half_pixel";
  const bool takes_mean = r.text("mode") == "avg";
  const int64_t ratio = r.integer("sampling_ratio");
  Terms places;
  Terms weights;
  Terms used;
  for (const int64_t side : {0, 1}) {
    const int64_t count = r.integer(side == 0 ? "output_height" : "output_width");
    const auto edge = [&](int64_t index) {
      return coordinate(r, index) * r.real("spatial_scale") - (is_centred ? 0.5 : 0);
    };
    const Term start = edge(1 - side);
    const Term length = edge(3 - side) - start;
    const Term cell = (is_centred ? length : maximum(length, 1)) / real_of(count);
    const Term each = ratio > 0 ? x.scalar(real_of(ratio)) : cell.op("Ceil");
    const Term steps = samples(r, ratio > 0 ? Size(ratio) : most_of(each), side);
    places.push_back(start + cells(r, count, side) * cell + (steps + 0.5) * cell / maximum(each, 1));
    used.push_back(below(steps, each));
    const Term inside = both(at_most(-1, places.back()), at_most(places.back(), x.dim(2 + side).cast(x.dtype())));
    weights.push_back(both(inside, used.back()).cast(x.dtype()));
    if (takes_mean) weights.back() = weights.back() / maximum(each, 1);
    places.back() = minimum(maximum(places.back(), 0), x.dim(2 + side).cast(x.dtype()) - 1);
  }
  // For the maximum, ONNX compares the weighted neighbours of a sample, and not their sum.
  const Sampling how{.outside = "border", .combine = takes_mean ? "Add" : "Max"};
  const Term values =
      sample(x, r.input(2).unsqueezed({1, 2, 3, 4}), places, how) * (weights[0] * weights[1]).unsqueezed({-1});
  if (takes_mean) return static_cast<void>(r.result(pooled(values, "ReduceSum")));
  const Term largest = pooled(where(both(used[0], used[1]).unsqueezed({-1}), values, -kInfinity), "ReduceMax");
  r.result(where(equal(largest, -kInfinity), 0, largest));
}

void crop_and_resize(Rewriter& r) {
  const Term x = r.input(0).of_rank(4);
  const bool is_nearest = r.text("mode") == "nearest";
  Terms places;
  Terms inside;
  for (const int64_t side : {0, 1}) {
    const Term count = r.input(3).cast(TENON_I64).reshaped({2}).sliced(0, side, side + 1);
    const Term gaps = count.cast(x.dtype()) - 1;
    const Term last = x.dim(2 + side).cast(x.dtype()) - 1;
    const Term start = r.input(1).of_rank(2).at(1, side).unsqueezed({1, 2});
    const Term end = r.input(1).at(1, 2 + side).unsqueezed({1, 2});
    const Term steps = r.range(count).cast(x.dtype()).unsqueezed(counting(1, 2 - side));
    // The last sample lies on the box's edge, whatever the rounding. A lone one lies in its middle.
    const Term spread = where(equal(steps, gaps), end * last, start * last + steps * ((end - start) * last / gaps));
    const Term place = where(equal(gaps, 0), (start + end) * 0.5 * last, spread);
    inside.push_back(both(at_most(0, place), at_most(place, last)));
    places.push_back(is_nearest ? (place + 0.5).op("Floor") : place);
  }
  const Term values = sample(x, r.input(2).unsqueezed({1, 2}), places, {is_nearest ? "nearest" : "linear", "border"});
  r.result(where(both(inside[0], inside[1]).unsqueezed({-1}), values, r.real("extrapolation_value")).moved(-1, 1));
}

void max_roi_pool(Rewriter& r) {
  const Term x = r.input(0).of_rank(4);
  const DimsView shape = r.node().integers("pooled_shape");
  if (shape.size() != 2) invalid("expected a height and a width in pooled_shape, got ", shape);
  Terms places;
  Terms used;
  for (const int64_t side : {0, 1}) {
    const int64_t count = shape[static_cast<size_t>(side)];
    const auto edge = [&](int64_t index) { return (coordinate(r, index) * r.real("spatial_scale") + 0.5).op("Floor"); };
    const Term start = edge(2 - side);
    const Term cell = maximum(edge(4 - side) - start + 1, 1) / real_of(count);
    const auto inside = [&](const Term& offset) {
      return minimum(maximum(start + offset, 0), x.dim(2 + side).cast(x.dtype()));
    };
    const Term first = inside((cells(r, count, side) * cell).op("Floor"));
    const Term end = inside(((cells(r, count, side) + 1) * cell).op("Ceil"));
    places.push_back(first + samples(r, most_of(end - first), side));
    used.push_back(below(places.back(), end));
  }
  const Term values = sample(x, coordinate(r, 0).cast(TENON_I64), places, {"nearest", "border"});
  const Term largest = pooled(where(both(used[0], used[1]).unsqueezed({-1}), values, -kInfinity), "ReduceMax");
  r.result(where(equal(largest, -kInfinity), 0, largest));
}

}  // namespace tenon::core::lowerings
