// A device that may be given work, and the way to reach one.
#pragma once

#include "loading/link.hpp"

namespace tenon::core {

struct Device {
  std::string backend;
  std::string id;
  bool is_isolated = false;
  Properties facts;
  std::set<std::string> disabled_ops;
  std::string fingerprint;  // of the plugin's build, the driver and the options

  // Whether its plugin offers it as the device to check others against.
  bool declares_reference() const {
    const auto fact = facts.find("is_reference");
    return fact != facts.end() && fact->second == "true";
  }

  std::string label() const { return concat(backend, ":", id); }
};

using DevicePtr = std::shared_ptr<const Device>;

class Connector : public sdk::Pinned {
 public:
  // Opens the device, unless it is open.
  virtual LinkPtr connect(const DevicePtr& device) = 0;

  // Says that a call on `link` gave TENON_DEVICE_LOST. Several threads may report the same loss.
  virtual void report_loss(const Device& device, Link& link, const std::string& why) = 0;
};

}  // namespace tenon::core
