#include "device/buffers.hpp"

namespace tenon::gpu {
namespace {

constexpr size_t kMostSpares = 32;
constexpr uint64_t kMostSpareBytes = uint64_t{16} << 20;

}  // namespace

Allocation BufferPool::take(uint64_t bytes) {
  {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(spares_, bytes, &std::pair<uint64_t, Allocation>::first);
    if (found != spares_.end()) {
      Allocation memory = std::move(found->second);
      spares_.erase(found);
      return memory;
    }
    spares_.reserve(kMostSpares + 1);
    if (gpu_.allocated_bytes() + bytes > gpu_.limits().memory_bytes / 2) spares_.clear();
  }
  return gpu_.allocate(bytes, Use::kDevice, Budget::kUncounted);
}

void BufferPool::give_back(uint64_t bytes, Allocation memory) noexcept {
  if (bytes > kMostSpareBytes) return;
  const std::lock_guard lock(mutex_);
  spares_.emplace_back(bytes, std::move(memory));
  uint64_t total = 0;
  for (const auto& spare : spares_) total += spare.first;
  while (spares_.size() > kMostSpares || total > kMostSpareBytes) {
    total -= spares_.front().first;
    spares_.erase(spares_.begin());
  }
}

GpuBuffer::GpuBuffer(BufferPool& spares, uint64_t bytes)
    : gpu_(spares.gpu()),
      spares_(&spares),
      bytes_(sdk::round_up<uint64_t>(std::max<uint64_t>(bytes, 1), 256)),
      memory_(spares.take(bytes_)) {}

GpuBuffer::GpuBuffer(Gpu& gpu, const tenon_native_buffer& native)
    : gpu_(gpu), bytes_(native.bytes), offset_(native.offset), memory_(gpu.driver().borrow(native)) {}

GpuBuffer::~GpuBuffer() {
  if (spares_ != nullptr) spares_->give_back(bytes_, std::move(memory_));
}

bool GpuBuffer::is_bindable(uint64_t bytes) const {
  return memory_->is_bindable() && offset_ % gpu_.limits().alignment == 0 && (spares_ != nullptr || bytes % 16 == 0);
}

}  // namespace tenon::gpu
