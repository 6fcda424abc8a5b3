#include "kernels/attention.hpp"

namespace tenon::gpu {
namespace {

#include "kernels/merge.h"
TENON_KERNEL_INTERFACE(MergeKernel, MERGE_BINDINGS, MERGE_CONSTANTS, MergeParameters);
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

WalkOperand batch_track(const Tensor& tensor, size_t rank, int64_t unit) {
  if (!tensor) return {};
  WalkOperand operand(tensor.offset / unit, DimsView(tensor.strides).first(rank));
  for (int64_t& stride : operand.strides) stride /= unit;
  return operand;
}

// A decoder's one query would leave most of a GPU idle.
int64_t span_count(const Limits& limits, const AttentionLaunch& launch) {
  constexpr int64_t kMostSpans = 32;
  constexpr int64_t kLeastKeys = 256;
  if (limits.is_cpu || launch.variant != "attention") return 1;
  const int64_t most = std::min(2 * limits.compute_units / launch.groups, launch.parameters.key_count / kLeastKeys);
  return std::clamp<int64_t>(most, 1, kMostSpans);
}

// `spans` is [spans, ..., queries, a value's whole vectors and one more].
void merge(Recorder& recorder, const Attention& attention, const Tensor& spans, const Tensor& result) {
  const size_t last = result.rank() - 1;
  Dims dims = result.dims;
  dims.back() = ceil_div<int64_t>(dims.back(), 4);
  const auto vectors_of = [&](int64_t offset, DimsView strides, int64_t step) {
    WalkOperand operand(offset / 4, strides);
    for (int64_t& stride : operand.strides) stride /= 4;
    operand.strides[last] = step;
    return operand;
  };
  const DimsView strides = DimsView(spans.strides).subspan(1);
  Launch<MergeKernel> launch("merge");
  launch.bindings = {spans, attention.sink, result};
  launch.constants = {
      .sink_format = format_of(attention.sink), .result_format = format_of(result), .zeros_for = attention.zeros_for};
  launch.parameters = {.span_count = spans.dims[0], .span_pitch = spans.strides[0] / 4};
  launch.walk(dims, {vectors_of(result.offset, result.strides, 1), vectors_of(0, strides, 1),
                     vectors_of(4 * dims.back(), strides, 0),
                     attention.sink ? attention.sink.broadcast_to(dims) : WalkOperand()});
  launch.cover_walk(8 * kFlopsPerAccess * static_cast<double>(spans.dims[0]));
  recorder.launch(launch);
}

}  // namespace

Tensor with_heads_split(const Tensor& tensor, int64_t shared) {
  if (tensor.rank() < 3) return tensor;
  const DimsView dims = tensor.dims;
  const int64_t heads = dims[dims.size() - 3];
  const int64_t outer = heads == 1 ? 1 : shared;
  Tensor split = tensor;
  const int64_t stride = tensor.strides[dims.size() - 3];
  split.dims = joined({dims.first(dims.size() - 3), Dims{outer, heads / outer}, dims.last(2)});
  split.strides = joined({DimsView(tensor.strides).first(dims.size() - 3), Dims{stride * (heads / outer), stride},
                          DimsView(tensor.strides).last(2)});
  return split;
}

void attend(Recorder& recorder, const Attention& attention, const Tensor& result) {
  const auto& [q, k, v, scale, mask, positions, sink, left_window, right_window, softcap, zeros_for, allows_matrices] =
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
  AttentionParameters& sizes = launch.parameters = {.q = pitches_of(q, 4),
                                                    .mask = pitches_of(mask, 1),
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
                      .rows_share_mask = sizes.mask.query == 0 && sizes.mask.head == 0 ? 1 : 0,
                      .has_softcap = softcap > 0 ? 1 : 0,
                      .has_window = std::max(left_window, right_window) >= 0 ? 1 : 0,
                      .position_kind = !positions                       ? POSITIONS_NONE
                                       : positions.dtype() == TENON_I64 ? POSITIONS_OF_FIRST_QUERY
                                                                        : POSITIONS_OF_LAST_KEY,
                      .zeros_for = zeros_for};
  const DimsView batch = DimsView(result.dims).first(batch_rank);
  const bool suits_matrices = allows_matrices && !sink && k.dtype() == TENON_F32 && !recorder.limits().is_cpu;
  std::optional<TileSize> tile = suits_matrices ? use_matrices(launch, recorder.limits()) : std::nullopt;
  if (!tile) tile = use_plain_arithmetic(launch, recorder.limits());
  sizes.groups_across = ceil_div<int64_t>(sizes.vector_count, tile->vectors);
  sizes.groups_down = ceil_div<int64_t>(sizes.row_count, tile->rows);
  launch.groups = element_count(batch) * sizes.groups_down * sizes.groups_across;
  sizes.span_count = span_count(recorder.limits(), launch);

  Tensor spans;
  Tensor written = result;
  if (sizes.span_count > 1 || sink) {
    Dims dims = joined({Dims{sizes.span_count}, result.dims});
    dims.back() = 4 * (int64_t{sizes.vector_count} + 1);
    spans = recorder.allocate(TENON_F32, dims);
    written = {spans.storage, spans.type, 0, result.dims, DimsView(spans.strides).subspan(1)};
    sizes.span_pitch = spans.strides[0] / 4;
    launch.constants.has_spans = 1;
    launch.groups *= sizes.span_count;
  }
  sizes.result = pitches_of(written, 4);
  launch.bindings = {q, k, v, mask, scale, positions, written};
  launch.constants.result_format = format_of(written);
  launch.walk(batch,
              {batch_track(written, batch_rank, 4), batch_track(q, batch_rank, 4), batch_track(k, batch_rank, 4),
               batch_track(v, batch_rank, 4), batch_track(mask, batch_rank, 1), batch_track(positions, batch_rank, 1)});
  launch.flops =
      8.0 * sizes.walk.start.size * sizes.row_count * sizes.key_count * (sizes.step_count + sizes.vector_count + 4);
  recorder.launch(launch);
  if (spans) merge(recorder, attention, spans, result);
}

}  // namespace tenon::gpu
