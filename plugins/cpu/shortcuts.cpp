#include "shortcuts.hpp"

#include <algorithm>
#include <cmath>

namespace tenon::cpu {
namespace {

using sdk::GraphView;
using sdk::NodeView;
using sdk::ValueId;

// Enough to tell, and few enough to leave a mapped file mostly unread.
constexpr size_t kSampledWeights = 512;

// Each list has a space before and after every name.
constexpr std::string_view kProducts =
    " Conv Gemm MatMul GRU LSTM RNN LinearAttention MatMulNBits ScaledDotProductAttention ";

// These are learned whatever their weights look like, or add an epsilon before they divide.
constexpr std::string_view kOrdinaryLayers =
    " GRU LSTM RNN MatMulNBits GroupNormalization InstanceNormalization LayerNormalization RMSNormalization"
    " SimplifiedLayerNormalization DynamicQuantizeLinear QuantizeLinear ";

// A small change of an input is a small change of the result.
constexpr std::string_view kContinuous =
    " Abs Add Attention AveragePool BatchNormalization Celu Clip Concat Conv DepthToSpace Elu Erf Expand Flatten Gather"
    " Gelu Gemm GlobalAveragePool GlobalMaxPool GridSample HardSigmoid HardSwish LeakyRelu MatMul Max MaxPool Mean Min"
    " Mish Mul Neg PRelu Pad ReduceMax ReduceMean ReduceSum Relu Reshape Resize RotaryEmbedding Selu Sigmoid Slice"
    " ScaledDotProductAttention Softmax Softplus Softsign SpaceToDepth Split Squeeze Sub Sum Swish Tanh Tile Transpose "
    "Unsqueeze ";

// An op counts the same with narrow weights.
bool lists(std::string_view names, std::string_view op) {
  if (op.starts_with("Narrow")) op.remove_prefix(std::string_view("Narrow").size());
  return names.find(sdk::concat(' ', op, ' ')) != std::string_view::npos;
}

// A part of a lowering counts as its composite does.
bool is_one_of(std::string_view names, NodeView node) {
  return lists(names, node.op()) || lists(names, node.abi()->part_of);
}

bool passes_noise_on(NodeView node, size_t input) {
  if (node.op() == "MaxPool" && node.output(1) != sdk::kNoValue) return false;
  return is_one_of(kContinuous, node) || (node.op() == "Div" && input == 0) || (node.op() == "Where" && input != 0);
}

}  // namespace

// Learned weights have both signs in good shares, and hardly two are alike but for the zeros of pruning.
bool has_learned_weights(GraphView graph, NodeView node) {
  const ValueId weights = node.input(1);
  if (!lists(" Conv Gemm MatMul ", node.op()) || !graph.is_constant(weights)) return false;
  const auto count = static_cast<size_t>(sdk::element_count(graph.dims(weights)));
  std::vector<float> sample;
  // Short runs from all over, since the first filters may be dead ones.
  constexpr size_t kRuns = 4;
  const size_t run = std::min(count, kSampledWeights) / kRuns;
  for (size_t i = 0; i < kRuns * run; ++i) {
    const auto weight = graph.constant_at<float>(weights, i / run * (count / kRuns) + i % run);
    if (weight != 0 && !std::isnan(weight)) sample.push_back(weight);
  }
  std::ranges::sort(sample);
  const auto negative = static_cast<size_t>(std::ranges::lower_bound(sample, 0.0F) - sample.begin());
  const size_t distinct = sample.size() - std::ranges::unique(sample).size();
  return 10 * std::min(negative, sample.size() - negative) > sample.size() && 16 * distinct > sample.size();
}

std::vector<bool> values_that_tolerate_noise(GraphView graph) {
  std::vector<bool> tolerates(graph.value_count(), true);
  for (const ValueId value : graph.outputs()) tolerates[value] = false;
  for (size_t i = graph.node_count(); i-- > 0;) {
    const NodeView node = graph.node(i);
    const bool results_tolerate =
        std::ranges::all_of(node.outputs(), [&](ValueId value) { return value == sdk::kNoValue || tolerates[value]; });
    for (size_t input = 0; input < node.inputs().size(); ++input) {
      const ValueId value = node.input(input);
      if (value == sdk::kNoValue || graph.is_constant(value) || !tolerates[value]) continue;
      tolerates[value] = (results_tolerate && passes_noise_on(node, input)) || is_one_of(kOrdinaryLayers, node) ||
                         has_learned_weights(graph, node);
    }
  }
  return tolerates;
}

bool is_product(NodeView node) { return lists(kProducts, node.op()); }

}  // namespace tenon::cpu
