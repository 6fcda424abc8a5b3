// Aligned host memory, and a planner that lets tensors with separate lifetimes share one block.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <vector>

#include "tenon/sdk/shape.hpp"

namespace tenon::sdk {

inline constexpr size_t kAlignment = 64;

// Uninitialised bytes that only grow.
class AlignedBytes {
 public:
  AlignedBytes() = default;
  explicit AlignedBytes(size_t bytes) { reserve(bytes); }

  // Loses the contents if it has to grow. It then takes a little extra, as what grew once tends to grow again.
  void reserve(size_t bytes) {
    if (data_ && bytes <= capacity_) return;
    const size_t wanted = data_ ? std::max(bytes, capacity_ + capacity_ / 4) : bytes;
    data_.reset();
    data_.reset(static_cast<std::byte*>(::operator new(wanted, std::align_val_t{kAlignment}, std::nothrow)));
    if (!data_) fail(TENON_OUT_OF_MEMORY, "can't allocate ", wanted, " bytes");
    capacity_ = wanted;
  }

  template <class T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(data_.get());
  }

 private:
  struct Free {
    void operator()(std::byte* data) const { ::operator delete(data, std::align_val_t{kAlignment}); }
  };
  std::unique_ptr<std::byte, Free> data_;
  size_t capacity_ = 0;
};

// Memory that is in use from step `first` to step `last`, both included.
struct Block {
  size_t first = 0;
  size_t last = 0;
  size_t bytes = 0;
  size_t offset = 0;  // the planner's answer
};

// Takes the lowest gap that fits, which favours memory that is still in cache. Planning again allocates nothing.
class MemoryPlanner {
 public:
  // `blocks` is in order of `first`. Returns the bytes needed for all of them.
  size_t plan(std::span<Block> blocks, size_t alignment = kAlignment) {
    size_t total = 0;
    size_t short_searches = 0;
    live_.clear();
    live_.reserve(blocks.size());
    for (Block& block : blocks) {
      block.offset = 0;
      if (block.bytes == 0) continue;
      // With very many alive, most searches keep to the highest, so that the time for each block is bounded.
      auto skipped = static_cast<ptrdiff_t>(live_.size() - std::min(live_.size(), kSearched));
      if (++short_searches * kSearched >= live_.size()) skipped = 0;
      if (skipped == 0) short_searches = 0;
      const auto is_dead = [&](const Block* other) { return other->last < block.first; };
      live_.erase(std::remove_if(live_.begin() + skipped, live_.end(), is_dead), live_.end());
      auto next = live_.begin() + skipped;
      if (skipped != 0) block.offset = round_up(next[-1]->offset + next[-1]->bytes, alignment);
      for (; next != live_.end() && block.offset + block.bytes > (*next)->offset; ++next) {
        block.offset = round_up((*next)->offset + (*next)->bytes, alignment);
      }
      live_.insert(next, &block);
      total = std::max(total, block.offset + block.bytes);
      if (total > SIZE_MAX / 4) fail(TENON_OUT_OF_MEMORY, "the tensors need more memory than can be addressed");
    }
    return total;
  }

 private:
  static constexpr size_t kSearched = 256;
  std::vector<const Block*> live_;  // in order of offset
};

}  // namespace tenon::sdk
