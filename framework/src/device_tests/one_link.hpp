// A way to a device that is being tested, whose loss is the test's to report.
#pragma once

#include "registry/device.hpp"

namespace tenon::core {

class OneLink final : public Connector {
 public:
  explicit OneLink(LinkPtr link) : link_(std::move(link)) {}

  LinkPtr connect(const DevicePtr& /*device*/) override { return link_; }
  void report_loss(const Device& /*device*/, Link& /*link*/, const std::string& why) override { loss = why; }

  std::string loss;

 private:
  LinkPtr link_;
};

}  // namespace tenon::core
