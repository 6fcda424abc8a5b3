#include "memory.hpp"

namespace tenon::vulkan {
namespace {

constexpr VkMemoryPropertyFlags kMappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

// Any other flag, such as protected or AMD's device-coherent, needs a feature that isn't enabled.
constexpr VkMemoryPropertyFlags kKnown =
    kMappable | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

// Reading memory that the host doesn't cache is many times slower than copying it first.
VkMemoryPropertyFlags host_access(gpu::Use use) {
  return use == gpu::Use::kDownload ? kMappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT : kMappable;
}

// The best first. All of an integrated GPU's memory is the same, whichever part of it the driver calls local.
std::vector<VkMemoryPropertyFlags> choices_for(const Device& device, gpu::Use use) {
  constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  const VkMemoryPropertyFlags direct = device.has_unified_memory() ? host_access(use) : 0;
  if (!device.physical().is_integrated) return {kLocal | direct, kLocal};
  return {kLocal | direct, kLocal, direct, 0};
}

}  // namespace

Buffer::Buffer(Device& device, uint64_t bytes, std::span<const VkMemoryPropertyFlags> choices)
    : device_(device.get()), counted_(device.count_allocation()) {
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = bytes,
                                .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                         VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  buffer_ = TENON_CREATE(device_, vkCreateBuffer, info);
  VkMemoryRequirements requirements{};
  vkGetBufferMemoryRequirements(device_, get(), &requirements);
  VkPhysicalDeviceMemoryProperties kinds{};
  vkGetPhysicalDeviceMemoryProperties(device.physical().handle, &kinds);

  // Drivers list the plainest and quickest kinds first. A small heap that fills up leaves the next kind to try.
  for (const VkMemoryPropertyFlags flags : choices) {
    for (uint32_t kind = 0; kind < kinds.memoryTypeCount; ++kind) {
      flags_ = kinds.memoryTypes[kind].propertyFlags;
      if ((requirements.memoryTypeBits >> kind & 1) == 0 || (flags_ & flags) != flags) continue;
      if ((flags_ & ~kKnown) != 0 || requirements.size > kinds.memoryHeaps[kinds.memoryTypes[kind].heapIndex].size)
        continue;
      try {
        const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, requirements.size, kind};
        memory_ = TENON_CREATE(device_, vkAllocateMemory, allocation);
      } catch (const sdk::Error& error) {
        if (error.status() == TENON_OUT_OF_MEMORY) continue;
        throw;
      }
      TENON_CHECK(vkBindBufferMemory, device_, get(), memory_.get(), 0);
      return;
    }
  }
  sdk::fail(TENON_OUT_OF_MEMORY, "the device has no room for ", bytes, " bytes");
}

std::byte* Buffer::map() {
  if (mapped_ == nullptr) TENON_CHECK(vkMapMemory, device_, memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped_);
  return static_cast<std::byte*>(mapped_);
}

Memory::Memory(Device& device, uint64_t bytes, gpu::Use use)
    : device_(device),
      buffer_(device, bytes, choices_for(device, use)),
      is_direct_(device.has_unified_memory() && (buffer_.flags() & host_access(use)) == host_access(use)) {
  set_buffer(buffer_.get());
  if (!is_direct_ && use != gpu::Use::kDevice) twin_.emplace(device, bytes, std::array{host_access(use), kMappable});
}

void Memory::write(uint64_t offset, uint64_t bytes, const std::function<void(std::byte*)>& fill) {
  if (is_direct_ || twin_) return fill((twin_ ? *twin_ : buffer_).map() + offset);
  Buffer staging(device_, bytes, std::array{kMappable});
  fill(staging.map());
  CommandBuffers once(device_);
  once.reset(1);
  const VkBufferCopy range{0, offset, bytes};
  once.record(0, [&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, staging.get(), buffer(), 1, &range); });
  once.run(std::array{once.at(0)});
}

void Memory::read(uint64_t /*bytes*/, const std::function<void(const std::byte*)>& take) {
  take((twin_ ? *twin_ : buffer_).map());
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
  return std::make_unique<AnyMemory>(std::bit_cast<VkBuffer>(native.handle));
}

}  // namespace tenon::vulkan
