// A buffer. The host reaches any of them by commands, for which a card's driver stages through its own pinned memory.
#pragma once

#include "api.hpp"
#include "device/driver.hpp"

namespace tenon::opencl {

class Memory final : public gpu::Memory {
 public:
  // Takes over a reference to it.
  Memory(cl_mem buffer, bool is_bindable) : buffer_(buffer), is_bindable_(is_bindable) {}

  static cl_mem of(const gpu::Region& region) { return static_cast<Memory*>(region.memory)->buffer_.get(); }

  bool host_can_write() const override { return is_bindable_; }
  bool host_can_read() const override { return is_bindable_; }
  bool is_bindable() const override { return is_bindable_; }

 private:
  Owned<cl_mem, clReleaseMemObject> buffer_;
  bool is_bindable_;
};

}  // namespace tenon::opencl
