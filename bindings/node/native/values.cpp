#include "values.hpp"

#include <cstring>

#include "threads.hpp"

namespace tenon::node {
namespace {

constexpr size_t kMostCopiedBytes = size_t{256} << 10;

// It tells the collector how much a dropped handle would free.
int64_t weight_of(const Held& held) {
  constexpr int64_t kUsual = 1 << 10;
  if (std::holds_alternative<std::monostate>(held)) return 0;
  const Tensor* tensor = std::get_if<Tensor>(&held);
  return kUsual + (tensor != nullptr ? static_cast<int64_t>(tenon_tensor_bytes(tensor->get())) : 0);
}

// Freeing a host or a large tensor takes a while, so it happens on another thread.
void let_go(napi_env env, Held& held) {
  const int64_t weight = weight_of(held);
  const Tensor* tensor = std::get_if<Tensor>(&held);
  const bool is_light =
      tensor != nullptr && tensor->device().empty() && weight < static_cast<int64_t>(kMostCopiedBytes);
  if (!is_light && weight != 0) run_in_background([last = std::move(held)] {});
  held = std::monostate();
  int64_t total = 0;
  napi_adjust_external_memory(env, -weight, &total);
}

std::span<std::byte> bytes_of(const Napi::Value& value) {
  void* data = nullptr;
  if (napi_get_typedarray_info(value.Env(), value, nullptr, nullptr, &data, nullptr, nullptr) != napi_ok)
    throw Napi::Error::New(value.Env());
  return {static_cast<std::byte*>(data), value.As<Napi::TypedArray>().ByteLength()};
}

std::span<std::byte> part_of(const Tensor& tensor, size_t offset, size_t count) {
  const std::span<std::byte> all = tensor.bytes();
  if (offset > all.size() || count > all.size() - offset || tensor.dtype() == TENON_STRING)
    throw Error(TENON_INVALID, "the array doesn't fit the tensor");
  return all.subspan(offset, count);
}

std::string whole_text(const Napi::Value& value) { return value.As<Napi::String>(); }
double real_of(const Napi::Value& value) { return value.As<Napi::Number>(); }

}  // namespace

Napi::Value handle_of(Napi::Env env, Held object) {
  Napi::MemoryManagement::AdjustExternalMemory(env, weight_of(object));
  return Napi::External<Held>::New(env, new Held(std::move(object)), [](Napi::Env owner, Held* held) {
    const std::unique_ptr<Held> last(held);
    detail::guard(nullptr, [&] { let_go(owner, *held); });
  });
}

Held& held_by(const Napi::Value& handle) { return *handle.As<Napi::External<Held>>().Data(); }

void dispose(const Napi::Value& handle) { let_go(handle.Env(), held_by(handle)); }

std::string text_of(const Napi::Value& value) {
  std::string text = value.IsUndefined() ? "" : whole_text(value);
  if (text.find('\0') != std::string::npos) throw Error(TENON_INVALID, "a name or a path has a NUL in it");
  return text;
}

int64_t integer_of(const Napi::Value& value) {
  if (!value.IsBigInt()) return value.As<Napi::Number>().Int64Value();
  bool fits = false;
  const int64_t integer = value.As<Napi::BigInt>().Int64Value(&fits);
  if (!fits) throw Error(TENON_INVALID, "an integer doesn't fit in 64 bits");
  return integer;
}

Napi::Value shape_value(Napi::Env env, tenon_shape shape) {
  if (shape.rank == TENON_UNKNOWN) return env.Undefined();
  return array_of(env, detail::dims_of(shape), [](int64_t size) { return static_cast<double>(size); });
}

Tensor allocate_tensor(tenon_dtype dtype, const std::vector<int64_t>& dims) {
  size_t bytes = tenon_dtype_size(dtype);
  for (const int64_t size : dims) bytes *= static_cast<size_t>(size);  // Tenon checks the product
  const std::shared_ptr<std::byte> memory(static_cast<std::byte*>(::operator new(bytes)),
                                          [](void* data) { ::operator delete(data); });
  return Tensor::borrow(dtype, dims, {memory.get(), bytes}, [memory] {});
}

void write_bytes(const Tensor& tensor, size_t offset, const Napi::Value& array) {
  const std::span<std::byte> from = bytes_of(array);
  const std::span<std::byte> to = part_of(tensor, offset, from.size());
  std::ranges::copy(from, to.begin());
  if (tensor.dtype() != TENON_BOOL) return;
  for (std::byte& element : to) element = std::min(element, std::byte{1});
}

void read_bytes(const Tensor& tensor, size_t offset, const Napi::Value& array) {
  const std::span<std::byte> to = bytes_of(array);
  std::ranges::copy(part_of(tensor, offset, to.size()), to.begin());
}

Tensor tensor_of(const Napi::Value& value) {
  if (value.IsUndefined()) return {};
  if (value.IsExternal()) return object_of<Tensor>(value);
  const auto parcel = value.As<Napi::Array>();
  const auto dtype = static_cast<tenon_dtype>(integer_of(parcel.Get(0U)));
  const std::vector<int64_t> dims = list_of(parcel.Get(1U), integer_of);
  const Napi::Value elements = parcel.Get(2U);
  if (dtype == TENON_STRING) return Tensor::of_strings(dims, list_of(elements, whole_text));
  Tensor tensor = allocate_tensor(dtype, dims);
  if (elements.As<Napi::TypedArray>().ByteLength() != tensor.bytes().size())
    throw Error(TENON_INVALID, "a tensor's buffer has been detached or resized");
  write_bytes(tensor, 0, elements);
  return tensor;
}

Napi::Value parcel_of(Napi::Env env, const Tensor& tensor, bool is_kept) {
  const tenon_dtype dtype = tensor.dtype();
  const size_t bytes = tenon_tensor_bytes(tensor.get());
  Napi::Array parcel = Napi::Array::New(env, 3);
  parcel.Set(0U, dtype);
  parcel.Set(1U, shape_value(env, tenon_tensor_shape(tensor.get())));
  if (!is_kept && dtype == TENON_STRING) {
    parcel.Set(2U, array_of(env, tensor.strings(), [](const std::string& text) { return text; }));
  } else if (is_kept || bytes > kMostCopiedBytes || tenon_dtype_size(dtype) == 0) {
    parcel.Set(2U, handle_of(env, tensor));
  } else {
    Napi::ArrayBuffer buffer = Napi::ArrayBuffer::New(env, bytes);
    std::ranges::copy(tensor.bytes(), static_cast<std::byte*>(buffer.Data()));
    parcel.Set(2U, buffer);
  }
  return parcel;
}

Attribute attribute_of(const Napi::Value& entry) {
  const auto parts = entry.As<Napi::Array>();
  std::string name = text_of(parts.Get(0U));
  const Napi::Value value = parts.Get(2U);
  switch (integer_of(parts.Get(1U))) {
    case TENON_ATTRIBUTE_INT: return {std::move(name), integer_of(value)};
    case TENON_ATTRIBUTE_INTS: return {std::move(name), list_of(value, integer_of)};
    case TENON_ATTRIBUTE_FLOAT: return {std::move(name), real_of(value)};
    case TENON_ATTRIBUTE_FLOATS: return {std::move(name), list_of(value, real_of)};
    case TENON_ATTRIBUTE_TEXT: return {std::move(name), whole_text(value)};
    case TENON_ATTRIBUTE_TEXTS: return {std::move(name), list_of(value, whole_text)};
    case TENON_ATTRIBUTE_TENSOR: return {std::move(name), tensor_of(value)};
    default: return {std::move(name), object_of<Model>(value)};
  }
}

}  // namespace tenon::node
