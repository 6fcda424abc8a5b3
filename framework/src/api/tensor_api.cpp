#include "api/handles.hpp"
#include "formats/tensor_file.hpp"
#include "resources/shared_blocks.hpp"

using namespace tenon;
using namespace tenon::core;

static_assert(TENON_SEQUENCE == kSequence && TENON_OPTIONAL == kOptional);

DimsView core::checked_dims(tenon_dtype dtype, const tenon_shape& shape) {
  if (sdk::dtype_size(dtype) == 0) invalid("there is no element type ", dtype);
  if (shape.rank < 0) invalid("the rank is ", shape.rank);
  const DimsView dims = required_list(shape.dims, static_cast<size_t>(shape.rank), "shape.dims");
  sdk::byte_count(dtype, dims);
  return dims;
}

tenon_tensor::tenon_tensor(Tensor given) : tensor(std::move(given)) {
  if (tensor.on_device == nullptr) return;
  device_state = std::make_unique<DeviceState>();
  device_state->device = tensor.on_device->device_label();
  device_state->current = std::exchange(tensor, {tensor.dtype, tensor.dims});
}

tenon_tensor::tenon_tensor(Symbol given) : symbol(std::move(given)) {
  const Value value = symbol.recording->outline(symbol.id);
  tensor = {value.dtype, value.dims};
  is_ranked = value.ranked;
}

Tensor tenon_tensor::elements() const {
  if (is_symbol()) invalid("the tensor is in a graph, and has no elements");
  if (is_container(tensor.dtype))
    invalid("the tensor is ", type_name(tensor.dtype), ", and has no elements of its own");
  if (!device_state) return tensor;
  if (origin.is_inherited()) reject_inherited("a tensor that began on a device");
  const std::lock_guard lock(device_state->mutex);
  return device_state->current;
}

Tensor tenon_tensor::move_to_host() {
  Tensor before = elements();
  if (before.on_device == nullptr) return before;
  if (before.on_device->is_borrowed()) invalid("the tensor is in a buffer of the app's; copy it into another");
  const Tensor copy = in_host_memory(before, before.on_device->host_account());
  const std::lock_guard lock(device_state->mutex);
  if (device_state->current.on_device != nullptr) device_state->current = copy;
  return device_state->current;
}

const char* TENON_CALL tenon_dtype_name(tenon_dtype dtype) { return sdk::dtype_name(dtype); }

size_t TENON_CALL tenon_dtype_size(tenon_dtype dtype) { return sdk::dtype_size(dtype); }

tenon_status TENON_CALL tenon_tensor_create(tenon_dtype dtype, tenon_shape shape, tenon_tensor** out_tensor,
                                            tenon_error** error) {
  return api_create(out_tensor, error, [&] {
    const Tensor tensor = allocate_shared(Sharing::kAlways, dtype, checked_dims(dtype, shape));
    std::fill_n(tensor.data, tensor.bytes(), std::byte{0});
    return std::make_unique<tenon_tensor>(tensor);
  });
}

tenon_status TENON_CALL tenon_tensor_wrap(tenon_dtype dtype, tenon_shape shape, void* data, size_t bytes,
                                          tenon_release release, void* context, tenon_tensor** out_tensor,
                                          tenon_error** error) {
  return api_create(out_tensor, error, [&] {
    const auto loan = std::make_shared<Loan>();
    const Tensor tensor{dtype, checked_dims(dtype, shape), static_cast<std::byte*>(data), loan};
    if (bytes < tensor.bytes()) {
      invalid(sdk::type_text(dtype, tensor.dims), " needs ", tensor.bytes(), " bytes, and the buffer has ", bytes);
    }
    if (tensor.bytes() != 0) required(tensor.data, "data");
    if (!tensor.is_aligned()) invalid("the data is not aligned for ", sdk::dtype_name(dtype));
    auto handle = std::make_unique<tenon_tensor>(tensor);
    loan->arm(release, context);
    return handle;
  });
}

tenon_status TENON_CALL tenon_tensor_create_strings(tenon_shape shape, const tenon_string* elements, size_t count,
                                                    tenon_tensor** out_tensor, tenon_error** error) {
  return api_create(out_tensor, error, [&] {
    const DimsView dims = checked_dims(TENON_STRING, shape);
    if (sdk::byte_count(TENON_U8, dims) != count) invalid("the shape ", dims, " doesn't hold ", count, " strings");
    if (count != 0) required(elements, "elements");
    for (const tenon_string& element : std::span(elements, count)) {
      if (element.bytes != 0) required(element.data, "an element's data");
    }
    return std::make_unique<tenon_tensor>(Tensor::copy_of(TENON_STRING, dims, elements));
  });
}

tenon_status TENON_CALL tenon_tensor_load(const char* path, tenon_tensor** out_tensor, tenon_error** error) {
  return api_create(out_tensor, error,
                    [&] { return std::make_unique<tenon_tensor>(load_tensor(required_path(path))); });
}

tenon_status TENON_CALL tenon_tensor_load_bytes(const void* data, size_t bytes, tenon_tensor** out_tensor,
                                                tenon_error** error) {
  return api_create(out_tensor, error, [&] {
    return std::make_unique<tenon_tensor>(load_tensor_bytes(required_bytes(data, bytes, "data")));
  });
}

tenon_status TENON_CALL tenon_tensor_save(const tenon_tensor* tensor, const char* path, const char* name,
                                          tenon_error** error) {
  return api_call(error, [&] {
    save_tensor(in_host_memory(required(tensor, "the tensor").elements()), required_path(path),
                name != nullptr ? name : "");
  });
}

tenon_status TENON_CALL tenon_tensor_copy(const tenon_tensor* from, tenon_tensor* to, tenon_error** error) {
  return api_call(error, [&] {
    const Tensor source = required(from, "the source").elements();
    const Tensor target = required(to, "the target").elements();
    if (source.dtype != target.dtype || source.dims != target.dims)
      invalid("can't copy ", sdk::type_text(source.dtype, source.dims), " into ",
              sdk::type_text(target.dtype, target.dims));
    if (target.dtype == TENON_STRING) invalid("strings can't be written in place");
    if (to->is_read_only) invalid("the target is read-only");
    copy_elements(source, target);
  });
}

tenon_status TENON_CALL tenon_tensor_to_host(tenon_tensor* tensor, tenon_error** error) {
  return api_call(error, [&] { required(tensor, "the tensor").move_to_host(); });
}

const char* TENON_CALL tenon_tensor_device(const tenon_tensor* tensor) {
  if (tensor == nullptr) return nullptr;
  if (!tensor->device_state) return "";
  if (tensor->origin.is_inherited()) return tensor->device_state->device.c_str();
  const std::lock_guard lock(tensor->device_state->mutex);
  return tensor->device_state->current.on_device != nullptr ? tensor->device_state->device.c_str() : "";
}

tenon_dtype TENON_CALL tenon_tensor_dtype(const tenon_tensor* tensor) {
  return tensor != nullptr ? tensor->tensor.dtype : TENON_DTYPE_NONE;
}

tenon_shape TENON_CALL tenon_tensor_shape(const tenon_tensor* tensor) {
  if (tensor == nullptr) return {};
  return tensor->is_ranked ? sdk::shape_of(tensor->tensor.dims) : tenon_shape{TENON_UNKNOWN, nullptr};
}

void* TENON_CALL tenon_tensor_data(tenon_tensor* tensor) {
  if (tensor == nullptr) return nullptr;
  void* data = tensor->tensor.data;
  if (tensor->device_state) api_call(nullptr, [&] { data = tensor->move_to_host().data; });
  return data;
}

size_t TENON_CALL tenon_tensor_bytes(const tenon_tensor* tensor) {
  return tensor != nullptr && !tensor->is_symbol() ? tensor->tensor.bytes() : 0;
}

TENON_DEFINE_COUNTING(tenon_tensor)
