#include "graph/custom_op.hpp"

#include "base/text.hpp"

namespace tenon::core {
namespace {

std::vector<ArgumentSchema> schemas_of(const OpDefinition& op, const std::vector<ArgumentDefinition>& arguments) {
  std::vector<ArgumentSchema> schemas;
  schemas.reserve(arguments.size());
  for (const ArgumentDefinition& each : arguments) {
    schemas.push_back({each.name, allowed_types(op, each), type_variable_of(each), each.type_from, each.optional,
                       each.variadic, each.at_bind});
  }
  return schemas;
}

std::string input_shapes(const ShapeContext& context) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < context.node().inputs.size(); ++i) {
    if (context.has(i) && context.value(i).ranked)
      parts.push_back(concat(context.node().schema->input(i).name, " is ", sdk::shape_text(context.dims(i))));
  }
  return join(parts, ", ");
}

// Nothing if it can't be told yet.
std::optional<Dims> evaluated(const ShapeExpression& expression, const std::string& text, const ShapeContext& context) {
  try {
    return with_context([&] { return concat(quote(text), " (", input_shapes(context), ")"); },
                        [&] { return expression.evaluate(context); });
  } catch (const NotKnownYet&) {
    return std::nullopt;
  }
}

}  // namespace

CustomOp::CustomOp(OpDefinition definition)
    : definition_(std::move(definition)),
      name_(definition_.full_name()),
      inputs_(schemas_of(definition_, definition_.inputs)),
      outputs_(schemas_of(definition_, definition_.outputs)) {
  const OpDefinition& op = definition_;
  with_context([&] { return concat(op.where, ": ", op.name); }, [&] { read_shapes(); });
  choices_.reserve(op.attributes.size());
  for (const AttributeDefinition& each : op.attributes) {
    attributes_.push_back({each.name, kind_of(each), each.required,
                           each.default_value ? std::string_view(*each.default_value) : "",
                           choices_.emplace_back(join(each.values, " "))});
  }
  schema_ = {.name = name_.c_str(),
             .domain = op.domain.c_str(),
             .op = op.name.c_str(),
             .family = op.family.c_str(),
             .version = static_cast<int32_t>(op.version),
             .inputs = inputs_,
             .outputs = outputs_,
             .attributes = attributes_,
             .infer_shapes = infer_shapes,
             .dynamic = op.dynamic,
             .never_folded = true,
             .example = op.example,
             .moved_variable = op.moved_variable,
             .discontinuous = op.discontinuous,
             .quantizes = op.quantizes};
}

void CustomOp::read_shapes() {
  const OpDefinition& op = definition_;
  if (op.domain.empty() || op.domain == "ai.onnx") invalid("it needs a domain of its own, such as com.example");
  if (op.host || !op.lowering.empty() || !op.shape.empty())
    invalid("only Tenon's own ops have host, lowering or shape; give each output a shape");
  const auto has_since = [](const auto& list) {
    return std::ranges::any_of(list, [](const auto& each) { return each.since != 0; });
  };
  if (has_since(op.inputs) || has_since(op.outputs) || has_since(op.attributes))
    invalid("only Tenon's own ops have since; give the op a new version");
  if (std::ranges::count(op.attributes, "graph", &AttributeDefinition::type) != 0)
    invalid("an attribute can't be a graph");
  for (const ArgumentDefinition& input : op.inputs) {
    if (input.shape || !input.type_from.empty())
      invalid("input ", quote(input.name), " can't have shape or type_from; check its shape under requires");
  }
  for (const std::string& text : op.conditions)
    conditions_.push_back(
        with_context([&] { return quote(text); }, [&] { return ShapeExpression::parse_condition(text, op); }));
  for (const ArgumentDefinition& output : op.outputs) {
    if (!output.shape) invalid("output ", quote(output.name), " has no shape");
    const auto source = std::ranges::find(op.attributes, output.type_from, &AttributeDefinition::name);
    if (allowed_types(op, output) == 0 && !source->required && !source->default_value)
      invalid("output ", quote(output.name), " needs a type, for a node that lacks ", quote(source->name));
    shapes_.push_back(with_context([&] { return quote(*output.shape); },
                                   [&] { return ShapeExpression::parse_shape(*output.shape, op); }));
  }
}

void CustomOp::infer_shapes(ShapeContext& context) {
  const CustomOp& self = *context.node().custom;
  for (size_t i = 0; i < self.conditions_.size(); ++i) {
    const std::string& text = self.definition_.conditions[i];
    const std::optional<Dims> truths = evaluated(self.conditions_[i], text, context);
    if (truths && std::ranges::count(*truths, 0) != 0) invalid("it requires ", text, ", and ", input_shapes(context));
  }
  for (size_t i = 0; i < context.node().outputs.size(); ++i) {
    const size_t rule = std::min(i, self.shapes_.size() - 1);
    const std::string& text = self.definition_.outputs[rule].shape.value();
    std::optional<Dims> dims = evaluated(self.shapes_[rule], text, context);
    if (!dims) continue;
    for (int64_t& size : *dims) {
      if (size < 0 && size != kUnknownElement)
        invalid(quote(text), " gives the size ", size, ", since ", input_shapes(context));
      size = std::max(size, kUnknown);
    }
    context.set(*dims, i);
  }
}

std::string CustomOp::meaning() const {
  std::string text = concat(schema_.version, ' ', int{schema_.dynamic}, ' ', join(definition_.conditions, "\n"));
  for (const auto* list : {&inputs_, &outputs_}) {
    text += concat('\n', list->size());
    for (const ArgumentSchema& each : *list)
      text += concat('\n', each.name, ' ', each.allowed, ' ', each.variable, ' ', each.type_from, ' ',
                     int{each.optional}, int{each.variadic}, int{each.at_bind});
  }
  for (const ArgumentDefinition& output : definition_.outputs) text += '\n' + output.shape.value();
  for (const AttributeSchema& each : attributes_)
    text += concat('\n', each.name, ' ', each.kind, ' ', int{each.required}, ' ', each.default_value, ' ', each.values);
  return text;
}

void CustomOps::add(const std::string& backend, const std::string& definitions) {
  if (definitions.empty()) return;
  std::vector<OpDefinition> ops;
  read_ops(*parse_yaml(definitions, "its op definitions"), backend, ops);
  for (OpDefinition& definition : ops) {
    const auto op = std::make_shared<CustomOp>(std::move(definition));
    if (find_op(op->schema().name) != nullptr) continue;
    CustomOp& first = *by_name_.try_emplace(op->schema().name, op).first->second;
    if (first.means_the_same(*op)) first.backends.insert(backend);
  }
}

CustomOpPtr CustomOps::find(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : nullptr;
}

std::vector<CustomOpPtr> CustomOps::all() const {
  std::vector<CustomOpPtr> ops;
  ops.reserve(by_name_.size());
  for (const auto& [name, op] : by_name_) ops.push_back(op);
  return ops;
}

}  // namespace tenon::core
