#include "plan/arena.hpp"

#include "tenon/sdk/charge.hpp"

namespace tenon::gpu {

Memory* GrowingBuffer::reserve(uint64_t bytes) {
  if (bytes > capacity_) {
    // What grew once tends to grow again.
    const uint64_t wanted = std::max(bytes, std::min(capacity_ + capacity_ / 4, gpu_->limits().allocation_bytes));
    memory_ = nullptr;
    capacity_ = 0;
    capacity_ = sdk::allocate_within_budget(bytes, wanted,
                                            [&](uint64_t size) { memory_ = gpu_->allocate(size, use_, budget_); });
  }
  return memory_.get();
}

void Arena::find_lifetimes(const Recording& recording) {
  temporaries_.clear();
  for (size_t i = 0; i < recording.storages.size(); ++i)
    temporaries_.push_back({{SIZE_MAX, 0, recording.storages[i].region.bytes}, i});
  for (size_t step = 0; step < recording.launches.size(); ++step) {
    for (const RecordedLaunch::Use& use : recording.launches[step].uses) {
      if (use.storage == kNoStorage || recording.storages[use.storage].kind != Storage::Kind::kTemporary) continue;
      sdk::Block& block = temporaries_[use.storage].block;
      block.first = std::min(block.first, step);
      block.last = step;
    }
  }
  std::erase_if(temporaries_, [](const Temporary& each) { return each.block.first == SIZE_MAX; });
  std::ranges::sort(temporaries_, {}, [](const Temporary& each) { return std::pair(each.block.first, each.storage); });
}

// What doesn't fit within one allocation is planned again, for the next.
void Arena::place(Recording& recording) {
  find_lifetimes(recording);
  const uint64_t limit = gpu_.limits().allocation_bytes;
  for (size_t pool = 0; !temporaries_.empty(); ++pool) {
    blocks_.clear();
    for (const Temporary& each : temporaries_) blocks_.push_back(each.block);
    planner_.plan(blocks_, gpu_.limits().alignment);
    uint64_t total = 0;
    for (size_t i = 0; i < blocks_.size(); ++i) {
      temporaries_[i].block = blocks_[i];
      if (const uint64_t end = blocks_[i].offset + blocks_[i].bytes; end <= limit) total = std::max(total, end);
    }
    if (total == 0) sdk::unsupported("a tensor is more than the ", limit, " bytes of one allocation");
    if (pool == pools_.size()) pools_.emplace_back(gpu_, Use::kDevice, budget_);
    Memory* memory = pools_[pool].reserve(total);
    std::erase_if(temporaries_, [&](const Temporary& each) {
      recording.storages[each.storage].region = {memory, each.block.offset, each.block.bytes};
      return each.block.offset + each.block.bytes <= limit;
    });
  }
}

}  // namespace tenon::gpu
