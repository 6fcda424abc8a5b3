#include "library/values.hpp"

#include "library/allocators.hpp"

namespace tenon::ort {

ClientTensor::ClientTensor(tenon_dtype dtype, DimsView dims, void* data, OrtMemoryInfo place)
    : dtype_(dtype), dims_(dims), data_(data), place_(std::move(place)) {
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
  if (place_.is_on_host() && is_usable_in_place(dtype_, data_)) shared_ = borrowed(dtype_, dims_, data_);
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

}  // namespace tenon::ort

const tenon::ort::ClientTensor& OrtValue::tensor() const {
  if (!elements) tenon::ort::invalid("the value is not a tensor");
  return *elements;
}
