// A device's one in-order queue, and whether it still works.
#pragma once

#include "api.hpp"
#include "backend.hpp"

namespace tenon::opencl {

using Event = Owned<cl_event, clReleaseEvent>;

void wait_for(const Event& event);

struct Queue {
  cl_command_queue handle = nullptr;
  const tenon_native_context* lent = nullptr;
  cl_context context = nullptr;

  // Runs calls to the driver. If they run out of resources, and so does the least of work, the device is lost.
  template <class Body>
  decltype(auto) use(const Body& body) const {
    try {
      return body();
    } catch (const OutOfResources& error) {
      if (is_dead()) sdk::fail(TENON_DEVICE_LOST, error.what(), ", and the device now takes no work at all");
      throw;
    }
  }

  bool is_dead() const;
};

}  // namespace tenon::opencl
