#include "library/values.hpp"

#include "library/allocators.hpp"

namespace tenon::ort {

ClientTensor::ClientTensor(tenon_dtype dtype, DimsView dims, void* data, const OrtMemoryInfo& place)
    : dtype_(dtype), dims_(dims), data_(data), place_(place) {
  share();
}

ClientTensor::ClientTensor(tenon_dtype dtype, DimsView dims, OrtAllocator& allocator)
    : dtype_(dtype), dims_(dims), place_(*allocator.Info(&allocator)) {
  allocate(allocator);
  share();
}

ClientTensor::ClientTensor(Tensor result) : dtype_(result.dtype()), dims_(result.dims()) {
  if (is_usable_in_place(dtype_, nullptr)) {
    data_ = tenon_tensor_data(result.get());
    shared_ = std::move(result);
  } else {
    keep_dims();
    allocate(default_allocator());
    assign(result);
  }
}

// Clients that reach for the elements of strings expect C++'s.
void ClientTensor::allocate(OrtAllocator& allocator) {
  if (dtype_ == TENON_STRING) {
    const auto texts = std::make_shared<std::vector<std::string>>(static_cast<size_t>(sdk::element_count(dims_)));
    data_ = texts->data();
    owner_ = texts;
  } else if (Allocated<void> memory = allocate_bytes(allocator, bytes())) {
    data_ = memory.get();
    owner_ = std::move(memory);
  }
}

void ClientTensor::share() {
  if (!place_.is_on_host() || !is_usable_in_place(dtype_, data_)) return keep_dims();
  shared_ = borrowed(dtype_, dims_, data_);
  dims_ = shared_.dims();
}

void ClientTensor::keep_dims() {
  own_dims_.assign(dims_.begin(), dims_.end());
  dims_ = own_dims_;
}

size_t ClientTensor::bytes() const {
  if (dtype_ == TENON_STRING) invalid("a tensor of strings has no size in bytes");
  return packed_bytes(dtype_, dims_);
}

std::span<std::string> ClientTensor::strings() const {
  if (dtype_ != TENON_STRING) fail(ORT_FAIL, "the tensor holds ", sdk::dtype_name(dtype_), ", and not strings");
  return {static_cast<std::string*>(data_), static_cast<size_t>(sdk::element_count(dims_))};
}

Tensor ClientTensor::copy() const {
  require_host_memory(place_);
  if (dtype_ != TENON_STRING) return copied(dtype_, dims_, data_);
  return Tensor::of_strings({dims_.begin(), dims_.end()}, {strings().begin(), strings().end()});
}

void ClientTensor::assign(const Tensor& result) const {
  require_host_memory(place_);
  if (result.dtype() != dtype_ || !std::ranges::equal(result.dims(), dims_)) {
    invalid("the result is ", sdk::type_text(result.dtype(), result.dims()), ", but the tensor given for it is ",
            sdk::type_text(dtype_, dims_));
  }
  if (dtype_ != TENON_STRING) return store(result, data_);
  std::ranges::move(result.strings(), strings().begin());
}

void retain_value(OrtValue* value) noexcept {
  if (value != nullptr) ++value->references;
}

void ORT_API_CALL release_value(OrtValue* value) noexcept {
  if (value != nullptr && --value->references == 0) delete value;
}

ValuePtr ValuePtr::to(const OrtValue& value) {
  auto* shared = const_cast<OrtValue*>(&value);
  retain_value(shared);
  return ValuePtr(shared);
}

}  // namespace tenon::ort
