// The handles that several parts of the C API share.
#pragma once

#include "api/boundary.hpp"
#include "platform/fetch.hpp"
#include "runtime/recording.hpp"
#include "runtime/session.hpp"

struct tenon_tensor : tenon::core::Counted {
  explicit tenon_tensor(tenon::core::Tensor given);
  explicit tenon_tensor(tenon::core::Symbol given);

  // Wherever they are now. Throws if it has none.
  tenon::core::Tensor elements() const;

  // The same, once they have moved to the host.
  tenon::core::Tensor move_to_host();

  bool is_symbol() const { return symbol.recording != nullptr; }
  bool is_plain() const { return !device_state && !is_symbol(); }

  // Of one that began on a device.
  struct DeviceState {
    std::string device;
    std::mutex mutex;
    tenon::core::Tensor current;
  };

  tenon::core::Tensor tensor;  // it never changes, and has elements only if the handle is plain
  std::unique_ptr<DeviceState> device_state;
  tenon::core::Symbol symbol;
  bool is_ranked = true;
  bool is_read_only = false;
};

struct tenon_cancel : tenon::core::Counted {
  tenon::core::CancelFlag requested{false};
};

struct tenon_profile : tenon::core::CountedInProcess {
  tenon::core::Profile profile;
};

struct tenon_text : tenon::core::Counted {
  explicit tenon_text(std::string given) : text(std::move(given)) {}
  std::string text;
};

namespace tenon::core {

// A config, and the calls that made it, so that its files can be read again.
struct ConfigState {
  using Layer = std::function<void(ConfigState&)>;

  ConfigState();
  void add(Layer layer);
  ConfigState read_again() const;

  Config config;
  std::vector<Path> first_plugin_dirs;
  std::vector<Path> environment_plugin_dirs;
  std::vector<LinkedPlugin> linked_plugins;
  std::vector<std::shared_ptr<const LentContext>> lent_contexts;
  std::vector<Layer> layers;
};

// These take NULL.
std::function<int64_t()> clock_of(const tenon_platform* platform);
Fetcher fetcher_of(const tenon_platform* platform);
SessionOptions session_options(const tenon_session_options* options);

WebRequest request_of(const tenon_request* request);

// The rank is known, and so is each dimension.
DimsView checked_dims(tenon_dtype dtype, const tenon_shape& shape);

inline Milliseconds patience_of(int64_t timeout_ms) {
  return timeout_ms < 0 ? kForEver : Milliseconds(std::min<int64_t>(timeout_ms, kForEver.count()));
}

}  // namespace tenon::core

struct tenon_config : tenon::core::Counted, tenon::core::ConfigState {};

// A rescan gives it a new Host, and the old one lives on in its sessions.
struct tenon_host : tenon::core::CountedInProcess {
  std::shared_ptr<tenon::core::Host> current() const {
    const std::lock_guard lock(mutex);
    return host;
  }

  mutable std::mutex mutex;
  std::shared_ptr<tenon::core::Host> host;
  tenon::core::ConfigState config;
};

struct tenon_model : tenon::core::Counted {
  explicit tenon_model(std::shared_ptr<const tenon::core::Model> given);

  // Throws if it is a body that reads from its outer scope.
  const std::shared_ptr<const tenon::core::Model>& whole() const;

  std::shared_ptr<const tenon::core::Model> model;
  int64_t serial;  // tells it from every other
  std::vector<tenon::core::Symbol> captured;
  std::vector<tenon_pair> metadata;
  std::vector<tenon_port> inputs;
  std::vector<tenon_port> optional_inputs;
  std::vector<tenon_port> outputs;
  std::vector<std::vector<const char*>> dim_texts;  // names and denotations
};

struct tenon_session : tenon::core::CountedInProcess {
  tenon_session(const tenon_host& host, const tenon_model& model, const tenon::core::SessionOptions& options)
      : session(host.current(), model.whole(), options) {}
  tenon::core::Session session;
};
