#include "kernels/product.hpp"

#include "kernels/folds.hpp"
#include "kernels/product_tuning.hpp"

namespace tenon::gpu {
namespace {

#include "kernels/rounding.h"
TENON_KERNEL_INTERFACE(RoundingKernel, ROUNDING_BINDINGS, ROUNDING_CONSTANTS, RoundingParameters);
TENON_KERNEL_INTERFACE(ProductKernel, PRODUCT_BINDINGS, PRODUCT_CONSTANTS, ProductParameters);

// Of one team, in steps. It keeps sums accurate and loops short.
constexpr int64_t kLongestSum = 2048;

// An operand's track through the passes and then the batch, in vectors.
WalkOperand batch_track(const Tensor& tensor, DimsView batch, size_t matrix_axes, int64_t pass_stride = 0) {
  if (!tensor) return {};
  const size_t rank = tensor.rank() - matrix_axes;
  WalkOperand operand(tensor.offset / 4, Dims{pass_stride / 4});
  for (const int64_t stride : sdk::broadcast_strides(DimsView(tensor.dims).first(rank), tensor.strides, batch.size())) {
    operand.strides.push_back(stride / 4);
  }
  return operand;
}

// [passes, batch..., rows, columns], with whole vectors in each row.
Tensor allocate_sums(Recorder& recorder, const Product& product, int64_t passes, ElementType type) {
  Dims dims{passes};
  dims.append(product.dims);
  dims.back() = sdk::round_up<int64_t>(dims.back(), 4);
  Dims order(product.order.empty() ? 0 : 1);
  for (const int64_t axis : product.order) order.push_back(axis + 1);
  return recorder.allocate(type, dims, order).narrowed(dims.size() - 1, 0, product.dims.back());
}

// Whether it is in f16, and each pair of its vectors is aligned to 16 bytes. `strides` leaves out that within a row.
bool lies_in_eights(const Tensor& tensor, DimsView strides) {
  const auto is_whole = [](int64_t count) { return count % 8 == 0; };
  return tensor.type.is_half && is_whole(tensor.offset) && std::ranges::all_of(strides, is_whole);
}

void describe_tiling(Launch<ProductKernel>& launch, const Product& product, const Tiling& tiling) {
  auto& constants = launch.constants;
  constants.group_size = tiling.group_size;
  constants.across = tiling.across;
  constants.rows = tiling.rows;
  constants.vectors = tiling.vectors;
  constants.slices = tiling.slices;
  constants.round_steps = tiling.round_steps;
  if (tiling.subgroup_size == 0) return;
  constants.matrix_rows = tiling.matrix.rows;
  constants.matrix_columns = tiling.matrix.columns;
  constants.matrix_depth = tiling.matrix.depth;
  constants.subgroup_size = tiling.subgroup_size;
  const Tensor& b = product.b;
  constants.a_in_eights = lies_in_eights(product.a, product.a.strides) &&
                                  lies_in_eights(product.a, product.geometry.strides) &&
                                  launch.parameters.tap_steps % 2 == 0 && !product.scale
                              ? 1
                              : 0;
  constants.b_in_eights = lies_in_eights(b, DimsView(b.strides).first(b.rank() - 1)) ? 1 : 0;
  launch.may_report = true;
}

Tensor rounded_to_bytes(Recorder& recorder, const Product& product) {
  const ProductSizes sizes = product.sizes();
  const auto blocks = ceil_div<int64_t>(sizes.steps, 8);
  Tensor rounded = recorder.allocate(TENON_U32, Dims{blocks, sizes.rows, 12});
  Launch<RoundingKernel> launch("rounding");
  launch.bindings = {product.a, rounded};
  launch.constants.format = format_of(product.a);
  launch.parameters = {sizes.rows, blocks, sizes.steps, product.a.offset / 4, product.geometry.strides[0] / 4};
  launch.cover(sizes.rows * blocks, 40 * kFlopsPerAccess);
  recorder.launch(launch);
  return rounded;
}

}  // namespace

ProductSizes Product::sizes() const {
  return {element_count(DimsView(dims).first(dims.size() - 2)), dims[dims.size() - 2],
          ceil_div<int64_t>(dims.back(), 4), geometry.taps() * ceil_div<int64_t>(channels, 4)};
}

Tensor multiply(Recorder& recorder, const Product& product) {
  const std::string& named = recorder.gpu().options().product;
  return multiply(
      recorder, product,
      named.empty() ? choose_tiling(recorder, product) : named_tiling(recorder.limits(), named, product.roundings()));
}

Tensor multiply(Recorder& recorder, const Product& product, const Tiling& tiling) {
  const size_t rank = product.dims.size();
  const DimsView batch = DimsView(product.dims).first(rank - 2);
  const ProductSizes sizes = product.sizes();
  const int64_t passes = std::max(tiling.passes, ceil_div(sizes.steps, kLongestSum * tiling.slices));
  const int64_t pass_steps = sdk::round_up<int64_t>(ceil_div(sizes.steps, passes), tiling.has_bytes() ? 8 : 2);
  const bool is_whole = passes == 1;
  const bool is_in_place = is_whole && product.destination;
  const Tensor sums =
      is_in_place ? Tensor() : allocate_sums(recorder, product, passes, is_whole ? product.type : TENON_F32);
  Tensor result = is_in_place ? product.destination : sums.narrowed(0, 0, 1).viewed_as(product.dims).value();
  const Epilogue epilogue = is_whole ? product.epilogue : Epilogue();

  Launch<ProductKernel> launch(product.coding.format != 0 ? tiling.coded_variant() : tiling.variant);
  const Tensor& scale = product.scale;
  launch.parameters = {.row_count = sizes.rows,
                       .vector_count = sizes.vectors,
                       .step_count = sizes.steps,
                       .pass_steps = pass_steps,
                       .tap_steps = std::max<int64_t>(ceil_div<int64_t>(product.channels, 4), 1),
                       .b_pitch = product.b.strides[product.b.rank() - 2] / 4,
                       .groups_across = ceil_div(sizes.vectors, tiling.tile_vectors()),
                       .groups_down = ceil_div(sizes.rows, tiling.tile_rows()),
                       .scale_start = scale.offset / 4,
                       .scale_pitch = scale ? scale.strides[0] / 4 : 0,
                       .block_shift = product.coding.block_shift,
                       .scaled_rows = scale ? sizes.rows / scale.dims[0] : 1};
  describe_layer(launch, product.geometry, product.a, epilogue, result);
  describe_tiling(launch, product, tiling);
  launch.bindings.b = product.b;
  launch.bindings.scale = scale;
  launch.bindings.table = product.coding.table;
  if (tiling.has_bytes()) launch.bindings.a = rounded_to_bytes(recorder, product);
  launch.constants.b_format = product.coding.format != 0 ? product.coding.format : format_of(product.b);
  launch.constants.table_format = format_of(product.coding.table);
  launch.constants.scale_format = format_of(scale);
  Dims walked{passes};
  walked.append(batch);
  Dims first_steps(walked.size());
  first_steps[0] = pass_steps;
  launch.walk(walked, {batch_track(result, batch, 2, is_whole ? 0 : sums.strides[0]),
                       batch_track(product.a, batch, 0),
                       batch_track(product.b, batch, 2),
                       batch_track(epilogue.bias, batch, 2),
                       batch_track(epilogue.other, batch, 2),
                       {0, first_steps}});
  launch.groups = tiling.groups(sizes) * passes;
  launch.flops = sizes.flops();
  recorder.launch(launch);
  if (is_whole) return result;

  Chain rest(recorder, product.dims);
  rest.then(OP_COPY, TENON_F32,
            fold(recorder, sums, sdk::axis_set(Dims{0}, rank + 1), OP_ADD).viewed_as(product.dims).value());
  product.epilogue.apply(rest);
  if (!product.destination) return rest.finish(product.type);
  rest.finish_into(product.destination);
  return product.destination;
}

}  // namespace tenon::gpu
