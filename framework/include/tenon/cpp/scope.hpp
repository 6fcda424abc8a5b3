// Ops by name, eagerly or in a graph. See tenon/c/scope.h.
#pragma once

#include <concepts>

#include "tenon/cpp/session.hpp"

namespace tenon {

// Such as {"axis", 1}, {"perm", {1, 0}}, {"alpha", 0.2} or {"mode", "linear"}.
class Attribute {
 public:
  template <std::integral T>
  Attribute(std::string name, T value)
      : name_(std::move(name)), kind_(TENON_ATTRIBUTE_INT), integers_{static_cast<int64_t>(value)} {}
  template <std::floating_point T>
  Attribute(std::string name, T value)
      : name_(std::move(name)), kind_(TENON_ATTRIBUTE_FLOAT), reals_{static_cast<float>(value)} {}
  template <std::integral T>
  Attribute(std::string name, const std::vector<T>& values)
      : name_(std::move(name)), kind_(TENON_ATTRIBUTE_INTS), integers_(values.begin(), values.end()) {}
  template <std::floating_point T>
  Attribute(std::string name, const std::vector<T>& values)
      : name_(std::move(name)), kind_(TENON_ATTRIBUTE_FLOATS), reals_(values.begin(), values.end()) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Attribute(std::string name, std::initializer_list<T> values) : Attribute(std::move(name), std::vector<T>(values)) {}

  Attribute(std::string name, std::string text)
      : name_(std::move(name)), kind_(TENON_ATTRIBUTE_TEXT), text_(std::move(text)) {}
  Attribute(std::string name, const std::vector<std::string>& texts)
      : name_(std::move(name)), kind_(TENON_ATTRIBUTE_TEXTS), tensor_(Tensor::of_strings({std::ssize(texts)}, texts)) {}
  Attribute(std::string name, std::initializer_list<const char*> texts)
      : Attribute(std::move(name), std::vector<std::string>(texts.begin(), texts.end())) {}

  Attribute(std::string name, Tensor tensor)
      : name_(std::move(name)),
        kind_(TENON_ATTRIBUTE_TENSOR),
        tensor_(std::move(tensor)),
        view_{tenon_tensor_shape(tensor_.get()), tensor_.bytes().data(), tensor_.dtype()} {}
  Attribute(std::string name, Model body)
      : name_(std::move(name)), kind_(TENON_ATTRIBUTE_GRAPH), body_(std::move(body)) {}

  tenon_attribute abi() const {
    const auto with = [&](const void* data, size_t count) {
      return tenon_attribute{sizeof(tenon_attribute), kind_, name_.c_str(), data, count};
    };
    switch (kind_) {
      case TENON_ATTRIBUTE_INT:
      case TENON_ATTRIBUTE_INTS: return with(integers_.data(), integers_.size());
      case TENON_ATTRIBUTE_FLOAT:
      case TENON_ATTRIBUTE_FLOATS: return with(reals_.data(), reals_.size());
      case TENON_ATTRIBUTE_TEXT: return with(text_.c_str(), text_.size());
      case TENON_ATTRIBUTE_TEXTS: return with(tensor_.bytes().data(), static_cast<size_t>(tensor_.dims()[0]));
      case TENON_ATTRIBUTE_TENSOR: return with(&view_, 1);
      default: return with(body_.get(), 1);
    }
  }

 private:
  std::string name_;
  tenon_attribute_kind kind_ = 0;
  std::vector<int64_t> integers_;
  std::vector<float> reals_;
  std::string text_;
  Tensor tensor_;
  tenon_view view_{};
  Model body_;
};

using Attributes = std::vector<Attribute>;

struct OpOptions {
  std::string name{};
  std::optional<Cancel> cancel{};
  std::optional<Profile> profile{};
};

class Scope : public detail::Handle<tenon_scope, tenon_scope_retain, tenon_scope_release> {
 public:
  static Scope eager(const Host& host, const SessionOptions& options = {}) {
    const tenon_session_options abi = options.abi();
    return made_by(tenon_scope_create_eager, host.get(), &abi);
  }
  static Scope graph() { return made_by(tenon_scope_create_graph, nullptr); }

  // A graph for one of this scope's If, Loop, Scan or SequenceMap.
  Scope body() const { return made_by(tenon_scope_create_graph, get()); }

  Scope within(const std::string& name) const { return made_by(tenon_scope_within, get(), name.c_str()); }
  Scope after(const std::vector<Tensor>& tensors) const {
    std::vector<const tenon_tensor*> handles;
    handles.reserve(tensors.size());
    for (const Tensor& tensor : tensors) handles.push_back(tensor.get());
    return made_by(tenon_scope_after, get(), handles.data(), handles.size());
  }

  // The op's first output. Tensor() is an absent input.
  Tensor operator()(const std::string& op, const std::vector<Tensor>& inputs, const Attributes& attributes = {},
                    const OpOptions& options = {}) const {
    Tensor output;
    apply_into(op, inputs, {&output, 1}, attributes, options);
    return output;
  }

  std::vector<Tensor> apply(const std::string& op, const std::vector<Tensor>& inputs, size_t output_count,
                            const Attributes& attributes = {}, const OpOptions& options = {}) const {
    std::vector<Tensor> outputs(output_count);
    apply_into(op, inputs, outputs, attributes, options);
    return outputs;
  }

  // Writes into those of `outputs` that hold a tensor, and makes the others.
  void apply_into(const std::string& op, const std::vector<Tensor>& inputs, std::span<Tensor> outputs,
                  const Attributes& attributes = {}, const OpOptions& options = {}) const {
    detail::ShortList<const tenon_tensor*> operands(inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) operands[i] = inputs[i].get();
    detail::ShortList<tenon_attribute> values(attributes.size());
    detail::ShortList<const tenon_attribute*> pointers(attributes.size());
    for (size_t i = 0; i < attributes.size(); ++i) pointers[i] = &(values[i] = attributes[i].abi());
    const tenon_op abi{sizeof(tenon_op), op.c_str(),    detail::or_null(options.name),
                       operands.data(),  inputs.size(), pointers.data(),
                       attributes.size()};
    const tenon_run_options run{sizeof(tenon_run_options),
                                options.cancel ? options.cancel->get() : nullptr,
                                options.profile ? options.profile->get() : nullptr,
                                nullptr,
                                nullptr,
                                nullptr};
    detail::fill_outputs(outputs, [&](tenon_tensor** handles) {
      detail::call(tenon_scope_apply, get(), &abi, handles, outputs.size(), &run);
    });
  }

  // A dimension may be TENON_UNKNOWN.
  Tensor input(const std::string& name, tenon_dtype dtype, const std::vector<int64_t>& dims) const {
    return input_of(name, dtype, detail::shape_of(dims));
  }

  // Of any rank.
  Tensor input(const std::string& name, tenon_dtype dtype) const {
    return input_of(name, dtype, {TENON_UNKNOWN, nullptr});
  }

  // A name may be empty.
  Model build(const std::vector<std::pair<std::string, Tensor>>& outputs) const {
    std::vector<tenon_input> named;
    named.reserve(outputs.size());
    for (const auto& [name, tensor] : outputs) named.push_back({detail::or_null(name), tensor.get()});
    tenon_model* model = nullptr;
    detail::call(tenon_scope_build, get(), named.data(), named.size(), &model);
    return Model(model);
  }

 private:
  Scope() = default;

  template <class Function, class... Arguments>
  static Scope made_by(Function function, Arguments... arguments) {
    Scope scope;
    detail::call(function, arguments..., scope.receive());
    return scope;
  }

  Tensor input_of(const std::string& name, tenon_dtype dtype, tenon_shape shape) const {
    Tensor tensor;
    detail::call(tenon_scope_input, get(), name.c_str(), dtype, shape, tensor.receive());
    return tensor;
  }
};

}  // namespace tenon
