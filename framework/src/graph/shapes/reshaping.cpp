// Shape rules of the ops that read a shape, give the same elements another one, or make a tensor from one.
#include <cmath>

#include "graph/evaluator.hpp"
#include "graph/shapes/context.hpp"

namespace tenon::core::shape_rules {
namespace {

int64_t integer_range_length(int64_t start, int64_t limit, int64_t delta) {
  if (delta > 0 ? limit <= start : limit >= start) return 0;
  const auto distance = [](int64_t a, int64_t b) {
    return static_cast<uint64_t>(std::max(a, b)) - static_cast<uint64_t>(std::min(a, b));
  };
  const uint64_t length = (distance(start, limit) - 1) / distance(delta, 0) + 1;
  return static_cast<int64_t>(std::min<uint64_t>(length, INT64_MAX));
}

}  // namespace

void shape(ShapeContext& context) {
  context.set_rank(1);
  context.set(Dims{static_cast<int64_t>(dims_read_by_shape(context.node(), context.dims(0)).size())});
}

void scalar(ShapeContext& context) { context.set({}); }

void reshape(ShapeContext& context) {
  const Dims wanted = context.partial(1);
  const bool zero_copies = context.node().integer("allowzero") == 0;
  const Value& data = context.value(0);
  const auto reject = [&] { invalid("can't reshape ", sdk::shape_text(data.dims), " to ", wanted); };
  if (std::ranges::count(wanted, -1) > 1) reject();

  Dims result;
  Dims given;  // the dimensions but the one to infer
  for (size_t i = 0; i < wanted.size(); ++i) {
    int64_t dim = wanted[i] == kUnknownElement ? kUnknown : wanted[i];
    if (dim == 0 && zero_copies) {
      if (data.ranked && i >= data.dims.size()) reject();
      dim = data.ranked ? data.dims[i] : kUnknown;
    }
    result.push_back(dim);
    if (wanted[i] != -1) given.push_back(dim);
  }
  const int64_t total = data.ranked ? sdk::element_count(data.dims) : kUnknown;
  const int64_t part = sdk::element_count(given);
  if (total != kUnknown && part != kUnknown) {
    const auto inferred = static_cast<size_t>(std::ranges::find(wanted, -1) - wanted.begin());
    if (inferred == wanted.size() ? total != part : part == 0 || total % part != 0) reject();
    if (inferred != wanted.size()) result[inferred] = total / part;
  }
  context.set(result);
}

void flatten(ShapeContext& context) {
  context.set_rank(2);
  const DimsView dims = context.dims(0);
  const int64_t axis = context.node().integer("axis");
  const size_t cut = axis == static_cast<int64_t>(dims.size()) ? dims.size() : sdk::normalize_axis(axis, dims.size());
  context.set(Dims{sdk::element_count(dims.first(cut)), sdk::element_count(dims.subspan(cut))});
}

void squeeze(ShapeContext& context) {
  const DimsView dims = context.dims(0);
  const Dims axes = context.known(1);
  if (axes.empty() && !sdk::all_known(dims)) throw NotKnownYet();
  const sdk::AxisSet removed = sdk::axis_set(axes, dims.size());
  Dims result;
  for (size_t i = 0; i < dims.size(); ++i) {
    if (removed[i] != 0 && !sdk::may_equal(dims[i], 1)) context.reject(0, concat("size 1 on axis ", i));
    if (axes.empty() ? dims[i] != 1 : removed[i] == 0) result.push_back(dims[i]);
  }
  context.set(result);
}

void unsqueeze(ShapeContext& context) {
  const DimsView dims = context.dims(0);
  const size_t rank = dims.size() + context.partial(1).size();
  context.set_rank(rank);
  Dims result;
  size_t next = 0;
  for (const uint8_t added : sdk::axis_set(context.known(1), rank)) result.push_back(added != 0 ? 1 : dims[next++]);
  context.set(result);
}

void constant_of_shape(ShapeContext& context) {
  const Tensor& value = context.node().get("value", TENON_ATTRIBUTE_TENSOR).tensor;
  if (sdk::element_count(value.dims) != 1)
    invalid("attribute \"value\" has shape ", value.dims, "; expected 1 element");
  context.set(context.sizes(0));
}

void range(ShapeContext& context) {
  context.set_rank(1);
  const tenon_dtype dtype = context.value(0).dtype;
  std::array<int64_t, 3> whole{};
  std::array<double, 3> real{};
  for (size_t i = 0; i < 3; ++i) context.expect_count(i, 1);
  for (size_t i = 0; i < 3; ++i) {
    whole[i] = context.known(i)[0];
    real[i] = sdk::load_as<double>(dtype, context.value(i).contents(), 0);
  }
  if (real[2] == 0) invalid("delta is zero");
  double span = real[1] - real[0];
  if (dtype == TENON_F32) span = static_cast<float>(span);
  context.set(Dims{sdk::is_float(dtype) ? std::max<int64_t>(sdk::convert<int64_t>(std::ceil(span / real[2])), 0)
                                        : integer_range_length(whole[0], whole[1], whole[2])});
}

void one_hot(ShapeContext& context) {
  context.expect_count(1, 1);
  context.expect_count(2, 2);
  const DimsView indices = context.dims(0);
  const size_t axis = sdk::normalize_axis(context.node().integer("axis"), indices.size() + 1);
  Dims result = indices.first(axis);
  result.push_back(context.sizes(1)[0]);
  result.append(indices.subspan(axis));
  context.set(result);
}

void random(ShapeContext& context) {
  context.expect_count(1, 1);
  context.set(context.sizes(0));
}

}  // namespace tenon::core::shape_rules
