#include "graph/feedback.hpp"

#include "base/error.hpp"

namespace tenon::core {
namespace {

// A count or a condition is a scalar, unless the body declares a list of one.
Value counter(std::span<const Port> inputs, size_t input, tenon_dtype dtype) {
  const bool is_list = input < inputs.size() && inputs[input].dims.size() == 1;
  return {.dtype = dtype, .ranked = true, .dims = Dims(is_list ? 1 : 0, 1)};
}

}  // namespace

Feedback feedback_of(const Node& node, std::span<const Value> values, std::span<const Port> body_inputs,
                     size_t body_outputs) {
  Feedback all;
  if (node.op == "Loop") all = {{counter(body_inputs, 0, TENON_I64), counter(body_inputs, 1, TENON_BOOL)}, 2, 1};
  for (size_t i = all.first_input; i < node.inputs.size(); ++i) {
    if (node.inputs[i] == kNoValue) invalid("input ", i, " is missing");
    all.inputs.push_back(values[node.inputs[i]].outline());
  }
  if (all.inputs.size() != body_inputs.size())
    invalid("its body has ", body_inputs.size(), " inputs; expected ", all.inputs.size());
  const int64_t scanned = node.op == "Scan" ? node.integer("num_scan_inputs") : 0;
  if (node.op == "Scan" && (scanned < 1 || scanned > std::ssize(all.inputs))) invalid("num_scan_inputs is ", scanned);
  all.count = node.op == "SequenceMap" ? 0 : all.inputs.size() - all.first_input - static_cast<size_t>(scanned);
  if (body_outputs < all.first_output + all.count) invalid("its body has too few outputs");
  const DimsView axes = node.integers("scan_input_axes");
  for (size_t i = 0; i < all.inputs.size(); ++i) {
    Value& input = all.inputs[i];
    if (node.op == "SequenceMap") input.dtype &= ~kSequence;
    if (node.op != "Scan" || i < all.count) continue;
    if (is_container(input.dtype)) invalid("can't scan ", type_name(input.dtype));
    if (input.ranked)
      input.dims.erase(sdk::normalize_axis(i - all.count < axes.size() ? axes[i - all.count] : 0, input.dims.size()));
  }
  return all;
}

}  // namespace tenon::core
