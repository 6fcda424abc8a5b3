// Records a script into command buffers, with one descriptor set for each dispatch.
#include "memory.hpp"
#include "timestamps.hpp"

namespace tenon::vulkan {
namespace {

class Commands final : public gpu::Commands {
 public:
  explicit Commands(Device& device) : device_(device), buffers_(device), timestamps_(device) {}

  void record(const gpu::Script& script) override {
    size_t dispatches = 0;
    for (const auto& submission : script.submissions) dispatches += submission.size();
    buffers_.reset(script.submissions.size());
    reserve_sets(dispatches);
    if (script.is_timed) timestamps_.reserve(script);
    size_t next_set = 0;
    for (size_t i = 0; i < script.submissions.size(); ++i) {
      buffers_.record(i, [&](VkCommandBuffer commands) {
        if (i == 0 && has_twin(script.upload)) {
          copy(commands, Memory::of(script.upload).twin(), Memory::of(script.upload).buffer(), script.upload.bytes);
          CommandBuffers::barrier(commands);
        }
        if (script.is_timed) timestamps_.begin(commands, i);
        for (const gpu::Dispatch& dispatch : script.submissions[i]) {
          add(commands, dispatch, sets_[next_set++]);
          if (script.is_timed) timestamps_.write(commands);
        }
        if (i + 1 == script.submissions.size() && has_twin(script.download)) {
          CommandBuffers::barrier(commands);
          copy(commands, Memory::of(script.download).buffer(), Memory::of(script.download).twin(),
               script.download.bytes);
        }
      });
    }
    device_.save_pipelines();
  }

  void run(size_t submission, std::span<const gpu::Copy> before, std::span<const gpu::Copy> after) override {
    sdk::SmallVector<VkCommandBuffer> all;
    if (!before.empty() || !after.empty()) {
      if (!copies_) copies_.emplace(device_);
      copies_->reset(2);
    }
    if (!before.empty()) all.push_back(record_copies(0, before));
    all.push_back(buffers_.at(submission));
    if (!after.empty()) all.push_back(record_copies(1, after));
    buffers_.run(all);
  }

  bool can_time() const override { return timestamps_.exist(); }
  std::vector<double> times(size_t submission) override { return timestamps_.read(submission); }

 private:
  // The app's own work on its buffers may be at any stage, before and after.
  VkCommandBuffer record_copies(size_t index, std::span<const gpu::Copy> copies) {
    const auto fence_off = [](VkCommandBuffer commands) {
      const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &all,
                           0, nullptr, 0, nullptr);
    };
    copies_.value().record(index, [&](VkCommandBuffer commands) {
      fence_off(commands);
      for (const auto& [from, to] : copies) {
        const VkBufferCopy range{from.offset, to.offset, from.bytes};
        vkCmdCopyBuffer(commands, AnyMemory::buffer_of(from), AnyMemory::buffer_of(to), 1, &range);
      }
      fence_off(commands);
    });
    return copies_.value().at(index);
  }

  static bool has_twin(const gpu::Region& region) {
    return region.bytes != 0 && Memory::of(region).twin() != VK_NULL_HANDLE;
  }

  static void copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint64_t bytes) {
    const VkBufferCopy range{0, 0, bytes};
    vkCmdCopyBuffer(commands, from, to, 1, &range);
  }

  void reserve_sets(size_t count) {
    if (count <= sets_.size()) return;
    sets_.clear();
    const auto total = static_cast<uint32_t>(count + count / 4);
    const std::array<VkDescriptorPoolSize, 2> sizes{
        {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, total},
         {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, total * uint32_t{gpu::kBindings - 1}}}};
    const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = total,
                                          .poolSizeCount = sizes.size(),
                                          .pPoolSizes = sizes.data()};
    pool_ = TENON_CREATE(device_.get(), vkCreateDescriptorPool, pool);
    const std::vector<VkDescriptorSetLayout> layouts(total, device_.set_layout());
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool_.get(), total,
                                           layouts.data()};
    std::vector<VkDescriptorSet> sets(total);
    TENON_CHECK(vkAllocateDescriptorSets, device_.get(), &info, sets.data());
    sets_ = std::move(sets);
  }

  void add(VkCommandBuffer commands, const gpu::Dispatch& dispatch, VkDescriptorSet set) {
    std::array<VkDescriptorBufferInfo, gpu::kBindings> ranges{};
    std::array<VkWriteDescriptorSet, gpu::kBindings> writes{};
    for (uint32_t i = 0; i < gpu::kBindings; ++i) {
      const gpu::Region& region = dispatch.regions.at(i);
      ranges.at(i) = {Memory::of(region).buffer(), region.offset, region.bytes};
      writes.at(i) = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                      .dstSet = set,
                      .dstBinding = i,
                      .descriptorCount = 1,
                      .descriptorType =
                          i == gpu::kParameters ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                      .pBufferInfo = &ranges.at(i)};
    }
    vkUpdateDescriptorSets(device_.get(), writes.size(), writes.data(), 0, nullptr);
    if (dispatch.waits) CommandBuffers::barrier(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, device_.pipeline(dispatch.kernel));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, device_.layout(), 0, 1, &set, 0, nullptr);
    vkCmdDispatch(commands, dispatch.groups, 1, 1);
  }

  Device& device_;
  Owned<VkDescriptorPool, vkDestroyDescriptorPool> pool_;
  std::vector<VkDescriptorSet> sets_;
  CommandBuffers buffers_;
  Timestamps timestamps_;
  std::optional<CommandBuffers> copies_;
};

}  // namespace

std::unique_ptr<gpu::Commands> Device::create_commands() { return std::make_unique<Commands>(*this); }

}  // namespace tenon::vulkan
