// Base classes for a full plugin. Derive from them, report errors by throwing, and end with TENON_DEFINE_PLUGIN.
// tenon/abi/plugin.h states the lifetimes and the threading of each step.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tenon/abi/native.h"
#include "tenon/abi/plugin.h"
#include "tenon/sdk/error.hpp"
#include "tenon/sdk/graph.hpp"
#include "tenon/sdk/services.hpp"

namespace tenon::sdk {

using Properties = std::map<std::string, std::string>;  // facts or options

// The result points into `properties`.
inline std::vector<tenon_pair> to_pairs(const Properties& properties) {
  std::vector<tenon_pair> pairs;
  pairs.reserve(properties.size());
  for (const auto& [name, value] : properties) pairs.push_back({name.c_str(), value.c_str()});
  return pairs;
}

inline Properties to_properties(const tenon_pair* pairs, size_t count) {
  Properties properties;
  for (const tenon_pair& pair : std::span(pairs, count)) {
    if (pair.name != nullptr && pair.value != nullptr) properties[pair.name] = pair.value;
  }
  return properties;
}

class Pinned {
 public:
  Pinned() = default;
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  virtual ~Pinned() = default;
};

class Execution : public Pinned {
 public:
  virtual void bind(const tenon_bind_args& args) = 0;
  virtual void run(const tenon_operand* inputs, const tenon_operand* outputs, RunControl control) = 0;
  virtual void wait() {}
};

class Program : public Pinned {
 public:
  virtual std::unique_ptr<Execution> create_execution() const = 0;
};

class Buffer : public Pinned {
 public:
  virtual void upload(const void* data, size_t bytes) = 0;
  virtual void download(void* data, size_t bytes) = 0;

  // NULL for an operand in host memory.
  static Buffer* of(const tenon_operand& operand) { return reinterpret_cast<Buffer*>(operand.buffer); }
};

class Device : public Pinned {
 public:
  // Why this device can't run the node, or nothing if it can.
  virtual std::string why_not(GraphView /*graph*/, NodeView /*node*/) const { return "it has no ops"; }

  // The same for each node. Override this one instead if a batch is cheaper.
  virtual std::vector<std::string> judge(GraphView graph) const {
    std::vector<std::string> reasons(graph.node_count());
    for (size_t i = 0; i < reasons.size(); ++i) reasons[i] = why_not(graph, graph.node(i));
    return reasons;
  }

  virtual std::unique_ptr<Program> prepare(GraphView graph) = 0;

  // Called only if the backend's class sets kHasBuffers.
  virtual std::unique_ptr<Buffer> create_buffer(uint64_t /*bytes*/) { unsupported("this device has no memory"); }

  // Called only if the backend offers borrowing; see extensions.hpp.
  virtual std::unique_ptr<Buffer> borrow_buffer(const tenon_native_buffer& /*native*/) {
    unsupported("this device can't borrow a buffer");
  }
};

struct DeviceInfo {
  std::string id;
  Properties facts;
};

struct OpenArgs {
  std::string id;
  Properties options;
  std::string disabled_features;

  bool allows(std::string_view feature) const {
    return concat(' ', disabled_features, ' ').find(concat(' ', feature, ' ')) == std::string::npos;
  }
};

// A derived class has a constructor that takes Services, and the constants kVersion and kDefaultPriority.
class Backend : public Pinned {
 public:
  static constexpr bool kHasBuffers = false;

  virtual std::vector<DeviceInfo> list_devices() = 0;
  virtual std::unique_ptr<Device> open_device(const OpenArgs& args) = 0;

  // See extensions.hpp.
  virtual const void* get_extension(std::string_view /*name*/, uint32_t /*revision*/) noexcept { return nullptr; }
};

namespace detail {

template <class Object, class Handle>
Object& object(Handle* handle) {
  return *reinterpret_cast<Object*>(handle);
}

template <class Handle, class Object>
void give(Handle** out, std::unique_ptr<Object> made) {
  *out = reinterpret_cast<Handle*>(made.release());
}

template <class Object, class Handle>
void TENON_CALL release(Handle* handle) {
  delete reinterpret_cast<Object*>(handle);
}

inline void judge(const Device& device, GraphView graph, const tenon_verdict_sink& sink) {
  const std::vector<std::string> reasons = device.judge(graph);
  for (size_t i = 0; i < reasons.size(); ++i) {
    const std::string& reason = reasons[i];
    if (reason.empty()) {
      sink.accept(sink.context, i);
    } else {
      sink.decline(sink.context, i, reason.c_str());
    }
  }
}

inline void report_devices(Backend& backend, const tenon_device_sink& sink) {
  for (const DeviceInfo& device : backend.list_devices()) {
    const std::vector<tenon_pair> facts = to_pairs(device.facts);
    const tenon_device_info info{sizeof(tenon_device_info), device.id.c_str(), facts.data(), facts.size()};
    sink.add(sink.context, &info);
  }
}

inline void add_buffer_functions(tenon_plugin& table) {
  table.create_buffer = [](tenon_device* device, uint64_t bytes, tenon_buffer** out, tenon_message* message) {
    return guard(message, [&] { give(out, object<Device>(device).create_buffer(bytes)); });
  };
  table.release_buffer = release<Buffer>;
  table.upload = [](tenon_buffer* buffer, const void* data, size_t bytes, tenon_message* message) {
    return guard(message, [&] { object<Buffer>(buffer).upload(data, bytes); });
  };
  table.download = [](tenon_buffer* buffer, void* data, size_t bytes, tenon_message* message) {
    return guard(message, [&] { object<Buffer>(buffer).download(data, bytes); });
  };
}

}  // namespace detail

// A table whose device functions call a Device, and what that makes.
inline tenon_plugin device_table(bool with_buffers = false) {
  using detail::give, detail::object, detail::release;
  tenon_plugin table{};
  table.struct_size = sizeof(tenon_plugin);
  table.abi_version = TENON_ABI_VERSION;
  table.release_device = release<Device>;
  table.supports = [](tenon_device* device, const tenon_graph* graph, const tenon_verdict_sink* sink,
                      tenon_message* message) {
    return guard(message, [&] { detail::judge(object<Device>(device), GraphView(graph), *sink); });
  };
  table.prepare = [](tenon_device* device, const tenon_graph* graph, tenon_program** out, tenon_message* message) {
    return guard(message, [&] { give(out, object<Device>(device).prepare(GraphView(graph))); });
  };
  table.release_program = release<Program>;
  table.create_execution = [](const tenon_program* program, tenon_execution** out, tenon_message* message) {
    return guard(message, [&] { give(out, object<const Program>(program).create_execution()); });
  };
  table.release_execution = release<Execution>;
  table.bind = [](tenon_execution* execution, const tenon_bind_args* args, tenon_message* message) {
    return guard(message, [&] { object<Execution>(execution).bind(*args); });
  };
  table.run = [](tenon_execution* execution, const tenon_operand* inputs, const tenon_operand* outputs,
                 const tenon_run_control* control, tenon_message* message) {
    return guard(message, [&] { object<Execution>(execution).run(inputs, outputs, RunControl(control)); });
  };
  table.wait = [](tenon_execution* execution, tenon_message* message) {
    return guard(message, [&] { object<Execution>(execution).wait(); });
  };
  if (with_buffers) detail::add_buffer_functions(table);
  return table;
}

template <class Derived>
tenon_plugin plugin_table() {
  using detail::give, detail::object, detail::release;
  tenon_plugin table = device_table(Derived::kHasBuffers);
  table.version = Derived::kVersion;
  table.default_priority = Derived::kDefaultPriority;
  table.create_backend = [](const tenon_services* services, tenon_backend** out, tenon_message* message) {
    return guard(message, [&] { give(out, std::unique_ptr<Backend>(std::make_unique<Derived>(Services(services)))); });
  };
  table.release_backend = release<Backend>;
  table.list_devices = [](tenon_backend* backend, const tenon_device_sink* sink, tenon_message* message) {
    return guard(message, [&] { detail::report_devices(object<Backend>(backend), *sink); });
  };
  table.open_device = [](tenon_backend* backend, const tenon_open_args* args, tenon_device** out,
                         tenon_message* message) {
    return guard(message, [&] {
      const OpenArgs given{args->id, to_properties(args->options, args->option_count), args->disabled_features};
      give(out, object<Backend>(backend).open_device(given));
    });
  };
  table.get_extension = [](tenon_backend* backend, const char* name, uint32_t revision) {
    return object<Backend>(backend).get_extension(name, revision);
  };
  return table;
}

}  // namespace tenon::sdk

#define TENON_DEFINE_PLUGIN(BackendClass)                                                              \
  extern "C" const tenon_plugin* TENON_CALL tenon_plugin_entry(uint32_t host_abi_version) {            \
    static const tenon_plugin table = ::tenon::sdk::plugin_table<BackendClass>();                      \
    return TENON_ABI_MAJOR(host_abi_version) == TENON_ABI_MAJOR(TENON_ABI_VERSION) ? &table : nullptr; \
  }
