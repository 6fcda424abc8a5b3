// The handles that several parts of the C API share.
#pragma once

#include "api/boundary.hpp"
#include "registry/host.hpp"
#include "runtime/model.hpp"

struct tenon_tensor : tenon::core::Counted {
  explicit tenon_tensor(tenon::core::Tensor given = {}) : tensor(std::move(given)) {}
  tenon::core::Tensor tensor;
};

struct tenon_config : tenon::core::Counted {
  tenon_config();

  tenon::core::Config config;
  std::vector<tenon::core::Path> first_plugin_dirs;
  std::vector<tenon::core::Path> environment_plugin_dirs;
};

struct tenon_host : tenon::core::Counted {
  std::shared_ptr<const tenon::core::Host> host;
};

struct tenon_model : tenon::core::Counted {
  explicit tenon_model(std::shared_ptr<tenon::core::ModelFiles> files);

  std::shared_ptr<const tenon::core::Model> model;
  std::vector<tenon_port> inputs;
  std::vector<tenon_port> outputs;
  std::vector<std::vector<const char*>> dim_names;
};
