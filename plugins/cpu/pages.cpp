#include "pages.hpp"

#include <utility>

#include "system.hpp"

namespace tenon::cpu {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

// The sanitizer watches only the heap.
#if defined(__SANITIZE_ADDRESS__)
constexpr size_t kLeastMapped = SIZE_MAX;
#else
constexpr size_t kLeastMapped = kHugePage;
#endif

}  // namespace

void Pages::reserve(size_t bytes) {
  if (data_ != nullptr && bytes <= capacity_) return;
  const size_t wanted = std::max(bytes, capacity_ + capacity_ / 4);
  unmap();
  small_ = {};
  data_ = nullptr;
  capacity_ = 0;
  try {
    allocate(sdk::allocate_within_budget(bytes, wanted, [&](uint64_t size) { charge_.set(size); }));
  } catch (...) {
    charge_.clear();
    throw;
  }
}

void Pages::adopt(size_t bytes, const std::function<std::shared_ptr<void>()>& take) {
  charge_.set(bytes);
  adopted_ = take();
  data_ = static_cast<std::byte*>(adopted_.get());
}

void Pages::allocate(size_t bytes) {
  if (bytes < kLeastMapped) {
    small_.reserve(bytes);
    data_ = small_.data();
  } else {
    mapped_bytes_ = bytes + kHugePage;
    void* mapping = map_pages(mapped_bytes_);
    if (mapping == nullptr) sdk::fail(TENON_OUT_OF_MEMORY, "can't allocate ", bytes, " bytes");
    mapping_ = mapping;
    data_ = static_cast<std::byte*>(mapping) + -reinterpret_cast<uintptr_t>(mapping) % kHugePage;
    prefer_huge_pages(data_, bytes / kHugePage * kHugePage);
  }
  capacity_ = bytes;
}

void Pages::unmap() {
  if (mapping_ != nullptr) unmap_pages(std::exchange(mapping_, nullptr), mapped_bytes_);
}

bool Slabs::suits(size_t bytes) {
  total_ += bytes;
  return kLeastMapped == kHugePage && total_ > 4 * kHugePage && bytes < 2 * kHugePage;
}

std::shared_ptr<void> Slabs::take(size_t bytes) {
  constexpr size_t kSlabBytes = 16 * kHugePage;
  if (!slab_ || used_ + bytes > kSlabBytes) {
    const std::shared_ptr<void> mapping = uncounted_block(kSlabBytes + kHugePage);
    auto* start = static_cast<std::byte*>(mapping.get());
    slab_ = {mapping, start + -reinterpret_cast<uintptr_t>(start) % kHugePage};
    prefer_huge_pages(slab_.get(), kSlabBytes);
    used_ = 0;
  }
  const size_t offset = std::exchange(used_, used_ + sdk::round_up(bytes, sdk::kAlignment));
  return {slab_, static_cast<std::byte*>(slab_.get()) + offset};
}

std::shared_ptr<void> uncounted_block(size_t bytes) {
  if (bytes < kLeastMapped) {
    const auto small = std::make_shared<sdk::AlignedBytes>(bytes);
    return {small, small->data()};
  }
  void* mapping = map_pages(bytes);
  if (mapping == nullptr) sdk::fail(TENON_OUT_OF_MEMORY, "can't allocate ", bytes, " bytes");
  return {mapping, [bytes](void* gone) { unmap_pages(gone, bytes); }};
}

}  // namespace tenon::cpu
