// The elements of a tensor that is on a device, as far as code that knows no device can use them.
#pragma once

#include <string>

#include "resources/ledger.hpp"

namespace tenon::core {

// Any thread may use it.
class DeviceMemory {
 public:
  DeviceMemory() = default;
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  virtual ~DeviceMemory() = default;

  virtual std::string device_label() const = 0;

  // In which a copy in host memory counts.
  virtual const AccountPtr& host_account() const = 0;

  // Whether it is a buffer of the app's.
  virtual bool is_borrowed() const = 0;
  virtual bool overlaps(const DeviceMemory& other) const = 0;

  // These throw TENON_DATA_LOST once the device has been lost.
  virtual void require_alive() const = 0;
  virtual void upload(const void* data) const = 0;
  virtual void download(void* data) const = 0;
};

}  // namespace tenon::core
