#include "kernels/attention.hpp"

namespace tenon::gpu {
namespace {

TENON_KERNEL_INTERFACE(AttentionKernel, ATTENTION_BINDINGS, ATTENTION_CONSTANTS, AttentionParameters);
using AttentionLaunch = Launch<AttentionKernel>;

constexpr int64_t kMostLoopRounds = 60000;

// What every device has.
constexpr int64_t kLeastSharedBytes = 16 << 10;

struct TileSize {
  int64_t rows;
  int64_t vectors;
};

std::optional<TileSize> use_matrices(AttentionLaunch& launch, const Limits& limits) {
  constexpr int64_t kLargestSize = 128;
  const AttentionParameters& sizes = launch.parameters;
  for (const MatrixShape& shape : limits.matrices) {
    const int64_t subgroup = limits.subgroup_size;
    if (shape.rows > subgroup || 2 * int64_t{sizes.row_count} < shape.rows ||
        4 * int64_t{sizes.step_count} > kLargestSize || sizes.key_count > kMostLoopRounds / 2)
      continue;
    const int64_t depth = sdk::round_up<int64_t>(std::max(4 * sizes.step_count, 1), shape.depth);
    const int64_t across = ceil_div(std::min(4 * int64_t{sizes.vector_count}, kLargestSize), shape.columns);
    const int64_t keys = std::max({int64_t{32}, 8 * subgroup / shape.rows, shape.columns, shape.depth});
    for (int64_t subgroups = std::min<int64_t>(power_of_two_from(ceil_div<int64_t>(sizes.row_count, shape.rows)), 4);
         subgroups > 0; subgroups /= 2) {
      const int64_t units =
          keys * ((depth + across * shape.columns) / 8 + 2) + subgroups * shape.rows * (keys / 4 + keys / 8 + 2);
      if (16 * units > limits.shared_bytes || subgroups * subgroup > limits.group_size) continue;
      launch.variant = "attention_matrix";
      launch.may_report = true;
      auto& constants = launch.constants;
      constants.group_size = subgroups * subgroup;
      constants.most_steps = depth / 4;
      constants.round_keys = keys;
      constants.vectors = across;
      constants.matrix_rows = shape.rows;
      constants.matrix_columns = shape.columns;
      constants.matrix_depth = shape.depth;
      constants.subgroup_size = subgroup;
      return TileSize{subgroups * shape.rows, across * shape.columns / 4};
    }
  }
  return std::nullopt;
}

// On a CPU no two invocations share a row, so there is no barrier. On a GPU, fewer rows leave room for more teams.
TileSize use_plain_arithmetic(AttentionLaunch& launch, const Limits& limits) {
  struct Layout {
    int64_t down;
    int64_t team_size;
    int64_t teams;
    int64_t vectors;
    int64_t keys_each;
  };
  const AttentionParameters& sizes = launch.parameters;
  const int64_t steps = std::max<int64_t>(sdk::round_up<int64_t>(sizes.step_count, 4), 4);
  const int64_t width = power_of_two_from(sizes.vector_count);
  sdk::SmallVector<Layout> layouts;
  if (limits.is_cpu) layouts.push_back({8, 1, 1, std::min<int64_t>(width, 16), 8});
  const int64_t team_size = std::clamp<int64_t>(width / 2, 4, 64);
  for (int64_t down = std::min(64 / team_size, power_of_two_from(ceil_div<int64_t>(sizes.row_count, 4))); down > 0;
       down /= 2)
    layouts.push_back({down, team_size, 64 / team_size / down, width > team_size ? 2 : 1, 4});
  for (const auto& [down, team, teams, vectors, keys_each] : layouts) {
    const int64_t across = team * teams;
    const int64_t keys = across * keys_each;
    const int64_t rounds = ceil_div<int64_t>(sizes.key_count, keys) * (steps + across + keys / teams + 4);
    if (16 * down * (4 * steps + keys + across) > (across == 1 ? limits.shared_bytes : kLeastSharedBytes) ||
        rounds > kMostLoopRounds)
      continue;
    auto& constants = launch.constants;
    constants.group_size = down * across;
    constants.most_steps = steps;
    constants.round_keys = keys;
    constants.across = across;
    constants.vectors = vectors;
    constants.teams = teams;
    return {4 * down, team * vectors};
  }
  sdk::unsupported(int64_t{sizes.key_count}, " keys of ", 4 * sizes.step_count, " elements are too many");
}

Track batch_track(const Tensor& tensor, size_t rank, int64_t unit) {
  if (!tensor) return {};
  Track track(tensor.offset / unit, DimsView(tensor.strides).first(rank));
  for (int64_t& stride : track.strides) stride /= unit;
  return track;
}

}  // namespace

void attend(Recorder& recorder, const Attention& attention, const Tensor& result) {
  const auto& [q, k, v, scale, mask, positions, left_window, right_window, softcap, zeros_for, allows_matrices] =
      attention;
  const size_t row_axis = result.rank() - 2;
  const auto is_same_for_heads = [&](const Tensor& each) { return !each || each.strides[row_axis - 1] == 0; };
  const bool joins_heads = row_axis > 0 && is_same_for_heads(k) && is_same_for_heads(v) && is_same_for_heads(positions);
  const size_t batch_rank = joins_heads ? row_axis - 1 : row_axis;
  const int64_t heads = joins_heads ? result.dims[batch_rank] : 1;
  const auto pitches_of = [&](const Tensor& each, int64_t unit) {
    return each ? RowPitches{each.strides[row_axis] / unit, joins_heads ? each.strides[batch_rank] / unit : 0}
                : RowPitches{};
  };
  const auto reach = [](int64_t window) { return window < 0 ? 1 << 28 : std::min<int64_t>(window, 1 << 28); };

  AttentionLaunch launch("attention");
  launch.bindings = {q, k, v, mask, scale, positions, result};
  AttentionParameters& sizes = launch.parameters = {.q = pitches_of(q, 4),
                                                    .mask = pitches_of(mask, 1),
                                                    .result = pitches_of(result, 4),
                                                    .row_count = result.dims[row_axis] * heads,
                                                    .head_count = heads,
                                                    .key_count = v.dims[row_axis],
                                                    .step_count = ceil_div<int64_t>(q.dims.back(), 4),
                                                    .vector_count = ceil_div<int64_t>(v.dims.back(), 4),
                                                    .k_pitch = k.strides[row_axis] / 4,
                                                    .v_pitch = v.strides[row_axis] / 4,
                                                    .mask_step = mask ? mask.strides.back() : 0,
                                                    .scale_start = scale.offset,
                                                    .left_window = reach(left_window),
                                                    .right_window = reach(right_window),
                                                    .softcap = softcap};
  launch.constants = {.q_format = format_of(q),
                      .k_format = format_of(k),
                      .v_format = format_of(v),
                      .mask_format = format_of(mask),
                      .result_format = format_of(result),
                      .rows_share_mask = sizes.mask.query == 0 && sizes.mask.head == 0 ? 1 : 0,
                      .has_softcap = softcap > 0 ? 1 : 0,
                      .has_window = std::max(left_window, right_window) >= 0 ? 1 : 0,
                      .has_positions = positions ? 1 : 0,
                      .zeros_for = zeros_for};
  launch.walk(DimsView(result.dims).first(batch_rank),
              {batch_track(result, batch_rank, 4), batch_track(q, batch_rank, 4), batch_track(k, batch_rank, 4),
               batch_track(v, batch_rank, 4), batch_track(mask, batch_rank, 1), batch_track(positions, batch_rank, 1)});
  std::optional<TileSize> tile =
      allows_matrices && !recorder.limits().is_cpu ? use_matrices(launch, recorder.limits()) : std::nullopt;
  if (!tile) tile = use_plain_arithmetic(launch, recorder.limits());
  sizes.groups_across = ceil_div<int64_t>(sizes.vector_count, tile->vectors);
  sizes.groups_down = ceil_div<int64_t>(sizes.row_count, tile->rows);
  launch.groups = int64_t{sizes.walk.start.size} * sizes.groups_down * sizes.groups_across;
  launch.flops =
      8.0 * sizes.walk.start.size * sizes.row_count * sizes.key_count * (sizes.step_count + sizes.vector_count + 4);
  recorder.launch(launch);
}

}  // namespace tenon::gpu
