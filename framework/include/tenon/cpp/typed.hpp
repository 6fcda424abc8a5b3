// Tensors whose element type the compiler knows, and what else the generated tenon/ops.hpp uses.
#pragma once

#include "tenon/cpp/scope.hpp"

#if defined(_MSC_VER)
#define TENON_BEGIN_DEPRECATED_CALLS _Pragma("warning(push)") _Pragma("warning(disable : 4996)")
#define TENON_END_DEPRECATED_CALLS _Pragma("warning(pop)")
#else
#define TENON_BEGIN_DEPRECATED_CALLS \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"")
#define TENON_END_DEPRECATED_CALLS _Pragma("GCC diagnostic pop")
#endif

namespace tenon {

// A plain Tensor converts to it, with a check at run time. A Typed of another type doesn't compile.
template <tenon_dtype Dtype>
class Typed : public Tensor {
 public:
  static constexpr tenon_dtype kDtype = Dtype;

  Typed() = default;
  Typed(Tensor tensor) : Tensor(std::move(tensor)) {
    const tenon_dtype found = dtype() & ~(TENON_SEQUENCE | TENON_OPTIONAL);
    if (found != Dtype && found != TENON_DTYPE_NONE)
      throw Error(TENON_INVALID,
                  std::string("expected a tensor of ") + tenon_dtype_name(Dtype) + ", got " + tenon_dtype_name(found));
  }
  template <tenon_dtype Other>
  Typed(const Typed<Other>&) = delete;
};

namespace detail {

// Within the concept itself, Clang 22 finds this true of every type.
template <tenon_dtype Dtype, tenon_dtype... Allowed>
inline constexpr bool kIsAllowed = sizeof...(Allowed) == 0 || ((Dtype == Allowed) || ...);

}  // namespace detail

// A plain Tensor, or a Typed of one of these types. With no types listed, of any.
template <class T, tenon_dtype... Allowed>
concept TensorOf =
    std::same_as<T, Tensor> || (std::same_as<T, Typed<T::kDtype>> && detail::kIsAllowed<T::kDtype, Allowed...>);

template <tenon_dtype Dtype, class Usual>
using TypedOr = std::conditional_t<Dtype == TENON_DTYPE_NONE, Usual, Typed<Dtype>>;

namespace detail {

class OpCall {
 public:
  explicit OpCall(const char* op) : op_(op) {}

  void input(const Tensor& tensor) { inputs_.push_back(tensor); }
  template <class T>
  void input(const std::vector<T>& tensors) {
    inputs_.insert(inputs_.end(), tensors.begin(), tensors.end());
  }

  template <class T>
  void set(const char* name, const T& value) {
    attributes_.emplace_back(name, value);
  }
  template <class T>
  void offer(const char* name, const std::optional<T>& value) {
    if (value) set(name, *value);
  }
  template <class T>
  void offer(const char* name, const std::vector<T>& values) {
    if (!values.empty()) set(name, values);
  }
  void type(const char* name, tenon_dtype dtype) {
    if (dtype != TENON_DTYPE_NONE) set(name, dtype);
  }

  std::vector<Tensor> run(const Scope& scope, size_t count) const {
    return scope.apply(op_, inputs_, count, attributes_);
  }

 private:
  const char* op_;
  std::vector<Tensor> inputs_;
  Attributes attributes_;
};

template <class T>
std::vector<T> rest_of(const std::vector<Tensor>& tensors, ptrdiff_t first) {
  return {tensors.begin() + first, tensors.end()};
}

}  // namespace detail

}  // namespace tenon
