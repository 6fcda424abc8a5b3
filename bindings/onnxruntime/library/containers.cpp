// Sequences and maps. Clients can make and read them, though no model that Tenon runs takes or gives one.
#include <numeric>

#include "library/allocators.hpp"
#include "library/values.hpp"

namespace tenon::ort {
namespace {

// The elements at these positions, in new memory.
ValuePtr picked(const ClientTensor& tensor, std::span<const size_t> positions) {
  ValuePtr part = tensor_value(tensor.dtype(), Dims{std::ssize(positions)}, default_allocator());
  const size_t size = sdk::dtype_size(tensor.dtype());
  for (size_t i = 0; i < positions.size(); ++i) {
    if (tensor.dtype() == TENON_STRING) {
      part->tensor().strings()[i] = tensor.strings()[positions[i]];
    } else {
      std::memcpy(static_cast<char*>(part->tensor().data()) + i * size,
                  static_cast<const char*>(tensor.data()) + positions[i] * size, size);
    }
  }
  return part;
}

// In the order of its keys. The first of a repeated key counts.
OrtValue* map_of(const ClientTensor& keys, const ClientTensor& values) {
  for (const ClientTensor* part : {&keys, &values}) require_host_memory(part->place());
  if (keys.dims().size() > 1 || !std::ranges::equal(keys.dims(), values.dims()))
    fail(ORT_FAIL, "a map needs two lists of one length, and not ", keys.dims(), " and ", values.dims());
  constexpr std::array kValueTypes{TENON_STRING, TENON_I64, TENON_F32, TENON_F64};
  if ((keys.dtype() != TENON_STRING && keys.dtype() != TENON_I64) ||
      std::ranges::count(kValueTypes, values.dtype()) == 0)
    fail(ORT_FAIL, "there is no map from ", sdk::dtype_name(keys.dtype()), " to ", sdk::dtype_name(values.dtype()));
  const auto precedes = [&](size_t a, size_t b) {
    if (keys.dtype() == TENON_STRING) return keys.strings()[a] < keys.strings()[b];
    return sdk::load<int64_t>(keys.data(), a) < sdk::load<int64_t>(keys.data(), b);
  };
  std::vector<size_t> order(static_cast<size_t>(sdk::element_count(keys.dims())));
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, precedes);
  order.erase(std::unique(order.begin(), order.end(), std::not_fn(precedes)), order.end());
  return new OrtValue(ONNX_TYPE_MAP, {picked(keys, order), picked(values, order)});
}

OrtValue* sequence_of(std::span<const OrtValue* const> items) {
  std::vector<ValuePtr> kept;
  for (const OrtValue* item : items) {
    if ((item->type != ONNX_TYPE_TENSOR && item->type != ONNX_TYPE_MAP) || item->type != items[0]->type ||
        (item->elements && item->elements->dtype() != items[0]->elements->dtype()))
      fail(ORT_FAIL, "a sequence holds maps, or tensors of one type");
    kept.push_back(ValuePtr::to(*item));
  }
  return new OrtValue(ONNX_TYPE_SEQUENCE, std::move(kept));
}

std::span<const ValuePtr> items_of(const OrtValue& value) {
  if (value.items.empty()) fail(ORT_FAIL, "the value is not a sequence or a map");
  return value.items;
}

}  // namespace

void add_containers(Api& api) {
  api.CreateValue = guarded([](const OrtValue* const* given, size_t count, ONNXType type, OrtValue*& out) {
    const std::span items = full_list_of(given, count, "values");
    if (type == ONNX_TYPE_SEQUENCE && count != 0) {
      out = sequence_of(items);
    } else if (type == ONNX_TYPE_MAP && count == 2) {
      out = map_of(items[0]->tensor(), items[1]->tensor());
    } else {
      fail(ORT_FAIL, "CreateValue makes a sequence of one or more values, or a map of two");
    }
  });
  api.GetValueCount = guarded([](const OrtValue& value, size_t& out) { out = items_of(value).size(); });
  api.GetValue = guarded([](const OrtValue& value, int index, OrtAllocator& allocator, OrtValue*& out) {
    const std::span items = items_of(value);
    if (index < 0 || index >= std::ssize(items))
      fail(ORT_FAIL, "the value has ", items.size(), " parts, so none at ", index);
    ValuePtr item = items[static_cast<size_t>(index)];
    if (const std::optional<ClientTensor>& original = item->elements) {
      ValuePtr copy = tensor_value(original->dtype(), original->dims(), allocator);
      copy->tensor().assign(original->shared() ? original->shared() : original->copy());
      item = std::move(copy);
    }
    out = item.hand_over();
  });
}

}  // namespace tenon::ort
