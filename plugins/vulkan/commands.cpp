// Records submissions into command buffers, with one descriptor set for each dispatch.
#include <cstring>

#include "memory.hpp"
#include "timestamps.hpp"

namespace tenon::vulkan {
namespace {

struct Scope {
  VkPipelineStageFlags stages;
  VkAccessFlags writes;
  VkAccessFlags reads;
};

constexpr Scope kOwnWork{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                         VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT};
constexpr Scope kKernels{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_SHADER_READ_BIT};
constexpr Scope kAnyWork{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_MEMORY_READ_BIT};
constexpr Scope kHost{VK_PIPELINE_STAGE_HOST_BIT, 0, VK_ACCESS_HOST_READ_BIT};

void barrier(VkCommandBuffer commands, const Scope& before, const Scope& after) {
  const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, before.writes, after.writes | after.reads};
  vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 1, &all, 0, nullptr, 0, nullptr);
}

void copy(VkCommandBuffer commands, std::span<const gpu::Copy> copies) {
  for (const auto& [from, to] : copies) {
    const VkBufferCopy range{from.offset, to.offset, from.bytes};
    vkCmdCopyBuffer(commands, Memory::of(from).buffer(), Memory::of(to).buffer(), 1, &range);
  }
}

class Commands final : public gpu::Commands {
 public:
  explicit Commands(Device& device) : device_(device), timestamps_(device) {
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = device.physical().queue_family};
    command_pool_ = TENON_CREATE(device.get(), vkCreateCommandPool, pool);
    for (Flight& flight : flights_)
      flight.fence = TENON_CREATE(device.get(), vkCreateFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  }

  void record(std::span<const gpu::Submission> submissions, bool is_timed) override {
    const auto& [before, dispatches, after] = submissions[0];
    is_empty_ = !is_timed && before.empty() && dispatches.empty() && after.empty();
    if (is_empty_) return;
    size_t dispatch_count = 0;
    for (const gpu::Submission& each : submissions) dispatch_count += each.dispatches.size();
    reset_buffers(submissions.size());
    reset_sets(static_cast<uint32_t>(dispatch_count));
    if (is_timed) timestamps_.reserve(submissions);
    for (size_t i = 0; i < submissions.size(); ++i) record(i, submissions[i], is_timed);
  }

  void submit(size_t submission, std::span<const gpu::HostCopy> uploads,
              std::span<const gpu::HostCopy> downloads) override {
    for (const auto& [region, host] : uploads)
      std::memcpy(Memory::of(region).mapped() + region.offset, host, region.bytes);
    Flight& flight = flight_of(submission);
    flight.downloads = downloads;
    if (is_empty_) return;
    VkFence fence = flight.fence.get();
    TENON_CHECK(vkResetFences, device_.get(), 1, &fence);
    device_.submit(buffers_[submission], fence);
    flight.is_under_way = true;
  }

  void wait(size_t submission) override {
    Flight& flight = flight_of(submission);
    check(land(flight), "vkWaitForFences");
    for (const auto& [region, host] : flight.downloads)
      std::memcpy(host, Memory::of(region).mapped() + region.offset, region.bytes);
  }

  void drain() noexcept override {
    for (Flight& flight : flights_) land(flight);
  }

  std::vector<double> times(size_t submission) override { return timestamps_.read(submission); }

 private:
  struct Flight {
    Owned<VkFence, vkDestroyFence> fence;
    bool is_under_way = false;
    std::span<const gpu::HostCopy> downloads;
  };

  Flight& flight_of(size_t submission) { return flights_.at(submission % flights_.size()); }

  VkResult land(Flight& flight) noexcept {
    VkFence fence = flight.fence.get();
    return std::exchange(flight.is_under_way, false) ? vkWaitForFences(device_.get(), 1, &fence, VK_TRUE, UINT64_MAX)
                                                     : VK_SUCCESS;
  }

  void reset_buffers(size_t count) {
    TENON_CHECK(vkResetCommandPool, device_.get(), command_pool_.get(), 0);
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = command_pool_.get(),
                                           .commandBufferCount = 1};
    while (buffers_.size() < count) {
      VkCommandBuffer buffer = VK_NULL_HANDLE;
      TENON_CHECK(vkAllocateCommandBuffers, device_.get(), &info, &buffer);
      buffers_.push_back(buffer);
    }
  }

  void reset_sets(uint32_t count) {
    if (count == 0) return;
    if (count <= set_capacity_) return TENON_CHECK(vkResetDescriptorPool, device_.get(), set_pool_.get(), 0);
    const uint32_t total = count + count / 4;
    const std::array<VkDescriptorPoolSize, 2> sizes{
        {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, total},
         {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, total * uint32_t{gpu::kMostBindings - 1}}}};
    const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = total,
                                          .poolSizeCount = sizes.size(),
                                          .pPoolSizes = sizes.data()};
    set_pool_ = TENON_CREATE(device_.get(), vkCreateDescriptorPool, pool);
    set_capacity_ = total;
  }

  void record(size_t index, const gpu::Submission& submission, bool is_timed) {
    // The app's own work on its buffers may be at any stage, before and after.
    const bool is_lent = device_.physical().lent != nullptr;
    VkCommandBuffer commands = buffers_[index];
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    TENON_CHECK(vkBeginCommandBuffer, commands, &begin);
    barrier(commands, is_lent ? kAnyWork : kOwnWork, kOwnWork);
    copy(commands, submission.before);
    if (!submission.before.empty()) barrier(commands, kOwnWork, kOwnWork);
    if (is_timed) timestamps_.begin(commands, index);
    for (const gpu::Dispatch& dispatch : submission.dispatches) {
      if (dispatch.waits && &dispatch != submission.dispatches.data()) barrier(commands, kKernels, kKernels);
      add(commands, dispatch);
      if (is_timed) timestamps_.write(commands);
    }
    if (!submission.after.empty()) barrier(commands, kOwnWork, kOwnWork);
    copy(commands, submission.after);
    if (is_lent) barrier(commands, kOwnWork, kAnyWork);
    barrier(commands, kOwnWork, kHost);
    TENON_CHECK(vkEndCommandBuffer, commands);
  }

  VkDescriptorSet set_for(std::span<const gpu::Binding> bindings, VkDescriptorSetLayout layout) const {
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, set_pool_.get(), 1,
                                           &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    TENON_CHECK(vkAllocateDescriptorSets, device_.get(), &info, &set);
    std::array<VkDescriptorBufferInfo, gpu::kMostBindings> ranges{};
    std::array<VkWriteDescriptorSet, gpu::kMostBindings> writes{};
    for (uint32_t i = 0; i < bindings.size(); ++i) {
      const gpu::Region& region = bindings[i].region;
      ranges.at(i) = {Memory::of(region).buffer(), region.offset, region.bytes};
      writes.at(i) = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                      .dstSet = set,
                      .dstBinding = i,
                      .descriptorCount = 1,
                      .descriptorType = descriptor_type(i),
                      .pBufferInfo = &ranges.at(i)};
    }
    vkUpdateDescriptorSets(device_.get(), static_cast<uint32_t>(bindings.size()), writes.data(), 0, nullptr);
    return set;
  }

  void add(VkCommandBuffer commands, const gpu::Dispatch& dispatch) const {
    const Pipelines::Layout& layout = device_.pipelines().layout_of(*dispatch.kernel);
    VkDescriptorSet set = set_for(dispatch.bindings, layout.set.get());
    const PushConstants pushed{dispatch.first_group, dispatch.node};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, device_.pipelines().find(*dispatch.kernel));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline.get(), 0, 1, &set, 0, nullptr);
    vkCmdPushConstants(commands, layout.pipeline.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(pushed), &pushed);
    vkCmdDispatch(commands, dispatch.groups, 1, 1);
  }

  Device& device_;
  Owned<VkDescriptorPool, vkDestroyDescriptorPool> set_pool_;
  uint32_t set_capacity_ = 0;
  Owned<VkCommandPool, vkDestroyCommandPool> command_pool_;
  std::vector<VkCommandBuffer> buffers_;
  Timestamps timestamps_;
  bool is_empty_ = false;
  std::array<Flight, gpu::kMostUnderWay> flights_;
};

}  // namespace

std::unique_ptr<gpu::Commands> Device::create_commands() { return std::make_unique<Commands>(*this); }

}  // namespace tenon::vulkan
