#include "timestamps.hpp"

namespace tenon::vulkan {

void Timestamps::reserve(std::span<const gpu::Submission> submissions) {
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(device_.physical().handle, &properties);
  tick_seconds_ = properties.limits.timestampPeriod * 1e-9;
  mask_ = UINT64_MAX >> (64 - device_.timestamp_bits());
  starts_ = {0};
  for (const auto& submission : submissions)
    starts_.push_back(starts_.back() + 1 + static_cast<uint32_t>(submission.dispatches.size()));
  const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = starts_.back()};
  pool_ = TENON_CREATE(device_.get(), vkCreateQueryPool, info);
}

void Timestamps::begin(VkCommandBuffer commands, size_t submission) {
  next_ = starts_[submission];
  vkCmdResetQueryPool(commands, pool_.get(), next_, starts_[submission + 1] - next_);
  write(commands);
}

void Timestamps::write(VkCommandBuffer commands) {
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(), next_++);
}

std::vector<double> Timestamps::read(size_t submission) const {
  std::vector<uint64_t> ticks(starts_[submission + 1] - starts_[submission]);
  TENON_CHECK(vkGetQueryPoolResults, device_.get(), pool_.get(), starts_[submission],
              static_cast<uint32_t>(ticks.size()), ticks.size() * sizeof(uint64_t), ticks.data(), sizeof(uint64_t),
              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
  std::vector<double> times;
  for (uint64_t latest = ticks[0]; const uint64_t tick : std::span(ticks).subspan(1)) {
    // The counter wraps around, and one may be written before the one in front of it.
    const uint64_t passed = (tick - latest) & mask_;
    const bool is_later = passed <= mask_ / 2;
    times.push_back(is_later ? static_cast<double>(passed) * tick_seconds_ : 0);
    if (is_later) latest = tick;
  }
  return times;
}

}  // namespace tenon::vulkan
