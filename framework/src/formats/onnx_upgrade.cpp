#include "formats/onnx_upgrade.hpp"

#include "base/error.hpp"
#include "formats/onnx_aliases.hpp"
#include "formats/onnx_later_forms.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::core {
namespace {

// An attribute that became an input. A float becomes a scalar of the first input's type.
struct MovedAttribute {
  std::string_view op;  // "Reduce" stands for its whole family
  int64_t since;
  std::string_view attribute;
  size_t input;
};

constexpr std::array<MovedAttribute, 12> kMovedAttributes{{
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
    {"TopK", 10, "k", 1},
    {"Unsqueeze", 13, "axes", 1},
}};

void move_attributes(Graph& graph, Node& node, int64_t opset) {
  const std::string_view family = node.op.starts_with("Reduce") ? "Reduce" : std::string_view(node.op);
  for (const MovedAttribute& moved : kMovedAttributes) {
    const Attribute* attribute = moved.op == family && opset < moved.since ? node.find(moved.attribute) : nullptr;
    if (attribute == nullptr) continue;
    const tenon_dtype dtype = graph.values[node.inputs[0]].dtype;
    node.inputs.resize(std::max(node.inputs.size(), moved.input + 1), kNoValue);
    const bool is_real = attribute->kind == TENON_ATTRIBUTE_FLOAT;
    node.inputs[moved.input] =
        graph.add_constant(is_real ? Tensor::scalar(dtype, attribute->reals[0]) : Tensor::vector(attribute->integers));
    node.erase(moved.attribute);
  }
}

Tensor constant_value(const Node& node) {
  if (node.attributes.size() != 1 || node.output() == kNoValue) invalid("expected one attribute and one output");
  const Attribute& value = node.attributes[0];
  const auto length = [](const auto& list) { return Dims{static_cast<int64_t>(list.size())}; };
  switch (value.kind) {
    case kTextsAttribute:
    case TENON_ATTRIBUTE_TENSOR: return value.tensor;
    case TENON_ATTRIBUTE_TEXT: return Tensor::copy_of(TENON_STRING, {}, std::array{sdk::string_of(value.text)}.data());
    case TENON_ATTRIBUTE_FLOAT: return Tensor::copy_of(TENON_F32, {}, value.reals.data());
    case TENON_ATTRIBUTE_FLOATS: return Tensor::copy_of(TENON_F32, length(value.reals), value.reals.data());
    case TENON_ATTRIBUTE_INT: return Tensor::copy_of(TENON_I64, {}, value.integers.data());
    case TENON_ATTRIBUTE_INTS: return Tensor::vector(value.integers);
    default: unsupported("attribute \"", value.name, "\" is not supported");
  }
}

bool is_constant_zero(const Term& x) {
  const Tensor& tensor = x.value().constant;
  return tensor && tensor.bytes() != 0 && sdk::load_as<double>(tensor.dtype, tensor.data, 0) == 0;
}

void inference_dropout(Rewriter& r, int64_t opset) {
  r.result(r.input(0));
  if (r.wants(1)) r.result(r.filled({r.input(0).dims()}, opset < 10 ? r.input(0).dtype() : TENON_BOOL, 1), 1);
}

// Before opset 13, all the axes from `axis` on count as one.
void old_softmax(Rewriter& r) {
  const Term x = r.input(0);
  const int64_t axis = r.node().has("axis") ? r.integer("axis") : 1;
  const bool is_last = axis == -1 || (x.value().ranked && axis == x.rank() - 1);
  const char* op = r.node().op.c_str();
  r.result(is_last ? x.op(op) : x.op("Flatten", {Attribute::of_integer("axis", axis)}).op(op).reshaped({x.dims()}));
}

// Before opset 9, `spatial: 0` gives each position of each channel its own statistics.
void per_position_normalization(Rewriter& r) {
  const Term deviation = (r.input(4) + (r.node().has("epsilon") ? r.real("epsilon") : 1e-5)).op("Sqrt");
  r.result((r.input(0) - r.input(3)) * (r.input(1) / deviation) + r.input(2));
}

// Before opset 14, further outputs mean training. The last two are the statistics of the batch alone.
void old_training_normalization(Rewriter& r) {
  Attributes attributes = r.attributes_for("BatchNormalization");
  attributes.push_back(Attribute::of_integer("training_mode", 1));
  const Terms results = r.op("BatchNormalization", r.inputs(), attributes, 3);
  for (size_t i = 0; i < results.size(); ++i) r.result(results[i], i);
  std::erase_if(attributes, [](const Attribute& each) { return each.name == "momentum"; });
  attributes.push_back(Attribute::of_real("momentum", 0));
  const Terms own = r.op("BatchNormalization", r.inputs(), attributes, 3);
  for (const size_t i : {1U, 2U}) r.result(own[i], i + 2);
}

// Before opset 21, the scale and the bias have an entry for each group.
void old_group_normalization(Rewriter& r) {
  const Term channels = r.input(0).dim(1);
  const Term groups = r.range(channels) * static_cast<double>(r.integer("num_groups")) / maximum(channels, 1);
  r.result(r.op("GroupNormalization", {r.input(0), r.input(1).gathered(0, groups), r.input(2).gathered(0, groups)},
                r.node().attributes));
}

// Upsample, and Resize before opset 11, take only scales, and put the first elements of both sizes in one place.
void old_resize(Rewriter& r) {
  const Node& node = r.node();
  std::vector<float> given(node.reals("scales").begin(), node.reals("scales").end());
  if (node.has("height_scale")) given = {1, 1, r.real("height_scale"), r.real("width_scale")};
  const Term scales =
      given.empty() ? r.input(1) : r.constant(Tensor::copy_of(TENON_F32, Dims{std::ssize(given)}, given.data()));
  const std::string_view mode = node.has("mode") ? node.text("mode") : "nearest";
  const auto resized = [&](const Term& x, const Term& by, const char* rounding) {
    return r.op("Resize", {x, {}, by},
                {Attribute::of_text("mode", mode == "bilinear" ? "linear" : std::string(mode)),
                 Attribute::of_text("coordinate_transformation_mode", "asymmetric"),
                 Attribute::of_text("nearest_mode", rounding)});
  };
  // The nearest pixel is the next one along an axis that shrinks, and the one before along an axis that grows.
  const auto may_have = [&](const Term& condition) {
    return !condition.value().constant || std::ranges::count(condition.integers(), 1) != 0;
  };
  if (node.op == "Upsample" || mode != "nearest" || !may_have(below(scales, 1)))
    return static_cast<void>(r.result(resized(r.input(0), scales, "floor")));
  const Term shrunk = resized(r.input(0), minimum(scales, 1), "ceil");
  r.result(may_have(below(1, scales)) ? resized(shrunk, maximum(scales, 1), "floor") : shrunk);
}

// In opset 6, the second input lines up with the first from `axis` on, and PRelu's slopes with the channels.
void old_broadcast(Rewriter& r) {
  const Term a = r.input(0);
  const Term b = r.input(1);
  if (!a.value().ranked || !b.value().ranked) unsupported("in opset 6 the model must tell the ranks of its inputs");
  const int64_t first = r.node().op == "PRelu" ? 1 : static_cast<int64_t>(a.axis(r.integer("axis")));
  r.result(a.with(r.node().op.c_str(), b.unsqueezed(counting(b.rank(), a.rank() - first))));
}

// Returns false if the node stands as it is.
bool spell_out(Rewriter& r, int64_t opset) {
  const Node& node = r.node();
  if (node.op == "Dropout" && (!r.input(2) || is_constant_zero(r.input(2)))) {
    inference_dropout(r, opset);
  } else if (const Spelling spell = spelling_of(node.op)) {
    spell(r);
  } else if (node.op == "Upsample" || (node.op == "Resize" && opset < 11)) {
    old_resize(r);
  } else if ((node.op == "Softmax" || node.op == "LogSoftmax" || node.op == "Hardmax") && opset < 13) {
    old_softmax(r);
  } else if (node.op == "BatchNormalization" && node.has("spatial") && node.integer("spatial") == 0) {
    per_position_normalization(r);
  } else if (node.op == "BatchNormalization" && opset < 14 && (r.wants(1) || r.wants(2) || r.wants(3) || r.wants(4))) {
    old_training_normalization(r);
  } else if (node.op == "GroupNormalization" && opset < 21) {
    old_group_normalization(r);
  } else if (opset < 7 && (node.op == "PRelu" || (r.flag("broadcast") && node.has("axis")))) {
    old_broadcast(r);
  } else {
    return false;
  }
  return true;
}

void adjust_attributes(Graph& graph, Node& node, int64_t opset) {
  if (node.op == "ConstantOfShape" && !node.has("value")) {
    node.attributes.push_back(Attribute::of_tensor("value", Tensor::scalar(TENON_F32, 0)));
  }
  if (node.op == "BatchNormalization" && opset < 14) node.erase("spatial");
  if (opset < 7) {
    if (node.has("broadcast")) node.erase("axis");
    for (const char* name : {"broadcast", "is_test", "output_sequence"}) node.erase(name);
  }
  if (node.op == "GridSample" && node.has("mode") && node.text("mode").starts_with("bi"))
    std::ranges::find(node.attributes, "mode", &Attribute::name)->text.erase(0, 2);
  if (node.op == "RoiAlign" && opset < 16)
    node.attributes.push_back(Attribute::of_text("coordinate_transformation_mode", "output_half_pixel"));
  if (node.op == "DFT" && opset < 20) {
    node.inputs.resize(3, kNoValue);
    node.inputs[2] = graph.add_constant(Tensor::vector(Dims{node.has("axis") ? node.integer("axis") : 1}));
    node.erase("axis");
  }
  // Some exporters write an empty auto_pad for the default.
  if (node.has("auto_pad") && node.text("auto_pad").empty()) node.erase("auto_pad");
}

}  // namespace

bool is_importable(std::string_view op) {
  return find_op(defined_name(op)) != nullptr || spelling_of(op) != nullptr || op == "Constant" || op == "Upsample";
}

std::vector<Node> upgrade_node(Graph& graph, Node node, int64_t opset) {
  if (!is_importable(node.op)) return {std::move(node)};
  node.op = std::string(defined_name(node.op));
  if (node.op == "Constant") {
    Tensor value = constant_value(node);
    graph.values[node.output()].set_constant(std::move(value));
    return {};
  }
  const OpSchema* schema = find_op(node.op);
  if (schema != nullptr && (schema->host || schema->inputs.empty())) return {std::move(node)};
  if (node.input(0) == kNoValue) invalid("its first input is missing");
  adjust_later_form(graph, node, opset);
  Rewriter rewriter(graph, node);
  if (spell_out(rewriter, opset) || spell_out_later_form(rewriter, opset)) return rewriter.take_nodes();
  move_attributes(graph, node, opset);
  adjust_attributes(graph, node, opset);
  return {std::move(node)};
}

}  // namespace tenon::core
