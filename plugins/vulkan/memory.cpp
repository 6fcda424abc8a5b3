#include "memory.hpp"

namespace tenon::vulkan {
namespace {

constexpr VkMemoryPropertyFlags kMappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;

// Reading memory that the host doesn't cache is many times slower than copying it first.
constexpr VkMemoryPropertyFlags kCached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

// Any other flag, such as protected or AMD's device-coherent, needs a feature that isn't enabled.
constexpr VkMemoryPropertyFlags kKnown = kMappable | kLocal | kCached;

constexpr VkExternalMemoryHandleTypeFlagBits kHostPages = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;

// The best first. All of an integrated GPU's memory is the same, whichever part of it the driver calls local.
std::vector<VkMemoryPropertyFlags> choices_for(const Device& device, gpu::Use use) {
  if (use != gpu::Use::kDevice) {
    const VkMemoryPropertyFlags best = use == gpu::Use::kDownload ? kMappable | kCached : kMappable;
    return {device.needs_staging() ? best : best | kLocal, best, kMappable};
  }
  const VkMemoryPropertyFlags direct = device.needs_staging() ? 0 : kMappable;
  if (!device.physical().is_integrated) return {kLocal | direct, kLocal};
  return {kLocal | direct, kLocal, direct, 0};
}

}  // namespace

Memory::Memory(Device& device, uint64_t bytes, gpu::Use use) : counted_(device.count_allocation()) {
  const VkMemoryPropertyFlags flags =
      allocate(device, create_buffer(device, bytes, nullptr), choices_for(device, use), nullptr);
  if ((flags & kMappable) != kMappable || (use == gpu::Use::kDevice && device.needs_staging())) return;
  void* mapped = nullptr;
  TENON_CHECK(vkMapMemory, device.get(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped);
  mapped_ = static_cast<std::byte*>(mapped);
  is_quick_to_read_ = use == gpu::Use::kDownload || (flags & kCached) != 0;
}

Memory::Memory(Device& device, void* pages, uint64_t bytes) : counted_(device.count_allocation()) {
  const auto get_kinds = reinterpret_cast<PFN_vkGetMemoryHostPointerPropertiesEXT>(
      vkGetDeviceProcAddr(device.get(), "vkGetMemoryHostPointerPropertiesEXT"));
  VkMemoryHostPointerPropertiesEXT kinds{VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
  if (get_kinds != nullptr) TENON_CHECK(get_kinds, device.get(), kHostPages, pages, &kinds);
  const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr,
                                                  kHostPages};
  const VkMemoryRequirements needs = create_buffer(device, bytes, &external);
  if (needs.size > bytes) sdk::unsupported("the buffer needs more than its pages");
  const VkImportMemoryHostPointerInfoEXT imported{VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, nullptr,
                                                  kHostPages, pages};
  allocate(device, {bytes, needs.alignment, needs.memoryTypeBits & kinds.memoryTypeBits}, std::array{kMappable},
           &imported);
}

VkMemoryRequirements Memory::create_buffer(Device& device, uint64_t bytes, const void* next) {
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .pNext = next,
                                .size = bytes,
                                .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                         VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  buffer_ = TENON_CREATE(device.get(), vkCreateBuffer, info);
  handle_ = buffer_.get();
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device.get(), handle_, &needs);
  return needs;
}

VkMemoryPropertyFlags Memory::allocate(Device& device, const VkMemoryRequirements& needs,
                                       std::span<const VkMemoryPropertyFlags> choices, const void* next) {
  VkPhysicalDeviceMemoryProperties kinds{};
  vkGetPhysicalDeviceMemoryProperties(device.physical().handle, &kinds);
  // Drivers list the plainest and quickest kinds first. A small heap that fills up leaves the next kind to try.
  for (const VkMemoryPropertyFlags wanted : choices) {
    for (uint32_t kind = 0; kind < kinds.memoryTypeCount; ++kind) {
      const auto [flags, heap] = kinds.memoryTypes[kind];
      if ((needs.memoryTypeBits >> kind & 1) == 0 || (flags & wanted) != wanted) continue;
      if ((flags & ~kKnown) != 0 || needs.size > kinds.memoryHeaps[heap].size) continue;
      try {
        const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next, needs.size, kind};
        memory_ = TENON_CREATE(device.get(), vkAllocateMemory, allocation);
      } catch (const sdk::Error& error) {
        if (error.status() == TENON_OUT_OF_MEMORY) continue;
        throw;
      }
      TENON_CHECK(vkBindBufferMemory, device.get(), handle_, memory_.get(), 0);
      return flags;
    }
  }
  sdk::fail(TENON_OUT_OF_MEMORY, "the device has no room for ", needs.size, " bytes");
}

// Past the limit a driver may do anything, and many on Windows allow only 4096.
Device::Counted Device::count_allocation() {
  Counted counted(&allocations_);
  if (++allocations_ > most_allocations_)
    sdk::fail(TENON_OUT_OF_MEMORY, "the device allows only ", most_allocations_, " blocks of memory");
  return counted;
}

std::unique_ptr<gpu::Memory> Device::allocate(uint64_t bytes, gpu::Use use) {
  return std::make_unique<Memory>(*this, bytes, use);
}

std::unique_ptr<gpu::Memory> Device::borrow(const tenon_native_buffer& native) {
  return std::make_unique<Memory>(std::bit_cast<VkBuffer>(native.handle));
}

// Drivers decline pages for reasons of their own, such as that they are shared or read-only, and with any error.
std::unique_ptr<gpu::Memory> Device::import(void* data, uint64_t bytes, bool is_writable) {
  const uint64_t alignment = is_writable || physical_.may_import_inputs ? physical_.import_alignment : 0;
  std::unique_ptr<gpu::Memory> memory;
  if (alignment != 0 && (reinterpret_cast<uintptr_t>(data) | bytes) % alignment == 0 &&
      bytes <= physical_.adapter.limits.allocation_bytes)
    sdk::catch_all([&] { memory = std::make_unique<Memory>(*this, data, bytes); }, [](tenon_status, const char*) {});
  return memory;
}

}  // namespace tenon::vulkan
