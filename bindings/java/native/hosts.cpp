// Hosts, their devices and events, and tasks.
#include "bridge.hpp"

namespace tenon::java {
namespace {

Config config_of(const Row& layers) {
  Config config;
  for (size_t i = 0; i + 1 < layers.size(); i += 2) {
    const std::string& text = layers[i + 1];
    if (layers[i] == "environment") config.use_environment();
    if (layers[i] == "file") config.add_file(text);
    if (layers[i] == "text") config.add_text(text);
    if (layers[i] == "setting") config.set(text);
    if (layers[i] == "plugins") config.add_plugin_dir(text);
    if (layers[i] == "cache") config.set_cache_dir(text);
  }
  return config;
}

Row device_row(const tenon_device_report& device) {
  Row row{device.backend, device.id, std::to_string(device.status), std::to_string(device.priority), device.reason, ""};
  for (const char* rule : std::span(device.rules, device.rule_count)) row.back().append(rule).append("\n");
  for (const tenon_pair& fact : std::span(device.facts, device.fact_count))
    row.insert(row.end(), {fact.name, fact.value});
  return row;
}

template <class... Arguments>
std::function<void(Arguments...)> method_call(JNIEnv* env, jobject object, const char* name, const char* signature) {
  return [global = global_of(env, object), method = method_of(env, object, name, signature)](Arguments... arguments) {
    call_java([&](JNIEnv* current) { current->CallVoidMethod(global.get(), method, arguments...); });
  };
}

}  // namespace

TENON_NATIVE(jlong, startTask, jobject task) {
  return guarded(env, [&] {
    TaskOptions<void> options;
    options.on_progress =
        [tell = method_call<jint, jlong, jlong>(env, task, "progress", "(IJJ)V")](const tenon_progress& progress) {
          tell(progress.activity, static_cast<jlong>(progress.done), static_cast<jlong>(progress.total));
        };
    options.on_end = [end = method_call<>(env, task, "end", "()V")](const Task<void>&) { end(); };
    return reinterpret_cast<jlong>(new Task<void>(method_call<>(env, task, "work", "()V"), std::move(options)));
  });
}

TENON_NATIVE(void, endTask, jlong task) {
  guarded(env, [&] { std::unique_ptr<Task<void>>(reinterpret_cast<Task<void>*>(task))->cancel(); });
}

TENON_NATIVE(jlong, createHost, jobjectArray layers, jobject relay) {
  return guarded(env, [&] {
    const auto log = [tell = method_call<jint, jstring>(env, relay, "log", "(ILjava/lang/String;)V")](
                         tenon_log_level level, const std::string& text) {
      call_java([&](JNIEnv* current) { tell(level, string_of(current, text)); });
    };
    return handle_of(Host(config_of(texts_of(env, layers)), {.log = log}));
  });
}

TENON_NATIVE(void, rescan, jlong host, jobjectArray layers) {
  guarded(env, [&] {
    if (layers == nullptr) return object_of<Host>(host).rescan();
    const Config config = config_of(texts_of(env, layers));
    object_of<Host>(host).rescan(&config);
  });
}

TENON_NATIVE(jobjectArray, devices, jlong host, jlong timeout_ms) {
  return guarded(env, [&] { return table_of(env, object_of<Host>(host).devices(timeout_ms), device_row); });
}

TENON_NATIVE(jstring, flag, jlong host, jstring key) {
  return guarded(env, [&] { return string_of(env, object_of<Host>(host).flag(text_of(env, key))); });
}

TENON_NATIVE(jobjectArray, nextEvent, jlong host) {
  return guarded(env, [&] {
    std::vector<Row> rows;
    if (const auto event = object_of<Host>(host).next_event())
      rows.push_back({std::to_string(event->kind), event->backend, event->device_id, event->message});
    return table_of(env, rows);
  });
}

TENON_NATIVE(jlongArray, memoryUse, jlong host, jstring place) {
  return guarded(env, [&] {
    const tenon_memory_use use = object_of<Host>(host).memory_use(text_of(env, place));
    const std::array counts{use.tensors, use.tensor_bytes, use.bytes, use.peak_bytes};
    return array_of(env, std::vector<int64_t>(counts.begin(), counts.end()));
  });
}

TENON_NATIVE(void, resetPeaks, jlong host) {
  guarded(env, [&] { object_of<Host>(host).reset_peaks(); });
}

TENON_NATIVE(jlong, upload, jlong host, jlong tensor, jstring backend) {
  return guarded(
      env, [&] { return handle_of(object_of<Host>(host).upload(object_of<Tensor>(tensor), text_of(env, backend))); });
}

TENON_NATIVE(void, useBackend, jlong owner, jstring backend) {
  guarded(env, [&] {
    const Host* host = std::get_if<Host>(&held_by(owner));
    host != nullptr ? host->use_backend(text_of(env, backend))
                    : object_of<Session>(owner).use_backend(text_of(env, backend));
  });
}

TENON_NATIVE(jstring, explain, jlong owner) {
  return guarded(env, [&] {
    const Host* host = std::get_if<Host>(&held_by(owner));
    return string_of(env, host != nullptr ? host->devices().explain() : object_of<Session>(owner).nodes().explain());
  });
}

}  // namespace tenon::java
