// Tensors. See tenon/c/tensor.h.
#pragma once

#include <complex>
#include <ranges>

#include "tenon/cpp/base.hpp"

namespace tenon {

namespace detail {

// As hand_over, for a function to call in place of a destructor.
template <class Give>
void lend(std::function<void()> release, const Give& give) {
  hand_over(std::move(release), [&](std::function<void()>* owned, tenon_release /*plain*/) {
    give(
        owned, +[](void* context) {
          const std::unique_ptr<std::function<void()>> last(static_cast<std::function<void()>*>(context));
          if (*last) (*last)();
        });
  });
}

}  // namespace detail

// The element type that T holds.
template <class T>
inline constexpr tenon_dtype kDtypeOf = TENON_DTYPE_NONE;
template <>
inline constexpr tenon_dtype kDtypeOf<float> = TENON_F32;
template <>
inline constexpr tenon_dtype kDtypeOf<double> = TENON_F64;
template <>
inline constexpr tenon_dtype kDtypeOf<bool> = TENON_BOOL;
template <>
inline constexpr tenon_dtype kDtypeOf<int8_t> = TENON_I8;
template <>
inline constexpr tenon_dtype kDtypeOf<int16_t> = TENON_I16;
template <>
inline constexpr tenon_dtype kDtypeOf<int32_t> = TENON_I32;
template <>
inline constexpr tenon_dtype kDtypeOf<int64_t> = TENON_I64;
template <>
inline constexpr tenon_dtype kDtypeOf<uint8_t> = TENON_U8;
template <>
inline constexpr tenon_dtype kDtypeOf<uint16_t> = TENON_U16;
template <>
inline constexpr tenon_dtype kDtypeOf<uint32_t> = TENON_U32;
template <>
inline constexpr tenon_dtype kDtypeOf<uint64_t> = TENON_U64;
template <>
inline constexpr tenon_dtype kDtypeOf<std::complex<float>> = TENON_C64;
template <>
inline constexpr tenon_dtype kDtypeOf<std::complex<double>> = TENON_C128;
template <>
inline constexpr tenon_dtype kDtypeOf<tenon_string> = TENON_STRING;

class Tensor : public detail::Handle<tenon_tensor, tenon_tensor_retain, tenon_tensor_release> {
 public:
  using Handle::Handle;

  // Filled with zeros.
  Tensor(tenon_dtype dtype, const std::vector<int64_t>& dims) {
    detail::call(tenon_tensor_create, dtype, detail::shape_of(dims), receive());
  }

  // Takes over `elements`.
  template <class T>
  Tensor(const std::vector<int64_t>& dims, std::vector<T> elements) {
    detail::hand_over(std::move(elements), [&](std::vector<T>* owned, tenon_release release) {
      detail::call(tenon_tensor_wrap, kDtypeOf<T>, detail::shape_of(dims), owned->data(), owned->size() * sizeof(T),
                   release, owned, receive());
    });
  }

  // Without this, a shape of one dimension such as {1} would be taken for an element type.
  template <class T>
  Tensor(std::initializer_list<int64_t> dims, std::vector<T> elements)
      : Tensor(std::vector<int64_t>(dims), std::move(elements)) {}

  template <class T>
  static Tensor scalar(T value) {
    Tensor tensor(kDtypeOf<T>, {});
    tensor.elements<T>()[0] = value;
    return tensor;
  }

  // Of one dimension.
  template <class T>
  static Tensor list(const std::vector<T>& values) {
    Tensor tensor(kDtypeOf<T>, {static_cast<int64_t>(values.size())});
    std::ranges::copy(values, tensor.elements<T>().begin());
    return tensor;
  }

  // Copies nothing. `release` may be empty, and is called once Tenon is done with the memory.
  static Tensor borrow(tenon_dtype dtype, const std::vector<int64_t>& dims, std::span<std::byte> bytes,
                       std::function<void()> release = {}) {
    Tensor tensor;
    detail::lend(std::move(release), [&](void* context, tenon_release done) {
      detail::call(tenon_tensor_wrap, dtype, detail::shape_of(dims), bytes.data(), bytes.size(), done, context,
                   tensor.receive());
    });
    return tensor;
  }

  // `elements` is a span, an array or a vector.
  template <class Elements>
  static Tensor borrow(const std::vector<int64_t>& dims, Elements&& elements, std::function<void()> release = {})
    requires std::ranges::borrowed_range<Elements>
  {
    const std::span all(std::forward<Elements>(elements));
    return borrow(kDtypeOf<typename decltype(all)::value_type>, dims, std::as_writable_bytes(all), std::move(release));
  }

  static Tensor from_dlpack(DLManagedTensorVersioned* managed) {
    Tensor tensor;
    detail::call(tenon_tensor_from_dlpack, managed, tensor.receive());
    return tensor;
  }
  DLManagedTensorVersioned* to_dlpack() const {
    DLManagedTensorVersioned* managed = nullptr;
    detail::call(tenon_tensor_to_dlpack, get(), &managed);
    return managed;
  }

  static Tensor of_strings(const std::vector<int64_t>& dims, const std::vector<std::string>& texts) {
    std::vector<tenon_string> elements;
    elements.reserve(texts.size());
    for (const std::string& text : texts) elements.push_back({text.data(), text.size()});
    Tensor tensor;
    detail::call(tenon_tensor_create_strings, detail::shape_of(dims), elements.data(), elements.size(),
                 tensor.receive());
    return tensor;
  }

  static Tensor load(const FilePath& path) {
    Tensor tensor;
    detail::call(tenon_tensor_load, path.c_str(), tensor.receive());
    return tensor;
  }
  static Tensor load_bytes(std::span<const std::byte> bytes) {
    Tensor tensor;
    detail::call(tenon_tensor_load_bytes, bytes.data(), bytes.size(), tensor.receive());
    return tensor;
  }
  void save(const FilePath& path, const std::string& name = "") const {
    detail::call(tenon_tensor_save, get(), path.c_str(), name.c_str());
  }

  tenon_dtype dtype() const { return tenon_tensor_dtype(get()); }
  std::span<const int64_t> dims() const { return detail::dims_of(tenon_tensor_shape(get())); }
  std::string device() const { return *this ? tenon_tensor_device(get()) : ""; }

  void copy_to(const Tensor& target) const { detail::call(tenon_tensor_copy, get(), target.get()); }

  // This and the next two move a tensor that is on a device into host memory.
  std::span<std::byte> bytes() const {
    detail::call(tenon_tensor_to_host, get());
    return {static_cast<std::byte*>(tenon_tensor_data(get())), tenon_tensor_bytes(get())};
  }

  template <class T>
  std::span<T> elements() const {
    if (kDtypeOf<T> != dtype()) {
      throw Error(TENON_INVALID, std::string("the tensor holds ") + tenon_dtype_name(dtype()) + ", not " +
                                     tenon_dtype_name(kDtypeOf<T>));
    }
    const std::span<std::byte> all = bytes();
    return {reinterpret_cast<T*>(all.data()), all.size() / sizeof(T)};
  }

  std::vector<std::string> strings() const {
    std::vector<std::string> texts;
    for (const tenon_string& element : elements<tenon_string>())
      texts.emplace_back(element.data, element.data + element.bytes);
    return texts;
  }
};

}  // namespace tenon
