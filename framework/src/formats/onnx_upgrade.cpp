#include "formats/onnx_upgrade.hpp"

#include "base/error.hpp"
#include "graph/rewriter.hpp"

namespace tenon::core {
namespace {

// An attribute that became an input. A float becomes a scalar of the first input's type.
struct MovedAttribute {
  std::string_view op;  // "Reduce" stands for its whole family
  int64_t since;
  std::string_view attribute;
  size_t input;
};

constexpr std::array<MovedAttribute, 11> kMovedAttributes{{
    {"Clip", 11, "min", 1},
    {"Clip", 11, "max", 2},
    {"Pad", 11, "pads", 1},
    {"Pad", 11, "value", 2},
    {"Reduce", 18, "axes", 1},
    {"Slice", 10, "starts", 1},
    {"Slice", 10, "ends", 2},
    {"Slice", 10, "axes", 3},
    {"Split", 13, "split", 1},
    {"Squeeze", 13, "axes", 1},
    {"Unsqueeze", 13, "axes", 1},
}};

void erase_attribute(Node& node, std::string_view name) {
  std::erase_if(node.attributes, [&](const Attribute& attribute) { return attribute.name == name; });
}

void move_attributes(Graph& graph, Node& node, int64_t opset) {
  const std::string_view family = node.op.starts_with("Reduce") ? "Reduce" : std::string_view(node.op);
  for (const MovedAttribute& moved : kMovedAttributes) {
    const Attribute* attribute = moved.op == family && opset < moved.since ? node.find(moved.attribute) : nullptr;
    if (attribute == nullptr) continue;
    const tenon_dtype dtype = graph.values[node.inputs[0]].dtype;
    node.inputs.resize(std::max(node.inputs.size(), moved.input + 1), kNoValue);
    node.inputs[moved.input] =
        graph.add_constant(attribute->kind == TENON_ATTRIBUTE_FLOAT ? Tensor::scalar(dtype, attribute->reals[0])
                                                                    : Tensor::vector(node.integers(moved.attribute)));
    erase_attribute(node, moved.attribute);
  }
}

Tensor constant_value(const Node& node) {
  if (node.attributes.size() != 1 || node.output() == kNoValue) invalid("expected one attribute and one output");
  const Attribute& value = node.attributes[0];
  const auto length = [](const auto& list) { return Dims{static_cast<int64_t>(list.size())}; };
  switch (value.kind) {
    case TENON_ATTRIBUTE_TENSOR: return value.tensor;
    case TENON_ATTRIBUTE_FLOAT: return Tensor::copy_of(TENON_F32, {}, value.reals.data());
    case TENON_ATTRIBUTE_FLOATS: return Tensor::copy_of(TENON_F32, length(value.reals), value.reals.data());
    case TENON_ATTRIBUTE_INT: return Tensor::copy_of(TENON_I64, {}, value.integers.data());
    case TENON_ATTRIBUTE_INTS: return Tensor::vector(value.integers);
    default: unsupported("attribute \"", value.name, "\" is not supported");
  }
}

void dropout(Rewriter& r, int64_t opset) {
  const auto is_zero = [&](ValueId id) {
    const Tensor& tensor = r.constant_of(id);
    return tensor && tensor.bytes() != 0 && sdk::load_as<double>(tensor.dtype, tensor.data, 0) == 0;
  };
  if (r.input(2) != kNoValue && !is_zero(r.input(2)) && (r.input(1) == kNoValue || !is_zero(r.input(1)))) {
    unsupported("training mode is not supported; export the model for inference");
  }
  r.result(r.input(0));
  if (r.node().output(1) == kNoValue) return;
  const Tensor kept = Tensor::scalar(opset < 10 ? r.dtype(r.input(0)) : TENON_BOOL, 1);
  r.result(r.op("ConstantOfShape", {r.op("Shape", {r.input(0)})}, {Attribute::of_tensor("value", kept)}), 1);
}

void cast_like(Rewriter& r) {
  if (r.input(1) == kNoValue) invalid("input \"target_type\" is missing");
  std::vector<Attribute> attributes = r.node().attributes;
  attributes.push_back(Attribute::of_integer("to", r.dtype(r.input(1))));
  r.result(r.op("Cast", {r.input(0)}, attributes));
}

// Before opset 13, all the axes from `axis` on count as one.
void old_softmax(Rewriter& r) {
  const ValueId x = r.input(0);
  const int64_t axis = r.node().has("axis") ? r.node().integer("axis") : 1;
  if (axis == -1 || (r.is_ranked(x) && axis == r.rank(x) - 1)) {
    r.result(r.op(r.node().op, {x}));
    return;
  }
  const ValueId rows = r.op(r.node().op, {r.op("Flatten", {x}, {Attribute::of_integer("axis", axis)})});
  r.result(r.op("Reshape", {rows, r.op("Shape", {x})}, {Attribute::of_integer("allowzero", 1)}));
}

// Before opset 9, `spatial: 0` gives each position of each channel its own statistics.
void per_position_normalization(Rewriter& r) {
  const float epsilon = r.node().has("epsilon") ? r.node().real("epsilon") : 1e-5F;
  const ValueId deviation = r.op("Sqrt", {r.op("Add", {r.input(4), r.scalar(epsilon, r.input(0))})});
  const ValueId factor = r.op("Div", {r.input(1), deviation});
  r.result(r.op("Add", {r.op("Mul", {r.op("Sub", {r.input(0), r.input(3)}), factor}), r.input(2)}));
}

// Upsample, and Resize before opset 11, take only scales, and put the first elements of both sizes in one place.
void old_resize(Rewriter& r) {
  const Node& node = r.node();
  ValueId scales = r.input(1);
  if (node.has("scales")) {
    const std::vector<float>& given = node.get("scales", TENON_ATTRIBUTE_FLOATS).reals;
    scales = r.constant(Tensor::copy_of(TENON_F32, Dims{std::ssize(given)}, given.data()));
  }
  const std::string_view mode = node.has("mode") ? node.text("mode") : "nearest";
  r.result(r.op("Resize", {r.input(0), kNoValue, scales},
                {Attribute::of_text("mode", mode == "bilinear" ? "linear" : std::string(mode)),
                 Attribute::of_text("coordinate_transformation_mode", "asymmetric"),
                 Attribute::of_text("nearest_mode", "floor")}));
}

// Returns false if the node stands as it is.
bool spell_out(Rewriter& r, int64_t opset) {
  const Node& node = r.node();
  if (node.op == "Dropout") {
    dropout(r, opset);
  } else if (node.op == "CastLike") {
    cast_like(r);
  } else if (node.op == "Upsample" || (node.op == "Resize" && opset < 11)) {
    old_resize(r);
  } else if ((node.op == "Softmax" || node.op == "LogSoftmax") && opset < 13) {
    old_softmax(r);
  } else if (node.op == "BatchNormalization" && node.has("spatial") && node.integer("spatial") == 0) {
    per_position_normalization(r);
  } else {
    return false;
  }
  return true;
}

void adjust_attributes(Node& node, int64_t opset) {
  if (node.op == "ConstantOfShape" && !node.has("value")) {
    node.attributes.push_back(Attribute::of_tensor("value", Tensor::scalar(TENON_F32, 0)));
  }
  if (node.op == "BatchNormalization" && opset < 14) {
    erase_attribute(node, "spatial");
    const auto present = std::ranges::count_if(node.outputs, [](ValueId id) { return id != kNoValue; });
    if (present > 1) unsupported("training outputs are not supported before opset 14");
  }
  // Some exporters write an empty auto_pad for the default.
  if (node.has("auto_pad") && node.text("auto_pad").empty()) erase_attribute(node, "auto_pad");
}

}  // namespace

bool is_importable(std::string_view op) {
  return find_op(op) != nullptr || op == "Constant" || op == "Dropout" || op == "CastLike" || op == "Upsample";
}

std::vector<Node> upgrade_node(Graph& graph, Node node, int64_t opset) {
  if (!is_importable(node.op)) return {std::move(node)};
  if (node.op == "Constant") {
    Tensor value = constant_value(node);
    graph.values[node.output()].set_constant(std::move(value));
    return {};
  }
  if (node.input(0) == kNoValue) invalid("its first input is missing");
  Rewriter rewriter(graph, node);
  if (spell_out(rewriter, opset)) return rewriter.take_nodes();
  move_attributes(graph, node, opset);
  adjust_attributes(node, opset);
  return {std::move(node)};
}

}  // namespace tenon::core
