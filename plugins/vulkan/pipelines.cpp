#include "pipelines.hpp"

#include "shaders.hpp"

namespace tenon::vulkan {
namespace {

// As in kernels/declarations.glsl.
constexpr uint32_t kGroupSizeId = 62;
constexpr uint32_t kIsSpecializedId = 63;

Pipelines::Layout create_layout(VkDevice device, uint32_t binding_count) {
  std::array<VkDescriptorSetLayoutBinding, gpu::kMostBindings> bindings{};
  for (uint32_t i = 0; i < binding_count; ++i) bindings.at(i) = {i, descriptor_type(i), 1, VK_SHADER_STAGE_COMPUTE_BIT};
  const VkDescriptorSetLayoutCreateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = binding_count,
                                                 .pBindings = bindings.data()};
  Pipelines::Layout layout;
  layout.set = TENON_CREATE(device, vkCreateDescriptorSetLayout, set_info);
  VkDescriptorSetLayout set = layout.set.get();
  const VkPushConstantRange pushed{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(PushConstants)};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = 1,
                                        .pSetLayouts = &set,
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &pushed};
  layout.pipeline = TENON_CREATE(device, vkCreatePipelineLayout, info);
  return layout;
}

}  // namespace

Pipelines::Pipelines(VkDevice device, const PhysicalDevice& physical, sdk::Services services)
    : device_(device),
      services_(services),
      cache_key_("pipelines " + physical.adapter.cache_key()),
      preserves_specials_(physical.preserves_specials) {
  for (uint32_t count = gpu::kFirstOwnBinding + 1; count <= physical.adapter.limits.binding_count; ++count)
    layouts_.at(count) = create_layout(device, count);
  const std::string saved = services.cache_get(cache_key_).value_or("");
  const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                       .initialDataSize = saved.size(),
                                       .pInitialData = saved.empty() ? nullptr : saved.data()};
  cache_ = TENON_CREATE(device, vkCreatePipelineCache, info);
  saved_bytes_ = saved.size();
}

VkPipeline Pipelines::find(const gpu::Kernel& kernel) {
  const std::lock_guard lock(mutex_);
  const auto found = pipelines_.find(kernel);
  return found != pipelines_.end() ? found->second.get() : VK_NULL_HANDLE;
}

void Pipelines::compile(const gpu::Kernel& kernel) {
  Pipeline pipeline = create(kernel, 0);
  const std::lock_guard lock(mutex_);
  pipelines_.try_emplace(kernel, std::move(pipeline));
}

Pipelines::Pipeline Pipelines::create(const gpu::Kernel& kernel, VkPipelineCreateFlags flags) const {
  std::span<const uint32_t> words = shader_words(kernel.variant);
  std::vector<uint32_t> amended;
  if (preserves_specials_) words = amended = preserving_specials(words);
  const VkShaderModuleCreateInfo code{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = words.size_bytes(), .pCode = words.data()};
  const Owned<VkShaderModule, vkDestroyShaderModule> module = TENON_CREATE(device_, vkCreateShaderModule, code);

  std::vector<int32_t> values;
  std::vector<VkSpecializationMapEntry> entries;
  const auto set = [&](uint32_t id, int32_t value) {
    entries.push_back({id, static_cast<uint32_t>(4 * values.size()), 4});
    values.push_back(value);
  };
  for (uint32_t id = 0; id < kernel.constant_count; ++id) set(id, kernel.constants.at(id));
  set(kGroupSizeId, kernel.group_size());
  set(kIsSpecializedId, kernel.is_specialized ? 1 : 0);
  const VkSpecializationInfo constants{static_cast<uint32_t>(entries.size()), entries.data(), 4 * values.size(),
                                       values.data()};
  // This also fixes their size at the one that the device reports.
  const VkPipelineShaderStageCreateFlags full_subgroups = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = flags,
                                         .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                   .flags = kernel.variant.ends_with("_matrix") ? full_subgroups : 0,
                                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                   .module = module.get(),
                                                   .pName = "main",
                                                   .pSpecializationInfo = &constants},
                                         .layout = layout_of(kernel).pipeline.get()};
  const auto create_one = [&](VkDevice device, const auto* given, std::nullptr_t, VkPipeline* out) {
    return vkCreateComputePipelines(device, cache_.get(), 1, given, nullptr, out);
  };
  return {device_, create_one, info, "vkCreateComputePipelines"};
}

void Pipelines::save() {
  const std::lock_guard lock(mutex_);
  size_t bytes = 0;
  if (vkGetPipelineCacheData(device_, cache_.get(), &bytes, nullptr) != VK_SUCCESS || bytes <= saved_bytes_) return;
  std::string data(bytes, '\0');
  if (vkGetPipelineCacheData(device_, cache_.get(), &bytes, data.data()) != VK_SUCCESS) return;
  services_.cache_put(cache_key_, {data.data(), bytes});
  saved_bytes_ = data.size();
}

}  // namespace tenon::vulkan
