// Hosts and models for tests of the host's parts.
#pragma once

#include "platform/process.hpp"
#include "runtime/session.hpp"
#include "support/checks.hpp"
#include "support/fake_backend.hpp"

namespace tenon::test {

// The CPU plugin, and whatever the caller adds.
inline core::HostSetup cpu_setup(const std::string& yaml = "") {
  core::HostSetup setup{.config = core::shipped_config({}), .plugin_folders = {build_path("lib/tenon/plugins")}};
  setup.config.apply_text("backends: {vulkan: {enabled: false}, opencl: {enabled: false}}", "test", {});
  setup.config.worker_path = core::helper_path(build_path("lib"), "tenon-worker");
  setup.config.apply_text("{startup_wait_ms: 60000, verify: none, policy: priority}", "test", {});
  setup.config.apply_text(yaml, "test", {});
  return setup;
}

inline std::shared_ptr<const core::Model> load_model(std::string_view bytes) {
  return std::make_shared<const core::Model>(core::ModelFiles::copy_of(bytes));
}

// "op@backend" for each node that a device computes.
inline std::vector<std::string> places(const core::RoutingSummary& routing) {
  std::vector<std::string> list;
  for (const core::Placement& node : routing.placements) {
    if (node.device) list.push_back(node.op + "@" + node.device->backend);
  }
  return list;
}

}  // namespace tenon::test
