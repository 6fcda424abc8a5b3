#include "coded_ops.hpp"

namespace tenon::cpu {
namespace {

// Codes are in the order of their levels. But a window that has only padding gives minus infinity, which has no code.
bool pools_codes(NodeView node) {
  const DimsView kernel = node.integers("kernel_shape");
  const DimsView pads = node.integers("pads");
  for (size_t i = 0; i < pads.size(); ++i) {
    if (pads[i] >= kernel[i % kernel.size()]) return false;
  }
  return node.output(1) == kNoValue &&
         std::ranges::all_of(node.integers("dilations"), [](int64_t n) { return n == 1; });
}

bool moves_first_input(NodeView node) {
  constexpr std::array<std::string_view, 10> kMoves{"Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose",
                                                    "Split",   "Slice",   "Expand",  "Tile",      "Gather"};
  const std::string op = node.full_op();
  if (op == "MaxPool") return pools_codes(node);
  if (op == "Resize")
    return node.text("mode") == "nearest" && node.text("coordinate_transformation_mode") != "tf_crop_and_resize";
  return std::ranges::count(kMoves, op) != 0;
}

}  // namespace

std::optional<Quantizer> quantizer_of(Builder& builder, ValueId value) {
  const std::optional<NodeView> next = builder.fusion().sole_reader(value);
  const std::optional<Quantization> how = next ? fixed_quantization(builder.graph(), *next) : std::nullopt;
  return how ? std::optional(Quantizer{*next, *how}) : std::nullopt;
}

Slot write_quantized(Builder& builder, const Quantizer& quantizer, Layout layout) {
  const ValueId value = builder.fusion().absorb(quantizer.node);
  return builder.coded().write(value, layout, whole_numbers(builder.graph().dtype(value)));
}

bool build_on_codes(Builder& builder, NodeView node, BuildOp build) {
  CodedValues& coded = builder.coded();
  const std::optional<Quantization> given = coded.quantization_of(node.input(0));
  if (!given) return false;
  Quantization how = *given;
  std::span<const ValueId> moved = node.inputs().first(1);
  if (node.full_op() == "Concat") {
    moved = node.inputs();
    const std::optional<Quantizer> quantizer = quantizer_of(builder, node.output());
    if (!quantizer || !std::ranges::all_of(moved, [&](ValueId value) { return coded.find(value) != nullptr; }))
      return false;
    how = quantizer->how;
  } else if (!moves_first_input(node)) {
    return false;
  }
  std::vector<Slot> codes;
  for (const ValueId value : moved) codes.push_back(coded.read(value, builder.layout_of(value), how));
  for (const Slot result : builder.build_with(node, codes, build)) coded.adopt(result, how);
  return true;
}

}  // namespace tenon::cpu
