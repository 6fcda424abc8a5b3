// The device's own clock, read between dispatches. It adds no barrier and no submission.
#pragma once

#include "device.hpp"

namespace tenon::vulkan {

class Timestamps {
 public:
  explicit Timestamps(Device& device) : device_(device) {}

  void reserve(std::span<const gpu::Submission> submissions);

  // These record: one before a submission's dispatches, and one after each.
  void begin(VkCommandBuffer commands, size_t submission);
  void write(VkCommandBuffer commands);

  // The seconds from each to the next. Dispatches that overlap share their time.
  std::vector<double> read(size_t submission) const;

 private:
  Device& device_;
  Owned<VkQueryPool, vkDestroyQueryPool> pool_;
  std::vector<uint32_t> starts_;  // of each submission's queries, and the end of the last
  uint32_t next_ = 0;
  uint64_t mask_ = 0;
  double tick_seconds_ = 0;
};

}  // namespace tenon::vulkan
