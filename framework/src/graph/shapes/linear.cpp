// Shape rules of matrix products, convolution and pooling.
#include "graph/shapes/context.hpp"
#include "tenon/sdk/window.hpp"

namespace tenon::core::shape_rules {
namespace {

void expect_inner(const ShapeContext& context, int64_t a, int64_t b) {
  if (sdk::may_equal(a, b)) return;
  invalid("can't multiply ", sdk::shape_text(context.dims(0)), " by ", sdk::shape_text(context.dims(1)), ": ", a,
          " columns against ", b, " rows");
}

void set_windowed(ShapeContext& context, int64_t channels, DimsView kernel) {
  const DimsView input = context.dims(0, 3);
  Dims result{input[0], channels};
  for (const sdk::WindowAxis& axis : sdk::sliding_window(context.node(), input.subspan(2), kernel)) {
    result.push_back(axis.output);
  }
  sdk::element_count(kernel);
  context.set(result);
  context.set(result, 1);
}

}  // namespace

void mat_mul(ShapeContext& context) {
  const DimsView a = context.dims(0, 1);
  const DimsView b = context.dims(1, 1);
  expect_inner(context, a.back(), b[b.size() > 1 ? b.size() - 2 : 0]);
  const auto batch = [](DimsView dims) { return dims.first(dims.size() > 2 ? dims.size() - 2 : 0); };
  Dims result = sdk::broadcast_shape(batch(a), batch(b));
  if (a.size() > 1) result.push_back(a[a.size() - 2]);
  if (b.size() > 1) result.push_back(b.back());
  context.set(result);
}

void gemm(ShapeContext& context) {
  context.set_rank(2);
  const DimsView a = context.dims(0);
  const DimsView b = context.dims(1);
  if (a.size() != 2 || b.size() != 2) context.reject(a.size() != 2 ? 0 : 1, "a matrix");
  const size_t a_rows = context.node().integer("transA") != 0 ? 1 : 0;
  const size_t b_rows = context.node().integer("transB") != 0 ? 1 : 0;
  expect_inner(context, a[1 - a_rows], b[b_rows]);
  const Dims result{a[a_rows], b[1 - b_rows]};
  context.expect_broadcasts_to(2, result);
  context.set(result);
}

void conv(ShapeContext& context) {
  const DimsView weights = context.dims(1, 3);
  context.set_rank(weights.size());
  const DimsView input = context.dims(0, 3);
  const int64_t groups = context.node().integer("group");
  if (groups < 1 || (weights[0] != kUnknown && weights[0] % groups != 0)) {
    invalid(weights[0], " filters can't be split into ", groups, " groups");
  }
  const int64_t channels = sdk::element_count(Dims{weights[1], groups});
  if (!sdk::may_equal(input[1], channels)) context.reject(0, concat(channels, " channels on axis 1"));
  const DimsView declared = context.node().integers("kernel_shape");
  if (!declared.empty() && !std::ranges::equal(declared, weights.subspan(2), sdk::may_equal)) {
    context.reject(1, concat("the kernel_shape ", declared));
  }
  context.expect_count(2, weights[0]);
  set_windowed(context, weights[0], weights.subspan(2));
}

void conv_transpose(ShapeContext& context) {
  const DimsView weights = context.dims(1, 3);
  context.set_rank(weights.size());
  const DimsView input = context.dims(0, 3);
  const int64_t groups = context.node().integer("group");
  if (groups < 1 || (weights[0] != kUnknown && weights[0] % groups != 0))
    invalid(weights[0], " channels can't be split into ", groups, " groups");
  if (!sdk::may_equal(input[1], weights[0])) context.reject(0, concat(weights[0], " channels on axis 1"));
  Dims result{input[0], sdk::element_count(Dims{weights[1], groups})};
  context.expect_count(2, result[1]);
  for (const sdk::WindowAxis& axis : sdk::transposed_window(context.node(), input.subspan(2), weights.subspan(2)))
    result.push_back(axis.input);
  context.set(result);
}

void mat_mul_n_bits(ShapeContext& context) {
  const Node& node = context.node();
  const Dims sizes{node.integer("K"), node.integer("N"), node.integer("block_size"), node.integer("bits")};
  if (std::ranges::min(sizes) < 1 || sdk::element_count(sizes) == 0 || sizes[2] % 8 != 0 || sizes[3] > 8)
    invalid("K, N, block_size and bits are ", sizes, "; expected blocks of a multiple of 8, and at most 8 bits");
  const int64_t blocks = sdk::ceil_div(sizes[0], sizes[2]);
  context.expect_count(1, sizes[1] * blocks * sizes[2] * sizes[3] / 8);
  context.expect_count(2, sizes[1] * blocks);
  const bool is_packed = context.has(3) && context.value(3).dtype == TENON_U8;
  context.expect_count(3, sizes[1] * (is_packed ? sdk::ceil_div<int64_t>(blocks * sizes[3], 8) : blocks));
  context.expect_shape(4, {sizes[0]});
  context.expect_shape(5, {sizes[1]});
  context.expect_shape(6, {16});
  if (context.has(6) && (sizes[3] != 4 || context.has(3))) invalid("a codebook needs 4 bits, and no zero points");
  Dims dims = context.dims(0, 1);
  if (!sdk::may_equal(dims.back(), sizes[0])) context.reject(0, concat("a last axis of ", sizes[0]));
  dims.back() = sizes[1];
  context.set(dims);
}

void pool(ShapeContext& context) {
  const DimsView kernel = context.node().integers("kernel_shape");
  if (!sdk::all_known(kernel)) invalid("kernel_shape ", kernel, " has a negative size");
  context.set_rank(kernel.size() + 2);
  set_windowed(context, context.dims(0, 3)[1], kernel);
}

void global_pool(ShapeContext& context) {
  Dims dims = context.dims(0, 2);
  std::fill(dims.begin() + 2, dims.end(), 1);
  context.set(dims);
}

}  // namespace tenon::core::shape_rules
