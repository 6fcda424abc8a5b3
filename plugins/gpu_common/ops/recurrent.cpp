// RNN, GRU and LSTM in their usual forms. One product takes the inputs of all time steps, and one dispatch takes many
// steps in turn. The other forms run as their lowering.
#include "kernels/product.hpp"
#include "kernels/vectorize.hpp"
#include "ops/op_table.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::gpu {
namespace {

#include "kernels/recurrent.h"
TENON_KERNEL_INTERFACE(RecurrentKernel, RECURRENT_BINDINGS, RECURRENT_CONSTANTS, RecurrentParameters);

enum Input : size_t { kX, kW, kR, kBias, kLengths, kFirstHidden, kFirstCell, kPeepholes };

// Each invocation has four, and every device has groups of 128.
constexpr int64_t kMostUnits = 512;

// For one group in one dispatch.
constexpr double kMostFlops = 2e8;
constexpr int64_t kMostLoopRounds = 50000;

struct Cell {
  int64_t directions;
  int64_t gates;
  int64_t units;

  Cell(GraphView graph, NodeView node)
      : directions(graph.dims(node.input(kR))[0]),
        gates(node.op() == "LSTM"  ? 4
              : node.op() == "GRU" ? 3
                                   : 1),
        units(graph.dims(node.input(kR))[2]) {}

  int64_t padded_units() const { return sdk::round_up<int64_t>(units, 4); }
  int64_t width() const { return gates * padded_units(); }

  // Appends a row with each gate's units padded to vectors. The constant has its elements `step` apart from `start` on.
  void append_row(std::vector<float>& row, GraphView graph, ValueId constant, int64_t start, int64_t step) const {
    for (int64_t i = 0; i < width(); ++i) {
      const int64_t unit = i % padded_units();
      const int64_t at = start + (i / padded_units() * units + unit) * step;
      row.push_back(constant != kNoValue && unit < units
                        ? sdk::load<float>(graph.value(constant).data, static_cast<size_t>(at))
                        : 0);
    }
  }
};

struct Weights {
  Constant input;  // [inputs, direction * gate * unit]
  Constant bias;
  Constant recurrent;
};

Weights pack(Builder& builder, NodeView node, const Cell& cell) {
  const GraphView graph = builder.graph();
  const int64_t inputs = graph.dims(node.input(kW))[2];
  const int64_t rows = cell.gates * cell.units;
  const auto key = [&](const char* role, size_t input) {
    const ValueId bias = node.input(kBias);
    return sdk::concat(role, cell.gates, ' ', graph.value(node.input(input)).constant_id, ' ',
                       bias != kNoValue ? graph.value(bias).constant_id : 0);
  };
  const auto input = [=](const WeightBatch::Take& take) {
    std::vector<float> row;
    for (int64_t k = 0; k < sdk::round_up<int64_t>(inputs, 4); ++k, row.clear()) {
      for (int64_t d = 0; d < cell.directions; ++d)
        cell.append_row(row, graph, k < inputs ? node.input(kW) : kNoValue, d * rows * inputs + k, inputs);
      take(std::as_bytes(std::span(row)));
    }
  };
  const auto recurrent = [=](const WeightBatch::Take& take) {
    std::vector<float> all;
    for (int64_t d = 0; d < cell.directions; ++d) {
      for (int64_t k = 0; k < cell.padded_units(); ++k)
        cell.append_row(all, graph, k < cell.units ? node.input(kR) : kNoValue, d * rows * cell.units + k, cell.units);
      cell.append_row(all, graph, node.input(kBias), (2 * d + 1) * rows, 1);
    }
    take(std::as_bytes(std::span(all)));
  };
  std::vector<float> bias;
  for (int64_t d = 0; d < cell.directions; ++d) cell.append_row(bias, graph, node.input(kBias), 2 * d * rows, 1);
  const int64_t columns = cell.directions * cell.width();
  return {
      builder.add_constant(key("gate inputs ", kW), TENON_F32, Dims{sdk::round_up<int64_t>(inputs, 4), columns}, input),
      builder.add_reals(Dims{1, columns}, std::move(bias)),
      builder.add_constant(key("gate states ", kR), TENON_F32,
                           Dims{cell.directions, cell.padded_units() + 1, cell.width()}, recurrent)};
}

// `x` has its time first. The result is dense.
Tensor project(Frame& frame, const Tensor& x, const Weights& weights) {
  const Dims dims{x.dims[0] * x.dims[1], weights.input.dims[1]};
  Tensor projected = frame.allocate(TENON_F32, dims);
  if (dims[0] == 0) return projected;
  const Tensor a = in_vectors(frame, reshape(frame, x, Dims{dims[0], x.dims[2]}));
  return multiply(frame, {.dims = dims,
                          .destination = projected,
                          .a = {a.storage, a.type, a.offset},
                          .geometry = Geometry::of_rows(a.strides[0]),
                          .channels = a.dims[1],
                          .b = frame.constant(weights.input),
                          .epilogue = {.bias = frame.constant(weights.bias)}});
}

// Sets the constants, and returns how many time steps one dispatch may take.
int64_t share_out(Launch<RecurrentKernel>& launch, const Limits& limits, NodeView node, const Cell& cell) {
  const int64_t vectors = cell.padded_units() / 4;
  const int64_t team_size = std::max<int64_t>(power_of_two_from(vectors), 16);
  const int64_t most = limits.group_size >= 256 && limits.shared_bytes >= 32 << 10 ? 256 : 128;
  const int64_t teams = limits.is_cpu ? 1 : std::clamp<int64_t>(most / team_size, 1, power_of_two_from(vectors));
  launch.constants = {team_size * teams, cell.gates, teams,
                      node.op() == "GRU" && node.integer("linear_before_reset") == 0 ? 1 : 0};
  const auto flops_of_step = static_cast<double>(2 * cell.padded_units() * cell.width());
  return std::min(kMostLoopRounds / (2 * vectors / teams + 4), static_cast<int64_t>(kMostFlops / flops_of_step) + 1);
}

void record_recurrent(Frame& frame, NodeView node, const Cell& cell, const Weights& weights) {
  const bool is_batch_first = node.integer("layout") != 0;
  const auto time_first = [&](const Tensor& given) { return is_batch_first ? given.moved(0, 1) : given; };
  const Tensor x = time_first(frame.get(node.input(kX)));
  const int64_t times = x.dims[0];
  const Dims lines{x.dims[1], cell.directions, cell.padded_units()};
  const Tensor y = frame.allocate(TENON_F32, joined({Dims{times}, lines}));
  // Both are [sequence, direction, unit].
  std::array<Tensor, 2> states;
  for (size_t i = 0; i < states.size(); ++i) {
    if (const Tensor given = frame.get(node.input(kFirstHidden + i)))
      states.at(i) = in_vectors(frame, time_first(given).moved(0, 1));
  }
  const Tensor lengths = frame.get(node.input(kLengths));
  const auto pitches_of = [](const Tensor& state) {
    return state ? StatePitches{state.offset / 4, state.strides[0] / 4, state.strides[1] / 4, format_of(state)}
                 : StatePitches{};
  };

  Launch<RecurrentKernel> launch("recurrent");
  const int64_t most_steps = share_out(launch, frame.limits(), node, cell);
  const Tensor projected = project(frame, x, weights);
  const Tensor recurrent = frame.constant(weights.recurrent);
  launch.groups = lines[0] * lines[1];
  for (int64_t first = 0; first == 0 || first < times; first += most_steps) {
    const Tensor next = frame.allocate(TENON_F32, joined({Dims{2}, lines}));
    const int64_t end = std::min(first + most_steps, times);
    launch.bindings = {projected, recurrent, lengths, states[0], states[1], y, next};
    launch.parameters = {
        .hidden = pitches_of(states[0]),
        .cell = pitches_of(states[1]),
        .lengths = lengths ? StatePitches{lengths.offset, lengths.strides[0], 0, format_of(lengths)} : StatePitches{},
        .vector_count = lines[2] / 4,
        .direction_count = cell.directions,
        .line_count = launch.groups,
        .is_reversed = node.text("direction") == "reverse" ? 1 : 0,
        .time_count = times,
        .first_step = first,
        .end_step = end};
    launch.flops = kFlopsPerAccess * static_cast<double>(launch.groups * (end - first) * lines[2] * cell.width());
    frame.launch(launch);
    for (size_t i = 0; i < states.size(); ++i)
      states.at(i) = next.narrowed(0, static_cast<int64_t>(i), 1).viewed_as(lines).value();
  }

  const auto set = [&](size_t output, const Tensor& result) {
    if (node.output(output) != kNoValue)
      frame.set(node.output(output), result.narrowed(result.rank() - 1, 0, cell.units));
  };
  set(0, is_batch_first ? y.moved(0, 1) : y.moved(1, 2));
  for (size_t i = 0; i < states.size(); ++i) set(1 + i, is_batch_first ? states.at(i) : states.at(i).moved(0, 1));
}

void build_recurrent(Builder& builder, NodeView node) {
  for (const size_t input : {kX, kLengths, kFirstHidden, kFirstCell}) builder.read(node.input(input));
  const Cell cell(builder.graph(), node);
  builder.add_step(
      {node.outputs().begin(), node.outputs().end()},
      [=, weights = pack(builder, node, cell)](Frame& frame) { record_recurrent(frame, node, cell, weights); });
}

std::string check_recurrent(GraphView graph, NodeView node) {
  if (!graph.is_constant(node.input(kW)) || !graph.is_constant(node.input(kR)) ||
      (node.input(kBias) != kNoValue && !graph.is_constant(node.input(kBias))))
    return "the weights are not constant";
  const Cell cell(graph, node);
  if (cell.units < 1 || cell.units > kMostUnits) return "the state is empty or too large";
  const size_t each = cell.gates == 1 ? 1 : static_cast<size_t>(cell.gates) - 1;
  const std::span<const tenon_string> names = node.texts("activations");
  bool is_usual = names.empty() || names.size() == each || names.size() == 2 * each;
  for (size_t i = 0; i < names.size(); ++i)
    is_usual &= sdk::text_of(names[i]) == (each > 1 && i % each == 0 ? "Sigmoid" : "Tanh");
  is_usual &=
      !node.has("clip") && node.input(kPeepholes) == kNoValue && (cell.gates != 4 || node.integer("input_forget") == 0);
  return is_usual ? only_f32(graph, node) : "the cell is of an unusual kind";
}

}  // namespace

void add_recurrent_ops(OpTable& table) {
  for (const char* op : {"RNN", "GRU", "LSTM"}) table[op] = {22, check_recurrent, build_recurrent};
}

}  // namespace tenon::gpu
