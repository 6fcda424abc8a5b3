#include "kernels/lines.hpp"

#include "kernels/fours.hpp"
#include "tenon/sdk/strides.hpp"

namespace tenon::gpu {
namespace {

TENON_KERNEL_INTERFACE(LinesKernel, LINES_BINDINGS, LINES_CONSTANTS, LinesParameters);
using LinesLaunch = Launch<LinesKernel>;

// In vectors, for one invocation. They keep sums accurate, and loops short.
constexpr int64_t kMostSerial = 1024;
constexpr int64_t kMostForALane = 256;
constexpr int64_t kMostReduced = 512;
constexpr int64_t kMostPieces = 1024;

// Neighbouring invocations should read neighbouring elements, which are either of one line or of several.
void share_out(LinesLaunch& launch, const Limits& limits) {
  const int64_t size = launch.parameters.line_size;
  const int64_t count = launch.parameters.walk.start.size;
  const int64_t most = limits.group_size >= 256 ? 256 : limits.group_size >= 128 ? 128 : 64;
  int64_t group = 64;
  int64_t lanes = 1;
  int64_t step = 1;
  if (size <= (limits.is_cpu ? 8 * kMostSerial * kMostPieces : 4)) {
    launch.constants.is_serial = 1;
  } else if (std::abs(launch.parameters.inner.to) <= 4 && launch.parameters.inner.size > 1) {
    lanes = std::min(power_of_two_from(ceil_div<int64_t>(size, 2)), most);
    group = std::max(group, lanes);
  } else {
    const int64_t across = std::clamp<int64_t>(power_of_two_from(count / limits.compute_units), count > 1 ? 2 : 1, 16);
    group = most;
    lanes = std::min(group / across, power_of_two_from(size));
    step = group / lanes;
  }
  launch.constants.group_size = group;
  launch.constants.lanes = lanes;
  launch.constants.lane_step = step;
  launch.groups = ceil_div(count, group / lanes);
}

// Nothing if a line runs along more than two axes of memory.
std::optional<LinesLaunch> describe(const char* variant, const Limits& limits, const Lines& lines,
                                    const Tensor& result) {
  std::array operands{lines.x, lines.residual, lines.scale, lines.bias, result};
  for (Tensor& each : operands) each = each ? each.broadcast_to(lines.x.dims) : each;
  std::optional<size_t> axis = axis_of_fours(lines.x);
  if (axis && !std::ranges::all_of(operands, [&](const Tensor& each) { return suits_fours(each, *axis); }))
    axis.reset();

  LinesLaunch launch(variant);
  launch.bindings = {lines.x, lines.residual, lines.scale, lines.bias, {}, result};
  launch.constants = {.operation = lines.operation,
                      .fours = !axis                    ? FOURS_NONE
                               : lines.axes[*axis] != 0 ? FOURS_ALONG
                                                        : FOURS_ACROSS,
                      .x_format = format_in_fours(operands[0], axis),
                      .residual_format = format_in_fours(operands[1], axis),
                      .scale_format = format_in_fours(operands[2], axis),
                      .bias_format = format_in_fours(operands[3], axis),
                      .result_format = format_of(result),
                      .activation = lines.activation.op};
  std::array<DimsView, operands.size()> strides;
  for (size_t i = 0; i < operands.size(); ++i)
    strides.at(i) = (operands.at(i) = in_fours(operands.at(i), axis)).strides;
  Dims within = operands[0].dims;
  Dims between = within;
  for (size_t i = 0; i < within.size(); ++i) (lines.axes[i] != 0 ? between : within)[i] = 1;
  auto loops = sdk::loop_axes<operands.size()>(within, strides);
  if (loops.size() > 2) return std::nullopt;
  launch.constants.has_two_axes = loops.size() == 2 ? 1 : 0;
  const auto next_loop = [&] {
    if (loops.empty()) return Steps{1};
    const auto [size, each] = loops.back();
    loops.pop_back();
    return Steps{size, each[0], each[1], each[2], each[3], each[4]};
  };
  const int64_t size = element_count(within);
  launch.parameters = {.inner = next_loop(),
                       .outer = next_loop(),
                       .line_size = size,
                       .piece_size = size,
                       .piece_count = 1,
                       .element_count = static_cast<float>(launch.constants.fours == FOURS_ALONG ? 4 * size : size),
                       .epsilon = lines.epsilon,
                       .alpha = lines.activation.alpha,
                       .beta = lines.activation.beta};
  launch.walk(between, {operands[0], operands[1], operands[2], operands[3], operands[4]});
  launch.flops = kFlopsPerAccess * static_cast<double>(lines.x.count());
  share_out(launch, limits);
  return launch;
}

}  // namespace

Tensor normalize(Recorder& recorder, Lines lines) {
  Tensor result = recorder.allocate(lines.type, lines.x.dims, lines.x.memory_order());
  std::optional<LinesLaunch> launch = describe("normalize", recorder.limits(), lines, result);
  if (!launch) {
    for (Tensor* each : {&lines.x, &lines.residual, &lines.scale, &lines.bias}) {
      if (*each) *each = dense_copy(recorder, each->broadcast_to(result.dims), each->type);
    }
    result = recorder.allocate(lines.type, result.dims);
    launch = describe("normalize", recorder.limits(), lines, result);
  }
  auto& constants = launch.value().constants;
  LinesParameters& parameters = launch->parameters;
  launch->flops *= 4;
  if (recorder.limits().has_subgroups && constants.lanes == constants.group_size && constants.fours != FOURS_ACROSS)
    launch->variant = "normalize_in_subgroups";
  if (parameters.line_size > (constants.is_serial != 0 ? kMostSerial : constants.lanes * kMostForALane)) {
    const int64_t least = constants.is_serial != 0 ? kMostSerial : int64_t{constants.lanes} * 16;
    parameters.piece_size = std::max(least, ceil_div<int64_t>(parameters.line_size, kMostPieces));
    parameters.piece_count = ceil_div<int64_t>(parameters.line_size, parameters.piece_size);
    launch->groups *= parameters.piece_count;
    const Tensor measures =
        recorder.allocate(TENON_F32, Dims{parameters.walk.start.size, parameters.piece_count, 2, 4});
    constants.stage = STAGE_MEASURE;
    launch->bindings.result = measures;
    recorder.launch(*launch);
    constants.stage = STAGE_APPLY;
    launch->bindings.measures = measures;
    launch->bindings.result = result;
  }
  recorder.launch(*launch);
  return result;
}

std::optional<Tensor> reduce(Recorder& recorder, const Lines& lines) {
  Dims dims = lines.x.dims;
  for (size_t i = 0; i < dims.size(); ++i) dims[i] = lines.axes[i] != 0 ? 1 : dims[i];
  const Tensor result = recorder.allocate(lines.type, dims, lines.x.memory_order());
  const std::optional<LinesLaunch> launch = describe("reduce", recorder.limits(), lines, result);
  if (!launch || launch->parameters.line_size > launch->constants.lanes * kMostReduced) return std::nullopt;
  recorder.launch(*launch);
  return result;
}

}  // namespace tenon::gpu
