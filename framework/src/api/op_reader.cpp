#include "api/op_reader.hpp"

#include "base/text.hpp"
#include "formats/onnx_upgrade.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::core {
namespace {

static_assert(TENON_ATTRIBUTE_GRAPH == kGraphAttribute && TENON_ATTRIBUTE_TEXTS == kTextsAttribute);

// Calls `take(attribute)` for each. An error names the attribute.
template <class Take>
void for_each_attribute(const tenon_op& op, const Take& take) {
  for (const tenon_attribute* each : required_list(op.attributes, op.attribute_count, "the list of attributes")) {
    const tenon_attribute given = read_options(&required(each, "an attribute"));
    const std::string_view name = required_text(given.name, "an attribute's name");
    with_context([&] { return concat(op.op, ": attribute ", quote(name)); }, [&] { take(given); });
  }
}

template <class T>
std::span<const T> items_in(const tenon_attribute& given, bool is_single) {
  return required_list(static_cast<const T*>(given.data), is_single ? 1 : given.count, "its data");
}

// Borrowed. It is empty for a kind that has no elements.
Tensor elements_of(const tenon_attribute& given) {
  const auto list = [&]<class T>(tenon_dtype dtype, T /*type*/, bool is_single) {
    const std::span<const T> items = items_in<T>(given, is_single);
    return Tensor{dtype, Dims{std::ssize(items)}, reinterpret_cast<std::byte*>(const_cast<T*>(items.data()))};
  };
  switch (given.kind) {
    case TENON_ATTRIBUTE_INT:
    case TENON_ATTRIBUTE_INTS: return list(TENON_I64, int64_t{}, given.kind == TENON_ATTRIBUTE_INT);
    case TENON_ATTRIBUTE_FLOAT:
    case TENON_ATTRIBUTE_FLOATS: return list(TENON_F32, float{}, given.kind == TENON_ATTRIBUTE_FLOAT);
    case TENON_ATTRIBUTE_TEXT: return list(TENON_U8, char{}, false);
    case TENON_ATTRIBUTE_TEXTS: return list(TENON_STRING, tenon_string{}, false);
    case TENON_ATTRIBUTE_GRAPH: return {};
    case TENON_ATTRIBUTE_TENSOR: break;
    default: invalid("its kind is ", given.kind, ", which is no tenon_attribute_kind");
  }
  const tenon_view& view = items_in<tenon_view>(given, true)[0];
  Tensor tensor{view.dtype, checked_dims(view.dtype, view.shape), static_cast<std::byte*>(view.data)};
  required_list(tensor.data, tensor.bytes(), "its elements");
  return tensor;
}

const tenon_model& body_of(const tenon_attribute& given) {
  return required(static_cast<const tenon_model*>(given.data), "its model");
}

bool wants(const OpCall& op, std::string_view attribute, std::initializer_list<tenon_attribute_kind> kinds) {
  const OpSchema* schema = op.custom ? &op.custom->schema() : find_op(op.op);
  return schema != nullptr && std::ranges::any_of(schema->attributes, [&](const AttributeSchema& each) {
           return each.name == attribute && std::ranges::count(kinds, each.kind) != 0;
         });
}

Attribute attribute_of(const OpCall& op, const tenon_attribute& given) {
  const Tensor items = elements_of(given);
  const auto count = static_cast<size_t>(sdk::element_count(items.dims));
  Attribute attribute{given.name, given.kind};
  if (given.kind == TENON_ATTRIBUTE_TENSOR || given.kind == TENON_ATTRIBUTE_TEXTS) {
    attribute.tensor = Tensor::copy_of(items.dtype, items.dims, items.data);
  } else if (given.kind == TENON_ATTRIBUTE_TEXT) {
    attribute.text.assign(reinterpret_cast<const char*>(items.data), count);
  } else if (count == 0 && wants(op, given.name, {kTextsAttribute})) {
    attribute.kind = kTextsAttribute;
    attribute.tensor = Tensor::allocate(TENON_STRING, Dims{0});
  } else if (items.dtype == TENON_I64 && !wants(op, given.name, {TENON_ATTRIBUTE_FLOAT, TENON_ATTRIBUTE_FLOATS})) {
    attribute.integers = DimsView(reinterpret_cast<const int64_t*>(items.data), count);
  } else {
    const bool is_single = given.kind == TENON_ATTRIBUTE_INT || given.kind == TENON_ATTRIBUTE_FLOAT;
    attribute.kind = is_single ? TENON_ATTRIBUTE_FLOAT : TENON_ATTRIBUTE_FLOATS;
    for (size_t i = 0; i < count; ++i) attribute.reals.push_back(sdk::load_as<float>(items.dtype, items.data, i));
  }
  return attribute;
}

}  // namespace

Operand operand_of(const tenon_tensor* tensor) {
  if (tensor == nullptr) return {};
  if (tensor->is_symbol()) return {tensor->symbol};
  return {{}, tensor->is_plain() ? tensor->tensor : tensor->elements()};
}

OpCall read_op(const tenon_op& op, Host* host) {
  OpCall call{required_name(op.op, "the op")};
  if (host != nullptr && !is_importable(call.op) && call.op.find('.') != std::string::npos)
    call.custom = host->custom_ops({call.op}).find(call.op);
  for (const tenon_tensor* input : std::span(op.inputs, op.input_count)) call.inputs.push_back(operand_of(input));
  std::set<std::string_view> names;
  for_each_attribute(op, [&](const tenon_attribute& given) {
    if (!names.insert(given.name).second) invalid("it is given twice");
    if (given.kind != TENON_ATTRIBUTE_GRAPH) return call.attributes.push_back(attribute_of(call, given));
    const tenon_model& body = body_of(given);
    if (body.model->has_problems()) unsupported(body.model->name(), " has ops that Tenon can't run");
    call.bodies[given.name] = {body.model->graph(), body.captured};
  });
  return call;
}

void write_key(const tenon_op& op, KeyWriter& key) {
  key.add_text(op.op);
  key.add_number(static_cast<int64_t>(op.input_count));
  for (size_t i = 0; i < op.input_count; ++i) key.add_bytes(op.inputs[i] != nullptr ? "+" : "-", 1);
  key.add_number(static_cast<int64_t>(op.attribute_count));
  for_each_attribute(op, [&](const tenon_attribute& given) {
    key.add_text(given.name);
    key.add_number(given.kind);
    const Tensor items = elements_of(given);
    if (!items) return key.add_number(body_of(given).serial);
    key.add_number(items.dtype);
    key.add_list(items.dims.data(), items.dims.size() * sizeof(int64_t));
    if (items.dtype != TENON_STRING) return key.add_bytes(items.data, items.bytes());
    for (const tenon_string& text : items.strings())
      key.add_text(required_bytes(text.data, text.bytes, "an element's data"));
  });
}

}  // namespace tenon::core
