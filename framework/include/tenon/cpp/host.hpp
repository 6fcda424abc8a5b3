// The host. See tenon/c/host.h and tenon/c/memory.h.
#pragma once

#include "tenon/cpp/config.hpp"
#include "tenon/cpp/platform.hpp"
#include "tenon/cpp/task.hpp"
#include "tenon/cpp/tensor.hpp"

namespace tenon {

struct Event {
  tenon_event_kind kind;
  std::string backend;
  std::string device_id;
  std::string message;
};

struct HostOptions {
  std::function<void(tenon_log_level, const std::string&)> log{};  // from any thread; what it throws is dropped
  tenon_scan scan = TENON_SCAN_CACHED;
  Platform platform{};
};

class Host : public detail::Handle<tenon_host, tenon_host_retain, tenon_host_release> {
 public:
  explicit Host(const Config& config = {}, HostOptions options = {}) {
    using Log = decltype(options.log);
    detail::hand_over(std::move(options.log), [&](Log* own, tenon_release release) {
      const auto log = [](void* context, tenon_log_level level, const char* text) {
        detail::guard(nullptr, [&] { (*static_cast<Log*>(context))(level, text); });
      };
      const tenon_host_options abi{sizeof(tenon_host_options), options.scan, config.get(),
                                   *own ? +log : nullptr,      own,          release,
                                   options.platform.get()};
      detail::call(tenon_host_create, &abi, receive());
    });
  }

  // Leave `config` unchanged until the task has ended.
  static Task<Host> create_async(const Config& config = {}, HostOptions options = {}, TaskOptions<Host> task = {}) {
    return start_task([config, options = std::move(options)] { return Host(config, options); }, std::move(task));
  }

  // With "", it goes back to the ranking.
  void use_backend(const std::string& backend) const { detail::call(tenon_host_use_backend, get(), backend.c_str()); }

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

  intptr_t pollable_handle() const {
    intptr_t handle = -1;
    detail::call(tenon_host_pollable_handle, get(), &handle);
    return handle;
  }

  std::string flag(const std::string& key) const { return detail::text_of(tenon_host_flag, get(), key.c_str()); }

  // JSON.
  std::string flags() const { return detail::text_of(tenon_host_flags, get()); }
  std::string ops() const { return detail::text_of(tenon_host_ops, get()); }
  std::string check_config() const { return detail::text_of(tenon_host_check_config, get()); }

  Tensor upload(const Tensor& tensor, const std::string& backend = "") const {
    Tensor copy;
    detail::call(tenon_tensor_upload, get(), backend.c_str(), tensor.get(), copy.receive());
    return copy;
  }

  // `buffer` is a VkBuffer or a cl_mem, of which the tensor may use `bytes` from `offset` on.
  template <class Buffer>
  Tensor borrow_buffer(const std::string& backend, tenon_dtype dtype, const std::vector<int64_t>& dims, Buffer buffer,
                       uint64_t bytes, uint64_t offset = 0, std::function<void()> release = {}) const {
    tenon_native_buffer native{sizeof(tenon_native_buffer), 0, offset, bytes};
    if constexpr (std::is_pointer_v<Buffer>) {
      native.handle = reinterpret_cast<uintptr_t>(buffer);
    } else {
      native.handle = buffer;
    }
    Tensor tensor;
    detail::lend(std::move(release), [&](void* context, tenon_release done) {
      detail::call(tenon_tensor_wrap_buffer, get(), backend.c_str(), dtype, detail::shape_of(dims), &native, done,
                   context, tensor.receive());
    });
    return tensor;
  }

  // With "", of all places.
  tenon_memory_use memory_use(const std::string& place = "") const {
    tenon_memory_use use{sizeof(tenon_memory_use), 0, 0, 0, 0};
    detail::call(tenon_host_memory_use, get(), detail::or_null(place), &use);
    return use;
  }
  void reset_peaks() const { tenon_host_reset_peaks(get()); }
};

}  // namespace tenon
