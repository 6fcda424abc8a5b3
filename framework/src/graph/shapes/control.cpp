// The types and shapes of control flow, sequences and optionals. These rules only run at load, and bodies have been
// checked by then. What they leave open, the run checks.
#include "graph/shapes/context.hpp"

namespace tenon::core::shape_rules {
namespace {

void give(ShapeContext& context, size_t output, const Value& value, tenon_dtype dtype = TENON_DTYPE_NONE) {
  if (context.node().output(output) == kNoValue) return;
  Value& result = context.output(output);
  result.dtype = dtype != TENON_DTYPE_NONE ? dtype : value.dtype;
  result.ranked = value.ranked;
  result.dims = value.dims;
}

// What holds for both. Where only one is optional, so is the result.
Value either(const Value& a, const Value& b) {
  if ((a.dtype | kOptional) != (b.dtype | kOptional))
    invalid("a value may be ", type_name(a.dtype), " or ", type_name(b.dtype));
  Value result = a.outline();
  result.dtype |= b.dtype;
  result.generalize(b);
  return result;
}

const Value& of_kind(const ShapeContext& context, size_t input, tenon_dtype kind) {
  if (!context.has(input)) invalid("input ", input, " is missing");
  const Value& value = context.value(input);
  if ((value.dtype & (kSequence | kOptional)) != kind)
    invalid("input ", input, " is ", type_name(value.dtype), "; expected ",
            kind == kSequence ? "a sequence" : "a tensor");
  return value;
}

void expect_type(const ShapeContext& context, size_t input, bool is_flag) {
  if (!context.has(input)) return;
  const tenon_dtype dtype = context.value(input).dtype;
  if (is_flag ? dtype != TENON_BOOL : dtype != TENON_I64 && dtype != TENON_I32)
    invalid("input ", input, " is ", type_name(dtype), "; expected ", is_flag ? "bool" : "i32 or i64");
}

void expect_outputs(const ShapeContext& context, size_t made) {
  if (context.node().outputs.size() > made)
    invalid("it has ", context.node().outputs.size(), " outputs, and its body gives ", made);
}

Value stacked(const Value& item, int64_t axis, int64_t count) {
  if (is_container(item.dtype)) invalid("can't stack ", type_name(item.dtype));
  Value result = item.outline();
  if (!item.ranked) return result;
  result.dims.push_back(count);
  std::rotate(result.dims.begin() + sdk::normalize_axis(axis, result.dims.size()), result.dims.end() - 1,
              result.dims.end());
  return result;
}

}  // namespace

void branch(ShapeContext& context) {
  expect_type(context, 0, true);
  context.expect_count(0, 1);
  const Body& first = context.node().body("then_branch");
  const Body& second = context.node().body("else_branch");
  const Body& a = first.failure.empty() ? first : second;
  const Body& b = second.failure.empty() ? second : first;
  if (!a.failure.empty()) invalid(first.failure);
  expect_outputs(context, std::min(a.graph.outputs.size(), b.graph.outputs.size()));
  for (size_t i = 0; i < context.node().outputs.size(); ++i) give(context, i, either(a.output(i), b.output(i)));
}

void loop(ShapeContext& context) {
  expect_type(context, 0, false);
  expect_type(context, 1, true);
  const Body& body = context.node().body();
  const size_t carried = body.own_inputs - 2;
  if (body.output(0).dtype != TENON_BOOL)
    invalid("the body's condition is ", type_name(body.output(0).dtype), "; expected bool");
  expect_outputs(context, body.graph.outputs.size() - 1);
  for (size_t i = 0; i + 1 < body.graph.outputs.size(); ++i) {
    Value result =
        i < carried ? either(body.input(i + 2), body.output(i + 1)) : stacked(body.output(i + 1), 0, kUnknown);
    if (i < carried) result.dtype = body.output(i + 1).dtype;
    give(context, i, result);
  }
}

void scan(ShapeContext& context) {
  const Node& node = context.node();
  const Body& body = node.body();
  const size_t carried = body.own_inputs - static_cast<size_t>(node.integer("num_scan_inputs"));
  expect_outputs(context, body.graph.outputs.size());
  for (const std::string name : {"input_axes", "input_directions", "output_axes", "output_directions"}) {
    const size_t wanted = (name[0] == 'i' ? body.own_inputs : body.graph.outputs.size()) - carried;
    if (node.has("scan_" + name) && node.integers("scan_" + name).size() != wanted)
      invalid("expected ", wanted, " scan_", name);
  }
  const auto axis_in = [&](const char* name, size_t i) { return node.has(name) ? node.integers(name)[i] : 0; };
  const Value& first = context.value(carried);
  const int64_t count =
      first.ranked ? first.dims[sdk::normalize_axis(axis_in("scan_input_axes", 0), first.dims.size())] : kUnknown;
  for (size_t i = 0; i < body.graph.outputs.size(); ++i)
    give(context, i,
         i < carried ? either(body.input(i), body.output(i))
                     : stacked(body.output(i), axis_in("scan_output_axes", i - carried), count));
}

void sequence_map(ShapeContext& context) {
  of_kind(context, 0, kSequence);
  const Body& body = context.node().body();
  expect_outputs(context, body.graph.outputs.size());
  for (size_t i = 0; i < body.graph.outputs.size(); ++i) {
    if (is_container(body.output(i).dtype))
      invalid("the body gives ", type_name(body.output(i).dtype), "; expected a tensor");
    give(context, i, body.output(i), body.output(i).dtype | kSequence);
  }
}

void after(ShapeContext& context) { give(context, 0, context.value(0)); }

void sequence_construct(ShapeContext& context) {
  Value item = of_kind(context, 0, 0).outline();
  for (size_t i = 1; i < context.node().inputs.size(); ++i) item = either(item, of_kind(context, i, 0));
  give(context, 0, item, item.dtype | kSequence);
}

void sequence_empty(ShapeContext& context) {
  const auto dtype = static_cast<tenon_dtype>(context.node().integer("dtype"));
  if (sdk::dtype_size(dtype) == 0) unsupported("ONNX element type ", dtype, " is not supported");
  give(context, 0, {}, dtype | kSequence);
}

void sequence_length(ShapeContext& context) {
  of_kind(context, 0, kSequence);
  give(context, 0, {.dtype = TENON_I64, .ranked = true});
}

void sequence_at(ShapeContext& context) {
  expect_type(context, 1, false);
  give(context, 0, of_kind(context, 0, kSequence), context.value(0).dtype & ~kSequence);
}

void sequence_insert(ShapeContext& context) {
  expect_type(context, 2, false);
  Value item = of_kind(context, 1, 0).outline();
  item.dtype |= kSequence;
  give(context, 0, either(of_kind(context, 0, kSequence), item));
}

void sequence_erase(ShapeContext& context) {
  expect_type(context, 1, false);
  give(context, 0, of_kind(context, 0, kSequence));
}

void split_to_sequence(ShapeContext& context) {
  expect_type(context, 1, false);
  Value item = of_kind(context, 0, 0).outline();
  if (item.ranked) {
    const size_t axis = sdk::normalize_axis(context.node().integer("axis"), item.dims.size());
    item.dims[axis] = context.has(1) ? kUnknown : 1;
    if (!context.has(1) && context.node().integer("keepdims") == 0) item.dims.erase(axis);
  }
  give(context, 0, item, item.dtype | kSequence);
}

void concat_from_sequence(ShapeContext& context) {
  Value item = of_kind(context, 0, kSequence).outline();
  item.dtype &= ~kSequence;
  const int64_t axis = context.node().integer("axis");
  if (context.node().integer("new_axis") != 0) return give(context, 0, stacked(item, axis, kUnknown));
  if (item.ranked) item.dims[sdk::normalize_axis(axis, item.dims.size())] = kUnknown;
  give(context, 0, item);
}

void optional(ShapeContext& context) {
  const Value held = context.has(0) ? context.value(0).outline()
                                    : Value{.dtype = static_cast<tenon_dtype>(context.node().integer("type"))};
  give(context, 0, held, held.dtype | kOptional);
}

void optional_has_element(ShapeContext& context) { give(context, 0, {.dtype = TENON_BOOL, .ranked = true}); }

void optional_get_element(ShapeContext& context) {
  give(context, 0, context.value(0), context.value(0).dtype & ~kOptional);
}

}  // namespace tenon::core::shape_rules
