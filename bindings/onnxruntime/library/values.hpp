// Tensors, and lists and maps of them. Copies of a value share its elements.
#pragma once

#include "library/memory_info.hpp"

namespace tenon::ort {

// A tensor as the client sees it. Tenon works on the same memory, unless that holds strings, or packed or unaligned
// elements.
class ClientTensor {
 public:
  // On memory of the client's.
  ClientTensor(tenon_dtype dtype, DimsView dims, void* data, OrtMemoryInfo place);

  // Its elements are uninitialised, or empty strings.
  ClientTensor(tenon_dtype dtype, DimsView dims, OrtAllocator& allocator);

  explicit ClientTensor(Tensor result);

  tenon_dtype dtype() const { return dtype_; }
  DimsView dims() const { return dims_; }
  void* data() const { return data_; }
  const OrtMemoryInfo& place() const { return place_; }

  // These throw for the wrong type.
  size_t bytes() const;
  std::span<std::string> strings() const;

  // Tenon's handle for this very memory, or an empty one.
  const Tensor& shared() const { return shared_; }

  // A copy for Tenon, and the way back.
  Tensor copy() const;
  void assign(const Tensor& result) const;

  void keep_alive(std::shared_ptr<void> owner) { owner_ = std::move(owner); }

 private:
  void allocate(OrtAllocator& allocator);
  void share();

  tenon_dtype dtype_;
  Dims dims_;
  void* data_ = nullptr;
  OrtMemoryInfo place_;
  std::shared_ptr<void> owner_;
  Tensor shared_;
};

}  // namespace tenon::ort

struct OrtValue {
  ONNXType type = ONNX_TYPE_TENSOR;
  std::shared_ptr<tenon::ort::ClientTensor> elements{};  // of a tensor
  std::vector<OrtValue> items{};                         // of a sequence; or a map's keys and its values

  // Throws for another type.
  const tenon::ort::ClientTensor& tensor() const;
};

namespace tenon::ort {

template <class... Arguments>
OrtValue tensor_value(Arguments&&... arguments) {
  return {.elements = std::make_shared<ClientTensor>(std::forward<Arguments>(arguments)...)};
}

}  // namespace tenon::ort
