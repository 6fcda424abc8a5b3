#include "runtime/control.hpp"

#include "base/cancel.hpp"
#include "runtime/device_buffer.hpp"
#include "runtime/sequences.hpp"
#include "tenon/sdk/indexing.hpp"

namespace tenon::core {
namespace {

// Runs a body again and again, and keeps the outputs that aren't carried along.
class Repetition {
 public:
  // The outputs from `first_kept` on are kept.
  Repetition(const Node& node, const Body& body, std::span<const Tensor> inputs, BodyRunner& bodies,
             const RunOptions& options, size_t first_kept)
      : feeds(body.own_inputs),
        kept(body.graph.outputs.size() - first_kept),
        node_(node),
        body_(body),
        bodies_(bodies),
        options_(options),
        first_kept_(first_kept) {
    for (size_t i = 0; feeds.size() < body.graph.inputs.size(); ++i) feeds.push_back(inputs[body.first_captured + i]);
  }

  // Returns the other outputs.
  Tensors step() {
    throw_if_cancelled();
    Tensors outputs;
    RunOptions options = options_.derived(steps_++);
    options.keep_on_device = stays_on_device;
    bodies_.run_body(node_, body_, feeds, outputs, options, memo_);
    for (size_t i = 0; i < kept.size(); ++i) kept[i].push_back(std::move(outputs[first_kept_ + i]));
    outputs.resize(first_kept_);
    return outputs;
  }

  // With no steps, a size that only they could tell is 0.
  Tensor stacked(size_t index, int64_t axis) const {
    if (!kept[index].empty()) return joined(kept[index], axis, true);
    const Value& item = body_.output(first_kept_ + index);
    Dims dims = item.dims;
    std::ranges::replace(dims, kUnknown, 0);
    dims.push_back(0);
    if (item.ranked) std::rotate(dims.begin() + sdk::normalize_axis(axis, dims.size()), dims.end() - 1, dims.end());
    return Tensor::allocate(item.dtype, dims);
  }

  Tensors feeds;
  std::vector<Tensors> kept;
  std::vector<int32_t> stays_on_device;  // for the first of the body's outputs

 private:
  const Node& node_;
  const Body& body_;
  BodyRunner& bodies_;
  const RunOptions& options_;
  size_t first_kept_;
  uint64_t steps_ = 0;
  BodyMemo memo_;
};

Tensors loop(const Node& node, std::span<const Tensor> inputs, BodyRunner& bodies, const RunOptions& options) {
  const Body& body = node.body();
  const auto given = [&](size_t index) { return index < inputs.size() && inputs[index]; };
  const int64_t limit = given(0) ? scalar_of(inputs[0]) : INT64_MAX;
  bool goes_on = !given(1) || scalar_of(inputs[1]) != 0;
  Repetition each(node, body, inputs, bodies, options, body.own_inputs - 1);
  for (size_t i = 2; i < body.own_inputs; ++i) each.feeds[i] = inputs[i];
  if (!options.keep_on_device.empty()) {
    const auto carried = options.keep_on_device.first(std::min(options.keep_on_device.size(), body.own_inputs - 2));
    each.stays_on_device = {0};
    each.stays_on_device.insert(each.stays_on_device.end(), carried.begin(), carried.end());
  }
  int64_t count = 0;
  each.feeds[0] = {TENON_I64, body.input(0).dims, reinterpret_cast<std::byte*>(&count)};
  each.feeds[1] = {TENON_BOOL, body.input(1).dims, reinterpret_cast<std::byte*>(&goes_on)};
  for (; count < limit && goes_on; ++count) {
    Tensors carried = each.step();
    goes_on = scalar_of(carried[0]) != 0;
    std::move(carried.begin() + 1, carried.end(), each.feeds.begin() + 2);
  }
  Tensors outputs;
  for (size_t i = 2; i < body.own_inputs; ++i)
    outputs.push_back(owned(count != 0 ? each.feeds[i] : in_host_memory(each.feeds[i])));
  for (size_t i = 0; i < each.kept.size(); ++i) outputs.push_back(each.stacked(i, 0));
  return outputs;
}

Tensors scan(const Node& node, std::span<const Tensor> inputs, BodyRunner& bodies, const RunOptions& options) {
  const auto setting = [&](const char* name, size_t index) { return node.has(name) ? node.integers(name)[index] : 0; };
  const Body& body = node.body();
  const auto scanned = static_cast<size_t>(node.integer("num_scan_inputs"));
  const size_t carried = body.own_inputs - scanned;
  const auto length_of = [&](size_t i) {
    return sdk::around_axis(inputs[carried + i].dims, setting("scan_input_axes", i)).size;
  };
  const int64_t length = length_of(0);
  for (size_t i = 1; i < scanned; ++i) {
    if (length_of(i) != length) invalid("the scanned inputs have ", length, " and ", length_of(i), " slices");
  }
  Repetition each(node, body, inputs, bodies, options, carried);
  std::copy_n(inputs.begin(), carried, each.feeds.begin());
  for (int64_t step = 0; step < length; ++step) {
    for (size_t i = 0; i < scanned; ++i) {
      const int64_t at = setting("scan_input_directions", i) != 0 ? length - 1 - step : step;
      each.feeds[carried + i] = part_of(inputs[carried + i], setting("scan_input_axes", i), at, 1, true);
    }
    std::ranges::move(each.step(), each.feeds.begin());
  }
  Tensors outputs;
  for (size_t i = 0; i < carried; ++i) outputs.push_back(owned(each.feeds[i]));
  for (size_t i = 0; i < each.kept.size(); ++i) {
    if (setting("scan_output_directions", i) != 0) std::ranges::reverse(each.kept[i]);
    outputs.push_back(each.stacked(i, setting("scan_output_axes", i)));
  }
  return outputs;
}

Tensors sequence_map(const Node& node, std::span<const Tensor> inputs, BodyRunner& bodies, const RunOptions& options) {
  const Body& body = node.body();
  const size_t length = items_of(inputs[0]).size();
  Repetition each(node, body, inputs, bodies, options, 0);
  for (size_t step = 0; step < length; ++step) {
    for (size_t i = 0; i < body.own_inputs; ++i) {
      const bool is_mapped = (inputs[i].dtype & kSequence) != 0;
      if (is_mapped && items_of(inputs[i]).size() != length)
        invalid("the sequences have ", length, " and ", items_of(inputs[i]).size(), " tensors");
      each.feeds[i] = is_mapped ? items_of(inputs[i])[step] : inputs[i];
    }
    each.step();
  }
  Tensors outputs;
  for (size_t i = 0; i < each.kept.size(); ++i)
    outputs.push_back(make_sequence(body.output(i).dtype, std::move(each.kept[i])));
  return outputs;
}

Tensors results_of(const Node& node, std::span<const Tensor> inputs, BodyRunner& bodies, const RunOptions& options) {
  if (node.op == "Loop") return loop(node, inputs, bodies, options);
  if (node.op == "Scan") return scan(node, inputs, bodies, options);
  if (node.op == "SequenceMap") return sequence_map(node, inputs, bodies, options);
  if (node.op == "tenon.After") return {owned(inputs[0])};
  return {run_container_op(node, inputs)};
}

}  // namespace

void run_control(const Node& node, std::span<const Tensor> inputs, Tensors& outputs, BodyRunner& bodies,
                 const RunOptions& options, BodyMemo& memo) {
  if (node.deferred) return bodies.run_deferred(node, inputs, outputs, options, memo);
  with_context([&] { return node.label(); },
               [&] {
                 if (node.op != "If") {
                   outputs = results_of(node, inputs, bodies, options);
                   return;
                 }
                 const Body& body = node.body(scalar_of(inputs[0]) != 0 ? "then_branch" : "else_branch");
                 if (!body.failure.empty()) invalid(body.failure);
                 bodies.run_body(node, body, inputs.subspan(body.first_captured, body.graph.inputs.size()), outputs,
                                 options, memo);
               });
}

}  // namespace tenon::core
