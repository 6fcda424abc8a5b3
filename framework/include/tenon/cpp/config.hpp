// Configuration, and lists of devices. See tenon/c/config.h and tenon/c/devices.h.
#pragma once

#include "tenon/cpp/base.hpp"

namespace tenon {

class DeviceList : public detail::List<tenon_device_list, tenon_device_list_retain, tenon_device_list_release,
                                       tenon_device_list_count, tenon_device_list_at> {
 public:
  // JSON.
  std::string explain() const { return detail::text_of(tenon_device_list_explain, get()); }
  std::string report() const { return detail::text_of(tenon_device_list_report, get()); }
};

// Empty if the device lacks it.
inline std::string fact(const tenon_device_report& device, std::string_view name) {
  for (const tenon_pair& each : std::span(device.facts, device.fact_count)) {
    if (name == each.name) return each.value;
  }
  return "";
}

// As tenon_native_context. The functions may be empty, and must not throw.
struct LendingOptions {
  std::string enabled_features{};
  std::string masked_features{};
  std::function<void()> lock{};
  std::function<void()> unlock{};
  std::function<void()> release{};
};

class Config : public detail::Handle<tenon_config, tenon_config_retain, tenon_config_release> {
 public:
  Config() { detail::call(tenon_config_create, receive()); }

  Config& use_environment(const std::optional<FilePath>& path = {}) {
    return change(tenon_config_use_environment, path ? path->c_str() : nullptr);
  }
  Config& add_file(const FilePath& path) { return change(tenon_config_add_file, path.c_str()); }
  Config& add_text(const std::string& yaml) { return change(tenon_config_add_text, yaml.c_str()); }
  Config& set(const std::string& setting) { return change(tenon_config_set, setting.c_str()); }
  Config& add_plugin_dir(const FilePath& path) { return change(tenon_config_add_plugin_dir, path.c_str()); }
  Config& set_cache_dir(const FilePath& path) { return change(tenon_config_set_cache_dir, path.c_str()); }

  Config& declare_flag(const tenon_flag& flag, const char*(TENON_CALL* compute)(void*) = nullptr,
                       void* context = nullptr) {
    detail::call(tenon_config_declare_flag, get(), &flag, compute, context);
    return *this;
  }

  // `initialize` may be empty, slow, or throw. `table` outlives every host.
  Config& add_backend(const std::string& name, const tenon_plugin& table, int32_t priority,
                      std::function<void()> initialize = {}) {
    detail::hand_over(std::move(initialize), [&](std::function<void()>* own, tenon_release release) {
      const auto start = [](void* context, tenon_error** error) {
        return detail::guard(error, *static_cast<std::function<void()>*>(context));
      };
      const tenon_app_backend backend{sizeof(tenon_app_backend), priority, name.c_str(), &table,
                                      *own ? +start : nullptr,   own,      release};
      detail::call(tenon_config_add_backend, get(), &backend);
    });
    return *this;
  }

  // `handles` is a tenon_vulkan_handles or its like, whose struct_size is set here.
  template <class Handles>
  Config& lend_context(const std::string& backend, Handles handles, LendingOptions options = {}) {
    handles.struct_size = sizeof(Handles);
    detail::hand_over(std::move(options), [&](LendingOptions* own, tenon_release /*plain*/) {
      const auto lock = [](void* context) { static_cast<LendingOptions*>(context)->lock(); };
      const auto unlock = [](void* context) { static_cast<LendingOptions*>(context)->unlock(); };
      const tenon_release release = [](void* context) {
        const std::unique_ptr<LendingOptions> last(static_cast<LendingOptions*>(context));
        if (last->release) last->release();
      };
      const tenon_native_context context{sizeof(tenon_native_context),
                                         &handles,
                                         own->enabled_features.c_str(),
                                         own->masked_features.c_str(),
                                         own->lock ? +lock : nullptr,
                                         own->unlock ? +unlock : nullptr,
                                         own};
      detail::call(tenon_config_lend_context, get(), backend.c_str(), &context, release);
    });
    return *this;
  }

  DeviceList rank_devices(std::span<const tenon_device_report* const> reports) const {
    DeviceList list;
    detail::call(tenon_config_rank_devices, get(), reports.data(), reports.size(), list.receive());
    return list;
  }

  // JSON.
  std::string check_plugin(const FilePath& path) const {
    return detail::text_of(tenon_config_check_plugin, get(), path.c_str());
  }

 private:
  Config& change(decltype(&tenon_config_set) function, const char* text) {
    detail::call(function, get(), text);
    return *this;
  }
};

}  // namespace tenon
