// Tensors, and lists and maps of them.
#pragma once

#include <atomic>

#include "library/memory_info.hpp"

namespace tenon::ort {

// A tensor as the client sees it. Tenon works on the same memory, unless that holds strings, or packed or unaligned
// elements.
class ClientTensor {
 public:
  // On memory of the client's.
  ClientTensor(tenon_dtype dtype, DimsView dims, void* data, const OrtMemoryInfo& place);

  // Its elements are uninitialised, or empty strings.
  ClientTensor(tenon_dtype dtype, DimsView dims, OrtAllocator& allocator);

  explicit ClientTensor(Tensor result);
  ClientTensor(const ClientTensor&) = delete;
  ClientTensor& operator=(const ClientTensor&) = delete;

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
  void keep_dims();

  tenon_dtype dtype_;
  DimsView dims_;  // those of `shared_`, or else the next
  std::vector<int64_t> own_dims_;
  void* data_ = nullptr;
  OrtMemoryInfo place_;
  std::shared_ptr<void> owner_;
  Tensor shared_;
};

void retain_value(OrtValue* value) noexcept;
void ORT_API_CALL release_value(OrtValue* value) noexcept;

class ValuePtr : public detail::Handle<OrtValue, retain_value, release_value> {
 public:
  using Handle::Handle;
  static ValuePtr to(const OrtValue& value);

  OrtValue& operator*() const { return *get(); }
  OrtValue* operator->() const { return get(); }

  // Its reference becomes the client's.
  OrtValue* hand_over() { return std::exchange(*receive(), nullptr); }
};

}  // namespace tenon::ort

// Only its elements ever change, so all who hold a value share one. That saves each tensor of a run an allocation.
struct OrtValue {
  explicit OrtValue(ONNXType given, std::vector<tenon::ort::ValuePtr> parts = {})
      : type(given), items(std::move(parts)) {}

  template <class... Arguments>
  explicit OrtValue(std::in_place_t tag, Arguments&&... arguments)
      : elements(tag, std::forward<Arguments>(arguments)...) {}

  // Throws for another type.
  const tenon::ort::ClientTensor& tensor() const {
    if (!elements) tenon::ort::invalid("the value is not a tensor");
    return *elements;
  }

  ONNXType type = ONNX_TYPE_TENSOR;
  std::optional<tenon::ort::ClientTensor> elements;
  std::vector<tenon::ort::ValuePtr> items;  // of a sequence; or a map's keys and its values
  std::atomic<size_t> references{1};
};

namespace tenon::ort {

// The arguments are a ClientTensor's.
template <class... Arguments>
ValuePtr tensor_value(Arguments&&... arguments) {
  return ValuePtr(new OrtValue(std::in_place, std::forward<Arguments>(arguments)...));
}

}  // namespace tenon::ort
