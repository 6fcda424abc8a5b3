#include "routing/cost.hpp"

#include "base/error.hpp"
#include "graph/inference.hpp"

#include "tenon/sdk/group_query_attention.hpp"

namespace tenon::core {
namespace {

double product_of(DimsView dims) {
  double product = 1;
  for (const int64_t size : dims) product *= static_cast<double>(size);
  return product;
}

}  // namespace

bool has_fixed_inputs(const Graph& graph) {
  return std::ranges::all_of(graph.inputs, [&](const Port& input) { return graph.values[input.value].has_shape(); });
}

Costs::Costs(const Graph& graph, std::span<const Tensor* const> inputs, int64_t free_size)
    : graph_(graph), values_(graph.values) {
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    Value& value = values_[graph.inputs[i].value];
    if (!inputs.empty()) {
      value.ranked = true;
      value.dims = inputs[i]->dims;
    }
    std::ranges::replace(value.dims, kUnknown, free_size);
    // A small input may decide shapes.
    if (!inputs.empty() && inputs[i]->data != nullptr && inputs[i]->bytes() <= 512 && sdk::is_scalar(value.dtype))
      std::copy_n(inputs[i]->data, inputs[i]->bytes(), static_cast<std::byte*>(value.hold()));
  }
  for (const Node& node : graph.nodes) {
    if (node.schema == nullptr || !node.problem.empty() || !is_typed(node, values_) || node.is_control()) continue;
    try {
      infer_bound(node, values_);
    } catch (const Error&) {
      // Made-up sizes needn't suit the model.
    }
  }
  for (const Value& value : values_) {
    if (value.has_shape() && !value.constant) most_elements_ = std::max(most_elements_, product_of(value.dims));
  }
}

double Costs::elements(ValueId id) const {
  if (id == kNoValue) return 0;
  return values_[id].has_shape() ? product_of(values_[id].dims) : most_elements_;
}

double Costs::bytes(ValueId id) const { return elements(id) * static_cast<double>(sdk::dtype_size(values_[id].dtype)); }

double Costs::flops(const Node& node) const {
  if (node.on_host || node.schema == nullptr || !node.problem.empty()) return 0;
  const double made = elements(node.output());
  const auto size = [&](size_t input, int64_t axis) {
    const Dims& dims = values_[node.input(input)].dims;
    const int64_t at = axis < 0 ? axis + std::ssize(dims) : axis;
    return at >= 0 && at < std::ssize(dims) ? std::max(static_cast<double>(dims[static_cast<size_t>(at)]), 1.0) : 1.0;
  };
  // A body's work is unknown here, and it makes its own choice of device.
  if (node.is_control()) return 0;
  if (node.op == "ConvTranspose") return 2 * elements(node.input(0)) * elements(node.input(1)) / size(1, 0);
  if (node.op == "LSTM" || node.op == "GRU" || node.op == "RNN")
    return 2 * size(0, 0) * size(0, 1) * (elements(node.input(1)) + elements(node.input(2)));
  if (node.op.find("MatMul") != std::string::npos || node.op == "Einsum" || node.op.ends_with("DFT"))
    return 2 * made * size(0, -1);
  if (node.op == "Gemm" || node.op == "tenon.NarrowGemm")
    return 2 * made * size(0, node.integer("transA") != 0 ? 0 : 1);
  const size_t filters = node.op == "QLinearConv" ? 3 : 1;
  if (node.op.ends_with("Conv") || node.op == "ConvInteger")
    return 2 * made * elements(node.input(filters)) / size(filters, 0);
  if (node.op == "Attention") return 4 * made * (size(1, -2) + (node.input(4) != kNoValue ? size(4, -2) : 0));
  if (node.op == "tenon.ScaledDotProductAttention") return 4 * made * size(2, -2);
  if (sdk::gqa::is_op(node.op) && node.output(1) != kNoValue && values_[node.output(1)].has_shape())
    return 4 * made * static_cast<double>(values_[node.output(1)].dims[2]);
  if (node.has("kernel_shape")) return made * product_of(node.integers("kernel_shape"));
  const bool reads_all = node.input(0) != kNoValue && !values_[node.input(0)].constant;
  return std::max(made, reads_all ? elements(node.input(0)) : 0);
}

double Costs::total_flops() const {
  double total = 0;
  for (const Node& node : graph_.nodes) total += flops(node);
  return total;
}

}  // namespace tenon::core
