// ONNX Runtime has threads for each session, and Tenon for each host. Sessions that ask for the same share a host.
#pragma once

#include "shared/log.hpp"

namespace tenon::ort {

// The config entry that puts "NAME" or "NAME:ID" first. It is the provider's option `backend`.
inline constexpr const char* kBackendKey = "ep.tenonexecutionprovider.backend";

struct HostSettings {
  int threads = 0;  // 0 leaves that to the config
  bool is_deterministic = false;

  auto operator<=>(const HostSettings&) const = default;
};

struct ConfiguredHost {
  Config config;  // models are read with it too
  Host host;
};

class Hosts {
 public:
  explicit Hosts(std::shared_ptr<Log> log) : log_(std::move(log)) {}

  // The latest is kept even while it has no session.
  std::shared_ptr<const ConfiguredHost> find(const HostSettings& settings);

 private:
  std::shared_ptr<Log> log_;
  std::mutex mutex_;
  std::map<HostSettings, std::weak_ptr<const ConfiguredHost>> hosts_;
  std::shared_ptr<const ConfiguredHost> latest_;
};

}  // namespace tenon::ort
