// The handles that several parts of the C API share.
#pragma once

#include "api/boundary.hpp"
#include "registry/host.hpp"
#include "runtime/model.hpp"

struct tenon_tensor : tenon::core::Counted {
  explicit tenon_tensor(tenon::core::Tensor given = {}) : tensor(std::move(given)) {}
  tenon::core::Tensor tensor;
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
  std::vector<Layer> layers;
};

inline Milliseconds patience_of(int64_t timeout_ms) {
  return timeout_ms < 0 ? kForEver : Milliseconds(std::min<int64_t>(timeout_ms, kForEver.count()));
}

}  // namespace tenon::core

struct tenon_config : tenon::core::Counted, tenon::core::ConfigState {};

// A rescan gives it a new Host, and the old one lives on in its sessions.
struct tenon_host : tenon::core::Counted {
  std::shared_ptr<tenon::core::Host> current() const {
    const std::lock_guard lock(mutex);
    return host;
  }

  mutable std::mutex mutex;
  std::shared_ptr<tenon::core::Host> host;
  tenon::core::ConfigState config;
};

struct tenon_model : tenon::core::Counted {
  explicit tenon_model(std::shared_ptr<tenon::core::ModelFiles> files);

  std::shared_ptr<const tenon::core::Model> model;
  std::vector<tenon_port> inputs;
  std::vector<tenon_port> outputs;
  std::vector<std::vector<const char*>> dim_names;
};
