#include "api/handles.hpp"
#include "formats/tensor_file.hpp"

using namespace tenon;
using namespace tenon::core;

namespace {

DimsView checked_dims(tenon_dtype dtype, const tenon_shape& shape) {
  if (sdk::dtype_size(dtype) == 0) invalid("there is no element type ", dtype);
  if (shape.rank < 0) invalid("the rank is ", shape.rank);
  if (shape.rank > 0) required(shape.dims, "shape.dims");
  return sdk::dims_of(shape);
}

}  // namespace

const char* TENON_CALL tenon_dtype_name(tenon_dtype dtype) { return sdk::dtype_name(dtype); }

size_t TENON_CALL tenon_dtype_size(tenon_dtype dtype) { return sdk::dtype_size(dtype); }

tenon_status TENON_CALL tenon_tensor_create(tenon_dtype dtype, tenon_shape shape, tenon_tensor** out_tensor,
                                            tenon_error** error) {
  return api_create(out_tensor, error, [&] {
    const Tensor tensor = Tensor::allocate(dtype, checked_dims(dtype, shape));
    std::fill_n(tensor.data, tensor.bytes(), std::byte{0});
    return std::make_unique<tenon_tensor>(tensor);
  });
}

tenon_status TENON_CALL tenon_tensor_wrap(tenon_dtype dtype, tenon_shape shape, void* data, size_t bytes,
                                          void(TENON_CALL* release)(void* context), void* context,
                                          tenon_tensor** out_tensor, tenon_error** error) {
  struct Loan {
    void(TENON_CALL* release)(void*) = nullptr;
    void* context = nullptr;
    ~Loan() {
      if (release != nullptr) release(context);
    }
  };
  return api_create(out_tensor, error, [&] {
    const auto loan = std::make_shared<Loan>();
    const Tensor tensor{dtype, checked_dims(dtype, shape), static_cast<std::byte*>(data), loan};
    if (bytes < tensor.bytes()) {
      invalid(sdk::type_text(dtype, tensor.dims), " needs ", tensor.bytes(), " bytes, and the buffer has ", bytes);
    }
    if (tensor.bytes() != 0) required(tensor.data, "data");
    if (!tensor.is_aligned()) invalid("the data is not aligned for ", sdk::dtype_name(dtype));
    auto handle = std::make_unique<tenon_tensor>(tensor);
    loan->release = release;
    loan->context = context;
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

tenon_status TENON_CALL tenon_tensor_save(const tenon_tensor* tensor, const char* path, const char* name,
                                          tenon_error** error) {
  return api_call(error, [&] {
    save_tensor(required(tensor, "the tensor").tensor, required_path(path), name != nullptr ? name : "");
  });
}

tenon_dtype TENON_CALL tenon_tensor_dtype(const tenon_tensor* tensor) {
  return tensor != nullptr ? tensor->tensor.dtype : TENON_DTYPE_NONE;
}

tenon_shape TENON_CALL tenon_tensor_shape(const tenon_tensor* tensor) {
  return tensor != nullptr ? sdk::shape_of(tensor->tensor.dims) : tenon_shape{};
}

void* TENON_CALL tenon_tensor_data(const tenon_tensor* tensor) {
  return tensor != nullptr ? tensor->tensor.data : nullptr;
}

size_t TENON_CALL tenon_tensor_bytes(const tenon_tensor* tensor) {
  return tensor != nullptr ? tensor->tensor.bytes() : 0;
}

TENON_DEFINE_COUNTING(tenon_tensor)
