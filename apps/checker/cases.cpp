#include "cases.hpp"

#include <random>

#include "base/text.hpp"

namespace tenon::checker {
namespace {

// Whether an input holds the op's subject matter, and not sizes or places.
bool is_data(const Example& example, size_t index) {
  const ArgumentSchema& input = example.op.schema->input(index);
  return example.inputs[index] && !input.at_bind && input.name != "indices" &&
         (index == 0 || sdk::is_float(example.inputs[index].dtype) ||
          (input.variable >= 0 && input.variable == example.op.schema->input(0).variable));
}

// No element is zero, and each is exact in every type of float. No two indices of a row or a column are equal.
void fill(Example& example, size_t index, const Dims& dims) {
  const std::string name = to_lower(example.op.schema->input(index).name);
  const bool is_indices = name == "indices" && dims.size() == 2;
  if (!is_data(example, index) && !is_indices) return;
  Tensor& tensor = example.inputs[index] = Tensor::allocate(example.inputs[index].dtype, dims);
  const bool may_be_negative = !name.ends_with("scale") && !name.ends_with("var") &&
                               (sdk::is_float(tensor.dtype) || sdk::is_signed(tensor.dtype));
  const tenon_dtype part = tensor.dtype == TENON_C64    ? TENON_F32
                           : tensor.dtype == TENON_C128 ? TENON_F64
                                                        : tensor.dtype;
  std::minstd_rand random(static_cast<uint32_t>(index + 1));
  for (size_t i = 0; sdk::is_scalar(part) && i < tensor.bytes() / sdk::dtype_size(part); ++i) {
    const auto draw = static_cast<int>(random() / 7 % 32);
    double value = sdk::is_float(part) ? (draw % 16 + 1) / 8.0 : part == TENON_BOOL ? draw % 2 : draw % 5 + 1;
    if (may_be_negative && draw >= 16) value = -value;
    sdk::store_as(part, tensor.data, i,
                  is_indices ? static_cast<double>((i + i / static_cast<size_t>(dims[1])) % 2) : value);
  }
}

Example filled(Example example) {
  for (size_t i = 0; i < example.inputs.size(); ++i) {
    if (example.inputs[i]) fill(example, i, Dims(example.inputs[i].dims));
  }
  return example;
}

std::vector<Attribute> values_to_try(const OpSchema& op, const AttributeSchema& schema) {
  const std::string name(schema.name);
  std::vector<Attribute> values;
  if (schema.kind == TENON_ATTRIBUTE_INT) {
    const bool is_type = std::ranges::count(op.outputs, schema.name, &ArgumentSchema::type_from) != 0;
    for (const int64_t value : is_type          ? Dims{TENON_I32, TENON_I64, TENON_BOOL, TENON_F64}
                               : name == "axis" ? Dims{0, 1, -1}
                                                : Dims{0, 1}) {
      if (concat(value) != schema.default_value) values.push_back(Attribute::of_integer(name, value));
    }
  }
  if (schema.kind == TENON_ATTRIBUTE_INTS) {
    for (const Dims& value : {Dims{2, 2}, Dims{1, 0}, Dims{1, 0, 0, 1}})
      values.push_back(Attribute::of_integers(name, value));
  }
  if (schema.kind == TENON_ATTRIBUTE_FLOAT) values.push_back(Attribute::of_real(name, 0.375F));
  for (const std::string& word : split(schema.values, ' ')) {
    if (!word.empty() && word != schema.default_value) values.push_back(Attribute::of_text(name, word));
  }
  return values;
}

void add_optional_inputs(const Example& usual, std::vector<Example>& all) {
  const OpSchema& op = *usual.op.schema;
  for (size_t i = 1; i < usual.inputs.size() && usual.inputs[0]; ++i) {
    if (usual.inputs[i] || op.input(i).at_bind || op.input(i).variable != op.input(0).variable ||
        op.input(i).variable < 0)
      continue;
    for (const Dims& dims : {Dims(), Dims{2}}) {
      all.push_back(usual);
      all.back().inputs[i].dtype = usual.inputs[0].dtype;
      fill(all.back(), i, dims);
    }
  }
}

}  // namespace

std::vector<Example> variants_of(const Definition& op) {
  const OpSchema& schema = *op.schema;
  const Example usual = filled(example_of(op));
  std::vector<Example> all{usual};
  for (const sdk::DtypeInfo& info : sdk::kDtypes) {
    if (schema.inputs.empty() || info.dtype == usual.inputs[0].dtype ||
        (schema.inputs[0].allowed >> info.dtype & 1) == 0)
      continue;
    if (!sdk::is_small(info.dtype) && (op.custom || !sdk::is_half(info.dtype)))
      all.push_back(filled(example_of(op, info.dtype)));
  }
  for (const AttributeSchema& attribute : schema.attributes) {
    for (const Attribute& value : values_to_try(schema, attribute)) {
      all.push_back(usual);
      std::erase_if(all.back().attributes, [&](const Attribute& each) { return each.name == value.name; });
      all.back().attributes.push_back(value);
    }
  }
  add_optional_inputs(usual, all);
  if (usual.output_count < schema.outputs.size()) all.emplace_back(usual).output_count = schema.outputs.size();
  return all;
}

Example resized(Example example, const Dims& dims) {
  if (example.inputs.empty() || !is_data(example, 0)) return example;
  const Dims before = example.inputs[0].dims;
  for (size_t i = 0; i < example.inputs.size(); ++i) {
    if (example.is_fed(i) && is_data(example, i) && example.inputs[i].dims == before) fill(example, i, dims);
  }
  return example;
}

std::vector<Dims> other_sizes(const Example& example) {
  const Dims own = example.inputs.empty() ? Dims() : example.inputs[0].dims;
  if (own.empty() || !is_data(example, 0)) return {own};
  const auto with = [&](int64_t first, int64_t last) {
    Dims dims = own;
    dims.back() = last;
    dims[0] = first;
    return dims;
  };
  return {own, with(3, own.back()), with(37, 37), with(0, own.back()), with(own[0], 67), own};
}

std::string describe(const Example& example) {
  std::vector<std::string> inputs;
  for (const Tensor& input : example.inputs) {
    if (input) inputs.push_back(sdk::type_text(input.dtype, input.dims));
  }
  std::vector<std::string> attributes;
  attributes.reserve(example.attributes.size());
  for (const Attribute& each : example.attributes) {
    attributes.push_back(concat(each.name, '=',
                                each.kind == TENON_ATTRIBUTE_INT ? concat(each.integers[0])
                                : !each.integers.empty()         ? concat(DimsView(each.integers))
                                : !each.reals.empty()            ? concat(each.reals[0])
                                                                 : each.text));
  }
  return concat(example.op.schema->name, inputs.empty() ? "" : " of ", join(inputs, ", "),
                attributes.empty() ? "" : " with ", join(attributes, ", "));
}

}  // namespace tenon::checker
