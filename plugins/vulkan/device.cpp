#include "device.hpp"

#include "shaders.hpp"

namespace tenon::vulkan {
namespace {

VkDevice open(const PhysicalDevice& physical) {
  const float priority = 0.5F;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = physical.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  std::vector<const char*> extensions;
  if (physical.is_portability_subset) extensions.push_back("VK_KHR_portability_subset");
  if (physical.matrices) extensions.insert(extensions.end(), kMatrixExtensions.begin(), kMatrixExtensions.end());
  if (physical.preserves_specials) extensions.push_back(VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME);
  MatrixFeatures features;
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = physical.matrices ? features.chain() : nullptr,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  VkDevice device = VK_NULL_HANDLE;
  TENON_CHECK(vkCreateDevice, physical.handle, &info, nullptr, &device);
  return device;
}

std::string cache_key(const PhysicalDevice& physical) { return "pipelines " + physical.adapter.cache_key(); }

}  // namespace

Device::Device(const PhysicalDevice& physical, sdk::Services services, bool unified_memory)
    : physical_(physical),
      services_(services),
      unified_memory_(unified_memory),
      device_(physical.lent == nullptr ? open(physical) : nullptr),
      queue_(physical.lent_queue) {
  if (device_) vkGetDeviceQueue(get(), physical.queue_family, 0, &queue_);
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(physical_.handle, &properties);
  most_allocations_ = properties.limits.maxMemoryAllocationCount;
  create_layouts();
  const std::string saved = services.cache_get(cache_key(physical)).value_or("");
  const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                       .initialDataSize = saved.size(),
                                       .pInitialData = saved.empty() ? nullptr : saved.data()};
  cache_ = TENON_CREATE(get(), vkCreatePipelineCache, info);
  saved_bytes_ = saved.size();
}

void Device::create_layouts() {
  std::array<VkDescriptorSetLayoutBinding, gpu::kBindings> bindings{};
  for (uint32_t i = 0; i < bindings.size(); ++i) {
    const auto type = i == gpu::kParameters ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    bindings.at(i) = {i, type, 1, VK_SHADER_STAGE_COMPUTE_BIT};
  }
  const VkDescriptorSetLayoutCreateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = bindings.size(),
                                                 .pBindings = bindings.data()};
  set_layout_ = TENON_CREATE(get(), vkCreateDescriptorSetLayout, set_info);
  VkDescriptorSetLayout set = set_layout();
  const VkPipelineLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set};
  layout_ = TENON_CREATE(get(), vkCreatePipelineLayout, info);
}

VkPipeline Device::pipeline(const gpu::Kernel& kernel) {
  const std::lock_guard lock(pipelines_mutex_);
  if (const auto found = pipelines_.find(kernel); found != pipelines_.end()) return found->second.get();

  std::span<const uint32_t> words = shader_words(kernel.variant->name);
  std::vector<uint32_t> amended;
  if (physical_.preserves_specials) words = amended = preserving_specials(words);
  const VkShaderModuleCreateInfo code{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = words.size_bytes(), .pCode = words.data()};
  const Owned<VkShaderModule, vkDestroyShaderModule> module = TENON_CREATE(get(), vkCreateShaderModule, code);
  const struct {
    decltype(kernel.constants) own{};
    MatrixSizes matrices;
  } values{kernel.constants, physical_.matrices.value_or(MatrixSizes{})};
  std::array<VkSpecializationMapEntry, sizeof(values) / 4> entries{};
  for (uint32_t i = 0; i < entries.size(); ++i) entries.at(i) = {i, 4 * i, 4};
  const VkSpecializationInfo constants{entries.size(), entries.data(), sizeof(values), &values};
  // This also fixes their size at the one that the device reports.
  const VkPipelineShaderStageCreateFlags full_subgroups = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .flags = kernel.variant->number("MATRICES") != 0 ? full_subgroups : 0,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module.get(),
                .pName = "main",
                .pSpecializationInfo = &constants},
      .layout = layout()};
  const auto create = [&](VkDevice device, const auto* given, std::nullptr_t, VkPipeline* out) {
    return vkCreateComputePipelines(device, cache_.get(), 1, given, nullptr, out);
  };
  return pipelines_.try_emplace(kernel, get(), create, info, "vkCreateComputePipelines").first->second.get();
}

void Device::save_pipelines() {
  const std::lock_guard lock(pipelines_mutex_);
  size_t bytes = 0;
  if (vkGetPipelineCacheData(get(), cache_.get(), &bytes, nullptr) != VK_SUCCESS || bytes <= saved_bytes_) return;
  std::string data(bytes, '\0');
  if (vkGetPipelineCacheData(get(), cache_.get(), &bytes, data.data()) != VK_SUCCESS) return;
  services_.cache_put(cache_key(physical_), {data.data(), bytes});
  saved_bytes_ = data.size();
}

void Device::submit(std::span<const VkCommandBuffer> commands, VkFence fence) {
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = static_cast<uint32_t>(commands.size()),
                          .pCommandBuffers = commands.data()};
  const std::lock_guard lock(queue_mutex_);
  const gpu::QueueLock apps_lock(physical_.lent);
  TENON_CHECK(vkQueueSubmit, queue_, 1, &info, fence);
}

CommandBuffers::CommandBuffers(Device& device) : device_(device) {
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = device.physical().queue_family};
  pool_ = TENON_CREATE(device.get(), vkCreateCommandPool, pool);
  fence_ = TENON_CREATE(device.get(), vkCreateFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
}

void CommandBuffers::reset(size_t count) {
  TENON_CHECK(vkResetCommandPool, device_.get(), pool_.get(), 0);
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_.get(), .commandBufferCount = 1};
  while (buffers_.size() < count) {
    VkCommandBuffer buffer = VK_NULL_HANDLE;
    TENON_CHECK(vkAllocateCommandBuffers, device_.get(), &info, &buffer);
    buffers_.push_back(buffer);
  }
}

void CommandBuffers::barrier(VkCommandBuffer commands) {
  constexpr VkPipelineStageFlags kStages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
  constexpr VkAccessFlags kWrites = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
  const VkMemoryBarrier all{
      VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, kWrites,
      kWrites | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT};
  vkCmdPipelineBarrier(commands, kStages, kStages, 0, 1, &all, 0, nullptr, 0, nullptr);
}

void CommandBuffers::record(size_t index, const std::function<void(VkCommandBuffer)>& body) {
  VkCommandBuffer commands = buffers_[index];
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  TENON_CHECK(vkBeginCommandBuffer, commands, &begin);
  barrier(commands);
  body(commands);
  const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                       VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, nullptr, 0, nullptr);
  TENON_CHECK(vkEndCommandBuffer, commands);
}

void CommandBuffers::run(std::span<const VkCommandBuffer> commands) {
  VkFence fence = fence_.get();
  TENON_CHECK(vkResetFences, device_.get(), 1, &fence);
  device_.submit(commands, fence);
  TENON_CHECK(vkWaitForFences, device_.get(), 1, &fence, VK_TRUE, UINT64_MAX);
}

}  // namespace tenon::vulkan
