// Ops that rearrange pixels.
#include "tenon/sdk/image.hpp"

#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

int64_t block_size(const Rewriter& r) {
  const int64_t size = r.integer("blocksize");
  if (size < 1 || size > INT16_MAX) invalid("blocksize is ", size, "; expected 1 to ", INT16_MAX);
  return size;
}

Term regrouped(const Term& x, const sdk::Regrouping& move) {
  return x.reshaped({move.split}).transposed(move.order).reshaped({move.result});
}

// Along the blocked axes, by an attribute times `sign`.
Term with_margins(Rewriter& r, const Term& x, const char* name, int64_t sign) {
  Dims amounts = r.node().integers(name);
  if (amounts.empty()) return x;
  if (std::ranges::min(amounts) < 0) invalid(name, " ", amounts, " has a negative amount");
  for (int64_t& amount : amounts) amount *= sign;
  return r.op("Pad",
              {x, r.list({amounts}), {}, r.list({counting(1, 1 + std::ssize(r.node().integers("block_shape")))})});
}

}  // namespace

void space_to_depth(Rewriter& r) {
  const Term x = r.input(0).of_rank(4);
  const int64_t size = block_size(r);
  const Term height = x.dim(2) / real_of(size);
  const Term width = x.dim(3) / real_of(size);
  const Term blocks = x.reshaped({x.dim(0), x.dim(1), height, size, width, size})
                          .transposed(r.text("mode") == "DCR" ? Dims{0, 3, 5, 1, 2, 4} : Dims{0, 1, 3, 5, 2, 4});
  r.result(blocks.reshaped({x.dim(0), x.dim(1) * real_of(size * size), height, width}));
}

void depth_to_space(Rewriter& r) {
  const Term x = r.input(0).of_rank(4);
  const int64_t size = block_size(r);
  const Term channels = x.dim(1) / real_of(size * size);
  const Term blocks =
      r.text("mode") == "DCR"
          ? x.reshaped({x.dim(0), size, size, channels, x.dim(2), x.dim(3)}).transposed({0, 3, 4, 1, 5, 2})
          : x.reshaped({x.dim(0), channels, size, size, x.dim(2), x.dim(3)}).transposed({0, 1, 4, 2, 5, 3});
  r.result(blocks.reshaped({x.dim(0), channels, x.dim(2) * real_of(size), x.dim(3) * real_of(size)}));
}

void space_to_batch(Rewriter& r) {
  const Term x = with_margins(r, r.input(0), "pads", 1);
  r.result(regrouped(x, sdk::space_to_batch(x.sizes(), r.node().integers("block_shape"))));
}

void batch_to_space(Rewriter& r) {
  const Term x = r.input(0);
  r.result(
      with_margins(r, regrouped(x, sdk::batch_to_space(x.sizes(), r.node().integers("block_shape"))), "crops", -1));
}

void from_pixels(Rewriter& r) {
  const Dims layout = r.input(1).integers();
  const int64_t channels = r.integer("channels");
  if (channels < 1 || channels > 4) invalid("channels is ", channels, "; expected 1 to 4");
  if (layout.size() != 3 || !sdk::all_known(layout) || layout[2] / 4 < layout[1])
    invalid("the layout is ", layout, "; expected a height, a width, and a stride of at least 4 * width");
  const int64_t whole = sdk::element_count(Dims{layout[0], layout[2]});
  const int64_t needed = whole == 0 ? 0 : whole - layout[2] + sdk::element_count(Dims{layout[1], 4});
  const int64_t given = sdk::element_count(r.input(0).sizes());
  if (given < needed) invalid("the layout ", layout, " needs ", needed, " bytes, and there are ", given);
  const Term rows = r.input(0).reshaped({given}).padded(0, 0, whole - given).reshaped({layout[0], layout[2]});
  const Term pixels = rows.sliced(1, 0, 4 * layout[1]).reshaped({1, layout[0], layout[1], 4}).sliced(3, 0, channels);
  const Term image = pixels.transposed({0, 3, 1, 2}).cast(TENON_F32);
  r.result(r.node().has("scale") ? image * r.real("scale") : image / 255);
}

void to_pixels(Rewriter& r) {
  const Term image = r.input(0).of_rank(4);
  const int64_t channels = image.size(1);
  if (image.size(0) != 1 || channels < 1 || channels == 2 || channels > 4)
    invalid("expected one image of 1, 3 or 4 channels");
  Term pixels = (image * r.real("scale")).op("Round").clipped(0, 255).cast(TENON_U8).transposed({0, 2, 3, 1});
  if (channels != 4) pixels = pixels.expanded({3}).padded(3, 0, 1, 255);
  Term rows = pixels.reshaped({image.dim(2), image.dim(3) * 4});
  if (r.input(1)) {
    const int64_t stride = r.input(1).integer();
    if (stride < rows.size(1)) invalid("the stride is ", stride, "; expected at least ", rows.size(1));
    rows = rows.padded(1, 0, stride - rows.size(1));
  }
  r.result(rows);
}

}  // namespace tenon::core::lowerings
