// Hosts, their devices and their events.
#include "exports.hpp"

namespace tenon::node {
namespace {

// Files are read when the result is called.
std::function<Config()> config_of(const Napi::Value& value) {
  const auto given = value.As<Napi::Object>();
  return [uses_environment = given.Get("useEnvironment").ToBoolean().Value(), file = text_of(given.Get("configFile")),
          yaml = text_of(given.Get("config")), folders = list_of(given.Get("pluginDirs"), text_of),
          cache = text_of(given.Get("cacheDir"))] {
    Config config;
    if (uses_environment) config.use_environment();
    if (!file.empty()) config.add_file(file);
    if (!yaml.empty()) config.add_text(yaml);
    for (const std::string& folder : folders) config.add_plugin_dir(folder);
    if (!cache.empty()) config.set_cache_dir(cache);
    return config;
  };
}

Napi::Value create_host(Arguments given) {
  HostOptions options{.log = Loop::of(given.Env()).relay(given[2].As<Napi::Function>())};
  return in_task(given, [config = config_of(given[1]), options] { return reply_with(Host(config(), options)); });
}

Napi::Value rescan(Arguments given) {
  return in_task(given,
                 [host = object_of<Host>(given[1]), make = given[2].IsUndefined() ? nullptr : config_of(given[2])] {
                   const std::optional<Config> config = make ? std::optional(make()) : std::nullopt;
                   host.rescan(config ? &*config : nullptr);
                   return nothing();
                 });
}

Napi::Value device_value(Napi::Env env, const tenon_device_report& device) {
  const Napi::Value rules =
      array_of(env, std::span(device.rules, device.rule_count), [](const char* id) { return id; });
  const Napi::Value facts = array_of(env, std::span(device.facts, device.fact_count), [&](const tenon_pair& fact) {
    return array_of(env, std::array{fact.name, fact.value}, [](const char* text) { return text; });
  });
  return record(env, {"backend", "id", "status", "priority", "reason", "rules", "facts"}, device.backend, device.id,
                device.status, device.priority, device.reason, rules, facts);
}

Napi::Value devices(Arguments given) {
  return in_task(given, [host = object_of<Host>(given[1]), timeout_ms = integer_of(given[2])]() -> Reply {
    return [list = host.devices(timeout_ms)](Napi::Env env) {
      return array_of(env, list, [&](const tenon_device_report& device) { return device_value(env, device); });
    };
  });
}

// For a function of the host and one text.
template <class Function>
auto asking_host(Function function) {
  return [function](Arguments given) {
    return in_task(
        given, [function, host = object_of<Host>(given[1]), text = text_of(given[2])] { return function(host, text); });
  };
}

Napi::Value next_event(Arguments given) {
  const std::optional<Event> event = object_of<Host>(given[0]).next_event();
  if (!event) return given.Env().Undefined();
  return record(given.Env(), {"kind", "backend", "deviceId", "message"}, event->kind, event->backend, event->device_id,
                event->message);
}

Napi::Value memory_use(Arguments given) {
  const tenon_memory_use use = object_of<Host>(given[0]).memory_use(text_of(given[1]));
  return record(given.Env(), {"tensors", "tensorBytes", "bytes", "peakBytes"}, use.tensors, use.tensor_bytes, use.bytes,
                use.peak_bytes);
}

Napi::Value upload(Arguments given) {
  return in_task(
      given, [host = object_of<Host>(given[1]), tensor = tensor_of(given[2]), backend = text_of(given[3])]() -> Reply {
        return [copy = host.upload(tensor, backend)](Napi::Env env) { return parcel_of(env, copy, true); };
      });
}

}  // namespace

void export_hosts(Exports& exports) {
  using Text = const std::string&;
  exports.add("createHost", create_host);
  exports.add("rescan", rescan);
  exports.add("devices", devices);
  exports.add("explainDevices",
              asking_host([](const Host& host, Text) { return reply_with_text(host.devices().explain()); }));
  exports.add("flag", asking_host([](const Host& host, Text key) { return reply_with_text(host.flag(key)); }));
  exports.add("useBackend",
              asking_host([](const Host& host, Text backend) { return host.use_backend(backend), nothing(); }));
  exports.add("nextEvent", next_event);
  exports.add("memoryUse", memory_use);
  exports.add("resetPeaks", [](Arguments given) { object_of<Host>(given[0]).reset_peaks(); });
  exports.add("upload", upload);
}

}  // namespace tenon::node
