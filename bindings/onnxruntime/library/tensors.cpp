// Making tensors, and reaching their elements.
#include "library/allocators.hpp"
#include "library/values.hpp"

namespace tenon::ort {
namespace {

tenon_dtype checked_type(ONNXTensorElementDataType type) {
  if (sdk::dtype_size(dtype_of(type)) == 0)
    fail(ORT_NOT_IMPLEMENTED, "there is no element type ", static_cast<int>(type));
  return dtype_of(type);
}

DimsView checked_dims(const int64_t* dims, size_t rank) {
  const DimsView all = list_of(dims, rank, "sizes");
  if (std::ranges::any_of(all, [](int64_t size) { return size < 0; }))
    invalid("the shape ", all, " has a negative size");
  return all;
}

ValuePtr wrap(const OrtMemoryInfo& place, void* data, size_t bytes, DimsView dims, tenon_dtype dtype) {
  if (dtype == TENON_STRING) invalid("a tensor of strings can't use the app's memory; use CreateTensorAsOrtValue");
  const size_t needed = packed_bytes(dtype, dims);
  if (bytes < needed) invalid(sdk::type_text(dtype, dims), " needs ", needed, " bytes, and the buffer has ", bytes);
  if (needed != 0 && data == nullptr) invalid("the tensor's data is NULL");
  return tensor_value(dtype, dims, data, place);
}

void* element_at(const ClientTensor& tensor, DimsView position) {
  const DimsView dims = tensor.dims();
  if (tensor.dtype() == TENON_STRING || is_packed(tensor.dtype()))
    invalid("an element of ", sdk::dtype_name(tensor.dtype()), " has no address of its own");
  if (!std::ranges::equal(position, dims, [](int64_t index, int64_t size) { return index >= 0 && index < size; }))
    invalid("the shape ", dims, " has no element ", position);
  int64_t offset = 0;
  for (size_t i = 0; i < dims.size(); ++i) offset = offset * dims[i] + position[i];
  return static_cast<std::byte*>(tensor.data()) + static_cast<size_t>(offset) * sdk::dtype_size(tensor.dtype());
}

}  // namespace

void add_tensors(Api& api) {
  using Type = ONNXTensorElementDataType;
  using Value = const OrtValue&;
  api.CreateTensorAsOrtValue =
      guarded([](OrtAllocator& allocator, const int64_t* dims, size_t rank, Type type, OrtValue*& out) {
        out = tensor_value(checked_type(type), checked_dims(dims, rank), allocator).hand_over();
      });
  api.CreateTensorWithDataAsOrtValue = guarded(
      [](const OrtMemoryInfo& place, void* data, size_t bytes, const int64_t* dims, size_t rank, Type type,
         OrtValue*& out) { out = wrap(place, data, bytes, checked_dims(dims, rank), checked_type(type)).hand_over(); });
  api.CreateTensorWithDataAndDeleterAsOrtValue = guarded(
      [](OrtAllocator& deleter, void* data, size_t bytes, const int64_t* dims, size_t rank, Type type, OrtValue*& out) {
        ValuePtr value = wrap(*deleter.Info(&deleter), data, bytes, checked_dims(dims, rank), checked_type(type));
        value->elements->keep_alive(Allocated<void>(data, {&deleter}));
        out = value.hand_over();
      });
  api.ReleaseValue = release_value;

  api.IsTensor = guarded([](Value value, int& out) { out = value.type == ONNX_TYPE_TENSOR ? 1 : 0; });
  api.IsSparseTensor = guarded([](Value, int& out) { out = 0; });
  api.HasValue = guarded([](Value value, int& out) { out = value.type != ONNX_TYPE_UNKNOWN ? 1 : 0; });
  api.GetValueType = guarded([](Value value, ONNXType& out) { out = value.type; });
  api.GetTensorMutableData = guarded([](Value value, void*& out) { out = value.tensor().data(); });
  api.GetTensorData = guarded([](Value value, const void*& out) { out = value.tensor().data(); });
  api.GetTensorSizeInBytes = guarded([](Value value, size_t& out) { out = value.tensor().bytes(); });
  api.GetTensorMemoryInfo = guarded([](Value value, const OrtMemoryInfo*& out) { out = &value.tensor().place(); });
  api.GetTensorElementTypeAndShapeDataReference =
      guarded([](Value value, Type& type, const int64_t*& dims, size_t& rank) {
        type = element_type_of(value.tensor().dtype());
        rank = value.tensor().dims().size();
        dims = rank != 0 ? value.tensor().dims().data() : nullptr;
      });
  api.TensorAt = guarded([](Value value, const int64_t* position, size_t rank, void*& out) {
    out = element_at(value.tensor(), list_of(position, rank, "indexes"));
  });
  api.CopyTensors =
      guarded([](const OrtEnv&, const OrtValue* const* from, OrtValue* const* to, OrtSyncStream*, size_t count) {
        if (count == 0) invalid("there are no tensors to copy");
        full_list_of(from, count, "sources");
        for (const OrtValue* target : full_list_of(to, count, "targets")) {
          const ClientTensor& source = (*from++)->tensor();
          if (&source != &target->tensor()) target->tensor().assign(source.shared() ? source.shared() : source.copy());
        }
      });
}

}  // namespace tenon::ort
