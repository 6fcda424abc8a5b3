#include "platform/blocks.hpp"

#include "base/error.hpp"
#include "platform/pages.hpp"
#include "tenon/sdk/memory.hpp"

namespace tenon::core {
namespace {

// Below this, the heap reuses pages that are in memory already. The sanitizer watches only the heap.
#if defined(__SANITIZE_ADDRESS__)
constexpr size_t kLeastMapped = SIZE_MAX;
#else
constexpr size_t kLeastMapped = size_t{32} << 20;
#endif

constexpr std::align_val_t kAlignment{sdk::kAlignment};

}  // namespace

void* allocate_block(size_t bytes) {
  void* data = bytes >= kLeastMapped ? map_pages(bytes) : ::operator new(bytes, kAlignment, std::nothrow);
  if (data == nullptr) fail(TENON_OUT_OF_MEMORY, "can't allocate ", bytes, " bytes");
  return data;
}

void free_block(void* data, size_t bytes) noexcept {
  bytes >= kLeastMapped ? unmap_pages(data, bytes) : ::operator delete(data, kAlignment);
}

void HostBytes::reserve(size_t bytes) {
  const size_t capacity = data_ ? data_.get_deleter().bytes : 0;
  if (data_ && bytes <= capacity) return;
  const size_t wanted = std::max(bytes, capacity + capacity / 4);
  data_.reset();
  data_ = {static_cast<std::byte*>(allocate_block(wanted)), {wanted}};
}

}  // namespace tenon::core
