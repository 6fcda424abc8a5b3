// The ways to cut a product into groups, and a guess at which is quickest.
#pragma once

#include "device/driver.hpp"

namespace tenon::gpu {

// In vectors of four, as product.h counts.
struct ProductSizes {
  int64_t batches = 1;
  int64_t rows = 1;
  int64_t vectors = 1;
  int64_t steps = 1;

  double flops() const { return 32 * static_cast<double>(batches * rows * vectors) * static_cast<double>(steps + 2); }
};

// What a product's factors may be rounded to.
struct Roundings {
  bool halves = false;
  bool bytes = false;
};

// product.h describes the fields.
struct Tiling {
  std::string_view name;  // tells the rows and the columns that a group computes
  std::string_view variant;
  int64_t group_size = 0;
  int64_t across = 0;
  int64_t rows = 0;
  int64_t vectors = 0;
  int64_t slices = 1;
  int64_t round_steps = 0;
  double speed = 0;  // on a full device, beside the others
  MatrixShape matrix{};
  int64_t subgroup_size = 0;
  int64_t passes = 1;

  bool has_bytes() const;
  std::string_view coded_variant() const;
  int64_t tile_rows() const;
  int64_t tile_vectors() const;
  int64_t groups(const ProductSizes& sizes) const;  // of one pass
};

// With spaces between.
std::string tile_names();

// All that such a device may get, with the first of its shapes of matrix.
std::vector<Tiling> suitable_tilings(const Limits& limits, Roundings roundings);

// Those that are worth trying for these sizes, the likeliest first.
std::vector<Tiling> likely_tilings(const Limits& limits, const ProductSizes& sizes, Roundings roundings);

// Whether or not it suits the device. Where it needs what the device or the product rules out, a plain one stands in.
Tiling named_tiling(const Limits& limits, std::string_view name, Roundings roundings);

}  // namespace tenon::gpu
