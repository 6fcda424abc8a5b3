// Tenon's C++ API: header-only, over tenon.h, which states each call's contract. Copies of an object share its state.
#pragma once

#include <algorithm>
#include <complex>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "tenon/tenon.h"

namespace tenon {

class Error : public std::runtime_error {
 public:
  Error(tenon_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  tenon_status status() const { return status_; }

 private:
  tenon_status status_;
};

namespace detail {

template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  tenon_error* raw = nullptr;
  const tenon_status status = function(arguments..., &raw);
  const std::unique_ptr<tenon_error, decltype(&tenon_error_release)> error(raw, tenon_error_release);
  if (status != TENON_OK) throw Error(status, tenon_error_message(raw));
}

template <class T, auto Retain, auto Release>
class Handle {
 public:
  Handle() = default;
  explicit Handle(T* adopted) : raw_(adopted) {}
  Handle(const Handle& other) : raw_(other.raw_) { Retain(raw_); }
  Handle(Handle&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~Handle() { Release(raw_); }

  T* get() const { return raw_; }
  T** receive() { return &raw_; }

 private:
  T* raw_ = nullptr;
};

// For a function whose result is a tenon_text.
template <class Function, class... Arguments>
std::string text_of(Function function, Arguments... arguments) {
  Handle<tenon_text, tenon_text_retain, tenon_text_release> text;
  call(function, arguments..., text.receive());
  return tenon_text_data(text.get());
}

// The entries of a list handle.
template <class T, auto Retain, auto Release, auto Count, auto At, auto Explain>
class List : public Handle<T, Retain, Release> {
 public:
  struct Iterator {
    const T* list;
    size_t index;
    const auto& operator*() const { return *At(list, index); }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };

  // JSON.
  std::string explain() const { return text_of(Explain, this->get()); }

  size_t size() const { return Count(this->get()); }
  Iterator begin() const { return {this->get(), 0}; }
  Iterator end() const { return {this->get(), size()}; }
  const auto& operator[](size_t index) const {
    if (index >= size()) throw Error(TENON_INVALID, "the index is past the end of the list");
    return *At(this->get(), index);
  }
};

inline std::span<const int64_t> dims_of(tenon_shape shape) {
  return {shape.dims, static_cast<size_t>(std::max<int64_t>(shape.rank, 0))};
}

}  // namespace detail

using DeviceList = detail::List<tenon_device_list, tenon_device_list_retain, tenon_device_list_release,
                                tenon_device_list_count, tenon_device_list_at, tenon_device_list_explain>;
using NodeList = detail::List<tenon_node_list, tenon_node_list_retain, tenon_node_list_release, tenon_node_list_count,
                              tenon_node_list_at, tenon_node_list_explain>;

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
    detail::call(tenon_tensor_create, dtype, tenon_shape{static_cast<int64_t>(dims.size()), dims.data()}, receive());
  }

  // Takes over `elements`.
  template <class T>
  Tensor(const std::vector<int64_t>& dims, std::vector<T> elements) {
    auto owned = std::make_unique<std::vector<T>>(std::move(elements));
    const auto release = [](void* context) { delete static_cast<std::vector<T>*>(context); };
    detail::call(tenon_tensor_wrap, kDtypeOf<T>, tenon_shape{static_cast<int64_t>(dims.size()), dims.data()},
                 owned->data(), owned->size() * sizeof(T), +release, owned.get(), receive());
    static_cast<void>(owned.release());
  }

  // Without this, a shape of one dimension such as {1} would be taken for an element type.
  template <class T>
  Tensor(std::initializer_list<int64_t> dims, std::vector<T> elements)
      : Tensor(std::vector<int64_t>(dims), std::move(elements)) {}

  static Tensor of_strings(const std::vector<int64_t>& dims, const std::vector<std::string>& texts) {
    std::vector<tenon_string> elements;
    elements.reserve(texts.size());
    for (const std::string& text : texts) elements.push_back({text.data(), text.size()});
    Tensor tensor;
    detail::call(tenon_tensor_create_strings, tenon_shape{static_cast<int64_t>(dims.size()), dims.data()},
                 elements.data(), elements.size(), tensor.receive());
    return tensor;
  }

  static Tensor load(const std::string& path) {
    Tensor tensor;
    detail::call(tenon_tensor_load, path.c_str(), tensor.receive());
    return tensor;
  }
  void save(const std::string& path, const std::string& name = "") const {
    detail::call(tenon_tensor_save, get(), path.c_str(), name.c_str());
  }

  tenon_dtype dtype() const { return tenon_tensor_dtype(get()); }
  std::span<const int64_t> dims() const { return detail::dims_of(tenon_tensor_shape(get())); }

  template <class T>
  std::span<T> elements() const {
    if (kDtypeOf<T> != dtype()) {
      throw Error(TENON_INVALID, std::string("the tensor holds ") + tenon_dtype_name(dtype()) + ", not " +
                                     tenon_dtype_name(kDtypeOf<T>));
    }
    return {static_cast<T*>(tenon_tensor_data(get())), tenon_tensor_bytes(get()) / sizeof(T)};
  }

  std::vector<std::string> strings() const {
    std::vector<std::string> texts;
    for (const tenon_string& element : elements<tenon_string>())
      texts.emplace_back(element.data, element.data + element.bytes);
    return texts;
  }
};

class Config : public detail::Handle<tenon_config, tenon_config_retain, tenon_config_release> {
 public:
  Config() { detail::call(tenon_config_create, receive()); }

  // `path` may be NULL.
  Config& use_environment(const char* path = nullptr) { return change(tenon_config_use_environment, path); }
  Config& add_file(const std::string& path) { return change(tenon_config_add_file, path.c_str()); }
  Config& add_text(const std::string& yaml) { return change(tenon_config_add_text, yaml.c_str()); }
  Config& set(const std::string& setting) { return change(tenon_config_set, setting.c_str()); }
  Config& add_plugin_dir(const std::string& path) { return change(tenon_config_add_plugin_dir, path.c_str()); }
  Config& set_cache_dir(const std::string& path) { return change(tenon_config_set_cache_dir, path.c_str()); }

  Config& declare_flag(const tenon_flag& flag, const char*(TENON_CALL* compute)(void*) = nullptr,
                       void* context = nullptr) {
    detail::call(tenon_config_declare_flag, get(), &flag, compute, context);
    return *this;
  }

  DeviceList rank_devices(std::span<const tenon_device_report* const> reports) const {
    DeviceList list;
    detail::call(tenon_config_rank_devices, get(), reports.data(), reports.size(), list.receive());
    return list;
  }

 private:
  Config& change(decltype(&tenon_config_set) function, const char* text) {
    detail::call(function, get(), text);
    return *this;
  }
};

class Model : public detail::Handle<tenon_model, tenon_model_retain, tenon_model_release> {
 public:
  explicit Model(const std::string& path) { detail::call(tenon_model_load, path.c_str(), receive()); }
  explicit Model(std::span<const std::byte> bytes) {
    detail::call(tenon_model_load_bytes, bytes.data(), bytes.size(), receive());
  }

  std::vector<tenon_port> inputs() const { return ports(tenon_model_input); }
  std::vector<tenon_port> outputs() const { return ports(tenon_model_output); }
  int64_t opset() const { return tenon_model_opset(get()); }
  std::string producer() const { return tenon_model_producer(get()); }

 private:
  std::vector<tenon_port> ports(decltype(&tenon_model_input) at) const {
    std::vector<tenon_port> list;
    while (const tenon_port* port = at(get(), list.size())) list.push_back(*port);
    return list;
  }
};

struct SessionOptions {
  std::string backend{};
  bool strict = false;
  size_t max_concurrent_runs = 0;

  tenon_session_options abi() const {
    return {sizeof(tenon_session_options), strict ? 1 : 0, backend.c_str(), max_concurrent_runs};
  }
};

struct Event {
  tenon_event_kind kind;
  std::string backend;
  std::string device_id;
  std::string message;
};

class Host : public detail::Handle<tenon_host, tenon_host_retain, tenon_host_release> {
 public:
  explicit Host(const Config& config = {}, decltype(tenon_host_options::log) log = nullptr, void* log_context = nullptr,
                tenon_scan scan = TENON_SCAN_CACHED) {
    const tenon_host_options options{sizeof(tenon_host_options), config.get(), log, log_context, scan};
    detail::call(tenon_host_create, &options, receive());
  }

  // With no config, it reads its own config's files again.
  void rescan(const Config* config = nullptr, tenon_scan scan = TENON_SCAN_AFRESH) const {
    detail::call(tenon_host_rescan, get(), config != nullptr ? config->get() : nullptr, scan);
  }

  DeviceList devices(int64_t timeout_ms = TENON_FOR_EVER) const {
    DeviceList list;
    detail::call(tenon_host_devices, get(), timeout_ms, list.receive());
    return list;
  }

  std::optional<Event> next_event(int64_t timeout_ms = 0) const {
    detail::Handle<tenon_event, tenon_event_retain, tenon_event_release> handle;
    detail::call(tenon_host_next_event, get(), timeout_ms, handle.receive());
    const tenon_event* event = handle.get();
    if (event == nullptr) return std::nullopt;
    return Event{event->kind, event->backend, event->device_id, event->message};
  }

  intptr_t event_handle() const {
    intptr_t handle = -1;
    detail::call(tenon_host_event_handle, get(), &handle);
    return handle;
  }

  std::string flag(const std::string& key) const { return detail::text_of(tenon_host_flag, get(), key.c_str()); }

  // JSON.
  std::string flags() const { return detail::text_of(tenon_host_flags, get()); }
  std::string ops() const { return detail::text_of(tenon_host_ops, get()); }
  std::string check_config() const { return detail::text_of(tenon_host_check_config, get()); }

  NodeList preview_nodes(const Model& model, const SessionOptions& options = {}) const {
    const tenon_session_options abi = options.abi();
    NodeList list;
    detail::call(tenon_host_preview_nodes, get(), model.get(), &abi, list.receive());
    return list;
  }
};

class Cancel : public detail::Handle<tenon_cancel, tenon_cancel_retain, tenon_cancel_release> {
 public:
  Cancel() { detail::call(tenon_cancel_create, receive()); }
  void request() const { tenon_cancel_request(get()); }
};

class Profile : public detail::Handle<tenon_profile, tenon_profile_retain, tenon_profile_release> {
 public:
  Profile() { detail::call(tenon_profile_create, receive()); }
  std::string trace() const { return detail::text_of(tenon_profile_trace, get()); }
};

using Inputs = std::map<std::string, Tensor>;

class Session : public detail::Handle<tenon_session, tenon_session_retain, tenon_session_release> {
 public:
  Session(const Host& host, const Model& model, const SessionOptions& options = {})
      : output_count_(tenon_model_output_count(model.get())) {
    const tenon_session_options abi = options.abi();
    detail::call(tenon_session_create, host.get(), model.get(), &abi, receive());
  }

  // The outputs are in the model's order.
  std::vector<Tensor> run(const Inputs& inputs, const Cancel* cancel = nullptr,
                          const Profile* profile = nullptr) const {
    std::vector<Tensor> outputs(output_count_);
    run_into(inputs, outputs, cancel, profile);
    return outputs;
  }

  // Writes into those of `outputs` that hold a tensor, and makes the others.
  void run_into(const Inputs& inputs, std::span<Tensor> outputs, const Cancel* cancel = nullptr,
                const Profile* profile = nullptr) const {
    std::vector<tenon_input> named;
    for (const auto& [name, tensor] : inputs) named.push_back({name.c_str(), tensor.get()});
    std::vector<tenon_tensor*> results;
    for (const Tensor& output : outputs) results.push_back(output.get());
    const tenon_run_options options{sizeof(tenon_run_options), cancel != nullptr ? cancel->get() : nullptr,
                                    profile != nullptr ? profile->get() : nullptr};
    detail::call(tenon_session_run, get(), named.data(), named.size(), results.data(), results.size(), &options);
    for (size_t i = 0; i < results.size(); ++i) *outputs[i].receive() = results[i];
  }

  void settle(int64_t timeout_ms = TENON_FOR_EVER) const { detail::call(tenon_session_settle, get(), timeout_ms); }
  void trim() const { detail::call(tenon_session_trim, get()); }

  NodeList nodes() const {
    NodeList list;
    detail::call(tenon_session_nodes, get(), list.receive());
    return list;
  }

 private:
  size_t output_count_;
};

}  // namespace tenon
