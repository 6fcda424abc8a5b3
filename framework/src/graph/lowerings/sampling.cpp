// Ops that read a tensor between its elements, as weighted gathers.
#include <utility>

#include "graph/lowerings/parts.hpp"
#include "tenon/sdk/image.hpp"

namespace tenon::core::lowerings {
namespace {

// Where a neighbour is, among the pixels so far, and how much it counts. An absent weight is 1.
struct Tap {
  Term index;
  Term weight;
};

Term times(const Term& a, const Term& b) { return a && b ? a * b : a ? a : b; }

// For a neighbour at `distance`, which is up to 1 if it is `near`, and else from 1 to 2.
Term cubic_weight(const Term& distance, bool near) {
  constexpr double kA = -0.75;
  return near ? ((kA + 2) * distance - (kA + 3)) * distance * distance + 1
              : kA * (distance - 1) * (distance - 2) * (distance - 2);
}

std::vector<Tap> taps_along(const Term& place, const Term& size, const Sampling& how) {
  const Term first = place.op("Floor");
  const Term part = place - first;
  std::vector<Tap> taps{{first, 1 - part}, {first + 1, part}};
  if (how.mode == "nearest") taps = {{place.op("Round"), {}}};
  if (how.mode == "cubic") {
    taps = {{first - 1, cubic_weight(part + 1, false)},
            {first, cubic_weight(part, true)},
            {first + 1, cubic_weight(1 - part, true)},
            {first + 2, cubic_weight(2 - part, false)}};
  }
  const Term last = size.cast(place.dtype()) - 1;
  for (auto& [index, weight] : taps) {
    if (how.outside == "zeros")
      weight = times(weight, both(at_most(0, index), at_most(index, last)).cast(place.dtype()));
    if (how.outside == "reflection") {
      const Term period = maximum(2 * last + (how.aligns_corners ? 0 : 2), 1);
      const Term phase = index - (index / period).op("Floor") * period;
      index = minimum(phase, period - (how.aligns_corners ? 0 : 1) - phase);
    }
    index = minimum(maximum(index.cast(TENON_I64), 0), size - 1);
  }
  return taps;
}

// From -1 to 1, for the centres of `size` pixels.
Term normal_places(const Term& size, tenon_dtype dtype, bool aligns_corners) {
  const Term doubled = size.rewriter().range(size).cast(dtype) * 2;
  return (aligns_corners ? doubled / maximum(size - 1, 1).cast(dtype) : (doubled + 1) / size.cast(dtype)) - 1;
}

}  // namespace

Term sample(const Term& x, const Term& image, const Terms& places, const Sampling& how) {
  std::vector<Tap> corners{{x.rewriter().range(x.dim(0)).gathered(0, image), {}}};
  for (size_t i = 0; i < places.size(); ++i) {
    const Term size = x.of_rank(std::ssize(places) + 2).dim(static_cast<int64_t>(i + 2));
    const std::vector<Tap> taps = taps_along(places[i], size, how);
    for (const Tap& corner : std::exchange(corners, {})) {
      for (const Tap& tap : taps)
        corners.push_back({corner.index * size + tap.index, times(corner.weight, tap.weight)});
    }
    if (corners.size() > 256) unsupported("there are too many spatial axes");
  }
  const Term pixels = x.moved(1, -1).reshaped({x.dim(0) * x.count(2), x.dim(1)});
  Term total;
  for (const auto& [index, weight] : corners) {
    const Term term = times(pixels.gathered(0, index), weight ? weight.unsqueezed({-1}) : weight);
    total = total ? total.with(how.combine, term) : term;
  }
  return total;
}

// Nearest neighbours are found by resizing the positions of each axis, which keeps any element exact.
void resize(Rewriter& r) {
  const Term x = r.input(0);
  if (x.dtype() == TENON_F32) unsupported("only other types are lowered");
  const auto resized = [&](const Term& y) {
    return r.op("Resize", {y, r.input(1), r.input(2), r.input(3)}, r.node().attributes);
  };
  const bool copies = r.text("mode") == "nearest" && r.text("coordinate_transformation_mode") != "tf_crop_and_resize";
  if (sdk::dtype_size(x.dtype()) < 4) return static_cast<void>(r.result(resized(x.cast(TENON_F32))));
  if (!copies) unsupported("only nearest neighbours are lowered for this type");
  Term source = r.filled({}, TENON_I64, 0);
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    const Term positions = r.range(x.dim(axis)).cast(TENON_F32).unsqueezed(counting(1, x.rank() - axis));
    source = source * x.dim(axis) + resized(positions.expanded({x.dims()})).cast(TENON_I64);
  }
  r.result(x.reshaped({-1}).gathered(0, source));
}

void grid_sample(Rewriter& r) {
  const Term x = r.input(0).cast(real_type(r.input(0)));
  const Term grid = r.input(1).of_rank(x.rank()).cast(x.dtype());
  const int64_t axes = x.rank() - 2;
  if (axes < 1 || grid.size(-1) != axes)
    invalid("expected a grid with a coordinate for each of ", axes, " spatial axes");
  const Sampling how{r.text("mode"), r.text("padding_mode"), r.flag("align_corners")};
  Terms places;
  for (int64_t i = 0; i < axes; ++i) {
    const Term shifted = grid.at(-1, axes - 1 - i) + 1;
    const Term size = x.dim(i + 2).cast(x.dtype());
    places.push_back(how.aligns_corners ? shifted * 0.5 * (size - 1) : (shifted * size - 1) * 0.5);
  }
  r.result(sample(x, r.range(x.dim(0)).unsqueezed(counting(1, axes + 1)), places, how).moved(-1, 1));
}

void affine_grid(Rewriter& r) {
  const Term theta = r.input(0).of_rank(3);
  const int64_t axes = r.input(1).of_rank(1).size(0) - 2;
  if (axes < 1 || theta.size(1) != axes || theta.size(2) != axes + 1)
    invalid("theta doesn't suit ", axes, " spatial axes");
  const auto column = [&](int64_t index) { return theta.at(2, index).unsqueezed(counting(1, axes + 1)); };
  Term grid = column(axes);
  for (int64_t i = 0; i < axes; ++i) {
    const Term places = normal_places(r.input(1).sliced(0, i + 2, i + 3), theta.dtype(), r.flag("align_corners"));
    grid = grid + places.unsqueezed(counting(1, axes - i + 1)) * column(axes - 1 - i);
  }
  r.result(grid);
}

void rotate(Rewriter& r) {
  const Term x = r.input(0).of_rank(4).cast(real_type(r.input(0)));
  const std::span<const float> center = r.node().reals("center");
  const std::span<const float> colour = r.node().reals("fill");
  if (!center.empty() && center.size() != 2) invalid("expected an x and a y in center");
  const auto middle = [&](int64_t axis, size_t i) {
    return x.dim(axis).cast(x.dtype()) * (center.empty() ? 0.5 : center[i]) - 0.5;
  };
  const auto pixels = [&](int64_t axis) { return r.range(x.dim(axis)).cast(x.dtype()); };
  const Term radians = r.input(1).cast(x.dtype()).reshaped({-1, 1, 1});
  const sdk::Point<Term> source = sdk::rotation_source<Term>(
      {pixels(3), pixels(2).unsqueezed({1})}, {middle(3, 0), middle(2, 1)}, radians.op("Sin"), radians.op("Cos"));
  // What lies outside is zero, once the fill has been taken off.
  const Term fill = r.table(x.dtype(), {std::max<int64_t>(std::ssize(colour), 1), 1, 1},
                            [&](int64_t i) { return colour.empty() ? 0 : colour[static_cast<size_t>(i)]; });
  const Term y =
      sample(x - fill, r.range(x.dim(0)).unsqueezed({1, 2}), {source.y, source.x}, {r.text("mode")}).moved(-1, 1) +
      fill;
  r.result(r.input(0).dtype() == TENON_U8 ? y.op("Round") : y);
}

}  // namespace tenon::core::lowerings
