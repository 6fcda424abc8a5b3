// The plugin that is being checked.
#pragma once

#include "base/cancel.hpp"
#include "graph/example.hpp"
#include "notes.hpp"
#include "registry/device.hpp"

namespace tenon::checker {

using namespace core;

struct OpenDevice {
  DevicePtr device;
  LinkPtr link;
};

// There is one in the process. The host is told of each call to it, and so knows where it crashed or hung.
class Subject {
 public:
  explicit Subject(CheckRequest request);

  const std::string& name() const { return request_.name; }
  const tenon_plugin* entry(uint32_t host_version) const;

  // Each makes a new backend.
  std::shared_ptr<const Plugin> create() const;
  OpenDevice open(const std::string& id, const std::string& disabled_features = "") const;

  std::vector<Definition> ops() const;

  // `flag` is set as the plugin's next run starts.
  static void cancel_next_run(CancelFlag* flag);

 private:
  CheckRequest request_;
  std::shared_ptr<ThreadPool> pool_;
  decltype(&tenon_plugin_entry) entry_;
};

}  // namespace tenon::checker
