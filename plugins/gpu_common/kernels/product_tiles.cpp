#include "kernels/product_tiles.hpp"

namespace tenon::gpu {
namespace {

using sdk::ceil_div;

enum class Suits { kCpus, kGpus, kCards };  // a card has the registers for 64 sums and their factors

struct PlainTile {
  Suits suits;
  Tiling tiling;
};

constexpr std::string_view kDirect = "product_direct";
constexpr std::string_view kTiled = "product_tiled";
constexpr std::string_view kFallback = "direct_32x32";

// A CPU's shared memory is its ordinary cache, and its barriers are slow to compile and to run. The speeds for GPUs are
// guesses from how many sums each load serves.
constexpr auto kPlainTiles = std::to_array<PlainTile>({
    // name, variant, group size, across, rows, vectors, slices, steps of a round, speed
    {Suits::kCpus, {"direct_1x256", kDirect, 64, 64, 1, 1, 1, 0, 0.15}},
    {Suits::kCpus, {"direct_64x16", kDirect, 64, 4, 4, 1, 1, 0, 0.4}},
    {Suits::kCpus, {"direct_32x32", kDirect, 32, 4, 4, 2, 1, 0, 0.6}},
    {Suits::kCpus, {"direct_64x32", kDirect, 16, 2, 8, 4, 1, 0, 1}},
    {Suits::kGpus, {"direct_1x32", kDirect, 128, 8, 1, 1, 16, 0, 0.06}},
    {Suits::kGpus, {"direct_4x32", kDirect, 128, 8, 4, 1, 16, 0, 0.2}},
    {Suits::kGpus, {"direct_256x4", kDirect, 64, 1, 4, 1, 1, 0, 0.2}},
    {Suits::kGpus, {"tiled_32x32", kTiled, 64, 8, 4, 1, 1, 4, 0.55}},
    {Suits::kGpus, {"tiled_32x32_deep", kTiled, 256, 8, 4, 1, 4, 8, 0.5}},
    {Suits::kGpus, {"tiled_64x64", kTiled, 128, 16, 8, 1, 1, 4, 0.8}},
    {Suits::kGpus, {"tiled_64x64_deep", kTiled, 256, 16, 8, 1, 2, 4, 0.72}},
    {Suits::kGpus, {"tiled_128x32", kTiled, 128, 8, 8, 1, 1, 4, 0.75}},
    {Suits::kCards, {"tiled_128x128", kTiled, 256, 16, 8, 2, 1, 2, 1}},
});

constexpr Tiling kByteTile{"bytes_64x64", "product_bytes", 128, 16, 8, 1, 1, 8, 2};

struct MatrixTile {
  std::string_view name;
  int64_t rows;
  int64_t columns;
  int64_t group_size;
  int64_t slices;
  double speed;
};

constexpr auto kMatrixTiles = std::to_array<MatrixTile>({
    {"matrix_32x32", 32, 32, 128, 1, 1.4},
    {"matrix_32x32_deep", 32, 32, 256, 4, 1.3},
    {"matrix_64x64", 64, 64, 128, 1, 2.8},
    {"matrix_128x32", 128, 32, 128, 1, 2.2},
    {"matrix_128x128", 128, 128, 256, 1, 4},
});

// Subgroups stand two abreast, unless the tile is narrow. It grows if it has less than a matrix for each of them.
Tiling on_matrices(const MatrixTile& tile, const MatrixShape& shape, int64_t subgroup_size) {
  const int64_t team = std::max<int64_t>(tile.group_size / tile.slices / subgroup_size, 1);
  const int64_t across = team > 1 && tile.columns >= tile.rows && tile.columns >= 2 * shape.columns ? 2 : 1;
  return {.name = tile.name,
          .variant = "product_matrix",
          .group_size = team * tile.slices * subgroup_size,
          .across = across,
          .rows = ceil_div(tile.rows, team / across * shape.rows),
          .vectors = ceil_div(tile.columns, across * shape.columns),
          .slices = tile.slices,
          .round_steps = std::max<int64_t>(32, shape.depth * tile.slices) / 4,
          .speed = tile.speed,
          .matrix = shape,
          .subgroup_size = subgroup_size};
}

int64_t shared_bytes(const Tiling& tiling) {
  const int64_t rows = tiling.tile_rows();
  const int64_t steps = tiling.round_steps;
  if (tiling.variant == kDirect) return 16 * tiling.group_size;
  if (tiling.has_bytes()) return 16 * (3 * rows + steps * tiling.tile_vectors() + 1);
  if (tiling.variant == kTiled) return 16 * steps * (rows + 1 + 4 * tiling.tile_vectors());
  return 16 * std::max(rows * (steps / 2 + 1) + 4 * steps * (tiling.tile_vectors() / 2 + 1),
                       tiling.group_size / tiling.subgroup_size * tiling.matrix.rows * (tiling.matrix.columns / 4 + 1));
}

void drop_too_large(std::vector<Tiling>& tilings, const Limits& limits) {
  std::erase_if(tilings, [&](const Tiling& each) {
    return each.group_size > limits.group_size || shared_bytes(each) > limits.shared_bytes;
  });
}

// A GPU's unit needs some hundreds of invocations at once to hide its memory's latency.
int64_t groups_to_fill(const Limits& limits, const Tiling& tiling) {
  return limits.compute_units * (limits.is_cpu ? 1 : ceil_div<int64_t>(256, tiling.group_size));
}

// With the waste at the edges, and that of a device left partly idle.
double predicted_time(const Limits& limits, const Tiling& tiling, const ProductSizes& sizes) {
  const int64_t steps = sdk::round_up(sizes.steps, std::max(tiling.round_steps, tiling.slices)) + 2 * tiling.slices;
  return static_cast<double>(tiling.tile_rows() * tiling.tile_vectors() * steps) *
         static_cast<double>(std::max(tiling.groups(sizes), groups_to_fill(limits, tiling))) / tiling.speed;
}

}  // namespace

bool Tiling::has_bytes() const { return variant == kByteTile.variant; }

std::string_view Tiling::coded_variant() const {
  if (has_bytes()) return variant;
  return variant == kDirect  ? "product_coded_direct"
         : variant == kTiled ? "product_coded_tiled"
                             : "product_coded_matrix";
}

int64_t Tiling::tile_rows() const {
  const int64_t team = group_size / slices;
  return subgroup_size == 0 ? team / across * rows : team / subgroup_size / across * rows * matrix.rows;
}

int64_t Tiling::tile_vectors() const { return across * vectors * (subgroup_size == 0 ? 1 : matrix.columns / 4); }

int64_t Tiling::groups(const ProductSizes& sizes) const {
  return sizes.batches * ceil_div(sizes.rows, tile_rows()) * ceil_div(sizes.vectors, tile_vectors());
}

std::string tile_names() {
  std::string names;
  for (const PlainTile& each : kPlainTiles) names += sdk::concat(each.tiling.name, ' ');
  for (const MatrixTile& each : kMatrixTiles) names += sdk::concat(each.name, ' ');
  return sdk::concat(names, kByteTile.name);
}

std::vector<Tiling> suitable_tilings(const Limits& limits, Roundings roundings) {
  std::vector<Tiling> all;
  for (const auto& [suits, tiling] : kPlainTiles) {
    if (limits.is_cpu ? suits == Suits::kCpus : suits == Suits::kGpus || (suits == Suits::kCards && limits.is_discrete))
      all.push_back(tiling);
  }
  const bool has_matrices = roundings.halves && !limits.is_cpu && !limits.matrices.empty();
  for (const MatrixTile& tile : std::span(kMatrixTiles).first(has_matrices ? kMatrixTiles.size() : 0))
    all.push_back(on_matrices(tile, limits.matrices[0], limits.subgroup_size));
  if (roundings.bytes && !limits.is_cpu && limits.integer_dots == IntegerDots::kNative) all.push_back(kByteTile);
  drop_too_large(all, limits);
  if (all.empty()) all.push_back(named_tiling(limits, kFallback, {}));
  return all;
}

std::vector<Tiling> likely_tilings(const Limits& limits, const ProductSizes& sizes, Roundings roundings) {
  constexpr size_t kMostTried = 4;
  constexpr int64_t kShortestPass = 32;
  std::vector<Tiling> all = suitable_tilings(limits, roundings);
  std::ranges::stable_sort(all, {}, [&](const Tiling& each) { return predicted_time(limits, each, sizes); });
  all.resize(std::min(all.size(), kMostTried));

  // Only a timing can tell whether a second dispatch pays, or another shape of matrix.
  const Tiling best = all[0];
  const int64_t passes =
      std::min(2 * groups_to_fill(limits, best) / best.groups(sizes), sizes.steps / best.slices / kShortestPass);
  if (passes > 2) all.emplace_back(best).passes = std::min<int64_t>(passes, 16);
  for (size_t i = 1; best.subgroup_size != 0 && i < limits.matrices.size(); ++i) {
    all.push_back(on_matrices(*std::ranges::find(kMatrixTiles, best.name, &MatrixTile::name), limits.matrices[i],
                              best.subgroup_size));
  }
  drop_too_large(all, limits);
  return all;
}

Tiling named_tiling(const Limits& limits, std::string_view name, Roundings roundings) {
  const auto* tile = std::ranges::find(kMatrixTiles, name, &MatrixTile::name);
  if (tile != kMatrixTiles.end() && roundings.halves && !limits.matrices.empty())
    return on_matrices(*tile, limits.matrices[0], limits.subgroup_size);
  if (name == kByteTile.name && roundings.bytes && limits.integer_dots != IntegerDots::kNone) return kByteTile;
  const auto* plain = std::ranges::find(kPlainTiles, name, [](const PlainTile& each) { return each.tiling.name; });
  return plain != kPlainTiles.end() ? plain->tiling : named_tiling(limits, kFallback, {});
}

}  // namespace tenon::gpu
